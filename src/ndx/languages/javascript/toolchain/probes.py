"""Loads each file first in a fresh Node process."""

import json
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from ndx.languages.codebase import Codebase
from ndx.languages.javascript.endings import CODE, COMPONENTS, is_declaration
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.project.files import Json
from ndx.languages.javascript.toolchain.coverage import Scripts, executed
from ndx.languages.javascript.toolchain.tools import Tools
from ndx.languages.javascript.toolchain.transpiling import Transpiler, becomes_commonjs, needs_compiling
from ndx.languages.observation import LOAD_SECONDS, LoadTrace, Places, records
from ndx.model.shell import Command, Ran

_FIRST_NODE_WITH_HOOKS = (20, 6)
_ES_SYNTAX = re.compile(rb"^\s*(?:import\s*[\s{*\"']|export\s*[\s{*])", re.M)
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
# `exports.delete = ...` defines a name that no variable can have.
_RESERVED = """arguments await break case catch class const continue debugger default delete do else enum export extends
    false finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof var void while with yield"""


class _NodeTrace(LoadTrace, frozen=True):
    ran: Scripts = []  # noqa: RUF012 (msgspec copies it)


class JavaScriptProbes:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._shell = tools.shell
        self._transpiler = Transpiler(tools)

    def load(self, code: Codebase, paths: Sequence[str], replayed: Collection[str], deep: bool) -> dict[str, LoadTrace]:
        components = {path: LoadTrace("Node cannot load a component") for path in paths if path.endswith(COMPONENTS)}
        loadable = list(filter(_is_code, paths))
        return components | (self._load(code, loadable, replayed, deep) if loadable else {})

    def _load(self, code: Codebase, loadable: list[str], replayed: Collection[str], deep: bool) -> dict[str, LoadTrace]:
        if not self._node:
            return dict.fromkeys(loadable, LoadTrace("loading it needs Node 20.6 or later"))
        with self._shell.temporary_folder() as folder:
            plan = folder / "plan.json"
            plan.write_text(json.dumps({**self._plan(code, loadable), "deep": deep}))
            probe = (self._node, "--no-warnings", str(self._tools.scripts / "probe.mjs"), str(plan))
            outputs = {path: folder / str(number) for number, path in enumerate(loadable)}
            arguments = ((str(outputs[p]), self._absolute(p), *["replay"] * (p in replayed)) for p in loadable)
            runs = self._shell.run_all([Command((*probe, *each), seconds=LOAD_SECONDS) for each in arguments])
            return {path: self._trace(code, ran, outputs[path]) for path, ran in zip(loadable, runs, strict=True)}

    def _trace(self, code: Codebase, ran: Ran, output: Path) -> LoadTrace:
        raw = next(records(output, _NodeTrace), None) if ran.ok and output.exists() else None
        places = Places(code, self._shell)
        return places.trace(raw, ran, executed(code, places, raw.ran)) if raw else LoadTrace(places.load_error(ran))

    @cached_property
    def _node(self) -> str | None:
        node = self._shell.find("node")
        version = re.findall(r"\d+", self._shell.run(Command((node, "--version"))).output) if node else []
        return node if tuple(map(int, version[:2])) >= _FIRST_NODE_WITH_HOOKS else None

    def _absolute(self, path: str) -> str:
        return str(self._shell.directory / path)

    def _plan(self, code: Codebase, starts: Sequence[str]) -> Json:
        paths, seen = list(starts), set(starts)
        for path in paths:
            found = {*(edge.target for edge in code.imports(path)), *code.links(path).reached} - seen
            paths += sorted(filter(_is_code, found))
            seen |= found
        compiled = self._transpiler.compiled(code, paths)
        return {
            "files": {self._absolute(path): self._describe(code, path, compiled.get(path)) for path in paths},
            "folders": Places(code, self._shell).folders,
            "outside": sorted({each.specifier for path in paths for each in code.facts[path].imports}),
        }

    def _describe(self, code: Codebase, path: str, compiled: Path | None) -> Json:
        survey, imports = survey_of(code, path), code.facts[path].imports
        found = {
            each.specifier: survey.resolver.resolve(path, each.specifier).files for each in imports if not each.computed
        }
        loaded = {edge.via for edge in code.imports(path) if edge.kind == "eager"}
        # Of third-party packages, only those that are imported for their effect bear on the project's files.
        replayed = (
            each for each in imports if each in loaded or (each.kind == "eager" and not (each.name or each.local))
        )
        is_module = (
            not (compiled and becomes_commonjs(code, path))
            if needs_compiling(path)
            else path.endswith(".mjs") or _ES_SYNTAX.search(code.snapshot.read(path)) is not None
        )
        return {
            "isModule": is_module,
            "compiled": compiled and str(compiled),
            "ending": self._ending(code, path, is_module),
            "targets": {specifier: self._absolute(files[0]) for specifier, files in found.items() if files},
            "replayed": list(dict.fromkeys(each.specifier for each in replayed if not each.computed)),
        }

    def _ending(self, code: Codebase, path: str, is_module: bool) -> str:
        """A last line that hands the file's top-level names to the probe."""
        facts = code.facts[path]
        values = {each.name for each in facts.definitions if each.kind != "type"}
        # CommonJS copies what it requires, so what a name holds depends on the moment.
        copies = set() if is_module else {edge.via.local for edge in code.imports(path) if edge.kind == "eager"}
        names = sorted(filter(_NAME.fullmatch, (values | copies).difference(_RESERVED.split())))
        readers = ", ".join(f"[{json.dumps(name)}]: () => {name}" for name in names)
        ending = f';globalThis[Symbol.for("ndx")]({json.dumps(self._absolute(path))}, {{{readers}}});'
        # Compiled alone, `export { T } from` stays, although `T` is a type and gone.
        types = {each.name for each in facts.definitions} - values
        stand_ins = ", ".join(f"ndx$type as {outer}" for outer, inner in facts.exports or () if inner in types)
        return f"{ending} let ndx$type; export {{ {stand_ins} }};" if stand_ins and is_module else ending


def _is_code(path: str) -> bool:
    return path.endswith(CODE) and not is_declaration(path)
