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

// Timers run in order, so this outlasts the one with which the page saves its address.
const settle = () =>
  new Promise((done) => setTimeout(done, typeof ADDRESS_DELAY === "number" ? ADDRESS_DELAY : 0));

// Whether nothing hides the middle of the node, and it lies in the window.
function isInView(node) {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
}

const filters = () => all("#filters :is(input, select)").map(({ value }) => value).join(" / ");
const wholeView = () => [
  filters(), tableColumn(2), `${seen("th[aria-sort]")} ${all("th[aria-sort]")[0].ariaSort}`,
  seen("#place"), `${all("tr[aria-current]").length} marked`,
].join(" / ");
const selection = () =>
  `${seen("#place")} ${all("tr[aria-current]").some(isInView) ? "in view" : "out of view"}`;

function legibility() {
  const excess = (node) => node.scrollWidth - node.clientWidth;
  const cut = all("td, th, #about").filter((node) => excess(node) > 0);
  const sideways = excess(document.documentElement) + excess(all("#scroller")[0]);
  const details = all("#verdicts").some(isInView) ? "in view" : "out of view";
  return `${innerWidth} wide: ${cut.length} cut off, ${sideways} to scroll, details ${details}`;
}
