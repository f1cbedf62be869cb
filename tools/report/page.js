// Draws the report's data as a table, a plot and a source view. Everything that came from the user
// enters the document as a text node or a property, never as markup.
"use strict";

const ROWS_AT_A_TIME = 200;
const LINES_AROUND = 400; // Of the selected loop, in the source view.
const OUTCOMES = {
  UnrolledCompletely: { title: "Unrolled completely", word: "complete", look: "unrolled" },
  UnrolledPartially: { title: "Unrolled partially", word: "partial", look: "unrolled" },
  UnrolledAtRunTime: { title: "Unrolled at run time", word: "run time", look: "unrolled" },
  Peeled: { title: "Peeled", word: "peeled", look: "unrolled" },
  Vectorized: { title: "Vectorized", word: "vectorized", look: "vectorized" },
  Kept: { title: "Kept", word: "kept", look: "kept" },
  Removed: { title: "Removed", word: "removed", look: "kept" },
  LeftToLinker: { title: "Left to the linker", word: "to linker", look: "kept" },
};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const sources = new Map(data.sources.map((source) => [source.file, source]));
const unmet = new Set(data.findings.unmet_pragmas.loops);
const loops = data.loops.map(describe);
// With no column chosen, loops come in the order of the chosen finding, or else of the source.
const view = { column: null, descending: false, shown: [], selected: null };

function describe(loop, index) {
  const [lead] = loop.verdicts;
  const { word, look } = OUTCOMES[lead.outcome];
  const place = `${loop.file}:${loop.line}`;
  const name = loop.function || lead.symbol || "";
  const label = unmet.has(index) ? "pragma unmet"
    : look === "unrolled" && lead.factor ? `${word} ×${lead.factor}` : word;
  return {
    ...loop, index, place, name, label,
    look: unmet.has(index) ? "unmet" : look,
    message: lead.message ?? "",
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
const ifTaken = (loop, value) => (loop.rejected ? undefined : value);

// The table

const COLUMNS = [
  { title: "Loop", value: (loop) => loop.index, text: (loop) => loop.place },
  { title: "Function", value: (loop) => loop.name },
  { title: "Verdict", value: (loop) => loop.label, isVerdict: true },
  { title: "Est. speed", hint: "Against clang's choice, from a trial",
    value: (loop) => ifTaken(loop, loop.speedup), format: (value) => `${value.toFixed(2)}×` },
  { title: "Est. bytes", hint: "Code growth against clang's choice, from a trial",
    value: (loop) => ifTaken(loop, loop.bytes), format: signed },
  { title: "Est. cost units", hint: "Growth against the rolled loop, in LLVM's cost units",
    value: (loop) => loop.units, format: signed },
];
const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  const x = view.column.value(a), y = view.column.value(b);
  // Blanks go last in both directions.
  if (x === undefined || y === undefined) return (x === undefined) - (y === undefined);
  return (typeof x === "number" ? x - y : collator.compare(x, y)) * (view.descending ? -1 : 1);
}

function sortBy(column) {
  view.descending = column === view.column ? !view.descending : Boolean(column?.format);
  view.column = column;
  for (const each of COLUMNS)
    each.header.ariaSort = each !== column ? null : view.descending ? "descending" : "ascending";
  refresh();
}

function cell(column, loop) {
  const value = column.value(loop);
  if (column.format)
    return element("td", { className: "number" }, value === undefined ? "" : column.format(value));
  const text = column.text?.(loop) ?? value;
  const look = column.isVerdict ? { className: loop.look, title: loop.message } : { title: text };
  return element("td", look, element("bdi", { dir: "ltr" }, text));
}

function row(loop) {
  const node = element("tr", { tabIndex: 0, onclick: () => select(loop) },
    ...COLUMNS.map((column) => cell(column, loop)));
  node.dataset.loop = loop.index;
  return node;
}

function showMoreRows() {
  const body = byId("loops").tBodies[0], first = body.rows.length;
  body.append(...view.shown.slice(first, first + ROWS_AT_A_TIME).map(row));
  byId("more").hidden = body.rows.length === view.shown.length;
  markSelection();
}

function moveInTable(event) {
  const current = event.target.closest("tr");
  const next = { ArrowDown: current.nextSibling, ArrowUp: current.previousSibling,
                 Enter: current, " ": current }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
}

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const outcome = byId("outcome").value;
  const candidates = data.findings[byId("topic").value]?.loops.map((index) => loops[index]) ?? loops;
  view.shown = candidates.filter((loop) =>
    (!outcome || loop.verdicts.some((verdict) => verdict.outcome === outcome)) &&
    words.every((word) => loop.haystack.includes(word)));
  if (view.column) view.shown.sort(compare);
  byId("count").textContent = counted(view.shown.length, "loop");
  byId("loops").tBodies[0].replaceChildren();
  byId("scroller").scrollTop = 0;
  drawPlot();
  showMoreRows();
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
  const hint = `${loop.place} ${loop.name}\n${loop.message}`;
  const node = shape("circle", { cx: x.at(loop.bytes), cy: y.at(loop.speedup), r: 4.5,
    class: `${loop.look} ${loop.rejected ? "rejected" : ""}`, "data-loop": loop.index,
  }, shape("title", {}, hint));
  node.onclick = () => select(loop);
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

function showVerdicts(loop) {
  const total = loop.verdicts.reduce((sum, verdict) => sum + verdict.translation_units, 0);
  const share = (verdict) =>
    total > 1 ? ` (in ${verdict.translation_units} of ${total} translation units)` : "";
  byId("place").textContent = `${loop.place}:${loop.column} in ${loop.name}`;
  fill(byId("verdicts"),
    loop.verdicts.map((verdict) => element("li", {}, verdict.message + share(verdict))));
  byId("analysis").hidden = !loop.analysis.length;
  fill(byId("analysis").lastChild, loop.analysis.map((note) => element("li", {}, note)));
}

function showRule(loop) {
  const twins = loop.rule_also_selects
    ? ` (it also selects ${counted(loop.rule_also_selects, "more loop")} on this line)` : "";
  byId("rule-note").textContent = loop.rule
    ? `To decide otherwise, add this to the list “rules = ( … );” in ${loop.policy}${twins}:`
    : "No selector names this loop alone; a rule for its whole function reaches it.";
  byId("rule-box").hidden = !loop.rule;
  byId("rule").textContent = loop.rule;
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
  const marks = loopsHere.map((loop) => element("button",
    { type: "button", className: loop.look, title: loop.message, onclick: () => select(loop, true) },
    loop.label));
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
  pane.scrollTop = (pane.querySelector(".chosen")?.offsetTop ?? 0) - offset;
}

function select(loop, staysPut = false) {
  view.selected = loop;
  byId("detail").hidden = false;
  showVerdicts(loop);
  showRule(loop);
  showSource(loop, staysPut);
  markSelection();
}

// Setting up

function showHeader() {
  const hidden = data.hidden_loops ? ` (${data.hidden_loops} more hidden)` : "";
  byId("tally").textContent =
    `${counted(loops.length, "loop")}${hidden} in ${counted(data.record_files, "record file")}.`;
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
  for (const [outcome, { title }] of Object.entries(OUTCOMES))
    addChoice("outcome", outcome, title,
      loops.filter((loop) => loop.verdicts.some((each) => each.outcome === outcome)).length);
  for (const [key, topic] of Object.entries(data.findings))
    addChoice("topic", key, topic.title, topic.loops.length);
  for (const column of COLUMNS) {
    column.header = element("th", { className: column.format ? "number" : "", scope: "col" },
      element("button", { type: "button", title: column.hint ?? "", onclick: () => sortBy(column) },
        column.title));
    byId("loops").tHead.rows[0].append(column.header);
  }
  byId("search").oninput = byId("outcome").onchange = refresh;
  byId("topic").onchange = () => sortBy(null);
  byId("more").onclick = showMoreRows;
  byId("copy").onclick = copyRule;
  byId("loops").tBodies[0].onkeydown = moveInTable;
  addEventListener("resize", drawPlot);
}

showHeader();
addControls();
sortBy(COLUMNS.find((column) => column.title === "Est. speed"));
if (view.shown.length) select(view.shown[0]);
