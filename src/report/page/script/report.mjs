// The report, in the shapes that `data.rs` and `details.rs` give it.

import { byId, make } from "./elements.mjs";

/**
 * @typedef {number} Text An index into `texts`.
 * @typedef {[suite: number, row: number, column: number]} Place
 * @typedef {{message: Text, at: [place: Text, line: Text] | null, notes: [label: Text | null, text: Text][], diff: Text | null}} Problem
 * @typedef {{status: string, block: Text, key: Text, asserts?: Text, law?: boolean, file?: Text, input?: Text, grounds?: Text, problem?: Problem}} Assertion
 * @typedef {{line: Text, ending: Text, printed: (Text | null)[], repeat?: Text}} Command
 * @typedef {[status: string, title: string, transcript: Text]} Trial
 * @typedef {{file: Text, run?: Text, source?: Text, config?: Text, batch?: number, variations?: Text, invalid?: Problem[], trials?: Trial[]}} Facts
 * @typedef {Facts & {status: string, label?: string, differs?: boolean, assertions: [index: number, line: number][], commands: number[], more?: number[]}} Cell
 * @typedef {{name: string, table?: string, tags?: string[], about?: string, rules?: string[], cells: (Cell | null)[]}} Row
 * @typedef {{name: string, columns: string[], rows: Row[]}} Suite
 * @typedef {{reason: string, issue: string | null, cells: Place[]}} Reason
 * @typedef {{text: string, cell: Place | null}} Mention
 * @typedef {{name: string, counts: number[]}} Rule
 * @typedef {{texts: string[], assertions: Assertion[], commands: Command[]}} Shared
 * @typedef {Shared & {counts: [string, number][], suites: Suite[], reasons: Reason[], changes: [string, Mention[]][] | null, warnings: Mention[], rules: Rule[]}} Data
 */

export const RED = ["error", "fail", "unexpected-pass"];
export const STATUSES = [...RED, "expected-fail", "pass"];

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");
export const changes = (data.changes ?? []).flatMap(([, mentions]) => mentions);
/** What differs from the baseline, by place. */
export const changeAt = new Map(changes.map(({ cell, text }) => [String(cell), text]));
/** The reasons of the expected failures, by place. */
export const reasonsAt = Map.groupBy(
  data.reasons.flatMap((reason) => reason.cells.map((place) => ({ place, reason }))),
  ({ place }) => String(place),
);

/** @param {Place} place */
export const cellAt = ([suite, row, column]) => /** @type {Cell} */ (data.suites[suite].rows[row].cells[column]);

/** @param {number} suite @param {number} row @returns {Place[]} */
export const placesOf = (suite, row) => data.suites[suite].rows[row].cells.flatMap((cell, column) => (cell ? [[suite, row, column]] : []));

/** @param {number} suite @param {number} row */
const caseName = (suite, row) => (data.suites.length > 1 ? `${data.suites[suite].name}/` : "") + data.suites[suite].rows[row].name;

/** @param {Place} place */
export const columnName = ([suite, , column]) => data.suites[suite].columns[column].replaceAll("\n", ", ");

/** @param {Place} place */
export const nameOf = (place) => `${caseName(place[0], place[1])}: ${columnName(place)}`;

/**
 * The cells of each case that `name` could be a cell of.
 * @param {string} name
 */
export function placesNear(name) {
  return data.suites.flatMap(({ rows }, suite) => rows.flatMap((_, row) => (name.startsWith(`${caseName(suite, row)}: `) ? placesOf(suite, row) : [])));
}

/** @param {Reason} reason */
export function reasonText({ reason, issue }) {
  const link = issue && /^https?:\/\//i.test(issue) ? make("a", { href: issue, rel: "noreferrer" }, issue) : issue;
  return [reason, link && " ", link];
}
