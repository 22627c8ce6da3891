/**
 * @typedef {[suite: number, row: number, column: number]} Place
 * @typedef {{status: string, label?: string, differs?: boolean, failures?: string, assertions?: string, transcript?: string, trials?: Trial[]}} Cell
 * @typedef {[status: string, title: string, transcript: string | null]} Trial
 * @typedef {{name: string, table?: string, tags?: string[], about?: string, cells: (Cell | null)[]}} Row
 * @typedef {{name: string, columns: string[], rows: Row[]}} Suite
 * @typedef {{reason: string, issue: string | null, cells: Place[]}} Reason
 * @typedef {{text: string, cell: Place | null}} Mention
 * @typedef {{name: string, counts: number[]}} Rule
 * @typedef {{counts: [string, number][], suites: Suite[], reasons: Reason[], changes: [string, Mention[]][] | null, warnings: Mention[], rules: Rule[]}} Data
 * @typedef {{row: Row, at: [suite: number, row: number], words: string, marks: Set<string>, rank: number}} Entry
 * @typedef {Node | string | false | null | undefined} Child
 */

const RED = ["error", "fail", "unexpected-pass"];
const STATUSES = [...RED, "expected-fail", "pass"];
/** How many entries of a list are drawn at once. */
const PAGE = 200;
/** A green table with more rows than this starts out folded. */
const SHORT_TABLE = 8;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const [view, panel] = [byId("view"), byId("panel")];
const words = /** @type {HTMLInputElement} */ (byId("words"));
const narrow = matchMedia("(max-width: 60rem)");
const changes = (data.changes ?? []).flatMap(([, mentions]) => mentions);
const changed = new Map(changes.map(({ cell, text }) => [String(cell), text]));
/** @type {Map<string, boolean>} The groups that the reader has opened or folded. */
const folds = new Map();

/**
 * All text of the report goes through here, and so stays text.
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== null && child !== undefined));
  return element;
}

/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// The address holds the view, the filter and the open cell, so it can be reloaded and sent.

const state = () => new URLSearchParams(location.hash.slice(1));

/** @param {Record<string, string>} settings @param {"pushState" | "replaceState"} how */
function go(settings, how = "pushState") {
  const next = state();
  for (const [key, value] of Object.entries(settings)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  history[how](null, "", `#${next}`);
}

/** @param {Place} place */
function nameOf([suite, row, column]) {
  const { name, rows, columns } = data.suites[suite];
  const start = data.suites.length > 1 ? `${name}/` : "";
  return `${start}${rows[row].name}: ${columns[column].replaceAll("\n", ", ")}`;
}

/** @type {Entry[][]} Each suite's rows, the red ones first. */
const entries = data.suites.map((suite, index) => suite.rows.map((row, at) => entryOf(suite, row, [index, at])).sort(byRank));

/** @param {{rank: number}} a @param {{rank: number}} b */
function byRank(a, b) {
  return Math.min(a.rank, RED.length) - Math.min(b.rank, RED.length);
}

/** @param {Suite} suite @param {Row} row @param {[number, number]} at @returns {Entry} */
function entryOf(suite, row, at) {
  const marks = new Set();
  for (const [column, cell] of row.cells.entries()) {
    if (!cell) continue;
    marks.add(cell.status);
    if (RED.includes(cell.status)) marks.add("red");
    if (cell.differs) marks.add("differs");
    if (changed.has(String([...at, column]))) marks.add("changed");
  }
  // A row passes only if all its cells do.
  if (STATUSES.some((status) => status !== "pass" && marks.has(status))) marks.delete("pass");
  const text = `${suite.name}/${row.name} ${row.tags?.join(" ") ?? ""}`.toLowerCase();
  return { row, at, words: text, marks, rank: STATUSES.findIndex((status) => marks.has(status)) };
}

// A red cell can hold an expected failure too.
for (const [suite, row] of data.reasons.flatMap((reason) => reason.cells)) {
  if (data.suites[suite].rows[row].cells.some((cell) => cell?.status === "expected-fail")) continue;
  entries[suite].find(({ at }) => at[1] === row)?.marks.add("expected-fail");
}

/** @param {Entry} entry @returns {Place[]} */
const placesOf = ({ row, at }) => row.cells.flatMap((cell, column) => (cell ? [/** @type {Place} */ ([...at, column])] : []));
/** @param {Place} place */
const cellAt = ([suite, row, column]) => /** @type {Cell} */ (data.suites[suite].rows[row].cells[column]);

/** The cell that the address names. Without one, a wide window shows the first red cell. */
function openPlace() {
  const wanted = state().get("cell");
  const candidates = entries.flat().filter(({ row, marks }) => (wanted ? wanted.includes(row.name) : marks.has("red") && !narrow.matches));
  return candidates.flatMap(placesOf).find((place) => (wanted ? nameOf(place) === wanted : RED.includes(cellAt(place).status)));
}

/** @type {Place | undefined} */
let open;
/** @type {HTMLElement | undefined} Where the focus goes when the panel is closed. */
let opener;

/** @param {Place} place @param {string} className @param {Child[]} children */
function cellButton(place, className, ...children) {
  const button = make("button", { className, ariaCurrent: String(String(place) === String(open)) }, ...children);
  button.dataset.place = String(place);
  button.onclick = () => {
    opener = button;
    go({ cell: nameOf(place) });
    drawPanel();
    panel.focus({ preventScroll: true });
  };
  return button;
}

/**
 * Draws the first of `items`, with a button that draws more.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 * @param {(button: HTMLElement) => HTMLElement} wrap
 * @returns {HTMLElement[]}
 */
function paged(items, draw, wrap = (button) => make("li", {}, button), first = PAGE) {
  const drawn = items.slice(0, first).map(draw);
  if (items.length <= first) return drawn;
  const onclick = () => {
    const next = paged(items.slice(first), draw, wrap);
    more.replaceWith(...next);
    next[0].querySelector("button")?.focus();
  };
  const more = wrap(make("button", { className: "link", onclick }, `Show more (${items.length - first} left)`));
  return [...drawn, more];
}

/** @param {Entry} entry */
function rowOf({ row, at }) {
  const cells = row.cells.map((cell, column) => {
    if (!cell) return make("td", { className: "none", title: "not covered" }, "–");
    const place = /** @type {Place} */ ([...at, column]);
    const mark = (/** @type {string} */ sign, /** @type {string} */ title) => make("span", { className: "mark", title, role: "img", ariaLabel: title }, sign);
    const marks = [cell.differs && mark("≠", "differs between versions"), changed.has(String(place)) && mark("Δ", "differs from the baseline")];
    return make("td", {}, cellButton(place, `badge ${cell.status}`, cell.label ?? cell.status, ...marks));
  });
  const name = row.table ? row.name.slice(row.table.length + 1) : row.name;
  return make("tr", { className: row.table ? "row inner" : "row" }, make("th", { scope: "row" }, name), ...cells);
}

/**
 * A table's rows under a line that folds them, or the cases that are in no table.
 * @param {Suite} suite @param {Entry[]} group @param {boolean} opensByDefault
 */
function groupOf(suite, group, opensByDefault) {
  const { table } = group[0].row;
  const isOpenRow = (/** @type {Entry} */ { at }) => open?.[0] === at[0] && open[1] === at[1];
  const wrap = (/** @type {HTMLElement} */ button) => make("tr", {}, make("td", { colSpan: suite.columns.length + 1 }, button));
  const rows = () => paged(group, rowOf, wrap, Math.max(PAGE, group.findIndex(isOpenRow) + 1));
  if (!table) return make("tbody", {}, ...rows());
  const tallies = suite.columns.map((_, column) => {
    const tally = (/** @type {string} */ status) => {
      const number = group.filter(({ row }) => row.cells[column]?.status === status).length;
      return number > 0 && make("span", { className: status }, `${number} ${status}`);
    };
    return make("td", {}, ...STATUSES.map(tally));
  });
  const button = make("button", {}, table);
  const head = make("tr", { className: "group" }, make("th", { scope: "rowgroup" }, button), ...tallies);
  const [body, key] = [make("tbody", {}, head), `${suite.name}/${table}`];
  const show = (/** @type {boolean} */ isOpen) => {
    button.ariaExpanded = String(isOpen);
    while (head.nextSibling) head.nextSibling.remove();
    if (isOpen) body.append(...rows());
  };
  button.onclick = () => {
    folds.set(key, button.ariaExpanded !== "true");
    show(button.ariaExpanded !== "true");
  };
  show(folds.get(key) ?? (opensByDefault || group.some(isOpenRow)));
  return body;
}

function matrix() {
  const terms = (state().get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const mark = state().get("show");
  const fits = (/** @type {Entry} */ entry) => (!mark || entry.marks.has(mark)) && terms.every((term) => entry.words.includes(term));
  const shown = entries.map((all) => all.filter(fits)).filter((some) => some.length > 0);
  const [number, all, isFiltered] = [shown.flat().length, entries.flat().length, terms.length > 0 || Boolean(mark)];
  byId("count").textContent = isFiltered ? `${number} of ${counted(all, "row")}` : counted(all, "row");
  if (number === 0) return [make("h2", {}, "No case matches this filter.")];
  let room = 3 * PAGE;
  return shown.sort((a, b) => byRank(a[0], b[0])).flatMap((some) => {
    const suite = data.suites[some[0].at[0]];
    const groups = [...Map.groupBy(some, ({ row }) => row.table).values()].map((group) => {
      const opens = room > 0 && (isFiltered || group[0].marks.has("red") || group.length <= SHORT_TABLE);
      if (opens) room -= Math.min(group.length, PAGE);
      return groupOf(suite, group, opens);
    });
    const head = make("thead", {}, make("tr", {}, ...["case", ...suite.columns].map((text) => make("th", { scope: "col" }, text))));
    return [data.suites.length > 1 && make("h2", {}, suite.name), make("div", { className: "scroller" }, make("table", {}, head, ...groups))];
  });
}

/** @param {Reason} reason @returns {Child[]} */
function reasonText({ reason, issue }) {
  const link = issue && /^https?:\/\//i.test(issue) ? make("a", { href: issue, rel: "noreferrer" }, issue) : issue;
  return [reason, link && " ", link];
}

/** @param {Mention[]} mentions */
const mentionList = (mentions) => make("ul", {}, ...paged(mentions, ({ text, cell }) => make("li", {}, cell ? cellButton(cell, "link", text) : text)));

/** @param {Reason} reason */
const reasonItem = (reason) => make("li", {}, ...reasonText(reason), make("ul", {}, ...paged(reason.cells, (place) => make("li", {}, cellButton(place, "link", nameOf(place))), undefined, 5)));

/** @param {string[]} headings @param {HTMLElement[]} rows */
const tableOf = (headings, rows) => make("div", { className: "scroller" }, make("table", {}, make("thead", {}, make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)))), make("tbody", {}, ...rows)));

/** @param {Rule} rule */
const ruleRow = ({ name, counts }) => make("tr", {}, make("th", { scope: "row" }, name), ...counts.map((number) => make("td", number ? {} : { className: "none" }, number ? String(number) : "–")));

/** @type {{id: string, title: string, isThere: boolean, draw: () => Child[]}[]} */
const tabs = [
  { id: "", title: "Matrix", isThere: true, draw: matrix },
  { id: "expected", title: `Expected failures ${data.reasons.length}`, isThere: data.reasons.length > 0, draw: () => [make("ul", {}, ...paged(data.reasons, reasonItem))] },
  {
    id: "changes",
    title: `Since the baseline ${changes.length}`,
    isThere: data.changes !== null,
    draw: () => (data.changes?.length ? data.changes.flatMap(([heading, mentions]) => [make("h2", {}, heading), mentionList(mentions)]) : [make("h2", {}, "Nothing differs from the baseline.")]),
  },
  { id: "warnings", title: `Warnings ${data.warnings.length}`, isThere: data.warnings.length > 0, draw: () => [mentionList(data.warnings)] },
  {
    id: "rules",
    title: `Rules ${data.rules.length}`,
    isThere: data.rules.length > 0,
    draw: () => [
      make("p", {}, "How many green cases make each rule fire, keep it quiet and fix it. gateproof audit also lists the rules that no case has."),
      tableOf(["rule", "fires", "quiet", "fixed"], paged(data.rules, ruleRow, (button) => make("tr", {}, make("td", {}, button)))),
    ],
  },
].filter((tab) => tab.isThere);

/** @param {string} text */
function printed(text) {
  const kind = (/** @type {string} */ line) => {
    if (/^ {3}│ (\+\+\+|---) /.test(line) || /^(fail|error|unexpected-pass):/.test(line)) return "title";
    return { "+": "added", "-": "removed" }[/^ {3}│ (.)/.exec(line)?.[1] ?? ""] ?? "";
  };
  return make("pre", {}, ...text.trimEnd().split("\n").map((line) => make("span", { className: kind(line) }, line)));
}

/** @param {string} text */
function assertionTable(text) {
  const row = (/** @type {string} */ line) => {
    const [status, ...rest] = line.split("\t");
    if (rest.length === 0) return make("tr", {}, make("td", { colSpan: 5 }, line));
    return make("tr", {}, make("td", {}, make("span", { className: `badge ${status}` }, status)), ...rest.map((field) => make("td", {}, field)));
  };
  return tableOf(["status", "stage", "key", "line", "remark"], text.split("\n").filter(Boolean).map(row));
}

/** @param {Trial} trial */
function trialOf([status, title, transcript]) {
  const badge = make("span", { className: `badge ${status}` }, status === "error" ? "excluded" : status);
  return make("details", {}, make("summary", {}, title, " ", badge), printed(transcript ?? "This page has no room for its transcript."));
}

function drawPanel() {
  open = openPlace();
  for (const button of view.querySelectorAll("button")) {
    if (button.dataset.place) button.ariaCurrent = String(button.dataset.place === String(open));
  }
  const isChosen = Boolean(open) && state().has("cell");
  panel.classList.toggle("chosen", isChosen);
  // In a narrow window the panel covers the rest.
  byId("list").inert = isChosen && narrow.matches;
  if (!open) return panel.replaceChildren(make("p", {}, "Choose a cell to see its assertions, diffs and transcript."));
  const [cell, key] = [cellAt(open), String(open)];
  const reasons = data.reasons.filter((reason) => reason.cells.some((place) => String(place) === key));
  const part = (/** @type {string} */ heading, /** @type {string | undefined} */ text, draw = printed) => (text ? [make("h3", {}, heading), draw(text)] : []);
  const isCut = cell.assertions === undefined || cell.transcript === undefined || (cell.status !== "pass" && cell.failures === undefined);
  const about = [data.suites[open[0]].rows[open[1]].about, changed.get(key), isCut && "This page has no room for all the details of this cell. Run the case alone to see them."];
  panel.replaceChildren(
    make(
      "div",
      {},
      isChosen && make("button", { id: "close", onclick: closePanel }, "Close"),
      make("h2", {}, nameOf(open)),
      make("span", { className: `badge ${cell.status}` }, cell.label ?? cell.status),
      ...about.map((text) => text && make("p", {}, text)),
      ...reasons.map((reason) => make("p", {}, "Expected to fail: ", ...reasonText(reason))),
      ...part("Failures", cell.failures),
      ...part("Assertions", cell.assertions, assertionTable),
      ...part("Transcript", cell.transcript),
      ...(cell.trials ? [make("h3", {}, "Trials"), ...cell.trials.map(trialOf)] : []),
    ),
  );
  panel.scrollTop = 0;
}

function closePanel() {
  const current = view.querySelector(`[data-place="${open}"]`);
  go({ cell: "" });
  drawPanel();
  /** @type {HTMLElement | null} */ (opener?.isConnected ? opener : current)?.focus();
}

/** @param {HTMLElement} parent @param {string} key @param {[value: string, title: string][]} choices */
function addChoices(parent, key, choices) {
  for (const [value, title] of choices) {
    const onclick = () => {
      go({ [key]: value });
      drawList();
    };
    parent.append(make("button", { value, onclick, ...(["red", ...STATUSES].includes(value) && { className: value }) }, title));
  }
}

function drawList() {
  const tab = tabs.find(({ id }) => id === state().get("tab")) ?? tabs[0];
  for (const [parent, value] of [["tabs", tab.id], ["chips", state().get("show") ?? ""]]) {
    for (const button of byId(parent).querySelectorAll("button")) button.ariaPressed = String(button.value === value);
  }
  byId("filters").hidden = tab.id !== "";
  view.replaceChildren(...make("div", {}, ...tab.draw()).childNodes);
}

function drawAll() {
  words.value = state().get("q") ?? "";
  open = openPlace();
  drawList();
  drawPanel();
}

const rowsWith = (/** @type {string} */ mark) => entries.flat().filter(({ marks }) => marks.has(mark)).length;
const marks = [["red", "red"], ...STATUSES.map((status) => [status, status]), ["differs", "≠ between versions"], ["changed", "Δ since the baseline"]];
addChoices(byId("chips"), "show", [["", "all"]]);
for (const [mark, title] of marks) {
  if (rowsWith(mark) > 0) addChoices(byId("chips"), "show", [[mark, `${title} ${rowsWith(mark)}`]]);
}
addChoices(byId("tabs"), "tab", tabs.map(({ id, title }) => [id, title]));
for (const [status, number] of data.counts.toReversed()) {
  if (number > 0) byId("bar").append(make("span", { className: status, title: `${number} ${status}`, style: `flex-grow: ${number}` }));
}
words.oninput = () => {
  go({ q: words.value }, "replaceState");
  folds.clear();
  drawList();
};
addEventListener("keydown", ({ key }) => key === "Escape" && state().has("cell") && closePanel());
addEventListener("popstate", drawAll);
narrow.onchange = drawPanel;
drawAll();
