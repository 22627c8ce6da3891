// What a wrapper is asked to do: the tool's command, and the rule that each project has chosen.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

const CHOICE_FILE = ".gateproof-rules.json";

/**
 * @typedef {{ruleset: string | null, rules: string[], options: any, native: any}} Choice
 * @typedef {{folder: string, choice: Choice, files: string[]}} Project
 */

/**
 * A case runs in its project, and a batch in the folder above its rows' projects.
 * @param {string[]} args
 * @returns {Project[]}
 */
function projects(args) {
  /** @type {(folder: string, files: string[]) => Project} */
  const read = (folder, files) => {
    const choice = JSON.parse(fs.readFileSync(path.join(folder, CHOICE_FILE), "utf8"));
    return { folder: path.resolve(folder), choice, files };
  };
  const files = args.filter((arg) => fs.existsSync(arg));
  if (fs.existsSync(CHOICE_FILE)) return [read(".", files)];
  return files.map((file) => read(file.split("/")[0], [file]));
}

/**
 * The folder of the package that installed the program `bin`.
 * @param {string} bin
 * @param {string} name
 * @returns {string}
 */
function packageOf(bin, name) {
  const starts = [bin, fs.realpathSync(bin), path.resolve("any")];
  const folders = starts.flatMap((start) => createRequire(start).resolve.paths(name) ?? []);
  const found = folders.map((folder) => path.join(folder, name)).find((folder) => fs.existsSync(folder));
  return found ? fs.realpathSync(found) : refuse(`the package ${name} was not found beside ${bin}`);
}

/**
 * Ends the command with a code that is no linter's result.
 * @param {string} why
 * @returns {never}
 */
function refuse(why) {
  fs.writeSync(2, `${why}\n`);
  process.exit(70);
}

/**
 * @param {string[]} args
 * @param {RegExp} flags those that would take the place of the generated config
 */
function refuseOwnConfig(args, flags) {
  const flag = args.find((arg) => flags.test(arg));
  if (flag) refuse(`\`${flag}\` would switch the rule under test off; put the config into the project`);
}

/**
 * Runs the tool, and ends as it does.
 * @param {string} bin
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} its standard error, if that is a pipe
 */
function run(bin, args, options) {
  const ran = spawnSync(bin, args, { stdio: "inherit", maxBuffer: Infinity, ...options });
  if (ran.signal) process.kill(process.pid, ran.signal);
  process.exitCode = ran.status ?? refuse(`${bin} cannot be started: ${ran.error?.message}`);
  return String(ran.stderr);
}

module.exports = { packageOf, projects, refuse, refuseOwnConfig, run };
