// Asks V8 which of the project's functions have run. It only reads the counters, which the project's own coverage shares.
const { Session } = require("node:inspector");
const { fileURLToPath } = require("node:url");

const send = Session.prototype.post;
const session = new Session();
session.connect();

/** A session in the same thread answers at once. */
function ask(method, parameters) {
  let answer;
  send.call(session, method, parameters, (error, result) => (answer = result));
  return answer;
}

function start() {
  if (process.env.NODE_V8_COVERAGE) return; // Node counts already, in more detail than we would leave it
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
}

function projectFile(name, folders) {
  const file = name.startsWith("file:") ? fileURLToPath(name) : name;
  return folders.some((folder) => file.startsWith(folder)) && !file.includes("/node_modules/") ? file : "";
}

const counts = new Map();
const scriptFiles = new Map();

/** For each file with something new since last time: [file, [[function's name, start, end, whether it ran]]]. */
function take(folders) {
  const taken = [];
  for (const { scriptId, url, functions } of ask("Profiler.getBestEffortCoverage").result) {
    const file = projectFile(url, folders);
    if (!file) continue;
    scriptFiles.set(scriptId, file);
    const listed = functions.map(({ functionName, ranges: [{ startOffset, endOffset, count }] }) => {
      const key = `${scriptId} ${startOffset} ${endOffset}`;
      const ran = count > 0 && count !== counts.get(key);
      counts.set(key, count);
      return [functionName, startOffset, endOffset, ran];
    });
    if (listed.some((each) => each[3])) taken.push([file, listed]);
  }
  return taken;
}

/** Calls `save` before the project's own coverage resets the counters, and starts them again when that stops. */
function share(save) {
  Session.prototype.post = function (method, ...rest) {
    if (!/^Profiler\.(\w+PreciseCoverage|disable)$/.test(method)) return send.call(this, method, ...rest);
    save();
    const result = send.call(this, method, ...rest);
    counts.clear();
    if (/stop|disable/.test(method)) start();
    return result;
  };
}

module.exports = { ask, projectFile, scriptFiles, share, start, take };
