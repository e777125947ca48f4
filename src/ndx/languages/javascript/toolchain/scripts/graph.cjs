// Objects as a graph of plain data, made without running any of the project's code.
// A reference is a node's number, or the text of a plain value. Breadth first, so the limit cuts the deepest.
const { createHash } = require("node:crypto");
const { types } = require("node:util");
const { ask, scriptFiles } = require("./calls.cjs");

const MOST_NODES = 100_000;
const UNSEEN = "...";
const ACCESSOR = Symbol("accessor"); // never called, and often replaced by its value on first use
const OF_EVERY_FUNCTION = new Set(["length", "name", "arguments", "caller", "prototype"]);

// The inspector sees what code cannot: where a function was written, what it captured, an object's private fields.
const holder = (globalThis[Symbol.for("ndx.holder")] = {});
const remote = (expression) => ask("Runtime.evaluate", { expression }).result.objectId;
const holderId = remote('globalThis[Symbol.for("ndx.holder")]');
const inspected = (objectId) => ask("Runtime.getProperties", { objectId, ownProperties: true });
const call = (functionDeclaration, ...values) =>
  ask("Runtime.callFunctionOn", { objectId: holderId, functionDeclaration, arguments: values }).result;

function inspect(value) {
  holder.value = value;
  return inspected(call("function () { return this.value }").objectId);
}

function local({ objectId, value, unserializableValue }) {
  if (!objectId) return unserializableValue ?? value;
  call("function (value) { this.value = value }", { objectId });
  return holder.value;
}

const locals = (properties = []) => properties.filter((each) => each.value).map((each) => [each.name, local(each.value)]);
const isObject = (value) => Object(value) === value;
const ownValue = (owner, key) => Object.getOwnPropertyDescriptor(owner, key)?.value;
const nameOf = (value) => (typeof ownValue(value, "name") === "string" ? value.name : "");

function text(value) {
  const whole = typeof value === "string" ? JSON.stringify(value) : String(value);
  return whole.length < 400 ? whole : `${whole.length} characters, ${createHash("sha1").update(whole).digest("hex")}`;
}

function properties(value) {
  return Reflect.ownKeys(value).map((key) => {
    const found = Object.getOwnPropertyDescriptor(value, key);
    return [String(key), "value" in found ? found.value : ACCESSOR];
  });
}

const labelOf = (key) => (typeof key === "function" ? nameOf(key) : isObject(key) ? "object" : text(key));

class Graph {
  /** `modules` has the objects that stand for a whole module, each with its file; `isScript` is true of CommonJS files. */
  constructor(modules, isScript) {
    Object.assign(this, { modules, isScript, numbers: new Map(), values: [], internals: new Map() });
  }

  parts(entries) {
    const found = Object.create(null);
    const repeats = new Map();
    for (const [label, value] of entries) {
      repeats.set(label, (repeats.get(label) ?? 0) + 1);
      found[label in found ? `${label}#${repeats.get(label)}` : label] = this.reference(value);
    }
    return found;
  }

  finished() {
    const nodes = [];
    for (const value of this.values) {
      try {
        const [kind, file, name, entries] = this.node(value);
        nodes.push([kind, file, name, this.parts(entries)]);
      } catch {
        nodes.push(["unreadable", "", "", {}]);
      }
    }
    return nodes;
  }

  /** Of a function or class of the project's; empty for anything else. */
  fileOf(value) {
    if (typeof value !== "function" || types.isProxy(value)) return "";
    return scriptFiles.get(this.internal(value, "[[FunctionLocation]]")?.value.scriptId) ?? "";
  }

  internal(value, name) {
    if (!this.internals.has(value)) this.internals.set(value, inspect(value).internalProperties ?? []);
    return this.internals.get(value).find((each) => each.name === name)?.value;
  }

  reference(value) {
    if (value === ACCESSOR) return UNSEEN;
    if (!isObject(value)) return text(value);
    if (!this.numbers.has(value)) {
      if (this.values.length >= MOST_NODES) return UNSEEN;
      this.numbers.set(value, this.values.push(value) - 1);
    }
    return this.numbers.get(value);
  }

  node(value) {
    if (types.isProxy(value) || value === globalThis || value === process) return ["opaque", "", "", []];
    if (types.isModuleNamespaceObject(value)) return ["module", "", "", []];
    if (typeof value === "function") return this.definition(value);
    if (this.modules.has(value)) return ["module", this.modules.get(value), "", []];
    const prototype = Object.getPrototypeOf(value);
    const made = prototype && ownValue(prototype, "constructor");
    if (made === Object || !prototype) return ["table", "", "", properties(value)];
    if (made?.name === "Timeout" || made?.name === "Module") return ["opaque", "", "", []];
    const hidden = this.fileOf(made) ? locals(inspect(value).privateProperties) : [];
    return [types.isMap(value) || types.isSet(value) ? "table" : "object", "", "", [["class", made], ...contents(value), ...hidden]];
  }

  definition(value) {
    const file = this.fileOf(value);
    if (!file && this.modules.has(value)) return ["module", "", "", []];
    const own = properties(value).filter(([key]) => !OF_EVERY_FUNCTION.has(key));
    if (!file) return ["definition", "", nameOf(value), own.filter(([key]) => Object.prototype.propertyIsEnumerable.call(value, key))];
    const prototype = ownValue(value, "prototype");
    const members = isObject(prototype) ? properties(prototype).filter(([key]) => key !== "constructor") : [];
    return ["definition", file, nameOf(value), [["base", Object.getPrototypeOf(value)], ...own, ...members, ...this.captured(value, file)]];
  }

  /** But not the file's own top level, which has its own entry. */
  captured(value, file) {
    const scopes = this.internal(value, "[[Scopes]]");
    const depth = Number(/\d+/.exec(scopes?.description ?? "0"));
    if (depth <= 2) return [];
    const closures = inspected(scopes.objectId).result.filter((each) => /^Closure/.test(each.value?.description));
    return closures.slice(0, this.isScript(file) ? -1 : undefined).flatMap((each) => locals(inspected(each.value.objectId).result));
  }
}

function contents(value) {
  if (types.isMap(value)) return [...Map.prototype.entries.call(value)].map(([key, each]) => [`[${labelOf(key)}]`, each]);
  if (types.isSet(value)) return [...Set.prototype.values.call(value)].map((each) => [`[${labelOf(each)}]`, each]);
  if (types.isDate(value)) return [["time", Date.prototype.getTime.call(value)]];
  if (types.isRegExp(value)) return [["pattern", RegExp.prototype.toString.call(value)]];
  if (types.isTypedArray(value)) return [["[:]", Array.prototype.join.call(value)]];
  if (types.isNativeError(value)) return properties(value).filter(([key]) => key !== "stack");
  if (types.isPromise(value)) return [];
  if (Array.isArray(value)) return properties(value).map(([key, each]) => [`[${key}]`, each]);
  const held = types.isMapIterator(value) || types.isSetIterator(value) || types.isGeneratorObject(value);
  const state = held ? inspect(value).internalProperties.filter((each) => /Index|State|Location/.test(each.name)) : [];
  return [...properties(value), ...state.map((each) => [each.name, each.value.value?.scriptId ? "" : each.value.value])];
}

module.exports = { ACCESSOR, Graph, isObject, ownValue, properties };
