// What the project's files change outside themselves as they load: globals, built-ins, other packages, the disk.
const Module = require("node:module");
const { types } = require("node:util");
const { ACCESSOR, isObject, ownValue, properties } = require("./graph.cjs");

const ACTS = { fs: /^(write|append|copy)File|^(mkdir|rm|unlink|rename|createWriteStream)/, child_process: /^(exec|spawn|fork)/ };

const snapshots = new Map(); // by object: its name, and its properties when the project first got it
const outsideModules = new Set();
const acts = [];

function remember(name, value) {
  if (!isObject(value) || types.isProxy(value) || snapshots.has(value)) return;
  snapshots.set(value, [name, new Map(properties(value))]);
  if (typeof value === "function") remember(`${name}.prototype`, ownValue(value, "prototype"));
}

function noteOutsideModule(name, exports) {
  outsideModules.add(exports);
  remember(name, exports);
}

function begin(folder, builtins) {
  for (const [name, pattern] of Object.entries(ACTS)) {
    const owner = require(`node:${name}`);
    for (const key of Object.keys(owner).filter((each) => pattern.test(each))) {
      owner[key] = new Proxy(owner[key], {
        apply(original, self, parameters) {
          const caller = String(new Error().stack).split("\n")[2] ?? "";
          if (caller.includes(folder) && !caller.includes("/node_modules/")) acts.push(`${key} ${parameters[0]}`);
          return Reflect.apply(original, self, parameters);
        },
      });
    }
  }
  Module.syncBuiltinESMExports();
  for (const name of builtins.filter(Module.isBuiltin)) noteOutsideModule(name, require(name));
  remember("globalThis", globalThis);
  for (const [name, value] of properties(globalThis)) remember(name, value);
}

/** Packages keep private things on the global object, and patch each other: of those, only the project's count. */
function* changes(graph) {
  for (const [owner, [name, earlier]] of snapshots) {
    for (const [key, value] of properties(owner)) {
      if (earlier.has(key) && Object.is(earlier.get(key), value)) continue;
      const isLazy = earlier.get(key) === ACCESSOR || (earlier.has(key) && earlier.get(key) === undefined);
      const isPlain = /^[A-Za-z$][\w$]*$/.test(key) && !isLazy && (owner === globalThis || !isObject(value));
      if (isPlain || graph.fileOf(value)) yield [`\`${name}.${key}\``, value];
    }
  }
}

function surroundings(graph) {
  return [
    ["the list of files and programs that it opens", acts],
    ["the environment", Object.fromEntries(Object.entries(process.env).sort())],
    ["the working folder", process.cwd()],
    ["the process's listeners", process.eventNames().flatMap((name) => process.listeners(name).filter((each) => graph.fileOf(each)))],
    ...changes(graph),
  ];
}

module.exports = { begin, noteOutsideModule, outsideModules, surroundings };
