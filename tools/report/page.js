// Draws the report's data as a table, a plot and a source view. Everything that came from the user
// enters the document as a text node or a property, never as markup.
"use strict";

const ROWS_AT_A_TIME = 200;
const MOST_NUMBERS = 3; // Columns. More would leave no room for names.
const LINES_AROUND = 400; // Of the selected loop, in the source view.
const ADDRESS_DELAY = 100; // In milliseconds.
const SHORT_WORDS = {
  UnrolledCompletely: "complete", UnrolledPartially: "partial", UnrolledAtRunTime: "run time",
  LeftToLinker: "to linker",
};
const FILTERS = ["search", "outcome", "topic"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const sources = new Map(data.sources.map((source) => [source.file, source]));
const unmet = new Set(data.findings.unmet_pragmas.loops);
const loops = data.loops.map(describe);
// With no column chosen, loops come in the order of the chosen finding, or else of the source.
const view = { column: null, descending: false, columns: [], shown: [], selected: null };

function fateOf({ outcome, factor, message }) {
  const { words, transformed } = data.outcomes[outcome];
  const look = outcome === "Vectorized" ? "vectorized" : transformed ? "unrolled" : "kept";
  const times = look === "unrolled" && factor ? ` ×${factor}` : "";
  return { label: (SHORT_WORDS[outcome] ?? words) + times, look, message };
}

// What became of the loop's copies, each thing once.
function fatesOf(loop, index) {
  const fates = loop.verdicts.map(fateOf);
  if (unmet.has(index)) fates.unshift({ ...fates[0], label: "not honoured", look: "unmet" });
  return fates.filter((fate, i) => fates.findIndex((other) => other.label === fate.label) === i);
}

function describe(loop, index) {
  const [lead] = loop.verdicts, fates = fatesOf(loop, index);
  const place = `${loop.file}:${loop.line}`;
  const name = loop.function || lead.symbol || "";
  const label = fates.map((fate) => fate.label).join(", ");
  return {
    ...loop, index, place, name, fates, label,
    key: `${place}:${loop.column}:${name}:${loop.position}`,
    speedup: lead.estimated_speedup,
    bytes: lead.estimated_speedup && (lead.estimated_growth_bytes ?? 0),
    units: (lead.new_size_units ?? 0) - (lead.size_units ?? 0) || undefined,
    rejected: lead.trial_rejected,
    haystack: [place, name, label, ...loop.verdicts.map((each) => each.message)]
      .join("\n").toLowerCase(),
  };
}

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Spreading a long list into one call would overflow the stack.
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const signed = (value) => (value > 0 ? "+" : "") + value.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const ifTaken = (loop, value) => (loop.rejected ? undefined : value);

// The table

// The figures that a finding ranks its loops by.
function findingColumn({ loops: indices, figures, label, measure }) {
  const ranks = new Map(indices.map((index, rank) => [index, rank]));
  return {
    key: "rank", title: label, hint: measure, isNumber: true,
    value: (loop) => -ranks.get(loop.index),
    show: (loop) => figures[ranks.get(loop.index)].replace("x", "×"),
  };
}

function numberColumn(key, title, hint, value, format) {
  const show = (loop) => (value(loop) === undefined ? "" : format(value(loop)));
  return { key, title, hint, isNumber: true, value, show };
}

const named = (text) => element("bdi", { dir: "ltr", title: text }, text);
const NAMES = [
  { key: "loop", title: "Loop", value: (loop) => loop.index, show: (loop) => named(loop.place) },
  { key: "function", title: "Function", value: (loop) => loop.name,
    show: (loop) => named(loop.name) },
  { key: "verdict", title: "Verdict", value: (loop) => loop.label,
    show: (loop) => element("div", {}, ...loop.fates.map(({ label, look, message }) =>
      element("div", { className: look, title: message }, label))) },
];
const NUMBERS = [
  data.heat && numberColumn("time", "Time", "Share of the time, without inner loops",
    (loop) => loop.share || undefined, percent),
  numberColumn("speed", "Est. speed", "Against clang's choice, from a trial",
    (loop) => ifTaken(loop, loop.speedup), (value) => `${value.toFixed(2)}×`),
  numberColumn("bytes", "Est. bytes", "Code growth against clang's choice, from a trial",
    (loop) => ifTaken(loop, loop.bytes), signed),
  numberColumn("units", "Est. cost units", "Growth against the rolled loop, in LLVM's cost units",
    (loop) => loop.units, signed),
].filter(Boolean);
const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  const x = view.column.value(a), y = view.column.value(b);
  // Blanks go last in both directions.
  if (x === undefined || y === undefined) return (x === undefined) - (y === undefined);
  return (typeof x === "number" ? x - y : collator.compare(x, y)) * (view.descending ? -1 : 1);
}

function sortBy(column) {
  view.descending = column === view.column ? !view.descending : Boolean(column.isNumber);
  view.column = column;
  refresh();
}

// A finding's figures lead the numbers, in place of a column of the same name.
function chooseColumns() {
  const finding = data.findings[byId("topic").value];
  const ranked = finding?.label && findingColumn(finding);
  const numbers = NUMBERS.filter((column) => column.title !== finding?.label);
  view.columns = [...NAMES, ...[ranked, ...numbers].filter(Boolean).slice(0, MOST_NUMBERS)];
  view.column = ranked || null;
  view.descending = true;
  fill(byId("loops").tHead.rows[0], view.columns.map((column) =>
    element("th", { className: column.isNumber ? "number" : "", scope: "col" },
      element("button", { type: "button", title: column.hint ?? "", onclick: () => sortBy(column) },
        column.title))));
}

function cell(column, loop) {
  const node = element("td", { className: column.isNumber ? "number" : "" }, column.show(loop));
  node.dataset.title = column.title;
  node.normalize(); // So that a blank one is :empty.
  return node;
}

function row(loop) {
  const node = element("tr", { tabIndex: 0, onclick: () => select(loop) },
    ...view.columns.map((column) => cell(column, loop)));
  node.dataset.loop = loop.index;
  return node;
}

// Adds rows until there is one at this place.
function rowAt(place) {
  const body = byId("loops").tBodies[0], count = body.children.length;
  if (place >= count)
    for (const loop of view.shown.slice(count, place + ROWS_AT_A_TIME)) body.append(row(loop));
  byId("more").hidden = body.children.length === view.shown.length;
  markSelection();
  return body.children[place];
}

function reveal(loop) {
  rowAt(view.shown.indexOf(loop))?.scrollIntoView({ block: "nearest" });
}

function moveInTable(event) {
  const here = event.target.closest("tr").sectionRowIndex;
  const place = { ArrowDown: here + 1, ArrowUp: here - 1, Home: 0, End: view.shown.length - 1,
                  Enter: here, " ": here }[event.key];
  if (!view.shown[place]) return;
  event.preventDefault();
  rowAt(place).focus({ preventScroll: true });
  select(view.shown[place]);
  reveal(view.selected);
}

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const outcome = byId("outcome").value;
  const candidates = data.findings[byId("topic").value]?.loops.map((index) => loops[index]) ?? loops;
  view.shown = candidates.filter((loop) =>
    (!outcome || loop.verdicts.some((verdict) => verdict.outcome === outcome)) &&
    words.every((word) => loop.haystack.includes(word)));
  if (view.column) view.shown.sort(compare);
  for (const [i, header] of [...byId("loops").tHead.rows[0].cells].entries())
    header.ariaSort =
      view.columns[i] !== view.column ? null : view.descending ? "descending" : "ascending";
  byId("count").textContent = counted(view.shown.length, "loop");
  byId("loops").tBodies[0].replaceChildren();
  byId("scroller").scrollTop = 0;
  drawPlot();
  rowAt(0);
  if (view.shown.includes(view.selected)) saveAddress();
  else select(view.shown[0]);
}

// The plot

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(byId("plot").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Maps values to the pixels [from, to], and keeps those of `ticks` that have room for a label.
function axis(values, warp, from, to, ticks, room) {
  const warped = values.map(warp);
  const least = warped.reduce((a, b) => Math.min(a, b));
  const most = warped.reduce((a, b) => Math.max(a, b));
  const pad = (most - least) * 0.06;
  const at = (value) => from + (to - from) * (warp(value) - least + pad) / (most - least + 2 * pad);
  const kept = [];
  for (const tick of ticks)
    if ((at(tick) - from) * (to - at(tick)) >= 0 &&
        kept.every((other) => Math.abs(at(other) - at(tick)) >= room))
      kept.push(tick);
  return { at, ticks: kept };
}

function point(loop, x, y) {
  const hint = `${loop.place} ${loop.name}\n${loop.fates[0].message}`;
  const node = shape("circle", { cx: x.at(loop.bytes), cy: y.at(loop.speedup), r: 4.5,
    class: `${loop.fates[0].look} ${loop.rejected ? "rejected" : ""}`, "data-loop": loop.index,
  }, shape("title", {}, hint));
  node.onclick = () => {
    select(loop);
    reveal(loop);
  };
  return node;
}

function drawPlot() {
  const plot = byId("plot"), tried = view.shown.filter((loop) => loop.speedup);
  byId("caption").textContent = tried.length
    ? `${counted(tried.length, "loop")} with a trial, against clang's choice. Hollow: rejected.`
    : "Nothing to plot: speed and bytes are estimated only where a trial ran.";
  plot.toggleAttribute("hidden", !tried.length);
  if (!tried.length) return plot.replaceChildren();
  const left = 58, top = 6, right = plot.clientWidth - 8, bottom = plot.clientHeight - 34;
  // Growth spans orders of magnitude on both sides of zero.
  const sizes = [1e3, 1e4, 1e5, 1e6, 100, 3e3, 3e4, 300].flatMap((size) => [size, -size]);
  const x = axis([0, 100, ...tried.map((loop) => loop.bytes)], (bytes) => Math.asinh(bytes / 100),
    left, right, [0, ...sizes], 52);
  const y = axis([1, 1.25, ...tried.map((loop) => loop.speedup)], Math.log, bottom, top,
    [1, 2, 4, 8, 16, 32, 64, 128, 0.5, 0.25, 1.5, 3, 1.25, 0.75], 18);
  const rule = (ends, isBase) => shape("line", { ...ends, class: isBase ? "baseline" : "" });
  const text = (place, words) => shape("text", { "text-anchor": "middle", ...place }, words);
  fill(plot, [
    ...x.ticks.flatMap((tick) => [
      rule({ x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom }, tick === 0),
      text({ x: x.at(tick), y: bottom + 13 }, signed(tick))]),
    ...y.ticks.flatMap((tick) => [
      rule({ x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }, tick === 1),
      text({ x: left - 5, y: y.at(tick) + 4, "text-anchor": "end" }, `${tick}×`)]),
    text({ x: (left + right) / 2, y: bottom + 29 }, "estimated code growth, bytes"),
    text({ transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)` }, "estimated speed"),
    ...tried.map((loop) => point(loop, x, y)),
  ]);
  markSelection();
}

// The selected loop

function markSelection() {
  for (const node of document.querySelectorAll("[aria-current]")) node.ariaCurrent = null;
  for (const node of document.querySelectorAll(`[data-loop="${view.selected?.index}"]`))
    node.ariaCurrent = "true";
}

function verdictItem(verdict, total) {
  const units = total > 1 ? ` (in ${verdict.translation_units} of ${total} translation units)` : "";
  return element("li", {}, verdict.message + units);
}

function showVerdicts(loop) {
  byId("place").textContent = `${loop.place}:${loop.column} in ${loop.name}`;
  const inner = loop.share_with_inner_loops > loop.share
    ? `; ${percent(loop.share_with_inner_loops)} with the loops inside it` : "";
  byId("share").textContent = data.heat ? `${percent(loop.share)} of the time${inner}.` : "";
  fill(byId("verdicts"), [
    ...loop.verdicts.map((verdict) => verdictItem(verdict, loop.translation_units)),
    ...(loop.earlier_verdicts ?? []).map(({ message }) =>
      element("li", { className: "earlier" }, `was: ${message}`)),
  ]);
  const fields = loop.verdicts.flatMap((verdict) => Object.entries(verdict.other_fields ?? {}));
  const notes = [...loop.analysis, ...new Set(fields.map(([key, value]) => `${key}: ${value}`))];
  byId("analysis").hidden = !notes.length;
  fill(byId("analysis").lastChild, notes.map((note) => element("li", {}, note)));
}

function adviceOn({ suggestion, index, verdicts }) {
  if (!suggestion) return data.heat ? "No change is known to help." : "";
  const where = suggestion.loop === index ? "" : `, at line ${loops[suggestion.loop].line}`;
  const isShown = verdicts.some((verdict) => verdict.message === suggestion.message);
  return `Most promising change${where}: ${isShown ? suggestion.remedy : suggestion.message}.`;
}

// The suggested rule if there is one, else the loop's own.
function showRule(loop) {
  const suggested = loop.suggestion?.rule, rule = suggested ?? loop.rule;
  const { policy, rule_also_selects: more } = suggested ? loops[loop.suggestion.loop] : loop;
  const twins = more ? ` (it also selects ${counted(more, "more loop")} on this line)` : "";
  const purpose = suggested ? "To try it" : "To decide otherwise";
  byId("advice").textContent = adviceOn(loop);
  byId("rule-note").textContent = rule
    ? `${purpose}, add this to the list “rules = ( … );” in ${policy}${twins}:`
    : "No selector names this loop alone; a rule for its whole function reaches it.";
  byId("rule-box").hidden = !rule;
  byId("rule").textContent = rule;
  byId("copy").textContent = "Copy";
}

async function copyRule() {
  getSelection().selectAllChildren(byId("rule"));
  try {
    await navigator.clipboard.writeText(byId("rule").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Press Ctrl+C"; // Pages served over plain HTTP have no clipboard.
  }
}

function sourceLine(number, text, loopsHere = []) {
  const marks = loopsHere.flatMap((loop) => loop.fates.map(({ label, look, message }) =>
    element("button",
      { type: "button", className: look, title: message, onclick: () => select(loop, true) },
      label)));
  return element("div", { className: number === view.selected.line ? "line chosen" : "line" },
    element("span", { className: "margin" }, ...marks),
    element("span", { className: "line-number" }, number),
    element("span", { className: "code" }, text));
}

function showSource(loop, staysPut) {
  const source = sources.get(loop.file), pane = byId("source");
  byId("source-note").textContent = source.failure ? `Cannot show the source: ${source.failure}.`
    : source.changed ? "This file has changed since the build, so lines may have moved." : "";
  const isNear = (line) => Math.abs(line - loop.line) <= LINES_AROUND;
  const marks = new Map();
  for (const each of loops.filter((other) => other.file === loop.file && isNear(other.line)))
    marks.set(each.line, [...(marks.get(each.line) ?? []), each]);
  const clicked = staysPut && document.activeElement.closest(".line");
  const offset = clicked ? clicked.offsetTop - pane.scrollTop : pane.clientHeight / 4;
  fill(pane, source.runs.flatMap(({ first, lines }) => {
    const near = lines.flatMap((text, i) =>
      isNear(first + i) ? [sourceLine(first + i, text, marks.get(first + i))] : []);
    return near.length ? [element("div", { className: "gap" }, "…"), ...near] : [];
  }).slice(1));
  pane.scrollTo(0, (pane.querySelector(".chosen")?.offsetTop ?? 0) - offset);
}

function select(loop, staysPut = false) {
  view.selected = loop;
  byId("detail").hidden = !loop;
  markSelection();
  saveAddress();
  if (!loop) return;
  showVerdicts(loop);
  showRule(loop);
  showSource(loop, staysPut);
}

// The address, whose fragment has the whole view

let addressTimer;

// Browsers refuse to change the address as often as a key repeats.
function saveAddress() {
  const state = {
    ...Object.fromEntries(FILTERS.map((id) => [id, byId(id).value])),
    sort: view.column && (view.descending ? "-" : "") + view.column.key,
    loop: view.selected?.key,
  };
  const fragment = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${fragment}`), ADDRESS_DELAY);
}

function firstView() {
  const topic = ["changed", "hottest"].find((key) => data.findings[key]?.loops.length);
  return topic ? { topic } : { sort: "-speed" };
}

// Passes over whatever this report lacks, as the address may be from another.
function loadAddress() {
  const state = new URLSearchParams(location.hash.slice(1) || firstView());
  for (const id of FILTERS) {
    byId(id).value = state.get(id) ?? "";
    byId(id).value ||= "";
  }
  chooseColumns();
  const column = view.columns.find(({ key }) => key === state.get("sort")?.replace("-", ""));
  if (column) Object.assign(view, { column, descending: state.get("sort").startsWith("-") });
  view.selected = null;
  refresh();
  const loop = loops.find(({ key }) => key === state.get("loop"));
  if (!loop) return;
  select(loop);
  reveal(loop);
}

// Setting up

function showHeader() {
  const hidden = data.hidden_loops ? ` (${data.hidden_loops} more hidden)` : "";
  byId("tally").textContent =
    `${counted(loops.length, "loop")}${hidden} in ${counted(data.record_files, "record file")}.`;
  if (data.heat) {
    const basis = data.heat.source === "samples"
      ? counted(data.heat.samples, "sample") : "the profile's counts of instructions";
    byId("heat").textContent = `They take ${percent(data.heat.share)} of the time, by ${basis}.`;
  }
  const faults = byId("faults");
  faults.hidden = !data.faults.length;
  faults.firstChild.textContent =
    `Loops may be missing: ${counted(data.faults.length, "file")} could not be read in full.`;
  fill(faults.lastChild, data.faults.map(({ file, line, message }) =>
    element("li", {}, `${file}${line ? `:${line}` : ""}: ${message}`)));
}

function addChoice(id, value, title, count) {
  byId(id).append(element("option", { value, disabled: !count }, `${title} (${count})`));
}

function addControls() {
  for (const [outcome, { words }] of Object.entries(data.outcomes))
    addChoice("outcome", outcome, words[0].toUpperCase() + words.slice(1),
      loops.filter((loop) => loop.verdicts.some((each) => each.outcome === outcome)).length);
  for (const [key, topic] of Object.entries(data.findings))
    addChoice("topic", key, topic.title, topic.loops.length);
  byId("search").oninput = byId("outcome").onchange = refresh;
  byId("topic").onchange = () => {
    chooseColumns();
    refresh();
  };
  byId("more").onclick = () => rowAt(byId("loops").tBodies[0].children.length);
  byId("copy").onclick = copyRule;
  byId("loops").tBodies[0].onkeydown = moveInTable;
  addEventListener("resize", drawPlot);
  addEventListener("hashchange", loadAddress);
}

showHeader();
addControls();
loadAddress();
