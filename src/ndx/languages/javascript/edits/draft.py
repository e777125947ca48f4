"""A file while it is being edited."""

import codecs
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain, islice, takewhile

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.style import JavaScriptStyle
from ndx.languages.javascript.endings import TYPESCRIPT, ending
from ndx.languages.javascript.module import JavaScriptModule, read_module
from ndx.languages.javascript.outline import module_of
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import is_directive, text
from ndx.languages.splicing import Change, splice
from ndx.model.facts import Import
from ndx.model.paths import folder_of

_MOST_NEIGHBOURS = 30


class FileDraft:
    """It is parsed again after every change, so nodes do not outlast one. `track` finds an import again."""

    def __init__(self, code: Codebase, path: str, like: str = "") -> None:
        """A file that does not exist yet starts empty, in the style of `like`."""
        self.code = code
        self.path = path
        self.is_new = path not in code.snapshot
        self._model = like if self.is_new else path
        self._like = like
        if not self.is_new and (reason := code.why_read_only(path)):
            raise CannotEditError(f"`{path}` {reason}")
        original = code.snapshot.read(self._model)
        self.newline = b"\r\n" if original.count(b"\r\n") * 2 > original.count(b"\n") else b"\n"
        self._mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
        self._is_open_ended = bool(original) and not original.endswith(b"\n") and not self.is_new
        self.source = b"" if self.is_new else original.removeprefix(self._mark) + self.newline * self._is_open_ended
        self._was_es_module = self.module.is_es_module
        self._prologue = _prologue(self.module)
        self._history: list[list[Change]] = []

    @property
    def module(self) -> JavaScriptModule:
        return read_module(self.path, self.source)

    @cached_property
    def style(self) -> JavaScriptStyle:
        imported = dict.fromkeys(edge.target for edge in self.code.imports(self._model))
        beside = (path for path in self.code.paths if folder_of(path) == folder_of(self._model) and ending(path))
        alike = (path for path in self.code.paths if ending(path) == ending(self._model))
        neighbours = b"\n".join(map(self.code.snapshot.read, islice(chain(beside, imported, alike), _MOST_NEIGHBOURS)))
        return JavaScriptStyle.of(
            [module_of(self.code, path) for path in (self._model, self._like) if path], neighbours
        )

    def lines(self, code: str | bytes) -> bytes:
        """With this file's line ends."""
        code = spans.encoded(code) if isinstance(code, str) else code
        return code.replace(b"\r\n", b"\n").replace(b"\n", self.newline)

    def change(self, changes: Iterable[Change]) -> None:
        self._history.append(list(changes))
        self.source = splice(self.source, self._history[-1])

    def insert(self, offset: int, code: str | bytes) -> None:
        self.change([(offset, offset, self.lines(code))])

    def add_item(self, holder: Node, item: str) -> None:
        self.change(spans.with_item(self.source, holder, item, self.newline, self.style))

    def cut(self, start: int, end: int) -> None:
        self.change([spans.cut_lines(self.source, start, end)])

    def track(self, binding: Import) -> Callable[[], JavaScriptImportSite]:
        """For an import of the file's facts, which must be asked for before the first change."""
        site = next((each for each in self.module.sites if each.binding == binding), None)
        if site is None:
            raise CannotEditError(f"`{self.path}` has no import of `{binding.specifier}` on line {binding.line}")
        return self.follow(site)

    def follow(self, site: JavaScriptImportSite) -> Callable[[], JavaScriptImportSite]:
        since, identity, start = len(self._history), _identity(site.binding), site.statement.start_byte

        def find() -> JavaScriptImportSite:
            offset = start
            for changes in self._history[since:]:
                offset += sum(len(new) - (end - begin) for begin, end, new in changes if end <= offset)
            same = [each for each in self.module.sites if _identity(each.binding) == identity]
            if not same:
                raise CannotEditError(f"two edits of `{self.path}` concern the same import")
            return min(same, key=lambda each: abs(each.statement.start_byte - offset))

        return find

    def saved(self) -> bytes:
        if self.module.error:
            raise CannotEditError(f"the edit would leave `{self.path}` with a {self.module.error}")
        if not self.is_new and _prologue(self.module) != self._prologue:
            raise CannotEditError(f"the edit would change the directives at the top of `{self.path}`")
        if self._was_es_module and not self.module.is_es_module and self.path.endswith(TYPESCRIPT):
            # Without an import or an export, TypeScript takes its names for global ones.
            self.insert(len(self.source), "\n" * bool(self.source) + f"export {{}}{self.style.semicolon}\n")
        return self._mark + (self.source.removesuffix(self.newline) if self._is_open_ended else self.source)


def _prologue(module: JavaScriptModule) -> list[str]:
    """A string such as "use strict" takes effect only where nothing stands before it."""
    return [text(node) for node in takewhile(is_directive, module.statements)]


def _identity(binding: Import) -> tuple[str, str, str, bool]:
    return binding.specifier, binding.name, binding.local.removeprefix("exports."), binding.reexported
