// A reporter for both Jest and Vitest. It leaves a list of [file, name, state] in the folder NDX_REPORTS.
const fs = require("fs");
const path = require("path");

function save(results) {
  fs.writeFileSync(path.join(process.env.NDX_REPORTS, `node-${process.pid}.json`), JSON.stringify(results));
}

function vitestResults(file, task, names) {
  const state = task.result ? task.result.state : task.mode;
  if (!task.tasks) return [[file, names.join(" > "), state]];
  const inside = task.tasks.flatMap((each) => vitestResults(file, each, [...names, each.name]));
  const isUnexplained = state === "fail" && !inside.some((result) => result[2] === "fail");
  return isUnexplained ? [...inside, [file, names.join(" > "), state]] : inside;
}

module.exports = class Reporter {
  // Jest, which may run every test file in this process.
  onTestResult() {
    const watch = require.cache[path.join(__dirname, "watch.cjs")];
    if (watch && watch.exports.betweenTestFiles) watch.exports.betweenTestFiles();
  }

  onRunComplete(_contexts, run) {
    save(
      run.testResults.flatMap((file) => [
        ...file.testResults.map((test) => [file.testFilePath, [...test.ancestorTitles, test.title].join(" > "), test.status]),
        ...(file.testExecError ? [[file.testFilePath, "", "failed"]] : []),
      ]),
    );
  }

  // Vitest up to version 3.
  onFinished(files = []) {
    save(files.flatMap((file) => vitestResults(file.filepath, file, [])));
  }

  // Vitest from version 3.
  onTestRunEnd(modules) {
    this.onFinished(modules.map((each) => each.task));
  }
};
