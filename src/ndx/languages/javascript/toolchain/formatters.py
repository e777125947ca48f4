"""The import sorter and the formatter that a JavaScript project uses."""

import re
from collections.abc import Iterator

from ndx.languages.javascript.project.survey import JavaScriptSurvey
from ndx.languages.javascript.toolchain.tools import Tools
from ndx.model.paths import folder_of, name_of
from ndx.model.shell import Command

_CONFIGS = {
    "biome": ("biome.json",),
    "prettier": (".prettierrc", "prettier.config."),
    "eslint": (".eslintrc", "eslint.config."),
}
# ESLint is slow to start, so it is asked only of a file with new imports, where a rule or a preset may order them.
_ORDERS_IMPORTS = re.compile(r"import(-x)?/order|import-sort|sort-imports|perfectionist|airbnb|antfu")


class Formatters:
    def __init__(self, survey: JavaScriptSurvey, tools: Tools, path: str) -> None:
        self._survey, self._tools = survey, tools
        self._folder = folder_of(path)
        self._file = f"./{path}"  # a name may start with a dash

    def all(self, has_new_imports: bool) -> Iterator[Command]:
        if has_new_imports:
            yield from self._eslint()
        if biome := self._program("biome"):
            yield Command((biome, "check", "--write", "--linter-enabled=false", "--stdin-file-path", self._file))
            yield Command((biome, "format", "--stdin-file-path", self._file))
        elif prettier := self._program("prettier"):
            yield Command((prettier, "--stdin-filepath", self._file))

    def _eslint(self) -> Iterator[Command]:
        config = next(self._configs("eslint"), "")
        library, node = self._tools.installed(self._folder, "eslint"), self._tools.shell.find("node")
        if config and library and node and _ORDERS_IMPORTS.search(self._survey.files.text(config)):
            script = self._tools.scripts / "sort_imports.cjs"
            yield Command((node, str(script), str(library), f"./{folder_of(config)}", self._file))

    def _configs(self, tool: str) -> Iterator[str]:
        """The nearest first."""
        files = self._survey.files
        near = (file for folder in files.upwards(self._folder) for file in files.listing(folder))
        return (file for file in near if name_of(file).startswith(_CONFIGS[tool]))

    def _program(self, tool: str) -> str | None:
        packages = self._survey.packages.above(self._folder)
        is_used = any(tool in each.manifest or tool in each.dependencies for each in packages)
        return self._tools.program(self._folder, tool) if is_used or any(self._configs(tool)) else None
