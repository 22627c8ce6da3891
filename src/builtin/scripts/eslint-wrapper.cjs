// Runs ESLint with a config that leaves only each project's rule on.
"use strict";

const path = require("node:path");

const { refuseOwnConfig, run } = require("./choice.cjs");

const [bin, ...args] = process.argv.slice(2);
refuseOwnConfig(args, /^(-c|--config|--no-config-lookup)(=|$)/);

const format = path.join(__dirname, "eslint-format.cjs");
const own = args.map((arg, at) => (arg === "json" && args[at - 1] === "--format" ? format : arg));
const env = { ...process.env, ESLINT_USE_FLAT_CONFIG: "true", GATEPROOF_ARGS: JSON.stringify(args) };
run(bin, ["--config", path.join(__dirname, "eslint-config.cjs"), ...own], { env });
