// Loads one file first in a fresh process, and writes down what that did, as a `ndx.languages.observation.LoadTrace`.
// Arguments: the plan (JSON), the file to write, the file to load, and "replay" to run only its imports.
import { readFileSync } from "node:fs";
import Module, { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import calls from "./calls.cjs";
import graphs from "./graph.cjs";
import around from "./surroundings.cjs";

const [planFile, output, first, replay] = process.argv.splice(2);
const plan = JSON.parse(readFileSync(planFile, "utf8"));
const { writeFileSync } = createRequire(import.meta.url)("node:fs");
const { stringify } = JSON;
const exit = process.exit.bind(process);

const importers = {};
const readers = new Map(); // by file, a function for each of its top-level names
const scripts = new Map(); // the CommonJS modules, by file
// The last line of each file calls this.
globalThis[Symbol.for("ndx")] = (file, names) => {
  importers[file] ??= scripts.get(file)?.parent?.filename ?? "";
  readers.set(file, names);
};

function hookCommonJs() {
  const { _resolveFilename: resolve, _load: load } = Module;
  const compile = Module.prototype._compile;
  Module._resolveFilename = function (specifier, parent, ...rest) {
    const known = plan.files[parent?.filename];
    return (known?.compiled && known.targets[specifier]) || resolve.call(this, specifier, parent, ...rest);
  };
  Module._load = function (specifier, parent, ...rest) {
    const exports = load.call(this, specifier, parent, ...rest);
    const isOurs = (file) => calls.projectFile(file ?? "", plan.folders);
    if ((!parent || isOurs(parent.filename)) && !isOurs(Module._resolveFilename(specifier, parent))) {
      around.noteOutsideModule(parent ? specifier : specifier.split("/node_modules/").pop(), exports);
    }
    return exports;
  };
  Module.prototype._compile = function (source, file, ...rest) {
    if (!calls.projectFile(file, plan.folders)) return compile.call(this, source, file, ...rest);
    scripts.set(file, this);
    const ending = plan.files[file]?.ending ?? `;globalThis[Symbol.for("ndx")](${stringify(file)}, {})`;
    return compile.call(this, `${source}\n${ending}`, file, ...rest);
  };
  for (const ending of [".ts", ".tsx", ".cts", ".jsx"]) {
    Module._extensions[ending] = (module, file) => module._compile(readFileSync(plan.files[file]?.compiled ?? file, "utf8"), file);
  }
}

function* topLevel(file) {
  const exports = scripts.get(file)?.exports;
  for (const [name, read] of Object.entries(readers.get(file))) {
    try {
      yield [name, read()];
    } catch {
      // Not a variable of the file's: a type, or a name that is only exported.
      if (graphs.isObject(exports) && Object.hasOwn(exports, name)) yield [name, graphs.ownValue(exports, name)];
    }
  }
  const listed = graphs.isObject(exports) && !plan.files[file]?.compiled ? graphs.properties(exports) : [];
  yield* listed.filter(([key]) => Object.prototype.propertyIsEnumerable.call(exports, key)).map(([key, value]) => [`exports.${key}`, value]);
}

function trace() {
  if (!plan.deep) return { importers };
  const ran = calls.take(plan.folders);
  const whole = [...scripts].filter(([file, module]) => graphs.isObject(module.exports) && readers.has(file));
  const modules = new Map([...[...around.outsideModules].map((each) => [each, ""]), ...whole.map(([file, module]) => [module.exports, file])]);
  const graph = new graphs.Graph(modules, (file) => scripts.has(file));
  const globals = Object.fromEntries([...readers.keys()].map((file) => [file, graph.parts(topLevel(file))]));
  const surroundings = graph.parts(around.surroundings(graph));
  return { importers, globals, surroundings, nodes: graph.finished(), ran };
}

try {
  const { isModule, replayed } = plan.files[first];
  if (Object.values(plan.files).some((each) => each.isModule)) {
    register("./hooks.mjs", import.meta.url, { data: { plan, replay: replay && first } });
  }
  hookCommonJs();
  around.begin(plan.folders[0], plan.outside);
  calls.start();
  if (isModule) await import(pathToFileURL(first));
  else for (const specifier of replay ? replayed : [first]) createRequire(first)(specifier);
  writeFileSync(output, stringify(trace(), (key, value) => value?.toWellFormed?.() ?? value));
} catch (error) {
  console.error(`\n${String(error).split("\n")[0]}`);
  exit(1);
}
exit(0); // a module may have started something that never ends
