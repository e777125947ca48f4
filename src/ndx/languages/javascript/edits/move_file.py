"""Moving a file to another folder."""

import re
from collections.abc import Iterator

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.languages.javascript.builtins import DEFAULT
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.header import header_of
from ndx.languages.javascript.edits.specifiers import Speller
from ndx.languages.javascript.edits.style import WantedBinding
from ndx.languages.javascript.endings import ending, stem
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.project.files import join
from ndx.languages.javascript.project.resolver import is_relative
from ndx.languages.javascript.syntax import descendants, literal
from ndx.model.facts import Import
from ndx.model.patch import Patch
from ndx.model.paths import folder_of, folders_above, name_of

_HISTORY = re.compile(r"(?i)(^|/)(change(s|log)|history|news|releases?|\.changeset)([./_-]|$)")
_SHEET_BESIDE = re.compile(r"\./[^/]+\.(s?css|sass|less|styl)")
_NAMES_FILE = re.compile(rb"url\(|@import|@use|@forward|\bfrom\s+[\"']")


class FileMove:
    def __init__(self, code: Codebase, path: str, destination: str) -> None:
        self._code, self._path, self._destination = code, path, destination
        self._survey = survey = survey_of(code, path)
        base = min((stem(each) for each in (path, *survey.companions(path))), key=len)
        new_base = stem(destination).removesuffix(stem(path)[len(base) :])
        self._moves = {old: new_base + old[len(base) :] for old in (path, *survey.companions(path))}
        self._tails = _tails(base, new_base)
        self._check(base, new_base)
        self._sheets = dict(self._own_style_sheets())
        self._speller = Speller(code, arriving=tuple(self._moves.values()), leaving=tuple(self._moves))

    def patch(self) -> Patch:
        code = self._code
        files: dict[str, bytes | None] = dict.fromkeys(self._moves)
        files |= {new: self._rebased(old, new) for old, new in self._moves.items()}
        for other in code.paths:
            if other not in self._moves and code.language(other) is code.language(self._path):
                files |= self._retargeted(other)
        files |= self._renamed_in_text()
        sheets = {old: join(folder_of(self._destination), name_of(old)) for old in self._sheets.values()}
        files |= dict.fromkeys(sheets) | {new: code.snapshot.read(old) for old, new in sheets.items()}
        if self._survey.is_public(self._path):
            files[self._path] = self._forwarding_module()
        return Patch(files, moved_files=self._moves | sheets)

    def _own_style_sheets(self) -> Iterator[tuple[str, str]]:
        """Those beside it that nothing else names and that name no other file, each after its specifier."""
        snapshot, folder = self._code.snapshot, folder_of(self._path)
        for specifier in (each.specifier for each in self._code.facts[self._path].imports):
            sheet, name = join(folder, specifier), specifier.removeprefix("./")
            if (
                _SHEET_BESIDE.fullmatch(specifier)
                and sheet in snapshot
                and not _NAMES_FILE.search(snapshot.read(sheet))
            ):
                naming = re.compile(
                    rb"/%b[\"'.]*(?<=[\"'])|%b" % (re.escape(name.partition(".")[0].encode()), re.escape(name.encode()))
                )
                others = (
                    each
                    for each in snapshot.ordered
                    if each not in self._code.facts or name.encode() in snapshot.read(each)
                )
                users = (each for each in others if naming.search(snapshot.read(each)))
                if set(users) <= {self._path, sheet} and join(folder_of(self._destination), name) not in snapshot:
                    yield specifier, sheet

    def _check(self, base: str, new_base: str) -> None:
        code, path, survey = self._code, self._path, self._survey
        if survey.is_index_file(path) or survey.resolver.module(new_base) or ending(path) != ending(self._destination):
            raise CannotEditError(f"`{self._destination}` cannot take its place")
        if manual := survey.resolver.module(join(folder_of(base), "__mocks__", name_of(base))):
            raise CannotEditError(f"`{manual[0]}` stands in for `{path}` in tests")
        apart = set(folders_above(path)).symmetric_difference(folders_above(self._destination))
        if any(join(folder, "package.json") in code.snapshot for folder in apart):
            raise CannotEditError(f"`{self._destination}` is inside another package")
        if survey.configs.governing(path) is not survey.configs.governing(self._destination):
            raise CannotEditError(f"`{self._destination}` is compiled with other options")
        for old in self._moves:
            facts = code.facts[old]
            if facts.locates_itself or any(each.computed for each in facts.imports) or survey.reach.named(old):
                raise CannotEditError(f"`{old}` finds other files from its own position")
        self._check_loaders(name_of(base))

    def _check_loaders(self, name: str) -> None:
        code, path = self._code, self._path
        after = survey_of(code.after(Patch({self._destination: b""})), path)
        for other in (each for each in code.paths if code.language(each) is code.language(path)):
            if not {path, self._destination}.isdisjoint(after.reach.swept(other)):
                raise CannotEditError(f"`{other}` loads the files of that folder by a computed name")
            if any(stem(name_of(each.specifier)) == name for each in code.links(other).unresolved):
                raise CannotEditError(f"`{other}` may import `{path}` in a way that we cannot follow")

    def _rebased(self, old: str, new: str) -> bytes:
        draft = FileDraft(self._code, old)
        sites = [site for site in draft.module.sites if is_relative(site.binding.specifier)]
        sites = [site for site in sites if site.binding.specifier not in self._sheets]
        draft.change(
            (*site.span, spans.encoded(self._speller.rebase(old, new, site.binding, self._moves))) for site in sites
        )
        return draft.saved()

    def _retargeted(self, other: str) -> dict[str, bytes]:
        """Its imports, and strings such as a mock's path."""
        edges = {edge.via.specifier: edge for edge in reversed(self._code.imports(other)) if edge.target in self._moves}
        for string, target in self._survey.reach.named(other).items():
            if target in self._moves:
                edges[string] = Edge(other, target, "type", "", Import(string, "", "", "type", 0))
        if not edges:
            return {}
        draft = FileDraft(self._code, other)
        found = {site.span: site.binding.specifier for site in draft.module.sites}
        strings = (node for node in descendants(draft.module.root) if node.type in ("string", "template_string"))
        found |= {(node.start_byte + 1, node.end_byte - 1): literal(node) or "" for node in strings}
        draft.change(
            (*span, spans.encoded(self._respelled(edges[each]))) for span, each in found.items() if each in edges
        )
        return {other: saved} if (saved := draft.saved()) != self._code.snapshot.read(other) else {}

    def _respelled(self, edge: Edge) -> str:
        written = edge.via.specifier
        if edge.target in self._survey.resolver.resolve(edge.source, written).files:
            return self._speller.spell(edge.source, self._moves[edge.target], like=edge)
        renamed = self._rename(spans.encoded(written)).decode(errors="surrogateescape")
        if renamed == written:
            raise CannotEditError(f"`{edge.source}` names the file as `{written}`, in a way that we cannot follow")
        return renamed

    def _rename(self, content: bytes) -> bytes:
        old, new = map(spans.encoded, self._tails)
        pattern = rb"(?<![\w.-])%b(?=(?:\.d)?\.[cm]?[jt]sx?\b|(?![\w/-]|\.\w))" % re.escape(old)
        return re.sub(pattern, lambda match: new, content) if b"/" in old else content

    def _renamed_in_text(self) -> Iterator[tuple[str, bytes]]:
        """Paths in config files, scripts and docs."""
        code, snapshot = self._code, self._code.snapshot
        name = re.compile(rb"(?<![\w.-])%b(?!\w)" % re.escape(spans.encoded(name_of(self._path))))
        needle = spans.encoded(name_of(self._tails[0]))
        twin = any(stem(f"/{each}").endswith(f"/{self._tails[0]}") for each in code.paths if each not in self._moves)
        for other in (*snapshot.ordered, *snapshot.surroundings):
            is_code = other in code.facts and code.language(other) is code.language(self._path)
            if is_code or _HISTORY.search(other) or needle not in (content := snapshot.read(other)):
                continue
            renamed = self._rename(content)
            is_prose = other.endswith((".md", ".rst", ".txt"))
            is_missed = not is_prose and len(name.findall(content)) > content.count(spans.encoded(self._tails[0]))
            if is_missed or (renamed != content and (twin or b"\0" in content or other.startswith("../"))):
                raise CannotEditError(f"`{other}` names the file, in a way that we cannot follow")
            if renamed != content:
                yield other, renamed

    def _forwarding_module(self) -> bytes:
        draft = FileDraft(self._code, self._path)
        speller = Speller(self._code, arriving=(self._destination,))
        style, specifier = draft.style, speller.spell(self._path, self._destination)
        if style.is_commonjs:
            lines = [f"module.exports = require({style.quoted(specifier)}){style.semicolon}"]
        else:
            lines = [f"export * from {style.quoted(specifier)}{style.semicolon}"]
            if DEFAULT in self._survey.surface.own(self._path):
                lines.append(
                    style.statement(WantedBinding(specifier, DEFAULT, DEFAULT, passed_on=True), required=False)
                )
        return draft.lines(header_of(draft.module, self._path) + spans.encoded("\n".join(lines) + "\n"))


def _tails(old: str, new: str) -> tuple[str, str]:
    """The shortest ends of the two paths that tell them apart and have a folder in them."""
    olds, news = old.split("/"), new.split("/")
    while len(olds) > 2 and len(news) > 1 and olds[0] == news[0]:
        olds, news = olds[1:], news[1:]
    return "/".join(olds), "/".join(news)
