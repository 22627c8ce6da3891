// Loads a ruleset as an ESLint plugin.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const { refuse } = require("./choice.cjs");
const { entryOf, load, manifestOf } = require("./modules.cjs");

/** @typedef {{namespace: string, plugin: {rules: Record<string, unknown>}}} Plugin */

/**
 * A folder with a module for each rule.
 * @param {string} folder
 * @returns {Promise<Plugin["plugin"]>}
 */
async function ofFolder(folder) {
  /** @type {Record<string, unknown>} */
  const rules = {};
  for (const name of fs.readdirSync(folder).filter((name) => /^[^.]+\.[cm]?[jt]s$/.test(name))) {
    const rule = await load(path.join(folder, name));
    if (rule?.create) rules[path.parse(name).name] = rule;
  }
  return { rules };
}

/**
 * @param {string} ruleset
 * @returns {Promise<any>}
 */
async function loadRules(ruleset) {
  const entry = entryOf(ruleset);
  return entry ? load(entry) : ofFolder(ruleset);
}

/**
 * @param {string} ruleset
 * @returns {Promise<Plugin>}
 */
async function loadPlugin(ruleset) {
  const plugin = await loadRules(ruleset);
  if (Object.keys(plugin?.rules ?? {}).length === 0) {
    refuse(`the ruleset ${entryOf(ruleset) ?? ruleset} has no rules; name a plugin's root, or a folder of rules`);
  }
  const name = plugin.meta?.name ?? manifestOf(ruleset).name ?? "ruleset";
  return { namespace: plugin.meta?.namespace ?? name.replace(/\/eslint-plugin$|eslint-plugin-/, ""), plugin };
}

module.exports = { loadPlugin, loadRules };
