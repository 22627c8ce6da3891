// Stands in for mocha, jest, vitest and node:test while a test file is loaded. It only collects.
"use strict";

/**
 * @typedef {() => unknown} Body
 * @typedef {{skips: boolean, once: Body[], before: Body[], after: Body[]}} Group
 * @typedef {{body: Body, groups: Group[]}} Block
 */

/** @type {(skips: boolean) => Group} */
const group = (skips) => ({ skips, once: [], before: [], after: [] });

/** What a test throws to skip itself. */
const SKIPPED = new Error("the test skips itself");

/** @param {unknown} [holds] */
function skip(holds) {
  if (holds !== false) throw SKIPPED;
}

const state = {
  /** @type {Group[]} The `describe` blocks around what is being declared. */
  groups: [],
  /** @type {Block[]} The `it` blocks so far. */
  blocks: [],
  /** @type {unknown[]} What the bodies of `describe` blocks returned, which may still be at work. */
  pending: [],
};

function reset() {
  Object.assign(state, { groups: [group(false)], blocks: [], pending: [] });
}

/** @type {any} Takes any call and has any property, for assertions that are not about a rule. */
const ignored = new Proxy(() => {}, { get: (_, key) => (key === "then" ? undefined : ignored), apply: () => ignored });

/**
 * `describe` or `it`, with the variants that the frameworks give them.
 * @param {(body: Body, skips: boolean) => void} declare
 * @param {boolean} [skips]
 * @returns {any}
 */
function declaring(declare, skips = false) {
  /** @type {(...args: any[]) => void} */
  const plain = (...args) => {
    const body = args.find((arg) => typeof arg === "function");
    const context = { ...exported, timeout() {}, slow() {}, skip, assert: ignored };
    const own = Object.assign(() => body.call(context, context), { toString: () => String(body) });
    if (body) declare(own, skips || args.some((arg) => arg?.skip || arg?.todo));
  };
  /** @type {(rows: unknown[]) => (name: string, body: (...row: unknown[]) => unknown) => void} */
  const each = (rows) => (_, body) => {
    for (const row of rows)
      declare(
        Object.assign(() => body(...[row].flat()), { toString: () => String(body) }),
        skips,
      );
  };
  /** @type {Record<string | symbol, () => unknown>} */
  const variants = {
    each: () => each,
    for: () => (/** @type {unknown[]} */ rows) => each(rows.map((row) => [row])),
    extend: () => () => declaring(declare, skips),
    only: () => declaring(declare, skips),
    concurrent: () => declaring(declare, skips),
    sequential: () => declaring(declare, skips),
    skip: () => declaring(declare, true),
    todo: () => declaring(declare, true),
    skipIf: () => (/** @type {unknown} */ holds) => declaring(declare, skips || Boolean(holds)),
    runIf: () => (/** @type {unknown} */ holds) => declaring(declare, skips || !holds),
  };
  return new Proxy(plain, {
    get: (target, key) =>
      Object.hasOwn(variants, key) ? variants[key]() : (Reflect.get(target, key) ?? exported[String(key)]),
  });
}

/** @type {(body: Body, skips: boolean) => void} */
function declareGroup(body, skips) {
  const outer = state.groups;
  state.groups = [...outer, group(skips)];
  try {
    state.pending.push(body());
  } finally {
    state.groups = outer;
  }
}

/** @type {(body: Body, skips: boolean) => void} */
function declareBlock(body, skips) {
  state.blocks.push({ body, groups: [...state.groups, group(skips)] });
}

/** @type {(when: "once" | "before" | "after") => (body: Body) => void} */
const hook = (when) => (body) => {
  // A tester may be run in a hook too.
  if (when === "once" && /\.run\(/.test(String(body))) return declareBlock(body, false);
  const context = { timeout() {}, slow() {}, skip };
  state.groups.at(-1)?.[when].push(() => body.call(context));
};

/** A test that mocks a module would mean something else without the mock. */
const mocks = new Proxy(
  {},
  {
    get: (_, key) => () => {
      if (!/mock$|^(spyOn|stub|useFake|replace|require|import|isolate)/i.test(String(key))) return ignored;
      throw new Error(`it needs its test framework's \`${String(key)}\``);
    },
  },
);

/** @type {Record<string, unknown>} All that a test file finds as globals, or imports from its framework. */
const exported = {};

for (const name of ["describe", "suite", "context", "fdescribe"]) exported[name] = declaring(declareGroup);
for (const name of ["it", "test", "specify", "fit"]) exported[name] = declaring(declareBlock);
Object.assign(exported, {
  xdescribe: declaring(declareGroup, true),
  xit: declaring(declareBlock, true),
  before: hook("once"),
  beforeAll: hook("once"),
  beforeEach: hook("before"),
  afterEach: hook("after"),
  after: ignored,
  afterAll: ignored,
  expect: ignored,
  jest: mocks,
  vi: mocks,
  mock: mocks,
});

module.exports = { SKIPPED, exported, reset, state };
