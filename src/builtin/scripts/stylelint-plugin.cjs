// Loads a ruleset as a stylelint plugin.
"use strict";

const { refuse } = require("./choice.cjs");
const { entryOf, load } = require("./modules.cjs");

/**
 * @param {string} ruleset
 * @returns {Promise<{entry: string, names: string[]}>}
 */
async function loadPlugin(ruleset) {
  const entry = entryOf(ruleset) ?? refuse(`the ruleset ${ruleset} has no module; name the plugin's root, or its file`);
  const names = [await load(entry)].flat().flatMap((plugin) => plugin?.ruleName ?? []);
  return names.length > 0 ? { entry, names } : refuse(`the ruleset ${entry} has no rules`);
}

module.exports = { loadPlugin };
