// ESLint's JSON report, in which a rule of the ruleset is called as the case calls it.
"use strict";

/** @type {Map<string, Map<string, string>>} For each path that was given, the rules that go without their prefix. */
const shortNames = new Map();

/**
 * @param {{filePath: string, messages: {ruleId: string | null}[]}[]} results
 * @returns {string}
 */
function format(results) {
  for (const { filePath, messages } of results) {
    // The files of a folder are of the one project that is there.
    const names = shortNames.get(filePath) ?? [...shortNames.values()][0];
    for (const message of messages) message.ruleId = names?.get(message.ruleId ?? "") ?? message.ruleId;
  }
  return JSON.stringify(results);
}

format.shortNames = shortNames;
module.exports = format;
