"""Whether a file ships with those that need it: in the published package, in an image, in a list of files."""

import posixpath
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from ndx.index.outside import OutsideFiles
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.paths import folder_of, folders_above, is_under, name_of

_RECIPE = re.compile(r"(?i)(^|[/.])(docker|container)file(\.(?!dockerignore)[\w.-]+)?$")
_COPY = re.compile(r"(?im)^[ \t]*(?:COPY|ADD)[ \t]+(?!.*--from=)(.*)")
_WORD = re.compile(r"""[^\s\[\]",']+""")
_PACKAGE = "the published package"
# These name the files that a reader or a tool starts from.
_NAMES_ONLY_ENTRIES = re.compile(r"(\.md|\.rst|package\.json|[jt]sconfig[\w.-]*\.json)$")


def shipping_concerns(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Refusal]:
    """Whatever has a file together with all that it imports has to go on having all that."""
    moves = {*patch.moved_files.items(), *((old.path, new.path) for old, new in patch.moved_symbols.items())}
    for source, home in sorted(each for each in moves if each[0] in before.facts and each[1] in after.facts):
        for holder in sorted(_sweepers(before, source) - _sweepers(after, home)):
            yield Refusal(f"A pattern in `{holder}` covers `{source}`, but not `{home}`.")
    for path in sorted(patch.files.keys() & after.facts.keys()):
        if (origin := patch.origin(path, before.facts)) not in before.facts or after.role(path) == "test":
            continue
        old = _needed(before, origin)
        if added := _needed(after, path) - {patch.moved_files.get(each, each) for each in old}:
            whole = bundles(before, origin).intersection(*(bundles(before, each) for each in old))
            for needed in sorted(added):
                for bundle in sorted(
                    whole & bundles(after, path) - bundles(after, needed), key=lambda each: (each != _PACKAGE, each)
                ):
                    if old or _has_company(before, origin, bundle):
                        shown = bundle if bundle == _PACKAGE else f"`{bundle}`"
                        yield Refusal(f"`{path}` would need `{needed}`, which {shown} leaves out.")


def bundles(code: Codebase, path: str) -> set[str]:
    """The package, the container recipes and the other files that have this one among theirs."""
    index = index_of(code)
    listers = {each.path for each in index.listings(path) if not _NAMES_ONLY_ENTRIES.search(each.path)}
    listers |= {
        row.path for row in index.references_to(Symbol(path, "")) if row.kind == "string" and _is_list(code, row.path)
    }
    images = {each for each in code.snapshot.ordered if _RECIPE.search(each) and _copies(code, each, path)}
    return (
        {each for each in listers if not _RECIPE.search(each)}
        | images
        | ({_PACKAGE} if code.survey(path).ships(path) else set())
    )


def _sweepers(code: Codebase, path: str) -> set[str]:
    """The scripts and configs that take the file by a wildcard, as a message extractor or a style build does."""
    return {
        each.path
        for each in index_of(code).listings(path)
        if each.is_wildcard and not each.path.endswith((".md", ".rst"))
    }


def _is_list(code: Codebase, path: str) -> bool:
    return path not in code.facts or code.role(path) != "test"


def _has_company(code: Codebase, path: str, bundle: str) -> bool:
    """A file that is named alone is started there; one of several is shipped."""
    siblings = (each for each in code.paths if folder_of(each) == folder_of(path) and each != path)
    return bundle == _PACKAGE or bool(_RECIPE.search(bundle)) or any(bundle in bundles(code, each) for each in siblings)


def _needed(code: Codebase, path: str) -> set[str]:
    return {edge.target for edge in code.imports(path) if edge.kind != "type"} - {path}


def _copies(code: Codebase, recipe: str, path: str) -> bool:
    copies = _COPY.findall(re.sub(r"\\\r?\n", " ", code.snapshot.text(recipe)))
    sources = [word for line in copies for word in _WORD.findall(line)[:-1] if not word.startswith("--")]
    # The recipe does not say which folder it is built from.
    patterns = {posixpath.normpath(f"./{folder}/{source}") for folder in ("", folder_of(recipe)) for source in sources}
    return any(fnmatchcase(place, pattern) for place in (path, *folders_above(path), ".") for pattern in patterns)


def may_ship_apart(code: Codebase, path: str, others: Collection[str]) -> bool:
    """Whether a script or a folder that needs nothing else, and that something outside names, may be copied alone."""
    is_program = code.facts[path].runs_as_program
    stands_alone = (is_program or code.role(path) == "script") and not code.imports(path)
    # Started by its path, a Python module cannot import the package that it is in.
    if stands_alone and (index_of(code).listings(path) or (is_program and code.survey(path).loads_first(path))):
        return True
    folder = folder_of(path)
    inside = {each for each in code.paths if is_under(each, folder)}
    edges = (edge for each in inside for edge in (*code.imports(each), *code.importers(each)))
    is_closed = all(code.role(edge.source) == "test" or {edge.source, edge.target} <= inside for edge in edges)
    return is_closed and inside.isdisjoint(others) and any(OutsideFiles.of(code).with_word(name_of(folder)))


def is_packaged_with(code: Codebase, path: str, target: str) -> bool:
    """A library may leave some of its top-level packages out, so it gets no new dependency between two of them."""

    def top(file: str) -> tuple[str, ...]:
        return code.survey(file).loads_first(file)[:1] or (file,) * code.survey(file).is_index_file(file)

    if not code.survey(path).is_library(path) or top(path) == top(target):
        return True
    sources = (source for source in code.paths if top(source) == top(path))
    return any(edge.runs and top(edge.target) == top(target) for source in sources for edge in code.imports(source))
