"""One file while it is being edited. Each step parses it again, so no span goes stale."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.python.edits import import_lists, spans
from ndx.languages.python.edits.import_block import ImportRun, leading_runs, start_block
from ndx.languages.python.edits.import_lists import WantedImport
from ndx.languages.python.edits.style import PythonStyle
from ndx.languages.python.encoding import decode
from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.module import PythonModule, module_of
from ndx.languages.python.syntax import IMPORT_STATEMENTS, ancestors, field, first_error, parts, text_of
from ndx.languages.python.uses import Use
from ndx.languages.splicing import Change, Span, splice
from ndx.model.facts import Import

_FIRST_BODY = re.compile(rb"(?m)^(?:def|class|if|try)\b.*:\s*\n([ \t]+)[^\s#]")


class File:
    def __init__(self, code: Codebase, path: str, like: str = "") -> None:
        """A file that is missing or empty takes after `like`, if that is given."""
        self.code, self.path = code, path
        self.is_new = bool(like) and not (path in code.snapshot and code.snapshot.read(path))
        like = like if self.is_new else path
        if reason := code.why_read_only(like):
            raise CannotEditError(f"`{like}` {reason}")
        self.text, self._form = decode(code.snapshot.read(like))
        if self.is_new:
            self.text, self._form = b"", self._form._replace(final_newline=True)
        self.style = PythonStyle(code, path, like)
        self._module: PythonModule | None = None

    @property
    def module(self) -> PythonModule:
        # Nodes of two parses never compare equal, and the shared cache may forget this one in the middle of an edit.
        if self._module is None or self._module.text != self.text:
            self._module = module_of(self.text)
        return self._module

    def saved(self) -> bytes:
        if line := first_error(self.module.root):
            raise CannotEditError(f"the edit would leave `{self.path}` with a syntax error on line {line}")
        try:
            return self._form.encode(self.text)
        except UnicodeError:
            raise CannotEditError(f"the encoding of `{self.path}` cannot hold the new text") from None

    def site(self, binding: Import) -> PythonImportSite:
        if site := self.module.site(binding):
            return site
        raise CannotEditError(f"line {binding.line} of `{self.path}` loads a module by a call")

    def tracker(self, binding: Import) -> Callable[[], PythonImportSite]:
        """Finds an import again after edits have shifted its line."""

        def identity(site: PythonImportSite) -> tuple[object, ...]:
            owners = (text_of(field(up, "name")) for up in ancestors(site.statement) if field(up, "name"))
            return import_lists.as_written(site), site.binding.kind, *owners

        wanted = identity(self.site(binding))
        return lambda: next(site for site in self.module.imports.sites if identity(site) == wanted)

    def change(self, changes: Iterable[Change]) -> None:
        self.text = splice(self.text, changes)

    def remove_import(self, site: PythonImportSite) -> None:
        self.text = import_lists.without(self.module, site)

    def has(self, wanted: WantedImport, type_only: bool = False) -> bool:
        sites = self.module.scopes.module.imports.get(wanted.local.partition(".")[0], [])
        usable = (site.binding for site in sites if site.binding.kind == "eager" or type_only)
        asked = (self.style.identity(wanted.specifier), wanted.name, wanted.local)
        return any((self.style.identity(each.specifier), each.name, each.local) == asked for each in usable)

    def add_import(self, wanted: WantedImport, before: int | None = None, instead_of: Node | None = None) -> None:
        """At the top of the file, above position `before`."""
        if self.has(wanted):
            return
        self._make_room(wanted)
        runs = leading_runs(self.module, before)
        if not runs:
            self.text = start_block(self.module, wanted.line(self.style.width))
            return
        # The standard library's go first; ours go after any change to `sys.path`.
        run = runs[0 if self.style.section(wanted.specifier) < 2 else -1]
        self.text = ImportRun(self.module, run, self.style).with_import(wanted, instead_of)

    def add_import_beside(self, wanted: WantedImport, site: PythonImportSite) -> None:
        """In the same scope and branch as an existing import."""
        siblings = parts(site.statement.parent)
        first = last = siblings.index(site.statement)
        while first and siblings[first - 1].type in IMPORT_STATEMENTS:
            first -= 1
        while last + 1 < len(siblings) and siblings[last + 1].type in IMPORT_STATEMENTS:
            last += 1
        run = ImportRun(self.module, siblings[first : last + 1], self.style)
        self.text = run.with_import(wanted, site.statement)

    def add_type_import(self, wanted: WantedImport) -> None:
        if self.has(wanted, type_only=True):
            return
        guards = [node for node in self.module.statements if self.module.imports.guards.is_type_guard(node)]
        for guard in guards:
            run = [node for node in parts(field(guard, "consequence")) if node.type in IMPORT_STATEMENTS]
            if run and not field(guard, "alternative"):
                self.text = ImportRun(self.module, run, self.style).with_import(wanted)
                return
        flag = self._type_checking_flag()
        last = next(run for run in reversed(leading_runs(self.module)))[-1]
        place = spans.lines_of(self.text, last)[1]
        indent = body[1] if (body := _FIRST_BODY.search(self.text)) else b"    "
        self.change([(place, place, f"\nif {flag}:\n".encode() + wanted.line(self.style.width, indent))])

    def _type_checking_flag(self) -> str:
        leading = [statement for run in leading_runs(self.module) for statement in run]
        for binding in (site.binding for site in self.module.imports.sites if site.statement in leading):
            if binding.name == "TYPE_CHECKING":
                return binding.local
            if binding.specifier == "typing" and not binding.name:
                return f"{binding.local}.TYPE_CHECKING"
        if self.style.typing_alias and not self.module.is_taken(self.style.typing_alias):
            self.add_import(WantedImport("typing", "", self.style.typing_alias.removesuffix("typing")))
            return f"{self.style.typing_alias}.TYPE_CHECKING"
        self.add_import(WantedImport("typing", "TYPE_CHECKING"))
        return "TYPE_CHECKING"

    def _make_room(self, wanted: WantedImport) -> None:
        """A type-only import of the same thing gives way; any other meaning of the name is an obstacle."""
        head = wanted.local.partition(".")[0]
        sites = self.module.scopes.module.imports.get(head, [])
        if self.has(wanted, type_only=True):
            self.remove_import(next(site for site in sites if site.binding.local == wanted.local))
            self.drop_idle_type_flag()
            return
        packages = (
            all(site.binding.local == site.binding.specifier for site in sites) and wanted.local == wanted.specifier
        )
        if head in self.module.scopes.module.bound or (sites and not packages):
            raise CannotEditError(f"`{self.path}` already has something called `{head}`")

    def drop_idle_type_flag(self) -> None:
        for site in self.module.imports.sites:
            if site.binding.name == "TYPE_CHECKING" and not self.module.uses_of(site):
                self.remove_import(site)
                return

    def quote(self, uses: Iterable[Use]) -> None:
        """Turn the annotations that hold these uses into strings, where Python would evaluate them."""
        usual = b"'" if self.text.count(b"'") > self.text.replace(b'"""', b"").count(b'"') else b'"'
        changes = []
        for use in uses:
            if (hint := use.context.hint) and hint.evaluated and not use.context.unreachable:
                start, end = self._quotable_span(use, hint.node)
                source = self.text[start:end]
                mark = next((mark for mark in (usual, b'"', b"'") if mark not in source), None)
                if mark is None or b"\n" in source or b"\\" in source or source.startswith(b"*"):
                    raise CannotEditError(f"the annotation on line {use.line} of `{self.path}` cannot be quoted")
                changes.append((start, end, mark + source + mark))
        self.change(changes)

    def _quotable_span(self, use: Use, annotation: Node) -> Span:
        """All of an annotation; but of one that has several lines, the name alone where it is a whole argument."""
        before, after = self.text[: use.start].rstrip()[-1:], self.text[use.ends[-1] :].lstrip()[:1]
        if b"\n" in (annotation.text or b"") and before in (b"[", b",") and after in (b"]", b","):
            return use.start, use.ends[-1]
        return annotation.start_byte, annotation.end_byte
