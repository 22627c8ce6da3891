// Draws what the address asks for, and keeps the reader's place and focus from step to step.

import { byId, counted, figure, fill, make, narrow } from "./elements.mjs";
import { RED, STATUSES, cellAt, data, nameOf } from "./report.mjs";
import { go, openPlace, setting, steps } from "./address.mjs";
import { cases, matching } from "./filter.mjs";
import { detailsOf, missingCell } from "./panel.mjs";
import { PAGE, groupKey, linesOf, matrixOf } from "./matrix.mjs";
import { otherTabs } from "./tabs.mjs";

/** @import {Case} from "./filter.mjs" */
/** @import {Stretch} from "./matrix.mjs" */
/** @typedef {{stretch: Stretch, scroll: number, focus: string | undefined}} Position */

const CHIPS = [["", "all"], ["red", "red"], ...STATUSES.map((status) => [status, status]), ["differs", "≠ between versions"], ["changed", "Δ since the baseline"]];

const [view, panel] = [byId("view"), byId("panel")];
const wordsBox = /** @type {HTMLInputElement} */ (byId("words"));
const scroller = () => (narrow.matches ? document.documentElement : view);
/** @returns {Stretch} */
const firstStretch = () => ({ from: 0, to: PAGE, folds: new Map() });

/** What is on the screen. `list` stands for the tab and the filter, `entry` for the step in the history. */
const drawn = { list: "?", cell: "", key: "", entry: 0, stretch: firstStretch(), shown: cases };
/** @type {Map<number, Position>} Where the reader was on leaving each step. */
const positions = new Map();

/** @param {string | undefined} key */
const buttonOf = (key) => /** @type {HTMLElement | null} */ (document.querySelector(`#list [data-key="${CSS.escape(key ?? "")}"]`));
const listSettings = () => JSON.stringify([setting("tab"), setting("q"), setting("show")]);
const openTab = () => otherTabs.find(({ id }) => id === setting("tab"));
const lines = () => linesOf(drawn.shown, Boolean(setting("q").trim() || setting("show")), drawn.stretch);

/** @param {HTMLElement} parent @param {"tab" | "show"} key @param {string} value @param {string} title */
function addChoice(parent, key, value, title) {
  const button = make("button", { value, onclick: () => go({ [key]: value }), ...(["red", ...STATUSES].includes(value) && { className: value }) }, title);
  button.dataset.key = `${key}=${value}`;
  parent.append(button);
}

function drawFilter() {
  const [matches, chosen] = [matching(setting("q")), setting("show")];
  const having = (/** @type {string} */ mark) => matches.filter(({ marks }) => !mark || marks.has(mark));
  drawn.list = listSettings();
  drawn.shown = having(chosen).map(({ found }) => found);
  wordsBox.value = setting("q");
  for (const button of byId("tabs").querySelectorAll("button")) button.ariaPressed = String(button.value === (openTab()?.id ?? ""));
  for (const [index, button] of [...byId("chips").querySelectorAll("button")].entries()) {
    const number = having(button.value).length;
    Object.assign(button, { textContent: `${CHIPS[index][1]} ${figure(number)}`, ariaPressed: String(button.value === chosen), hidden: number === 0 && index > 0 && button.value !== chosen });
  }
  const runs = data.counts.reduce((sum, [, number]) => sum + number, 0);
  const apart = runs === cases.length ? "" : " The summary above counts a case once for each agent and version.";
  byId("count").textContent = `Showing ${figure(drawn.shown.length)} of ${counted(cases.length, "case")}.${apart}`;
  byId("filters").hidden = openTab() !== undefined;
}

function drawView() {
  const redraw = (/** @type {Stretch} */ next, /** @type {string} */ focus) => {
    drawn.stretch = next;
    drawView();
    buttonOf(focus)?.focus();
  };
  fill(view, openTab()?.draw() ?? matrixOf(lines(), drawn.stretch, redraw));
  buttonOf(drawn.key)?.setAttribute("aria-current", "true");
}

function drawPanel() {
  const [name, place] = [setting("cell"), openPlace()];
  buttonOf(drawn.key)?.removeAttribute("aria-current");
  Object.assign(drawn, { cell: name, key: String(place ?? "") });
  buttonOf(drawn.key)?.setAttribute("aria-current", "true");
  panel.classList.toggle("chosen", Boolean(name));
  byId("list").inert = Boolean(name) && narrow.matches;
  fill(panel, place ? detailsOf(place) : name ? missingCell(name) : [make("p", {}, "Choose a cell to see what it asserted and what was run.")]);
  panel.scrollTop = 0;
}

/** Draws the stretch of the matrix around the open cell, and scrolls to it. */
function reveal() {
  const place = openPlace();
  const found = drawn.shown.find(({ suite, at }) => suite === place?.[0] && at === place[1]);
  if (found && !openTab() && !buttonOf(drawn.key)) {
    drawn.stretch = { ...drawn.stretch, folds: new Map(drawn.stretch.folds).set(groupKey(found), true) };
    const index = lines().findIndex((line) => "found" in line && line.found === found);
    const from = index < PAGE ? 0 : index - PAGE / 2;
    drawn.stretch = { ...drawn.stretch, from, to: from + PAGE };
    drawView();
  }
  buttonOf(drawn.key)?.scrollIntoView({ block: "center" });
}

function rememberPosition() {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  positions.set(drawn.entry, { stretch: drawn.stretch, scroll: scroller().scrollTop, focus: focused?.dataset.key });
}

function followList() {
  Object.assign(drawn, { entry: history.state.entry, stretch: firstStretch() });
  drawFilter();
  drawView();
  view.scrollTop = 0;
}

function followCell() {
  const closed = drawn.key;
  drawn.entry = history.state.entry;
  drawPanel();
  (drawn.cell ? panel : buttonOf(closed))?.focus();
}

/** After loading, Back, Forward or an edit of the address, draws all. */
function arrive() {
  if (!history.state) history.replaceState({ entry: Math.random() }, "");
  drawn.entry = history.state.entry;
  const position = positions.get(drawn.entry);
  const stretch = position?.stretch ?? firstStretch();
  // A list that is as it was stays, with all that the reader has unfolded in it.
  if (drawn.list !== listSettings() || drawn.stretch !== stretch) {
    drawn.stretch = stretch;
    drawFilter();
    drawView();
  }
  drawPanel();
  if (position) scroller().scrollTop = position.scroll;
  else reveal();
  (buttonOf(position?.focus) ?? (drawn.cell ? panel : null))?.focus({ preventScroll: true });
}

/** Escape undoes one thing: the words that are being typed, or else the open cell. @param {KeyboardEvent} event */
function escape(event) {
  if (event.key !== "Escape") return;
  event.preventDefault();
  if (event.target === wordsBox && wordsBox.value) go({ q: "" }, "replaceState");
  else if (drawn.cell) go({ cell: "" });
}

/** @param {Case} found */
const redCellOf = (found) => found.cells.find(({ place }) => RED.includes(cellAt(place).status))?.place;

for (const [value, title] of CHIPS) addChoice(byId("chips"), "show", value, title);
for (const { id, title } of [{ id: "", title: "Matrix" }, ...otherTabs]) addChoice(byId("tabs"), "tab", id, title);
for (const [status, number] of data.counts.toReversed().filter(([, number]) => number > 0)) {
  byId("bar").append(make("span", { className: status, title: `${status}: ${counted(number, "case")}`, style: `flex-grow: ${number}` }));
}
// A first visit in a wide window starts on the first failure.
const firstRed = cases.map(redCellOf).find(Boolean);
if (firstRed && !location.hash && !history.state && !narrow.matches) go({ cell: nameOf(firstRed) }, "replaceState");

history.scrollRestoration = "manual";
wordsBox.oninput = () => go({ q: wordsBox.value }, "replaceState");
narrow.onchange = drawPanel;
steps.addEventListener("leave", rememberPosition);
steps.addEventListener("list", followList);
steps.addEventListener("cell", followCell);
addEventListener("keydown", escape);
addEventListener("popstate", () => {
  rememberPosition();
  arrive();
});
arrive();
