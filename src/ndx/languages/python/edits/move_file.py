"""Moving a module to another folder."""

import re
from collections.abc import Iterator

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.languages.python import builtin_names
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.header import header_for
from ndx.languages.python.edits.import_lists import WantedImport, as_written
from ndx.languages.python.edits.imports import replace_import, swap
from ndx.languages.python.layout import join, location_of
from ndx.languages.python.module import is_spelled_by
from ndx.languages.python.survey import PythonSurvey
from ndx.languages.python.syntax import parse
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import folder_of, stem

_HISTORY = re.compile(r"(?i)(^|/)(change(s|log)|history|news|releases?)([./_-]|$)")


def move_file(code: Codebase, path: str, destination: str) -> Patch:
    survey = code.survey(path)
    assert isinstance(survey, PythonSurvey)
    _check_room(code, survey, path, destination)
    _check_own_name(code, path)
    moves = {old: destination + old[len(path) :] for old in (path, *survey.companions(path))}
    files: dict[str, bytes | None] = dict.fromkeys(moves)
    files |= {new: _rebased(code, old, new) for old, new in moves.items()}
    for importer in sorted({edge.source for edge in code.importers(path)} - moves.keys()):
        files[importer] = _retargeted(code, importer, path, destination)
    names = survey.layout.name(path), survey.layout.name(destination)
    _check_strings(code, path, names[0])
    for other, text in list(_renamed_in_text(code, files, names, (path, destination))):
        files[other] = text
    if survey.is_public(path):
        files[path] = _forwarding_module(code, path, destination, names[1])
    return Patch(files, moved_files=moves)


def _check_room(code: Codebase, survey: PythonSurvey, path: str, destination: str) -> None:
    if survey.is_index_file(path) or survey.layout.file(location_of(destination)):
        raise CannotEditError(f"`{destination}` cannot take its place")
    # Loading a submodule replaces its package's attribute of that name.
    package = join(folder_of(destination), "__init__.py")
    if package in code.facts and code.origin(Symbol(package, stem(destination))) not in (None, Symbol(path, "")):
        raise CannotEditError(f"`{package}` already has something called `{stem(destination)}`")


def _check_own_name(code: Codebase, path: str) -> None:
    text = code.snapshot.text(path)
    harmless = {"__doc__", "__name__"} if text.count("__name__") == text.count("getLogger(__name__)") else {"__doc__"}
    if own := next(
        (use.name for use in code.references(path) if not use.via and use.name in builtin_names.OWN_MODULE - harmless),
        "",
    ):
        raise CannotEditError(f"`{path}` uses `{own}`, which would change")


def _check_strings(code: Codebase, path: str, name: str) -> None:
    """Strings are renamed, so each has to be the module's whole path, and not a key that looks like it."""
    package, _, stem = name.rpartition(".")
    piece = re.compile(rf"""[}}"']\.?{stem}[."']""")
    for other, facts in code.facts.items():
        members = [each[len(name) + 1 :].partition(".")[0] for each in facts.strings if each.startswith(f"{name}.")]
        is_key = any(member not in ("", "py") and not code.origin(Symbol(path, member)) for member in members)
        is_bare = not package and (members or name in facts.strings)
        has_package = not {package, f"{package}.", package.rpartition(".")[2]}.isdisjoint(facts.strings)
        if is_key or is_bare or (has_package and piece.search(code.snapshot.text(other))):
            raise CannotEditError(f"a string in `{other}` may or may not name the module `{name}`")


def _rebased(code: Codebase, old: str, new: str) -> bytes:
    file, style = File(code, old), File(code, new, like=old).style
    relative = [binding for binding in code.facts[old].imports if binding.specifier.startswith(".")]
    for binding, find in [(binding, file.tracker(binding)) for binding in relative]:
        edge = code.edge(old, binding)
        if edge is None:
            raise CannotEditError(f"`{old}` imports `{binding.specifier}`, which cannot be resolved")
        wanted = style.import_of(Symbol(edge.target, edge.name), binding.local or EVERYTHING, relative=True)
        swap(file, find(), WantedImport(wanted.specifier, wanted.name, as_written(find()).alias or wanted.alias))
    return file.saved()


def _retargeted(code: Codebase, importer: str, path: str, destination: str) -> bytes:
    file = File(code, importer)
    edges = [edge for edge in code.imports(importer) if edge.target == path and not _is_absolute_call(edge)]
    for edge, find in [(edge, file.tracker(edge.via)) for edge in edges]:
        binding = find().binding
        if binding.name == EVERYTHING:
            swap(file, find(), WantedImport(file.style.specifier(destination, binding.specifier[0] == "."), EVERYTHING))
        elif binding.name:
            replace_import(file, binding, Symbol(destination, edge.name))
        else:
            name, alias = file.style.specifier(destination, relative=False), as_written(find()).alias
            if not alias and file.module.is_taken(head := name.partition(".")[0]) and not _is_package(file, head):
                raise CannotEditError(f"`{importer}` already has something called `{head}`")
            uses = [] if alias else [use for use in file.module.uses_of(find()) if is_spelled_by(find(), use)]
            file.change((use.start, use.ends[binding.local.count(".")], name.encode()) for use in uses)
            swap(file, find(), WantedImport(name, "", alias))
    return file.saved()


def _is_absolute_call(edge: Edge) -> bool:
    """Its string is renamed with all the others."""
    return edge.via.dynamic and edge.via.specifier[0] not in "._"


def _is_package(file: File, name: str) -> bool:
    sites = file.module.scopes.module.imports.get(name, [])
    return bool(sites) and all(site.binding.local == site.binding.specifier for site in sites)


def _renamed_in_text(
    code: Codebase, edited: dict[str, bytes | None], names: tuple[str, str], paths: tuple[str, str]
) -> Iterator[tuple[str, bytes]]:
    """Mock targets, dotted paths in settings and config files, and the file's path in docs and scripts."""
    renames = {old.encode(): new.encode() for old, new in (paths, names) if "." in old}
    # In a shell script, a notebook or a doctest.
    (old_package, _, stem), (new_package, _, _) = (name.encode().rpartition(b".") for name in names)
    renames[b"from %b import %b" % (old_package, stem)] = b"from %b import %b" % (new_package, stem)
    in_a_list = re.compile(rb"from %b import (?:%b *,|[\w ,]*, *%b\b)" % (re.escape(old_package), stem, stem))
    pattern = re.compile(rb"(?<![\w.-])(?:%b)(?![\w-])" % b"|".join(map(re.escape, renames)))
    for other in (*code.snapshot.ordered, *code.snapshot.surroundings, *(edited.keys() - code.snapshot.paths)):
        text = edited[other] if other in edited else code.snapshot.read(other)
        if text and in_a_list.search(text) and not _HISTORY.search(other):
            raise CannotEditError(f"`{other}` imports the module in a list that cannot be changed")
        if text and any(old in text for old in renames) and pattern.search(text) and not _HISTORY.search(other):
            if b"\0" in text or other.startswith("../") or "/migrations/" in other:
                raise CannotEditError(f"`{other}` names the module, and cannot be changed")
            yield other, _rename(other, text, pattern, renames)


def _rename(path: str, text: bytes, pattern: re.Pattern[bytes], renames: dict[bytes, bytes]) -> bytes:
    if not path.endswith((".py", ".pyi")):
        return pattern.sub(lambda match: renames[match[0]], text)
    root = parse(text)

    def in_prose(match: re.Match[bytes]) -> bytes:
        node = root.descendant_for_byte_range(*match.span())
        return renames[match[0]] if node and node.type in ("string_content", "comment") else match[0]

    return pattern.sub(in_prose, text)


def _forwarding_module(code: Codebase, path: str, destination: str, name: str) -> bytes:
    file = File(code, path)
    names = sorted(code.survey(path).public_names(path))
    if not names or "sys" in names:
        raise CannotEditError(f"`{path}` has no plain list of names that its old path could offer")
    summary = f"Moved to ``{name}``. This path keeps working."
    header = header_for(file, path, summary)
    file.text = header if summary.encode() in header else header + f'"""{summary}"""\n'.encode()
    file.add_import(WantedImport("sys"))
    for public in names:
        file.add_import(file.style.import_of(Symbol(destination, public), public))
    file.text += b"\n__all__ = [\n" + "".join(f'    "{public}",\n' for public in names).encode() + b"]\n"
    file.text += b"\n# One module under two names, so that what is set or mocked here takes effect.\n"
    file.text += f'sys.modules[__name__] = sys.modules["{name}"]\n'.encode()
    return file.saved()
