"""Replaces a star import by the names that it is there for."""

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError, IsOffered
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.import_lists import WantedImport
from ndx.model.facts import EVERYTHING, Import
from ndx.model.patch import Symbol


def spell_out(file: File, star: Import, offered: IsOffered) -> None:
    """`from m import *` becomes the names that the file uses from `m`."""
    code, path, site = file.code, file.path, file.site(star)
    edge = code.edge(path, star)
    is_passed_on = code.survey(path).is_index_file(path) or any(
        each.name == EVERYTHING for each in code.importers(path)
    )
    others = [each for each in code.facts[path].imports if each.name == EVERYTHING and each != star]
    if edge is None or others or is_passed_on or site.branches:
        raise CannotEditError(f"it is not plain what `{path}` has from the star import on line {star.line}")
    facts, top = code.facts[edge.target], file.module.scopes.module
    if code.survey(edge.target).is_index_file(edge.target) or any(each.name == EVERYTHING for each in facts.imports):
        raise CannotEditError(f"it is not plain what a star import of `{edge.target}` gives")
    bound = {each.name for each in facts.definitions}
    bound |= {each.local.partition(".")[0] for each in facts.imports if each.kind == "eager"}
    given = set(facts.listed) or {name for name in bound if not name.startswith("_")}
    unbound = {use.chain[0] for use in file.module.scopes.uses if use.context.scope.owner(use.chain[0]) is top}
    unbound -= {*top.bound, *top.imports}
    twice = given.intersection([*top.bound, *top.imports])
    rivals = {name for name in twice if not _is_same(code, path, edge.target, name)}
    taken = {name for name in given - unbound if name not in top.imports and offered(Symbol(path, name))}
    if rivals or taken or not given & unbound:
        raise CannotEditError(f"the star import on line {star.line} of `{path}` does more than bring in names")
    find = file.tracker(star)
    for name in sorted(given & unbound):
        file.add_import_beside(WantedImport(star.specifier, name), find())
    file.remove_import(find())


def _is_same(code: Codebase, path: str, other: str, name: str) -> bool:
    one, two = (code.borrowed(Symbol(each, name)) for each in (path, other))
    if one and two:
        return (one.specifier, one.name) == (two.specifier, two.name)
    return code.origin(Symbol(path, name)) == code.origin(Symbol(other, name))
