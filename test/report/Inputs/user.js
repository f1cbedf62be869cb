// What a user can do to the page and see on it.
const say = (...words) => console.log(words.join(" "));
const all = (selector) => [...document.querySelectorAll(selector)];
const seen = (selector) => all(selector).filter((node) => node.checkVisibility())
  .map((node) => node.textContent).join(" | ");
const click = (node) => node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
const press = (title) => click(all("button").find((button) => button.textContent === title));
const tableColumn = (number) => seen(`tbody td:nth-child(${number})`);

function enter(selector, value) {
  const [control] = all(selector);
  control.value = value;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
}
