// Which cases the filter's words and its chosen status leave.

import { RED, STATUSES, cellAt, changeAt, columnName, data, placesOf, reasonsAt } from "./report.mjs";

/** @import {Place, Row} from "./report.mjs" */
/** @typedef {{suite: number, at: number, row: Row, isRed: boolean, cells: {place: Place, words: string}[]}} Case */
/** @typedef {{found: Case, marks: Set<string>}} Match */

/** @type {Case[]} */
export const cases = data.suites.flatMap(({ name, rows }, suite) =>
  rows.map((row, at) => {
    const own = [`${name}/${row.name}`, row.tags, row.about, row.rules].flat().join(" ");
    const wordsOf = (/** @type {Place} */ place) => `${own} ${columnName(place)} ${cellAt(place).label ?? ""}`.toLowerCase();
    const cells = placesOf(suite, at).map((place) => ({ place, words: wordsOf(place) }));
    return { suite, at, row, cells, isRed: cells.some(({ place }) => RED.includes(cellAt(place).status)) };
  }),
);

/**
 * The cases that have all the words, each with the statuses and signs of the cells that have them.
 * So `codex` with "red" gives the cases that are red in that agent's column.
 * @param {string} query
 * @returns {Match[]}
 */
export function matching(query) {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  return cases.flatMap((found) => {
    const cells = found.cells.filter(({ words }) => terms.every((term) => words.includes(term)));
    return cells.length > 0 || terms.length === 0 ? [{ found, marks: marksOf(cells.map(({ place }) => place)) }] : [];
  });
}

/** @param {Place[]} places */
function marksOf(places) {
  const marks = new Set();
  for (const place of places) {
    const [cell, key] = [cellAt(place), String(place)];
    marks.add(cell.status);
    if (RED.includes(cell.status)) marks.add("red");
    if (cell.differs) marks.add("differs");
    if (changeAt.has(key)) marks.add("changed");
    // A red cell can hold an expected failure too.
    if (reasonsAt.has(key)) marks.add("expected-fail");
  }
  // A case passes only if all its cells do.
  if (STATUSES.some((status) => status !== "pass" && marks.has(status))) marks.delete("pass");
  return marks;
}
