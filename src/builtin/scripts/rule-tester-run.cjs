// Checks each row's file with the config of its RuleTester test, and reports as ESLint's command does.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const { projects, refuse } = require("./choice.cjs");
const { keepingTheTree } = require("./rule-tester-tree.cjs");
const { enterPackageOf, finish, lint, testsOf } = require("./rule-tester.cjs");

/**
 * As RuleTester does since ESLint 9, for a message or a suggestion that the test names by its id.
 * @param {any} found
 * @param {any} written
 * @param {any} rule
 */
function refuseUnfilled(found, written, rule) {
  const placeholders = (/** @type {string} */ text) => [...text.matchAll(/\{\{([^{}]+)\}\}/g)].map(([, name]) => name.trim());
  if (written?.messageId) {
    const known = placeholders(rule.meta?.messages?.[found.messageId] ?? "");
    const left = placeholders(found.message ?? found.desc).find((name) => known.includes(name) && written.data?.[name] === undefined);
    if (left) throw new Error(`the rule gives no data for the placeholder '${left}' of its message '${found.messageId}'`);
  }
  for (const [at, suggestion] of (found.suggestions ?? []).entries()) {
    refuseUnfilled(suggestion, written?.suggestions?.[at], rule);
  }
}

/**
 * What else RuleTester demands of a finding, and no key of a row can say.
 * @param {any} found
 * @param {any} written
 * @param {import("./rule-tester.cjs").Test} test
 */
function refuseFlawed(found, written, { item, run }) {
  refuseUnfilled(found, written, run.rule);
  /** @type {string[]} */
  const said = (found.suggestions ?? []).map((/** @type {any} */ { desc }) => desc);
  const twice = said.find((desc, at) => said.indexOf(desc) < at);
  if (twice !== undefined) throw new Error(`the rule gives two suggestions that say '${twice}'`);
  if (written?.suggestions?.some?.((/** @type {any} */ { output }) => output === item.code))
    throw new Error("the test expects a suggestion that changes nothing");
  const isDenied = (/** @type {string} */ key) => Object.hasOwn(written ?? {}, key) && written[key] === undefined;
  const end = ["endLine", "endColumn"].find((key) => isDenied(key) && found[key] !== undefined);
  if (end && !run.isMultipass) throw new Error(`the test's \`${end}\` is undefined, and the finding has one`);
}

/**
 * @param {import("./rule-tester.cjs").Test} test
 * @param {string} rule
 * @param {string} text
 * @returns {Promise<{messages: object[], thrown?: string}>}
 */
async function resultOf(test, rule, text) {
  try {
    const isStrict = (test.run.version >= 9 || test.run.isMultipass) && text === test.item.code;
    const messages = (await keepingTheTree(() => lint(test, text))).map((message, at) => {
      if (isStrict) refuseFlawed(message, test.item.errors?.[at], test);
      const ruleId =
        message.ruleId?.replace(/^(rule-to-test|@rule-tester)\//, "") === test.run.name ? rule : message.ruleId;
      // A syntax error has no place in the order, so that no entry of a row can mean it.
      return { ...message, ruleId, severity: 2, order: message.fatal ? undefined : at + 1 };
    });
    return { messages };
  } catch (/** @type {any} */ error) {
    // It is one row's error, and the others of its batch can go on.
    const place = /^\s+at (.*)/m.exec(error?.stack)?.[1];
    return { messages: [], thrown: `${String(error).replace(/\s+/g, " ")}${place ? `, in ${place}` : ""}` };
  }
}

async function main() {
  const args = process.argv.slice(3);
  const rows = projects(args).map(({ files, choice }) => ({
    filePath: path.resolve(files[0]),
    rule: choice.rules[0],
    ...choice.native,
  }));
  if (args.length !== rows.length + 2 || args[0] !== "--format") {
    refuse("a RuleTester test takes no `args`, and its fix needs `passes`");
  }
  const loaded = new Map();
  const results = [];
  for (const { filePath, rule, file, id } of rows) {
    if (!loaded.has(file)) loaded.set(file, new Map((await testsOf(file)).map((test) => [test.id, test])));
    const test = loaded.get(file).get(id) ?? refuse(`${file} gives other tests each time that it is loaded`);
    enterPackageOf(file);
    results.push({ filePath, ...(await resultOf(test, rule, fs.readFileSync(filePath, "utf8"))) });
  }
  finish(JSON.stringify(results), results.some(({ messages }) => messages.length > 0) ? 1 : 0);
}

main();
