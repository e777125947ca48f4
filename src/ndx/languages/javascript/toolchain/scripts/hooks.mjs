// Lets Node load the project's ES modules as a bundler would: with aliases, without endings, in TypeScript and JSX.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

let plan, replay;

export function initialize(data) {
  ({ plan, replay } = data);
}

const pathOf = (url) => (url?.startsWith("file:") ? fileURLToPath(url) : "");

export function resolve(specifier, context, next) {
  const target = plan.files[pathOf(context.parentURL)]?.targets[specifier];
  return target ? { url: pathToFileURL(target).href, shortCircuit: true } : next(specifier, context);
}

export function load(url, context, next) {
  const file = pathOf(url);
  const known = plan.files[file];
  if (known && !known.isModule) return { format: "commonjs", shortCircuit: true };
  const source = file && sourceOf(file, known);
  return source ? { format: "module", source, shortCircuit: true } : next(url, context);
}

function sourceOf(file, known) {
  if (file === replay) return `${known.replayed.map((each) => `import ${JSON.stringify(each)};`).join("")}\n`;
  if (known) return `${javaScript(file, known)}\n${known.ending}`;
  if (file.endsWith(".json")) return `export default ${readFileSync(file, "utf8")}`;
  return !/\.([cm]?[jt]sx?|node|wasm)$/.test(file) && "export default {};"; // a style sheet, an image, a component
}

function javaScript(file, known) {
  const source = readFileSync(known.compiled ?? file, "utf8");
  if (known.compiled || /\.[cm]?js$/.test(file)) return source;
  if (!Module.stripTypeScriptTypes) throw "there is no TypeScript compiler to load it with";
  return Module.stripTypeScriptTypes(source);
}
