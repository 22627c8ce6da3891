// Finds the line on which a test is written. RuleTester is only ever given values, so the code is searched for.
"use strict";

const fs = require("node:fs");

/** What a literal may add to a text: layout, quotes, escapes, and the signs that join its parts. */
const NOISE = /(?:\\+[nrt]?|[\s"'`,+])+/g;

class TestLines {
  /** @param {string} file */
  constructor(file) {
    this.file = file;
    this.lines = fs.readFileSync(file, "utf8").split("\n");
    /** @type {number[]} Where each line starts in `text`. */
    this.starts = [];
    this.text = "";
    for (const line of this.lines) {
      this.starts.push(this.text.length);
      this.text += line.replace(NOISE, "");
    }
    this.searched = 0;
    this.stack = "";
  }

  /**
   * The innermost line of the file in a stack trace.
   * @param {string} stack
   * @returns {number | undefined}
   */
  inStack(stack) {
    const after = stack.split(`${this.file}:`).slice(1);
    return after.length > 0 ? Number.parseInt(after[0], 10) : undefined;
  }

  /**
   * Tests are asked about in order. Code that is computed gets the line of its tester's `run`.
   * @param {unknown} code
   * @param {string} stack of that call
   * @returns {number}
   */
  of(code, stack) {
    const call = this.inStack(stack) ?? 1;
    if (stack !== this.stack) [this.stack, this.searched] = [stack, this.starts[call - 1] ?? 0];
    const wanted = String(code).replace(NOISE, "");
    const at = wanted ? (this.find(wanted, this.searched) ?? this.find(wanted, 0)) : undefined;
    if (at === undefined) return call;
    this.searched = at + wanted.length;
    return this.lineAt(at) + 1;
  }

  /** @type {(at: number) => number} */
  lineAt = (at) => this.starts.findLastIndex((start) => start <= at);

  /**
   * The first place from `from` on where `wanted` is a test's code, and no part of another text.
   * @param {string} wanted
   * @param {number} from
   * @returns {number | undefined}
   */
  find(wanted, from) {
    for (let at = this.text.indexOf(wanted, from); at >= 0; at = this.text.indexOf(wanted, at + 1)) {
      const [before, end] = [this.text.slice(Math.max(0, at - 24), at), at + wanted.length];
      const isStart = /(code:|valid:\[|\}$)(\w*|\[)$/.test(before) || this.starts[this.lineAt(at)] === at;
      const isEnd =
        /^([\]})]|\/\/|\w+:|$)/.test(this.text.slice(end, end + 24)) || this.starts[this.lineAt(end)] === end;
      if (
        (isStart || (isEnd && /\bvalid:/.test(this.lines[this.lineAt(at)]))) &&
        isEnd &&
        !/output:(\w*|\[)$/.test(before)
      )
        return at;
    }
    return undefined;
  }
}

module.exports = { TestLines };
