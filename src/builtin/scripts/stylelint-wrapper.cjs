// Runs stylelint with a config that leaves only each project's rule on.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const { packageOf, projects, refuse, refuseOwnConfig, run } = require("./choice.cjs");
const { entryOf, load } = require("./modules.cjs");
const { loadPlugin } = require("./stylelint-plugin.cjs");

/** @typedef {import("./choice.cjs").Project} Project */

const [bin, ...args] = process.argv.slice(2);

/**
 * @param {Project} project
 * @returns {Promise<any>} what its own config comes to, if it has one
 */
async function ownConfig({ folder, files }) {
  if (!fs.readdirSync(folder).some((name) => /^(\.stylelintrc|stylelint\.config\.)/.test(name))) return undefined;
  const stylelint = await load(entryOf(packageOf(bin, "stylelint")) ?? "stylelint");
  const file = files.find((file) => fs.statSync(file).isFile()) ?? path.join(folder, "any.css");
  return stylelint.resolveConfig(path.resolve(file), { cwd: folder });
}

/**
 * @param {Project} project
 * @returns {Promise<any>} its entry of `overrides`
 */
async function overrideFor(project) {
  const {
    ruleset,
    rules: [rule],
    options,
  } = project.choice;
  if ([options].flat()[0] === null && options !== null) refuse("these `options` switch the rule off");
  const own = await ownConfig(project);
  const { entry, names } = ruleset ? await loadPlugin(ruleset) : { entry: undefined, names: [] };
  const id = rule && (names.find((name) => name.endsWith(`/${rule}`)) ?? rule);
  const rules = id
    ? { [id]: options ?? own?.rules?.[id] ?? true }
    : (own?.rules ?? Object.fromEntries(names.map((name) => [name, true])));
  const { customSyntax, languageOptions, plugins = [], ignoreFiles = [] } = own ?? {};
  const files = [`/**/${path.basename(project.folder)}/**`];
  return { files, rules, customSyntax, languageOptions, ignoreFiles, plugins: [...plugins, ...(entry ? [entry] : [])] };
}

/**
 * The JSON report, in which each rule is called as its case calls it.
 * @param {string} report
 * @param {Project[]} all
 * @returns {string}
 */
function withShortNames(report, all) {
  const results = JSON.parse(report);
  for (const { source, warnings } of results) {
    const [rule] = all.find(({ folder }) => source.startsWith(`${folder}/`))?.choice.rules ?? [];
    for (const warning of warnings) if (rule && warning.rule.endsWith(`/${rule}`)) warning.rule = rule;
  }
  return JSON.stringify(results);
}

async function main() {
  refuseOwnConfig(args, /^(-c|--config)(=|$)/);
  const all = projects(args);
  const entries = await Promise.all(all.map(overrideFor));
  const overrides = entries.map((entry) => ({ ...entry, ignoreFiles: undefined }));
  const config = path.join(os.tmpdir(), "stylelint.json");
  fs.writeFileSync(
    config,
    JSON.stringify({ rules: {}, overrides, ignoreFiles: entries.flatMap((entry) => entry.ignoreFiles) }),
  );

  const stderr = run(bin, ["--config", config, ...args], { stdio: ["inherit", "inherit", "pipe"] });
  process.stderr.write(stderr.replace(/^\[\{"source".*\]$/m, (report) => withShortNames(report, all)));
}

main();
