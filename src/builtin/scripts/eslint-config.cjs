// The config that ESLint loads: each project's own, with the ruleset added and one rule on.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const { projects, refuse } = require("./choice.cjs");
const { shortNames } = require("./eslint-format.cjs");
const { loadPlugin } = require("./eslint-plugin.cjs");
const { TYPESCRIPT, installed, load } = require("./modules.cjs");

/** @typedef {import("./choice.cjs").Project} Project */

const CONFIGS = ["js", "mjs", "cjs", "ts", "mts", "cts"].map((ending) => `eslint.config.${ending}`);
const cwd = process.cwd();
const all = projects(JSON.parse(process.env.GATEPROOF_ARGS ?? "[]"));
const isBatch = all[0]?.folder !== cwd;

/** @type {(project: Project) => string | undefined} */
const configOf = ({ folder }) => CONFIGS.map((name) => path.join(folder, name)).find((file) => fs.existsSync(file));

/** @type {(file: string) => string} */
const folderOf = (file) => (isBatch ? file.slice(0, file.indexOf("/", cwd.length + 1)) : cwd);

/**
 * A pattern of a project's config, as it reads from the folder of the batch.
 * @param {any} pattern
 * @param {string} folder
 * @returns {any}
 */
function below(pattern, folder) {
  if (Array.isArray(pattern)) return pattern.map((part) => below(part, folder));
  return typeof pattern === "string" ? pattern.replace(/^(!?)(\.\/)?/, `$1${folder}/`) : pattern;
}

/**
 * Confines an entry of a config to the projects in `folders`.
 * @param {any} entry
 * @param {Set<string>} folders
 * @returns {any}
 */
function confined(entry, folders) {
  if (!isBatch) return entry;
  if (Object.keys(entry).every((key) => key === "ignores" || key === "name")) {
    return { ignores: [...folders].flatMap((folder) => below(entry.ignores ?? [], path.basename(folder))) };
  }
  const isOthers = (/** @type {string} */ file) => !folders.has(folderOf(file));
  const ignores = [...below(entry.ignores ?? [], "*"), isOthers];
  return { ...entry, ignores, ...(entry.files && { files: below(entry.files, "*") }) };
}

/**
 * What a project without a config gets: its files are linted, whatever their ending, and parsed as that suggests.
 * @param {Project[]} alike
 * @returns {any[]}
 */
function defaults(alike) {
  const named = new Set(alike.flatMap(({ files }) => files.map((file) => path.resolve(file))));
  const entries = [];
  entries.push({ files: ["**/*.{jsx,ts,tsx,mts,cts}", (/** @type {string} */ file) => named.has(file)] });
  entries.push({ files: ["**/*.{jsx,tsx}"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } });
  // It takes as long to load as ESLint does.
  if ([...named].some((file) => TYPESCRIPT.test(file) || fs.statSync(file).isDirectory())) {
    const from = path.join(alike[0].folder, "any");
    const parser = installed(from, "@typescript-eslint/parser") ?? installed(from, "typescript-eslint")?.parser;
    if (parser) entries.push({ files: ["**/*.{ts,tsx,mts,cts}"], languageOptions: { parser } });
  }
  return entries;
}

/**
 * The entries for projects that have the same config and the same choice.
 * @param {Project[]} alike
 * @returns {Promise<any[]>}
 */
async function entriesFor(alike) {
  const {
    ruleset,
    rules: [rule],
    options,
  } = alike[0].choice;
  if (options !== null && !Array.isArray(options)) refuse("ESLint's `options` are a list, such as [{max: 2}]");
  const file = configOf(alike[0]);
  const own = file ? [await load(file)].flat(Infinity) : defaults(alike);
  const { namespace, plugin } = ruleset ? await loadPlugin(ruleset) : { namespace: "", plugin: { rules: {} } };

  const short = rule
    ? [rule].filter((name) => name in plugin.rules)
    : own.some((entry) => entry.rules)
      ? []
      : Object.keys(plugin.rules);
  const on = rule && short.length === 0 ? [rule] : short.map((name) => `${namespace}/${name}`);
  const renamed = new Map(short.map((name) => [`${namespace}/${name}`, name]));
  for (const { files } of alike) for (const given of files) shortNames.set(path.resolve(given), renamed);

  const kept = own.map((entry) => ({
    ...entry,
    ...(rule &&
      entry.rules && { rules: Object.fromEntries(Object.entries(entry.rules).filter(([id]) => on.includes(id))) }),
    ...(entry.plugins?.[namespace] && { plugins: { ...entry.plugins, [namespace]: plugin } }),
  }));
  const rules = Object.fromEntries(on.map((id) => [id, ["error", ...(options ?? [])]]));
  const folders = new Set(alike.map(({ folder }) => folder));
  return [...kept, { rules, plugins: ruleset ? { [namespace]: plugin } : {} }].map((entry) => confined(entry, folders));
}

/** @returns {Promise<any[]>} */
async function config() {
  /** @type {Map<string, Project[]>} */
  const groups = new Map();
  for (const project of all) {
    const file = configOf(project);
    const key = JSON.stringify([project.choice, file && [path.basename(file), fs.readFileSync(file, "utf8")]]);
    groups.set(key, [...(groups.get(key) ?? []), project]);
  }
  return (await Promise.all([...groups.values()].map(entriesFor))).flat();
}

module.exports = config();
