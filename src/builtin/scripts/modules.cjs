// Loads the user's modules where they lie, in JavaScript or TypeScript.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

/** @type {any} Its loader has no public types. */
const Module = require("node:module");

const TYPESCRIPT = /\.[cm]?tsx?$/;
const IMPORT_META = "module.importMeta";

/**
 * @param {string} file the module that wants it
 * @param {string} name
 * @returns {any} undefined if it is not installed
 */
function installed(file, name) {
  const from = Module.createRequire(file);
  try {
    from.resolve(name);
  } catch {
    return undefined;
  }
  return from(name);
}

/**
 * What an ES module may do and a CommonJS one may not: use `import.meta`, and declare `require` or `__dirname`.
 * @param {any} ts
 * @returns {(context: any) => (root: any) => any}
 */
function asCommonJs(ts) {
  return (context) => {
    /** @type {(node: any) => any} */
    const visit = (node) => {
      if (ts.isMetaProperty(node) && node.name.text === "meta") return ts.factory.createIdentifier(IMPORT_META);
      const visited = ts.visitEachChild(node, visit, context);
      const name = ts.isVariableDeclarationList(node) && node.declarations[0].name.text;
      const clashes = ["require", "__dirname", "__filename"].includes(name) && ts.isSourceFile(node.parent.parent);
      return clashes ? ts.factory.createVariableDeclarationList(visited.declarations) : visited;
    };
    return visit;
  };
}

/**
 * With the project's own compiler, and without a type check.
 * @param {string} file
 * @returns {string}
 */
function transpile(file) {
  const text = fs.readFileSync(file, "utf8");
  const ts = installed(file, "typescript");
  if (ts?.transpileModule) {
    const compilerOptions = { module: "commonjs", target: "es2022", esModuleInterop: true, inlineSourceMap: true };
    // By its own ending, an .mts file would stay an ES module.
    const fileName = file.replace(/\.mts$/, ".ts");
    return ts.transpileModule(text, { fileName, compilerOptions, transformers: { before: [asCommonJs(ts)] } })
      .outputText;
  }
  const esbuild = installed(file, "esbuild");
  if (!esbuild) throw new Error(`${path.basename(file)} is TypeScript: install typescript 5 or 6, or esbuild`);
  const define = { "import.meta": IMPORT_META };
  return esbuild.transformSync(text, { loader: "ts", format: "cjs", sourcefile: file, sourcemap: "inline", define })
    .code;
}

for (const ending of [".ts", ".cts", ".mts", ".tsx"]) {
  /** @type {(module: any, file: string) => void} */
  Module._extensions[ending] = (module, file) => {
    module.importMeta = { url: pathToFileURL(file).href, filename: file, dirname: path.dirname(file) };
    module._compile(transpile(file), file, "commonjs");
  };
}

// TypeScript imports `./rule.js` where the file is `rule.ts`.
const resolveFilename = Module._resolveFilename;
/** @type {(request: string, parent: any, ...rest: unknown[]) => string} */
Module._resolveFilename = (request, parent, ...rest) => {
  const isOwn = request.startsWith(".") && TYPESCRIPT.test(parent?.filename ?? "");
  const source = isOwn && path.resolve(parent.path, request.replace(/js(x?)$/, "ts$1"));
  return resolveFilename(
    source && TYPESCRIPT.test(source) && fs.existsSync(source) ? source : request,
    parent,
    ...rest,
  );
};

/**
 * @param {string} file
 * @returns {Promise<any>} its default export, or else all that it exports
 */
async function load(file) {
  const exported = TYPESCRIPT.test(file) ? require(file) : await import(pathToFileURL(file).href);
  return exported.default?.default ?? exported.default ?? exported;
}

/**
 * @param {string} folder
 * @returns {any}
 */
function manifestOf(folder) {
  const file = path.join(folder, "package.json");
  return fs.existsSync(file) ? require(file) : {};
}

/**
 * The module of a plugin: what its package names, or else its source.
 * @param {string} root its folder, or the module itself
 * @returns {string | undefined}
 */
function entryOf(root) {
  if (fs.statSync(root).isFile()) return root;
  /** @type {(exported: any) => string | undefined} */
  const named = (exported) =>
    typeof exported === "object" && exported
      ? named(exported["."] ?? exported.node ?? exported.import ?? exported.default ?? exported.require)
      : exported;
  const { exports, main } = manifestOf(root);
  const stems = [named(exports), main, main && `${main}/index`, "index", "src/index", "lib/index"];
  const endings = ["", ".js", ".mjs", ".cjs", ".ts", ".mts"];
  const files = stems.flatMap((stem) => (stem ? endings.map((ending) => path.join(root, stem + ending)) : []));
  return files.find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}

module.exports = { TYPESCRIPT, entryOf, installed, load, manifestOf };
