// Preloaded into every Node process of a check. In Jest's or Vitest's own it adds our reporter to the command line,
// however deep in package scripts that was written. This file and the reporter must run on a project's oldest Node.
const path = require("path");

try {
  if (process.env.NDX_FOLDERS) require("./watch.cjs");
} catch (error) {
  // On a Node that is too old for it, nothing counts as run, and the check itself goes on.
}

const program = (process.argv[1] || "").replace(/\\/g, "/");
const isVitest = /\/vitest(\.mjs)?$/.test(program);
const isJest = /\/jest(\.js)?$|\/react-scripts\/scripts\/test\.js$/.test(program);

if (process.env.NDX_REPORTS && (isVitest || isJest) && !process.env.NDX_RECORDING) {
  process.env.NDX_RECORDING = "1"; // a runner that a test starts is not the check's
  const option = isJest ? "--reporters" : "--reporter";
  const only = JSON.parse(process.env.NDX_ONLY_TESTS || "[]");
  const added = [
    ...(isJest && only.length ? ["--runTestsByPath"] : []),
    ...only,
    ...(process.argv.some((argument) => argument.startsWith(option)) ? [] : [`${option}=default`]),
    `${option}=${path.join(__dirname, "reporter.cjs")}`,
  ];
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...added);
}
