"""JavaScript's and TypeScript's answers to `ndx.languages.toolchain.Toolchain`."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ndx.languages.codebase import Codebase
from ndx.languages.javascript.endings import CODE, COMPONENTS
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.toolchain.compiler import Compiler
from ndx.languages.javascript.toolchain.coverage import coverage
from ndx.languages.javascript.toolchain.detection import Detection
from ndx.languages.javascript.toolchain.formatters import Formatters
from ndx.languages.javascript.toolchain.probes import JavaScriptProbes
from ndx.languages.javascript.toolchain.reports import printed, reported, summarized
from ndx.languages.javascript.toolchain.tools import Tools
from ndx.languages.observation import Coverage, LoadTrace, Places, Watch
from ndx.languages.toolchain import TestResult
from ndx.model.paths import folder_of
from ndx.model.shell import Command, Ran, Shell

_RUNS_TESTS = re.compile(r"\b(jest|vitest|(npm|pnpm|yarn|bun)( run)? test)\b")


class JavaScriptToolchain:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._tools = Tools(shell)
        self._compiler = Compiler(self._tools)
        self._probes = JavaScriptProbes(self._tools)

    def owns(self, path: str) -> bool:
        return path.endswith((*CODE, *COMPONENTS))

    def detect_checks(self, code: Codebase) -> list[str]:
        sources = [path for path in filter(self.owns, code.paths) if code.role(path) == "source"]
        if not sources:
            return []
        survey = survey_of(code, sources[0])
        above = (each for folder in {folder_of(path) for path in sources} for each in survey.packages.above(folder))
        packages = [each for each in dict.fromkeys(above) if not code.is_excluded(f"{each.folder}/package.json")]
        # Above the scanned folder, only the package that owns it is of concern.
        nearest = survey.packages.owner("package.json")
        own = [each for each in packages if not each.folder.startswith("..") or each is nearest]
        return Detection(survey, self._tools, self._compiler).checks(own)

    def recording(self, check: Command, reports: Path) -> Command:
        options = check.env.get("NODE_OPTIONS", self._shell.env.get("NODE_OPTIONS", ""))
        preload = json.dumps(str(self._tools.scripts / "record.cjs"), ensure_ascii=False)
        ours = {"NODE_OPTIONS": f"{options} --require {preload}".strip(), "NDX_REPORTS": str(reports)}
        # Test runners wait for changes unless they believe that they are in CI.
        return replace(check, env={"CI": self._shell.env.get("CI") or "true", **check.env, **ours})

    def results(self, ran: Ran, reports: Path) -> list[TestResult]:
        return [*reported(reports, self._shell.directory.resolve()), *printed("" if ran.cut else ran.output)]

    def watching(self, watch: Watch, check: Command, reports: Path) -> Command:
        return replace(check, env={**check.env, "NDX_FOLDERS": json.dumps(Places(watch.code, self._shell).folders)})

    def coverage(self, code: Codebase, ran: Ran, reports: Path) -> Coverage:
        results = reported(reports, self._shell.directory)
        failed = {test.name.partition(" > ")[0] for test in results if test.outcome == "failed"}
        seen = coverage(code, reports, Places(code, self._shell), failed)
        is_unplaced = any(test.outcome == "failed" for test in summarized(ran.output))  # in an unknown file
        return replace(seen, vouched=frozenset()) if is_unplaced else seen

    def narrowed(self, check: Command, tests: Sequence[str]) -> Command | None:
        has_runner = any(self._tools.installed(folder_of(tests[0]), name) for name in ("jest", "vitest"))
        if not has_runner or not _RUNS_TESTS.search(str(check.line)):
            return None
        files = [str(self._shell.directory.resolve() / test) for test in tests]
        return replace(check, env={**check.env, "NDX_ONLY_TESTS": json.dumps(files)})

    def compile(self, code: Codebase, paths: Sequence[str]) -> Mapping[str, str]:
        return self._compiler.rejected(code, paths)

    def load(
        self, code: Codebase, paths: Sequence[str], replayed: Collection[str] = (), deep: bool = True
    ) -> Mapping[str, LoadTrace]:
        return self._probes.load(code, paths, replayed, deep)

    def formatters(self, code: Codebase, path: str, has_new_imports: bool = True) -> list[Command]:
        return list(Formatters(survey_of(code, path), self._tools, path).all(has_new_imports))
