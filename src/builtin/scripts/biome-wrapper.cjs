// Runs Biome with a config that leaves only each project's rule on.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const { projects, refuseOwnConfig, run } = require("./choice.cjs");

const [bin, ...args] = process.argv.slice(2);
refuseOwnConfig(args, /^--(config-path|only|skip)(=|$)/);

const overrides = projects(args).map(({ folder, choice }) => {
  const [group, name] = choice.rules[0].split("/").slice(-2);
  const setting = choice.options === null ? "on" : { level: "on", options: choice.options };
  return { includes: [`**/${path.basename(folder)}/**`], linter: { rules: { [group]: { [name]: setting } } } };
});
const config = path.join(os.tmpdir(), "biome.json");
// Biome quotes the line of a deprecated key, and that line must name no project.
fs.writeFileSync(config, JSON.stringify({ linter: { rules: { recommended: false } }, overrides }, null, 2));
run(bin, [...args, `--config-path=${config}`]);
