// Collects the tests that a file gives to ESLint's RuleTester, or to typescript-eslint's.
//
// The real tester still builds each test's config. It is stopped once it has handed that to the
// linter, since judging is gateproof's work.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { isDeepStrictEqual } = require("node:util");

const { TYPESCRIPT, load } = require("./modules.cjs");
const { watching } = require("./rule-tester-tree.cjs");
const { SKIPPED, exported, reset, state } = require("./test-framework.cjs");

/** @type {any} Its loader has no public types. */
const Module = require("node:module");

/**
 * @typedef {import("./test-framework.cjs").Group} Group
 * @typedef {{name: string, rule: any, stack: string, groups: Group[], version: number, isMultipass: boolean}} Run
 * @typedef {{run: Run, kind: "valid" | "invalid", item: any, id?: string, declare: () => void}} Test
 */

const FRAMEWORKS = ["node:test", "mocha", "vitest", "@jest/globals"];
const TESTER =
  /\/(eslint[^/]*\/lib\/rule-tester\/(flat-)?rule-tester|@typescript-eslint\/rule-tester\/dist\/RuleTester)\.js$/;
const LINTER = /\/eslint[^/]*\/lib\/linter\/linter\.js$/;

/** @type {Test[]} */
let collected = [];
/** @type {((verify: (text: string) => any[]) => never) | undefined} Takes the place of the tester's next call of the linter. */
let onVerify;
/** @type {{run?: Run, linters: [object, (text: string) => any[]][]}} Building a config takes longer than linting. */
let built = { linters: [] };
let eslintVersion = 0;
let hasImportHooks = false;

/**
 * @param {any} Tester
 * @param {boolean} isMultipass
 */
function collectFrom(Tester, isMultipass) {
  const original = Tester.prototype.run;
  /** @type {(this: any, name: string, rule: any, tests: any) => void} */
  Tester.prototype.run = function (name, rule, tests) {
    const run = {
      name,
      rule,
      stack: new Error().stack ?? "",
      groups: state.groups,
      version: eslintVersion,
      isMultipass,
    };
    if (!tests.valid?.length && !tests.invalid?.length) throw new Error(`the tester is given no test for ${name}`);
    for (const kind of /** @type {const} */ (["valid", "invalid"])) {
      for (const item of tests[kind] ?? []) {
        const declare = () => {
          const { describe, it, xdescribe, xit } = exported;
          Object.assign(this.constructor, { describe, it, itOnly: it, describeSkip: xdescribe, itSkip: xit });
          // The tester looks for its own `run` in the stack.
          this.run = original;
          // What a test expects is no part of its config.
          const { errors: _errors, output: _output, ...settings } = typeof item === "string" ? { code: item } : item;
          this.run(name, watching(rule), { valid: [settings], invalid: [] });
        };
        collected.push({ run, kind, item, declare });
      }
    }
  };
}

/** @param {any} Linter */
function intercept(Linter) {
  const original = Linter.prototype.verify;
  eslintVersion = Number.parseInt(Linter.version, 10);
  /** @type {(this: any, code: string, ...rest: unknown[]) => unknown} */
  Linter.prototype.verify = function (code, ...rest) {
    const instead = onVerify;
    onVerify = undefined;
    return instead ? instead((text) => original.call(this, text, ...rest)) : original.call(this, code, ...rest);
  };
}

const { load: loadModule, require: requireModule } = Module.prototype;
/** @type {(this: any, file: string) => void} */
Module.prototype.load = function (file) {
  loadModule.call(this, file);
  if (TESTER.test(file)) collectFrom(this.exports.RuleTester ?? this.exports, file.includes("@typescript-eslint"));
  if (LINTER.test(file)) intercept(this.exports.Linter);
};
/** @type {(this: any, name: string) => unknown} */
Module.prototype.require = function (name) {
  return FRAMEWORKS.includes(name) ? exported.test : requireModule.call(this, name);
};
Object.assign(globalThis, exported);
Error.stackTraceLimit = 30;
// As jest and vitest do.
process.env.NODE_ENV ??= "test";

/** What the tests and the rules print must not be taken for our report. */
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

function hookImports() {
  const names = Object.keys(exported).join(", ");
  const source = `export const { ${names} } = globalThis; export default globalThis.test;`;
  Module.register("./test-imports.mjs", pathToFileURL(__filename), { data: { frameworks: FRAMEWORKS, source } });
  hasImportHooks = true;
}

/**
 * Testers are run from the root of their package, and relative file names start there.
 * @param {string} file
 */
function enterPackageOf(file) {
  let folder = path.dirname(file);
  while (folder !== "/" && !fs.existsSync(path.join(folder, "package.json"))) folder = path.dirname(folder);
  process.chdir(folder === "/" ? path.dirname(file) : folder);
}

/**
 * @param {string} file
 * @returns {Promise<Test[]>} in the order in which the file gives them
 */
async function testsOf(file) {
  const text = fs.readFileSync(file, "utf8");
  if (!hasImportHooks && !TYPESCRIPT.test(file) && /^import\s/m.test(text)) hookImports();
  enterPackageOf(file);
  reset();
  collected = [];
  await load(file);
  await Promise.all(state.pending);
  // A tester may be run inside a test. The file's other tests are run only if it has shown no tester so far.
  const triesAll = collected.length === 0 && /tester/i.test(text);
  for (const block of state.blocks) {
    const source = String(block.body);
    const runsTester = /\.run\(/.test(source);
    if (runsTester || triesAll || /\b(run\w*|\w*[Tt]ester\w*)\(/.test(source)) await collectIn(block, runsTester);
  }
  const seen = new Map();
  for (const test of collected) {
    const key = JSON.stringify([test.run.name, test.kind, test.item?.code ?? test.item]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    test.id = `${createHash("sha1").update(key).digest("hex")}-${seen.get(key)}`;
  }
  return collected;
}

/**
 * Runs an `it` block with its hooks, for the tests that it gives to a tester.
 * @param {import("./test-framework.cjs").Block} block
 * @param {boolean} runsTester
 */
async function collectIn({ body, groups }, runsTester) {
  const start = collected.length;
  state.groups = groups;
  try {
    await runHooksBefore(groups);
    await body();
    await runHooksAfter(groups);
  } catch (error) {
    if (collected.length === start && runsTester && error !== SKIPPED) throw error;
    if (collected.length > start && error !== SKIPPED && !expectsFailure(body)) throw error;
    groups[groups.length - 1].skips = true;
  }
  // Such a block is a test of the tester's verdict, and says nothing that a row could assert.
  if (expectsFailure(body)) groups[groups.length - 1].skips = true;
}

/** @type {(body: Function) => boolean} */
const expectsFailure = (body) => /\b(throws|toThrow\w*)\(/.test(String(body));

/** @param {Group[]} groups */
async function runHooksBefore(groups) {
  for (const hook of [...groups.flatMap(({ once }) => once.splice(0)), ...groups.flatMap(({ before }) => before)])
    await hook();
}

/** @param {Group[]} groups */
async function runHooksAfter(groups) {
  for (const hook of groups.flatMap(({ after }) => after).toReversed()) await hook();
}

/**
 * @param {Test} test
 * @returns {(() => unknown) | undefined} what the tester would run, unless it skips the test
 */
function bodyOf(test) {
  reset();
  state.groups = test.run.groups;
  test.declare();
  return state.blocks.find(({ groups }) => groups.every(({ skips }) => !skips))?.body;
}

/**
 * @param {Test} test
 * @returns {object | undefined} all that its config is made of, unless a hook has a say
 */
function settingsOf({ item, run }) {
  const hasHooks =
    item.before || item.after || run.groups.some(({ before, after }) => before.length + after.length > 0);
  const keys = Object.entries(typeof item === "string" ? {} : item);
  return hasHooks
    ? undefined
    : Object.fromEntries(keys.filter(([key]) => !["code", "errors", "name", "output"].includes(key)));
}

/**
 * Lints `text` as the tester would lint the test's own code.
 * @param {Test} test
 * @param {string} text
 * @returns {Promise<any[]>} ESLint's messages
 */
async function lint(test, text) {
  const { groups } = test.run;
  const settings = settingsOf(test);
  if (built.run !== test.run) built = { run: test.run, linters: [] };
  const alike = settings && built.linters.find(([other]) => isDeepStrictEqual(other, settings));
  if (alike) return alike[1](text);

  await runHooksBefore(groups);
  let messages;
  const answered = new Error("the linter has answered");
  onVerify = (verify) => {
    messages = verify(text);
    if (settings) built.linters.push([settings, verify]);
    throw answered;
  };
  try {
    await bodyOf(test)?.();
  } catch (error) {
    if (error !== answered) throw error;
  }
  await runHooksAfter(groups);
  if (!messages) throw new Error("the tester did not lint this test");
  return messages;
}

/**
 * Prints the result and ends, whatever timers the tests have left.
 * @param {string} text
 * @param {number} code
 */
function finish(text, code) {
  print(text, () => process.exit(code));
}

module.exports = { bodyOf, enterPackageOf, finish, lint, testsOf };
