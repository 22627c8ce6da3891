// Runs Biome with a config that leaves only each project's rule on.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const { projects, refuseOwnConfig, run } = require("./choice.cjs");

const [bin, ...args] = process.argv.slice(2);
refuseOwnConfig(args, /^--(config-path|only|skip)(=|$)/);

const all = projects(args).map(({ folder, choice }) => {
  const [group, name] = choice.rules[0].split("/").slice(-2);
  const setting = choice.options === null ? "on" : { level: "on", options: choice.options };
  return { folder: path.basename(folder), rules: JSON.stringify({ [group]: { [name]: setting } }) };
});

// Biome tries every glob on every file, so neighbours with the same rule share one.
const globs = new Map();
for (const { folder, rules } of all) {
  const stems = [-2, -1].map((end) => folder.slice(0, end));
  const stem = stems.find((start) => all.every((other) => other.rules === rules || !other.folder.startsWith(start)));
  globs.set(stem ? `**/${stem}*/**` : `**/${folder}/**`, rules);
}
const overrides = [...globs].map(([glob, rules]) => ({ includes: [glob], linter: { rules: JSON.parse(rules) } }));
const config = path.join(os.tmpdir(), "biome.json");
// Biome quotes the line of a deprecated key, and that line must name no project.
fs.writeFileSync(config, JSON.stringify({ linter: { rules: { recommended: false } }, overrides }, null, 2));
run(bin, [...args, `--config-path=${config}`]);
