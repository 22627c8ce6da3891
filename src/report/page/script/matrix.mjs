// The matrix as one list of lines, of which only a stretch is drawn.

import { counted, figure, headingRow, make } from "./elements.mjs";
import { STATUSES, changeAt, columnName, data } from "./report.mjs";
import { cellButton } from "./address.mjs";

/** @import {Child} from "./elements.mjs" */
/** @import {Place} from "./report.mjs" */
/** @import {Case} from "./filter.mjs" */
/** @typedef {{key: string, name: string, cases: Case[], isOpen: boolean}} Group The green rows of a table. */
/** @typedef {{heading: string, suite: number} & ({found: Case, isInner: boolean} | {group: Group})} Line */
/** @typedef {{from: number, to: number, folds: Map<string, boolean>}} Stretch The lines that are drawn, and the groups that the reader has opened or folded. */

/** How many entries of a list are drawn at once. */
export const PAGE = 200;
/** A table with more green rows than this starts out folded. */
const SHORT_TABLE = 8;

/** @param {Case} found */
export const groupKey = ({ suite, row }) => `${suite}/${row.table}`;

/**
 * The red cases of all suites with the worst first, and then the green ones. A filter opens every group, since it may hold a match.
 * @param {Case[]} shown @param {boolean} isFiltered @param {Stretch} stretch
 * @returns {Line[]}
 */
export function linesOf(shown, isFiltered, { folds }) {
  const rank = (/** @type {Case} */ { row }) => STATUSES.findIndex((status) => row.cells.some((cell) => cell?.status === status));
  const red = shown.filter(({ isRed }) => isRed).sort((a, b) => rank(a) - rank(b));
  const parts = [red, shown.filter(({ isRed }) => !isRed)].flatMap((some) => [...Map.groupBy(some, ({ suite }) => suite).values()]);
  return parts.flatMap((part) => {
    const { suite, isRed } = part[0];
    const heading = counted(part.length, isRed ? "red case" : "green case") + (data.suites.length > 1 ? ` in ${data.suites[suite].name}` : "");
    return [...Map.groupBy(part, ({ row }) => (isRed ? undefined : row.table))].flatMap(([name, cases]) => {
      /** @type {Line[]} */
      const rows = cases.map((found) => ({ heading, suite, found, isInner: name !== undefined }));
      if (name === undefined) return rows;
      const key = groupKey(cases[0]);
      const isOpen = folds.get(key) ?? (isFiltered || cases.length <= SHORT_TABLE);
      return [{ heading, suite, group: { key, name, cases, isOpen } }, ...(isOpen ? rows : [])];
    });
  });
}

/**
 * @param {Line[]} lines @param {Stretch} stretch
 * @param {(next: Stretch, focus: string) => void} redraw It is also given the key of the button that is to have the focus.
 * @returns {Child[]}
 */
export function matrixOf(lines, stretch, redraw) {
  if (lines.length === 0) return [make("h2", {}, "No case matches this filter.")];
  const { from, to, folds } = stretch;
  const fold = (/** @type {Group} */ { key, isOpen }) => redraw({ from, to, folds: new Map(folds).set(key, !isOpen) }, key);
  const tables = [...Map.groupBy(lines.slice(from, to), ({ heading }) => heading)].flatMap(([heading, own]) => {
    const rows = own.map((line) => ("group" in line ? groupRow(line.group, fold) : caseRow(line.found, line.isInner)));
    return [make("h2", {}, heading), make("table", { className: "matrix" }, headingRow(["case", ...data.suites[own[0].suite].columns]), make("tbody", {}, ...rows))];
  });
  const button = (/** @type {string} */ words, /** @type {Line[]} */ hidden, /** @type {Partial<Stretch>} */ change, /** @type {number} */ focus) => {
    const cases = hidden.reduce((sum, line) => sum + ("found" in line ? 1 : line.group.isOpen ? 0 : line.group.cases.length), 0);
    const onclick = () => redraw({ ...stretch, ...change }, keyOf(lines[focus]));
    return hidden.length > 0 && make("button", { className: "link more", onclick }, `${words} (${counted(cases, "case")})`);
  };
  return [button("Show earlier", lines.slice(0, from), { from: Math.max(0, from - PAGE) }, from - 1), ...tables, button("Show more", lines.slice(to), { to: to + PAGE }, to)];
}

/** @param {Line} line */
const keyOf = (line) => ("group" in line ? line.group.key : String(line.found.cells[0]?.place));

/** @param {Case} found @param {boolean} isInner */
function caseRow({ suite, at, row }, isInner) {
  const cells = row.cells.map((cell, column) => {
    if (!cell) return make("td", { className: "none", title: "not covered" }, "–");
    const place = /** @type {Place} */ ([suite, at, column]);
    const mark = (/** @type {string} */ sign, /** @type {string} */ title) => make("span", { className: "mark", title, role: "img", ariaLabel: title }, sign);
    const marks = [cell.differs && mark("≠", "differs between versions"), changeAt.has(String(place)) && mark("Δ", "differs from the baseline")];
    return labelled(place, cellButton(place, `badge ${cell.status}`, cell.label ?? cell.status, ...marks));
  });
  const name = isInner ? row.name.slice((row.table ?? "").length + 1) : row.name;
  return make("tr", { className: isInner ? "row inner" : "row" }, make("th", { scope: "row" }, name), ...cells);
}

/** @param {Group} group @param {(group: Group) => void} fold */
function groupRow(group, fold) {
  const { suite } = group.cases[0];
  const tallies = data.suites[suite].columns.map((_, column) => {
    const byStatus = Map.groupBy(group.cases, ({ row }) => row.cells[column]?.status);
    const counts = STATUSES.filter((status) => byStatus.has(status)).map((status) => make("span", { className: status }, `${figure(byStatus.get(status)?.length ?? 0)} ${status}`));
    return counts.length > 0 ? labelled([suite, 0, column], ...counts) : make("td", { className: "none" });
  });
  const button = make("button", { ariaExpanded: String(group.isOpen), onclick: () => fold(group) }, `${group.name} (${counted(group.cases.length, "case")})`);
  button.dataset.key = group.key;
  return make("tr", { className: "group" }, make("th", { scope: "rowgroup" }, button), ...tallies);
}

/** A narrow window has no room for columns, and shows each cell under its column's name. @param {Place} place @param {Child[]} children */
function labelled(place, ...children) {
  const cell = make("td", {}, ...children);
  cell.dataset.column = columnName(place);
  return cell;
}
