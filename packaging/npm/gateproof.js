#!/usr/bin/env node
// Starts the program in this platform's package, and ends as it ends.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

const name = `gateproof-${process.platform}-${process.arch}`;

/** @param {string} why @returns {never} */
function refuse(why) {
  process.stderr.write(`error: ${why}\n`);
  process.exit(2);
}

function program() {
  try {
    return createRequire(import.meta.url).resolve(`${name}/gateproof`);
  } catch {
    return refuse(`the package ${name} is not installed; install it beside gateproof, which runs on Linux and macOS`);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  // A terminal's Ctrl-C has reached the program already.
  process.on(signal, () => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal));
}
child.on("error", (error) => refuse(`cannot start ${name}: ${error.message}`));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1)));
