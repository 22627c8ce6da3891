// Prints the rules of a tool that has no command for it, or of a ruleset. Each is a list of its names.
"use strict";

const { execFileSync } = require("node:child_process");
const path = require("node:path");

const { packageOf } = require("./choice.cjs");
const eslintPlugin = require("./eslint-plugin.cjs");
const { entryOf, load } = require("./modules.cjs");
const stylelintPlugin = require("./stylelint-plugin.cjs");

/** @type {Record<string, (given: string) => Promise<string[][]>>} Each is given the tool's program, or the ruleset. */
const LISTS = {
  async biome(bin) {
    const schema = require(path.join(packageOf(bin, "@biomejs/biome"), "configuration_schema.json"));
    const types = schema.$defs ?? schema.definitions;
    return Object.keys(types.Rules.properties).flatMap((group) => {
      const rules = Object.keys(types[group[0].toUpperCase() + group.slice(1)]?.properties ?? {});
      const own = rules.filter((rule) => /^(no|use)[A-Z]/.test(rule));
      return own.map((rule) => [`lint/${group}/${rule}`, `${group}/${rule}`]);
    });
  },
  async eslint(bin) {
    const { builtinRules } = require(path.join(packageOf(bin, "eslint"), "lib/unsupported-api.js"));
    return [...builtinRules.keys()].map((rule) => [rule]);
  },
  async "eslint-plugin"(ruleset) {
    const { namespace, plugin } = await eslintPlugin.loadPlugin(ruleset);
    return Object.keys(plugin.rules).map((rule) => [rule, `${namespace}/${rule}`]);
  },
  async markdownlint(bin) {
    const rules = await load(path.join(packageOf(bin, "markdownlint"), "lib/rules.mjs"));
    return rules.map((/** @type {{names: string[]}} */ rule) => rule.names);
  },
  async oxlint(bin) {
    /** @type {{scope: string, value: string}[]} */
    const rules = JSON.parse(execFileSync(bin, ["--rules", "--format", "json"], { encoding: "utf8" }));
    // Its findings spell some plugins otherwise than its list does.
    return rules.map(({ scope, value }) => {
      const isAboutHooks = ["exhaustive-deps", "rules-of-hooks"].includes(value);
      return [`${isAboutHooks ? "react-hooks" : scope.replace("_", "-").replace("nextjs", "next")}(${value})`];
    });
  },
  async stylelint(bin) {
    const { rules } = await load(entryOf(packageOf(bin, "stylelint")) ?? "stylelint");
    return Object.keys(rules).map((rule) => [rule]);
  },
  async "stylelint-plugin"(ruleset) {
    const { names } = await stylelintPlugin.loadPlugin(ruleset);
    return names.map((name) => [name, name.slice(name.indexOf("/") + 1)]);
  },
};

const [kind, given] = process.argv.slice(2);
LISTS[kind](given).then((rules) => process.stdout.write(JSON.stringify(rules)));
