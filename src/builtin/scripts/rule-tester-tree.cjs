// Notices a rule that changes the syntax tree, which RuleTester forbids since all rules share it.
"use strict";

/** @type {{tree: object, before: string}[]} A processor may make several trees of one file. */
const watched = [];

/** @param {object} tree */
function textOf(tree) {
  return JSON.stringify(tree, (key, value) => {
    if (key === "parent") return undefined;
    return typeof value === "bigint" || value instanceof RegExp ? String(value) : value;
  });
}

/**
 * The same rule, whose tree is noted just before its listeners run.
 * @param {any} rule
 */
function watching(rule) {
  if (typeof rule?.create !== "function") return rule;
  /** @param {any} context */
  const create = (context) => {
    const listeners = rule.create(context);
    const tree = (context.sourceCode ?? context.getSourceCode()).ast;
    // The tester does not look at the trees of other languages.
    if (tree.type === "Program") watched.push({ tree, before: textOf(tree) });
    return listeners;
  };
  return { ...rule, create };
}

/**
 * @param {() => Promise<any[]>} lint
 * @returns {Promise<any[]>} its messages, if the rule left the tree as it found it
 */
async function keepingTheTree(lint) {
  watched.length = 0;
  const messages = await lint();
  if (watched.some(({ tree, before }) => textOf(tree) !== before)) throw new Error("the rule changes the syntax tree");
  return messages;
}

module.exports = { keepingTheTree, watching };
