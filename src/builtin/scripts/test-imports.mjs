// Resolves the imports of a test file that is an ES module, as its test framework would.

import { existsSync, statSync } from "node:fs";

/** @type {{frameworks: string[], source: string}} */
let standIn;

/** @param {typeof standIn} data */
export function initialize(data) {
  standIn = data;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  if (standIn.frameworks.includes(specifier)) {
    return { url: `data:text/javascript,${encodeURIComponent(standIn.source)}`, shortCircuit: true };
  }
  // A bundler lets a file's ending go unsaid, and that it is JSON.
  const guesses = specifier.startsWith(".") ? ["", ".js", ".mjs", "/index.js"] : [];
  const files = guesses.map((ending) => new URL(specifier + ending, context.parentURL));
  const found = await next(
    files.find((file) => existsSync(file) && statSync(file).isFile())?.href ?? specifier,
    context,
  );
  return found.url.endsWith(".json") ? { ...found, importAttributes: { type: "json" } } : found;
}
