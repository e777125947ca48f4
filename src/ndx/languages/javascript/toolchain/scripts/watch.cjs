// Preloaded into every Node process and thread of a watched check. Leaves a line in NDX_REPORTS for each stretch of work.
const { appendFileSync } = require("node:fs");
const { getHeapStatistics } = require("node:v8");
const { MessagePort, isMainThread, threadId } = require("node:worker_threads");

const RUNS_NO_PROJECT_CODE = /\/(npm(-cli)?|npx(-cli)?|pnpm|yarn[-\d.]*|corepack|tsc|eslint|prettier)(\.[cm]?js)?$/;
const { NDX_REPORTS, NDX_FOLDERS, JEST_WORKER_ID } = process.env;
const { stringify } = JSON;

function before(owner, name, action) {
  const original = owner[name];
  owner[name] = function (...parameters) {
    action(...parameters);
    return original.apply(this, parameters);
  };
}

// A runner kills its workers, so the last chance is the message with which one reports a test file done.
function endsTestFile(message) {
  if (Array.isArray(message)) return JEST_WORKER_ID && message[0] === 0;
  return message?.taskId !== undefined || message?.type === "testfileFinished";
}

function watch() {
  const calls = require("./calls.cjs");
  const folders = JSON.parse(NDX_FOLDERS);
  const report = `${NDX_REPORTS}/node-${process.pid}-${threadId}.calls`;

  function save(failed = false) {
    try {
      const scripts = calls.take(folders);
      if (scripts.length) appendFileSync(report, `${stringify({ failed, scripts })}\n`);
    } catch {
      // What is lost counts as not run.
    }
  }

  function betweenTestFiles() {
    save();
    const heap = getHeapStatistics();
    // V8 keeps what it has counted alive, and Jest loads everything anew for each test file.
    if (heap.used_heap_size > heap.heap_size_limit / 3 && !process.env.NODE_V8_COVERAGE) {
      calls.ask("Profiler.stopPreciseCoverage");
      calls.start();
    }
  }

  const sending = (message) => endsTestFile(message) && betweenTestFiles();
  if (process.send && isMainThread) before(process, "send", sending);
  if (!isMainThread) before(MessagePort.prototype, "postMessage", sending);
  module.exports.betweenTestFiles = betweenTestFiles;

  // After the other listeners, since Mocha and `node --test` set the exit status in theirs.
  const emit = process.emit;
  let hasEnded = false;
  const end = (status) => hasEnded || ((hasEnded = true), save(Boolean(Number(status))));
  process.emit = function (event, ...parameters) {
    const result = emit.call(this, event, ...parameters);
    if (event === "exit") end(process.exitCode ?? parameters[0]);
    return result;
  };
  if (isMainThread) before(process, "reallyExit", end);
  calls.share(save);
  calls.start();
}

try {
  if (!RUNS_NO_PROJECT_CODE.test(process.argv[1] || "")) watch();
} catch {
  // It has no inspector, like the process of `node --test` that only starts the others.
}
