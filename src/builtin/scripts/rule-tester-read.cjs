// Prints the tests of RuleTester files as rows.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const { loadRules } = require("./eslint-plugin.cjs");
const { TestLines } = require("./rule-tester-lines.cjs");
const { bodyOf, finish, testsOf } = require("./rule-tester.cjs");

/** @typedef {import("./rule-tester.cjs").Test} Test */

const ERROR_KEYS = ["message", "messageId", "data", "type", "line", "column", "endLine", "endColumn", "suggestions"];
const SUGGESTION_KEYS = ["desc", "messageId", "data", "output"];

/**
 * @param {object} written
 * @param {string[]} known
 */
function refuseOtherKeys(written, known) {
  const key = Object.keys(written).find((key) => !known.includes(key));
  if (key) throw new Error(`it asserts \`${key}\`, which RuleTester does not know`);
  const empty = Object.entries(written).find(
    ([key, value]) => value === undefined && /^(message|desc|output)/.test(key),
  );
  if (empty) throw new Error(`its \`${empty[0]}\` is undefined`);
}

/**
 * The message that `messageId` and `data` stand for.
 * @param {any} rule
 * @param {{messageId: string, data: Record<string, unknown>}} written
 * @returns {string}
 */
function filledMessage(rule, { messageId, data }) {
  const template = rule.meta?.messages?.[messageId];
  if (template === undefined) throw new Error(`the rule has no message \`${messageId}\``);
  /** @type {(whole: string, key: string) => string} */
  const fill = (whole, key) => (key.trim() in data ? String(data[key.trim()]) : whole);
  return template.replace(/\{\{([^{}]+)\}\}/g, fill);
}

/**
 * @param {string | RegExp} message
 * @returns {object}
 */
function messageTest(message) {
  if (typeof message === "string") return { equals: message };
  const flags = [...message.flags].filter((flag) => "ims".includes(flag)).join("");
  return { matches: `(?${flags}${flags.includes("m") ? "" : "-m"})${message.source}` };
}

/**
 * ESLint counts UTF-16 units, and a case counts characters.
 * @param {string} code
 * @param {number | undefined} line
 * @param {number | undefined} column
 * @returns {number | undefined}
 */
function characterAt(code, line, column) {
  const lines = code.replace(/^\uFEFF/, "").split(/\r\n|[\r\n\u2028\u2029]/);
  if (column === undefined || !/[\u{10000}-\u{10FFFF}]/u.test(code)) return column;
  const columns = (line ? lines.slice(line - 1, line) : lines).map((text) => {
    const before = text.slice(0, column - 1);
    return column - before.length + [...before].length;
  });
  if (new Set(columns).size > 1) throw new Error("it has a column without a line, in code with an emoji or the like");
  return columns[0];
}

/**
 * @param {any} written
 * @param {Test} test
 * @returns {object[] | undefined}
 */
function suggestionsOf(written, { run }) {
  // Since ESLint 9, an error that says nothing of suggestions has none.
  if (!("suggestions" in written)) return run.version >= 9 || run.isMultipass ? [] : undefined;
  if (typeof written.suggestions === "number") return Array.from({ length: written.suggestions }, () => ({}));
  return (written.suggestions || []).map((/** @type {any} */ suggestion) => {
    refuseOtherKeys(suggestion, SUGGESTION_KEYS);
    const desc = suggestion.data ? filledMessage(run.rule, suggestion) : suggestion.desc;
    return { messageId: suggestion.messageId, desc, after: suggestion.output };
  });
}

/**
 * @param {any} error
 * @param {number} at
 * @param {Test} test
 * @returns {object} an entry of `report`
 */
function entryOf(error, at, test) {
  const written = typeof error === "string" || error instanceof RegExp ? { message: error } : error;
  refuseOtherKeys(written, ERROR_KEYS);
  const message =
    written.message ?? (written.data && written.messageId ? filledMessage(test.run.rule, written) : undefined);
  return {
    order: at + 1,
    messageId: written.messageId,
    message: message === undefined ? undefined : messageTest(message),
    nodeType: written.type || undefined,
    line: written.line,
    column: characterAt(test.item.code, written.line, written.column),
    end_line: written.endLine,
    end_column: characterAt(test.item.code, written.endLine, written.endColumn),
    suggestions: suggestionsOf(written, test),
  };
}

/**
 * @param {Test} test
 * @returns {object}
 */
function rowOf(test) {
  const item = typeof test.item === "string" ? { code: test.item } : test.item;
  if (typeof item.code !== "string") throw new Error("it has no `code`");
  const file = `test${/^\.\w+$/.exec(path.extname(item.filename ?? ""))?.[0] ?? ".js"}`;
  const row = { description: item.name, path: file, source: item.code };
  if (test.kind === "valid" && item.errors && test.run.version >= 10) throw new Error("it is valid, and has `errors`");
  if (test.kind === "valid") return { ...row, check: { exact: true } };

  const report =
    typeof item.errors === "number"
      ? Array.from({ length: item.errors }, (_, at) => ({ order: at + 1 }))
      : (item.errors ?? []).map((/** @type {unknown} */ error, /** @type {number} */ at) => entryOf(error, at, test));
  if (report.length === 0) throw new Error("it is invalid, and has no `errors`");
  const check = { report, exact: true };
  const outputs = [item.output ?? []].flat();
  if (outputs.some((output, at) => output === outputs[at - 1]))
    throw new Error("two of its outputs are the same, so a pass is missing");
  const [fix = { passes: 1 }, ...later] = outputs.map((after) => ({ passes: 1, after }));
  // typescript-eslint's tester has an output for each pass, and no pass may follow the last.
  if (test.run.isMultipass && "after" in fix) later.push({ passes: 1, after: (later.at(-1) ?? fix).after });
  if (later.length === 0) return { ...row, check, fix };
  return { ...row, stages: [{ files: [{ path: file, check, fix }, ...later.map((fix) => ({ path: file, fix }))] }] };
}

/**
 * @param {Test} test
 * @returns {object} the keys of its line that say what becomes of it
 */
function outcomeOf(test) {
  try {
    if (!bodyOf(test)) return { skipped: true };
    const row = rowOf(test);
    if (/\\ud[89a-f]/.test(JSON.stringify(row).replaceAll("\\\\", "")))
      throw new Error("it has half a character, which no file can hold");
    return { row, written: { options: test.item.options } };
  } catch (error) {
    return { error: describe(error) };
  }
}

/** @type {(error: any) => string} */
const describe = (error) => String(error?.message ?? error).split("\n")[0];

/**
 * A tester is given any title for its rule. The ruleset knows the rule's name.
 * @param {Test} test
 * @param {Record<string, any>} known
 * @returns {string}
 */
function ruleName({ run }, known) {
  return Object.keys(known).find((name) => known[name]?.create === run.rule.create) ?? run.name;
}

/**
 * @param {string} ruleset
 * @returns {Promise<Record<string, any>>} none if it is no plugin, which native tests do not need
 */
function rulesOf(ruleset) {
  return loadRules(ruleset).then(
    (plugin) => plugin?.rules ?? {},
    () => ({}),
  );
}

/**
 * @param {string} file
 * @param {string | null} ruleset
 * @returns {Promise<object[]>}
 */
async function linesFor(file, ruleset) {
  const lines = new TestLines(file);
  const counts = { valid: 0, invalid: 0 };
  try {
    const tests = await testsOf(file);
    const known =
      ruleset && tests.some(({ run }) => run.name !== path.basename(file).split(".")[0]) ? await rulesOf(ruleset) : {};
    return tests.map((test) => {
      const line = lines.of(test.item?.code ?? test.item, test.run.stack);
      const name = `${test.kind}-${++counts[test.kind]}`;
      return { file, line, name, rules: [ruleName(test, known)], data: { file, id: test.id }, ...outcomeOf(test) };
    });
  } catch (/** @type {any} */ error) {
    return [
      { file, line: lines.inStack(String(error?.stack)) ?? 1, error: `loading its file fails: ${describe(error)}` },
    ];
  }
}

async function main() {
  process.setSourceMapsEnabled(true);
  const { exit } = process;
  process.exit = () => {
    throw new Error("it calls process.exit");
  };
  /** @type {{files: string[], ruleset: string | null}} */
  const { files, ruleset } = JSON.parse(fs.readFileSync(0, "utf8"));
  const tests = [];
  for (const file of files.filter((file) => /(?<!\.d)\.[cm]?[jt]sx?$/.test(file)))
    tests.push(...(await linesFor(file, ruleset)));
  process.exit = exit;
  finish(tests.map((test) => `${JSON.stringify(test)}\n`).join(""), 0);
}

main();
