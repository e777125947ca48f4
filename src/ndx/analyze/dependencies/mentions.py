"""Where a package is named other than in an import: in scripts, configs, style sheets, strings and pragmas."""

import re
from collections.abc import Callable
from functools import cached_property

from ndx.index.outside import OutsideFiles, is_doc
from ndx.languages.codebase import Codebase
from ndx.model.paths import name_of

# They list packages, and use none.
_LISTS = re.compile(
    r"package\.json|pyproject\.toml|pnpm-workspace\.yaml|\.?renovate.*|dependabot\.ya?ml|Pipfile"
    r"|.*(requirements|constraints).*\.(txt|in)|pylock\..*toml"
)
_CONFIG_AS_CODE = re.compile(r"(?:^|/)(?:\.|[gG](?:runt|ulp)file\.)|\.conf(?:ig)?\.")
_COMMENT_LINE = re.compile(rb"[ \t]*(?:#(?!!)|//(?![/ ]*[@<]))")
_LONGEST_LEAD = 60  # bytes, for a pragma such as `@jsxImportSource`


class Mentions:
    """In the files that one manifest may serve. `settings` is the manifest without its lists of packages."""

    def __init__(self, code: Codebase, serves: Callable[[str], bool], settings: str) -> None:
        self._code = code
        self._serves = serves
        self._settings = settings

    def in_configs(self, name: str, of_tool: str = "") -> bool:
        """With `of_tool`, only in the files that are named after that tool."""
        texts = [self._settings, *(text for path, text in self._configs.items() if of_tool in path)]
        word = name.removeprefix("@")
        pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        return any(word in text and pattern.search(text) for text in texts)

    def in_code(self, name: str, ignoring: tuple[str, ...] = ()) -> bool:
        """In a string or a pragma. A plain word may be anything, so it has to start the string or follow a runner."""
        word = re.compile(re.escape(name.encode()) + rb"(?![\w-])")
        start = rb"(?<![\w/@-])" if re.search("[-/]", name) else rb"""(?:["'`~!+]|(?:npx|exec|-m|@[\w-]+) )"""
        lead = re.compile(rb"(?:%b|node_modules/|\.bin/)\Z" % start)
        for source in (self._code.snapshot.read(path) for path in self._sources if path not in ignoring):
            for at in (match.start() for match in word.finditer(source)) if name.encode() in source else ():
                is_led = lead.search(source, max(at - _LONGEST_LEAD, 0), at)
                if is_led and not _COMMENT_LINE.match(source, source.rfind(b"\n", 0, at) + 1):
                    return True
        return False

    def has_config(self, tool: str) -> bool:
        """Such as `.prettierrc`, `postcss.config.js` or `.husky/`."""
        return tool.replace("-", "") in self._configured_tools

    @cached_property
    def _configured_tools(self) -> set[str]:
        names = {name for path in filter(self._serves, self._code.snapshot.paths) for name in path.split("/")}
        configs = (name for name in names if re.search(r"^\.|\.(?:conf|config|json|ya?ml|toml|ini|cfg)\b", name))
        return {re.sub(r"^\.|-|(?:rc|ignore|file)?(?:\..*)?$", "", name.lower()) for name in configs}

    @cached_property
    def _configs(self) -> dict[str, str]:
        files = OutsideFiles.of(self._code).phrases.items()
        read = ((path, text) for path, text in files if not is_doc(path) and not _LISTS.fullmatch(name_of(path)))
        as_code = {path: self._code.snapshot.text(path) for path in self._sources if _CONFIG_AS_CODE.search(path)}
        return {path: text for path, text in read if self._serves(path)} | as_code

    @cached_property
    def _sources(self) -> list[str]:
        return list(filter(self._serves, self._code.paths))
