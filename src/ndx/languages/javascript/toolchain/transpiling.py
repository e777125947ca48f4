"""TypeScript and JSX made loadable, by the project's own compiler. It is run as a program: version 7 is no library."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ndx.languages.codebase import Codebase
from ndx.languages.javascript.endings import TYPESCRIPT
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.toolchain.tools import Tools
from ndx.model.paths import folder_of
from ndx.model.shell import Command

_SECONDS = 600
_OPTIONS_THAT_MATTER = (
    "emitDecoratorMetadata",
    "experimentalDecorators",
    "jsxFactory",
    "jsxFragmentFactory",
    "useDefineForClassFields",
    "verbatimModuleSyntax",
)
# Each file by itself, so that the result can be kept for as long as the file stays the same.
_ALONE = {"isolatedModules": True, "noResolve": True, "noCheck": True, "types": [], "lib": ["es5"], "allowJs": True}
_OUTPUT = {"target": "es2022", "jsx": "react", "esModuleInterop": True, "rootDir": "in", "outDir": "out"}
_ONLY_IN_MODULES = re.compile(rb"\bimport\.meta\b")


def needs_compiling(path: str) -> bool:
    return path.endswith((*TYPESCRIPT, ".jsx"))


def becomes_commonjs(code: Codebase, path: str) -> bool:
    """Whether the project's own build makes CommonJS of it, in which a cycle behaves differently."""
    survey = survey_of(code, path)
    system = str(survey.configs.governing(path).options.get("module", "")).lower()
    is_default = system.startswith("node") and survey.packages.owner(path).manifest.get("type") != "module"
    is_chosen = path.endswith(".cts") or ((system == "commonjs" or is_default) and not path.endswith(".mts"))
    return is_chosen and not _ONLY_IN_MODULES.search(code.snapshot.read(path))


class Transpiler:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools

    def compiled(self, code: Codebase, paths: Iterable[str]) -> dict[str, Path]:
        """Where the JavaScript of each is. A file is left out if there is no compiler for it."""
        kept, batches = {}, defaultdict(list)
        for path in filter(needs_compiling, paths):
            options = json.dumps(self._options(code, path))
            digest = hashlib.sha256(f"{options}{Path(path).suffix}".encode() + code.snapshot.read(path)).hexdigest()
            kept[path] = self._tools.scripts / f"{digest}.js"
            if not kept[path].exists() and (compiler := self._tools.program(folder_of(path), "tsc")):
                batches[compiler, options].append(path)
        for (compiler, options), batch in batches.items():
            self._compile(compiler, options, {kept[path]: (path, code.snapshot.read(path)) for path in batch})
        return {path: file for path, file in kept.items() if file.exists()}

    def _options(self, code: Codebase, path: str) -> dict[str, object]:
        own = survey_of(code, path).configs.governing(path).options
        matter = {key: own[key] for key in _OPTIONS_THAT_MATTER if key in own}
        is_old = re.match(r"es(\d$|201|202[01])", str(own.get("target", "")).lower())
        fields = {"useDefineForClassFields": not is_old}
        return {
            **_ALONE,
            **_OUTPUT,
            **fields,
            **matter,
            "module": "commonjs" if becomes_commonjs(code, path) else "esnext",
        }

    def _compile(self, compiler: str, options: str, sources: dict[Path, tuple[str, bytes]]) -> None:
        with self._tools.shell.temporary_folder() as folder:
            (folder / "in").mkdir()
            for kept, (path, source) in sources.items():
                (folder / "in" / f"{kept.stem}.ts{'x' * path.endswith('x')}").write_bytes(source)
            (folder / "tsconfig.json").write_text(f'{{"compilerOptions": {options}, "include": ["in"]}}')
            # It complains of all that it cannot see, and writes the files nonetheless.
            self._tools.shell.run(Command((compiler, "--project", str(folder)), seconds=_SECONDS))
            for kept in sources:
                if (made := folder / "out" / kept.name).exists():
                    kept.write_bytes(made.read_bytes())
