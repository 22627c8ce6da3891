// The lists beside the matrix: expected failures, changes, warnings and rules.

import { counted, headingRow, make } from "./elements.mjs";
import { changes, data, nameOf, reasonText } from "./report.mjs";
import { cellButton } from "./address.mjs";
import { PAGE } from "./matrix.mjs";

/** @import {Child} from "./elements.mjs" */
/** @import {Mention, Reason, Rule} from "./report.mjs" */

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

/** @param {Mention[]} mentions */
const mentionList = (mentions) => make("ul", {}, ...paged(mentions, ({ text, cell }) => make("li", {}, cell ? cellButton(cell, "link", text) : text)));

/** @param {Reason} reason */
const reasonItem = (reason) => make("li", {}, ...reasonText(reason), make("ul", {}, ...paged(reason.cells, (place) => make("li", {}, cellButton(place, "link", nameOf(place))), undefined, 5)));

/** @param {Rule} rule */
const ruleRow = ({ name, counts }) => make("tr", {}, make("th", { scope: "row" }, name), ...counts.map((number) => make("td", number ? {} : { className: "none" }, number ? String(number) : "–")));

/** @type {{id: string, title: string, isThere: boolean, draw: () => Child[]}[]} */
export const otherTabs = [
  {
    id: "expected",
    title: `Expected failures (${counted(data.reasons.length, "reason")})`,
    isThere: data.reasons.length > 0,
    draw: () => [make("ul", {}, ...paged(data.reasons, reasonItem))],
  },
  {
    id: "changes",
    title: `Since the baseline (${counted(changes.length, "change")})`,
    isThere: data.changes !== null,
    draw: () => (data.changes?.length ? data.changes.flatMap(([heading, mentions]) => [make("h2", {}, heading), mentionList(mentions)]) : [make("h2", {}, "Nothing differs from the baseline.")]),
  },
  { id: "warnings", title: counted(data.warnings.length, "warning"), isThere: data.warnings.length > 0, draw: () => [mentionList(data.warnings)] },
  {
    id: "rules",
    title: counted(data.rules.length, "rule"),
    isThere: data.rules.length > 0,
    draw: () => [
      make("p", {}, "How many green cases make each rule fire, keep it quiet and fix it. gateproof audit also lists the rules that no case has."),
      make("table", {}, headingRow(["rule", "fires", "quiet", "fixed"]), make("tbody", {}, ...paged(data.rules, ruleRow, (button) => make("tr", {}, make("td", {}, button))))),
    ],
  },
].filter((tab) => tab.isThere);
