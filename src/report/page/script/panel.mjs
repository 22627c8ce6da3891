// The details of the open cell: what went wrong, what it asserted, and what was run.

import { badge, copyable, counted, make } from "./elements.mjs";
import { RED, cellAt, changeAt, data, nameOf, placesNear, reasonText, reasonsAt } from "./report.mjs";
import { cellButton, go } from "./address.mjs";

/** @import {Child} from "./elements.mjs" */
/** @import {Assertion, Cell, Command, Place, Problem, Text, Trial} from "./report.mjs" */
/** @typedef {Assertion & {line: number}} Placed */

/** @param {Text} index */
const said = (index) => data.texts[index];

/** @param {string} text */
const block = (text) => make("pre", {}, text.replace(/\n$/, ""));

/** @param {string} heading @param {Child[]} children @returns {Child[]} */
const section = (heading, children) => (children.some(Boolean) ? [make("section", { ariaLabel: heading }, make("h3", {}, heading), ...children)] : []);

/** @param {Child[]} children */
const titleBar = (...children) => make("div", { className: "title" }, make("div", {}, ...children), make("button", { id: "close", className: "plain", onclick: () => go({ cell: "" }) }, "Close"));

/** @param {Place} place @returns {Child[]} */
export function detailsOf(place) {
  const [cell, key] = [cellAt(place), String(place)];
  const assertions = cell.assertions.map(([index, line]) => ({ ...data.assertions[index], line }));
  const problems = (/** @type {boolean} */ isRed) => assertions.filter((one) => RED.includes(one.status) === isRed).map((one) => one.problem && problemOf(one.problem, one));
  const [moreAssertions, moreCommands] = cell.more ?? [0, 0];
  const more = (/** @type {number} */ number, /** @type {string} */ noun) => number > 0 && make("p", {}, `The JSON report has ${counted(number, `more ${noun}`)}.`);
  const remarks = [data.suites[place[0]].rows[place[1]].about, changeAt.get(key), cell.variations !== undefined && `It was also run in these variations: ${said(cell.variations)}.`];
  const batch = cell.batch !== undefined && `This row was checked in a batch of ${counted(cell.batch, "row")}. Only the output that names its own file is shown.`;
  return [
    titleBar(make("h2", {}, nameOf(place)), badge(cell.status, cell.label)),
    ...remarks.map((text) => text && make("p", {}, text)),
    ...(reasonsAt.get(key) ?? []).map(({ reason }) => make("p", {}, "Expected to fail: ", ...reasonText(reason))),
    ...section("What went wrong", [...(cell.invalid ?? []).map((problem) => problemOf(problem)), ...problems(true)]),
    ...section("What failed as expected", problems(false)),
    ...section("The source", [cell.source !== undefined && block(said(cell.source))]),
    ...section("The rule and the config", [cell.config !== undefined && block(said(cell.config))]),
    ...section("What it asserts", [...assertionLists(cell, assertions), more(moreAssertions, "assertion")]),
    ...section("What decided the call", assertions.map(({ grounds }) => grounds !== undefined && block(said(grounds)))),
    ...section("To run it again", [cell.run !== undefined && copyable(said(cell.run))]),
    ...section("What was run", [batch && make("p", {}, batch), ...cell.commands.map((index) => commandOf(data.commands[index])), more(moreCommands, "command")]),
    ...section("Trials", (cell.trials ?? []).map(trialOf)),
  ];
}

/** @param {string} name @returns {Child[]} */
export function missingCell(name) {
  const others = placesNear(name).map((place) => make("li", {}, cellButton(place, "link", nameOf(place))));
  return [
    titleBar(make("h2", {}, "No such cell")),
    make("p", {}, `This report has no cell “${name}”. The link may be from another run, in which the case had another name or other columns.`),
    ...section("The case has these cells", [others.length > 0 && make("ul", {}, ...others)]),
  ];
}

/** @param {Problem} problem @param {Assertion} [assertion] */
function problemOf({ message, at, notes, diff }, assertion) {
  const note = (/** @type {[Text | null, Text]} */ [label, text]) => [make("dt", {}, label === null ? "note" : said(label)), make("dd", {}, said(text).replace(/\n$/, ""))];
  return make(
    "article",
    { className: `problem ${assertion?.status ?? "error"}` },
    make("h4", {}, assertion && make("code", {}, said(assertion.key)), assertion && ": ", said(message)),
    at && make("p", {}, said(at[0])),
    at && block(said(at[1])),
    notes.length > 0 && make("dl", {}, ...notes.flatMap(note)),
    diff !== null && make("h5", {}, "Diff"),
    diff !== null && make("pre", { className: "diff" }, ...said(diff).trimEnd().split("\n").map(diffLine)),
  );
}

/** @param {string} line */
function diffLine(line) {
  const className = /^(\+\+\+|---) /.test(line) ? "names" : ({ "+": "added", "-": "removed" }[line[0]] ?? "");
  return make("span", { className }, line);
}

/** A list for each run of assertions about one subject. @param {Cell} cell @param {Placed[]} assertions */
function assertionLists(cell, assertions) {
  /** @type {Placed[][]} */
  const runs = [];
  for (const [index, one] of assertions.entries()) {
    if (one.block !== assertions[index - 1]?.block || one.input !== undefined) runs.push([]);
    runs[runs.length - 1].push(one);
  }
  return runs.flatMap((run) => {
    const { block: title, input, file = cell.file } = run[0];
    return [
      make("h4", {}, said(title)),
      make("p", {}, `Written in ${said(file)}`),
      input !== undefined && block(said(input)),
      make("ul", { className: "assertions" }, ...run.map((one) => assertionOf(one, (one.file ?? cell.file) === file ? "line " : `${said(one.file ?? cell.file)}:`))),
    ];
  });
}

/** @param {Placed} one @param {string} beforeLine */
function assertionOf({ status, key, asserts, law, line }, beforeLine) {
  const [clause, ...value] = (asserts === undefined ? "" : said(asserts)).split("\n");
  const where = make("small", {}, `${law ? "law " : ""}${said(key)}, ${beforeLine}${line}`);
  return make("li", {}, badge(status), make("div", {}, clause, " ", where, value.length > 0 && block(value.join("\n"))));
}

/** @param {Command} command */
function commandOf({ line, ending, printed, repeat }) {
  const streams = ["findings", "stdout", "stderr"].flatMap((name, index) => {
    const text = printed[index];
    return text === null ? [] : [make("h5", {}, name), block(said(text))];
  });
  const again = repeat === undefined ? [] : [make("h5", {}, "repeat it with"), copyable(said(repeat))];
  return make("article", {}, copyable(said(line)), make("p", {}, `It ${said(ending)}.`), ...streams, ...again);
}

/** @param {Trial} trial */
function trialOf([status, title, transcript]) {
  return make("details", {}, make("summary", {}, title, " ", badge(status, status === "error" ? "excluded" : status)), block(said(transcript)));
}
