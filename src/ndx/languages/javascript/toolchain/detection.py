"""The checks that a project has set up, and has the tools for."""

import os
import re
import shlex

from ndx.languages.javascript.project.files import is_under, join, table
from ndx.languages.javascript.project.package_scripts import PackageScripts, is_test_runner
from ndx.languages.javascript.project.packages import Package
from ndx.languages.javascript.project.survey import JavaScriptSurvey
from ndx.languages.javascript.toolchain.compiler import Compiler
from ndx.languages.javascript.toolchain.tools import Tools
from ndx.languages.tasks.catalog import tasks_for_testing
from ndx.languages.tasks.task import Invocation
from ndx.model.snapshot import Snapshot

_LINT_SCRIPTS = ("lint", "lint:check", "lint:js", "lint:eslint", "test:lint")
_TYPE_SCRIPTS = ("typecheck", "type-check", "check-types", "check:types", "test:types", "tsc")
_TEST_SCRIPTS = ("test", "test:unit", "test-unit", "unit", "test:run", "test:ci", "test-ci", "tests", "test:all")
_SLOW = re.compile(r"integration|e2e|live|smoke|browser|perf|bench")
_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}


class Detection:
    def __init__(self, survey: JavaScriptSurvey, tools: Tools, compiler: Compiler) -> None:
        self._survey = survey
        self._tools = tools
        self._compiler = compiler

    def checks(self, packages: list[Package]) -> list[str]:
        """Each kind of script runs in the outermost packages that have it, which see to those inside them."""
        ready = sorted(filter(self._is_installed, packages), key=lambda each: (len(each.folder), each.folder))
        found: list[str] = []
        for names in (_LINT_SCRIPTS, _TYPE_SCRIPTS, _TEST_SCRIPTS):
            covered: list[str] = []
            for package in ready:
                if not any(is_under(f"{package.folder}/", folder) for folder in covered):
                    scripts = PackageScripts(package, packages, self._snapshot)
                    lines = self._tests(scripts) if names is _TEST_SCRIPTS else self._run(package, scripts.fit(names))
                    covered += [package.folder] if lines else []
                    start = f"cd {shlex.quote(f'./{package.folder}')} && " * bool(package.folder)
                    found += [start + line for line in lines]
                    found += self._type_checks(package) if names is _TYPE_SCRIPTS and not lines else []
        return found

    @property
    def _snapshot(self) -> Snapshot:
        return self._survey.files.snapshot

    def _tests(self, scripts: PackageScripts) -> list[str]:
        """With the build before them, where the project's CI has it so."""
        package, fit = scripts.package, scripts.fit(_TEST_SCRIPTS)
        tasks = [] if package.folder else tasks_for_testing(self._snapshot)
        declared = [call for task in tasks for call in task.invocations]
        named = [name for name in map(scripts.called_by, declared) if "test" in name and not _SLOW.search(name)]
        lines = (
            self._run(package, sorted(fit, key=scripts.needs_browser))
            or self._bare_runner(package, [*scripts.invocations("test"), *declared])
            or self._run(package, scripts.fit(named))
        )
        # A web application's bundle is slow to make, and no test imports it.
        may_be_imported = package.mains or package.bins or package.exports or len(scripts.others) > 1
        builds = may_be_imported and any(scripts.builds_before_tests(task) for task in tasks)
        return [*self._run(package, scripts.fit(["build"])), *lines] if lines and builds else lines

    def _bare_runner(self, package: Package, calls: list[Invocation]) -> list[str]:
        """Out of a task or of a script that does more than test. Bun needs no script at all."""
        for call in filter(is_test_runner, map(Invocation.launched, calls)):
            if call.program in ("node", "bun") and self._tools.shell.find(call.program):
                return [call.line(call.program, *call.arguments)]
            if program := self._tools.installed(package.folder, f".bin/{call.program}"):
                path = os.path.relpath(program, (self._tools.shell.directory / package.folder).resolve())
                return [call.line(shlex.quote(path), *call.arguments)]
        own = (path for path in self._snapshot.ordered if is_under(path, package.folder) and ".test." in path)
        uses_bun = self._manager(package) == "bun" and any("bun:test" in self._snapshot.text(path) for path in own)
        return ["bun test"] if uses_bun else []

    def _is_installed(self, package: Package) -> bool:
        needed = [name for key in ("dependencies", "devDependencies") for name in table(package.manifest.get(key))]
        has_loader = any(
            join(folder, ".pnp.cjs") in self._survey.files for folder in self._survey.files.upwards(package.folder)
        )
        return not needed or has_loader or any(self._tools.installed(package.folder, name) for name in needed)

    def _run(self, package: Package, names: list[str]) -> list[str]:
        """The line for the first of these scripts."""
        manager = self._manager(package) if names else None
        return [f"{manager} run {shlex.quote(names[0])}"] if manager else []

    def _manager(self, package: Package) -> str | None:
        files = self._survey.files
        declared = [
            str(each.manifest.get("packageManager", "")).partition("@")[0]
            for each in self._survey.packages.above(package.folder)
        ]
        locked = [
            tool
            for folder in files.upwards(package.folder)
            for lock, tool in _LOCK_FILES.items()
            if join(folder, lock) in files
        ]
        known = (name for name in (*declared, *locked, "npm") if name in _LOCK_FILES.values())
        return next(filter(self._tools.shell.find, known), None)

    def _type_checks(self, package: Package) -> list[str]:
        """The project may never run the compiler by itself, so it is a check only if it passes."""
        own = join(package.folder, "tsconfig.json")
        compiler = self._tools.installed(package.folder, ".bin/tsc")
        if own not in self._survey.files or not self._tools.program(package.folder, "tsc"):
            return []
        is_solution = self._survey.configs.read(own).lists.get("files") == []
        configs = self._survey.configs.references(own) if is_solution else [own]
        passing = [config for config in configs if (ran := self._compiler.check_types(config)) and ran.ok]
        program = shlex.quote(os.path.relpath(compiler, self._tools.shell.directory.resolve())) if compiler else "tsc"
        return [
            f"{program} --noEmit" + f" --project {shlex.quote(f'./{each}')}" * (each != "tsconfig.json")
            for each in passing
        ]
