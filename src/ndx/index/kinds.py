"""Whether a workspace is a library or an application."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ndx.index.outside import is_doc, is_record
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Packaging
from ndx.model.config import Kind
from ndx.model.paths import is_under, name_of

_FOR_PROGRAMMERS = re.compile(
    r"(?i)\b(librar(y|ies)(?=\s*$|[.,;:)]|\s+(for|to|that|which|and|with|in|of|providing|implementing)\b)"
    r"|framework|sdk|toolkit|bindings?|api|wrapper|module|implementation)\b"
)
# Those who extend a program or work on it import it too, which does not make it a library.
_FOR_DEVELOPERS = re.compile(r"(?i)dev|plug-?in|exten[sd]|contribut|hack|internal|architect|design")
_ABOUT_IMPORTING = re.compile(r"(?i)readme|api|librar|usage|quickstart|reference|index")
_DECLARES_AN_API = 4  # names that a top-level package passes on


class WorkspaceKind(NamedTuple):
    kind: Kind
    reason: str  # follows "because"
    published: bool  # so that code elsewhere could import it


def kind_of(code: Codebase, paths: Sequence[str]) -> WorkspaceKind:
    """Of the workspace that has these files. In doubt it is a library."""
    packaging = code.survey(paths[0]).packaging(paths[0])
    if code.config.kind:
        return WorkspaceKind(code.config.kind, "`kind` in the config says so", code.config.kind == "library")
    if not packaging.published:
        return WorkspaceKind("application", "it has no packaging metadata, or is marked private", False)
    if packaging.imports == "none":
        return WorkspaceKind("application", "its manifest offers nothing to import", packaging.has_command)
    if not packaging.has_command:
        return WorkspaceKind("library", "it is published, and has no command", True)
    if packaging.imports == "declared":
        return WorkspaceKind("library", "its manifest offers something to import besides its command", True)
    if reason := _why_imported(code, paths, packaging):
        return WorkspaceKind("library", reason, True)
    return WorkspaceKind("application", "it has a command, and its docs offer it to be run, not imported", True)


def _why_imported(code: Codebase, paths: Sequence[str], packaging: Packaging) -> str:
    description, survey = packaging.description, code.survey(paths[0])
    is_a_command = re.search(r"(?i)\b(cli|command[- ]line)\b", description) and "librar" not in description
    if not is_a_command and (found := _FOR_PROGRAMMERS.search(description)):
        return f'its description has the word "{found[0]}"'
    names = {path: name for path in paths if code.role(path) == "source" for name in survey.spellings(path)[:1]}
    for path in (path for path, name in names.items() if "." not in name and path.endswith(".py")):
        facts = code.facts[path]
        if len({*facts.listed, *(each.local for each in facts.imports if each.reexported)}) >= _DECLARES_AN_API:
            return f"`{path}` declares names to import"
    docs = [path for path in _docs(code, survey.workspace(paths[0])) if not _FOR_DEVELOPERS.search(path)]
    if not docs:
        return "it has a command, but no README or docs that say how it is used"
    packages = "|".join({re.escape(name.partition(".")[0]) for name in names.values()})
    shows_import = re.compile(
        rf"""(from |require\(|import\()["']{re.escape(packaging.name)}["'/]"""
        if packaging.name
        else rf"(?m)(^[ \t>`]*(from|import)|`(from|import)|auto\w+::|^:::) +({packages})\b"
    )
    pages = [path for path in docs if shows_import.search(code.snapshot.text(path))]
    telling = [path for path in pages if len(pages) > 1 or _ABOUT_IMPORTING.search(name_of(path))]
    return f"`{telling[0]}` shows how to import it" if telling else ""


def _docs(code: Codebase, workspace: str) -> Iterator[str]:
    snapshot = code.snapshot
    near = (path for path in (*snapshot.ordered, *snapshot.surroundings) if is_under(path, workspace))
    return (path for path in near if is_doc(path) and not is_record(path))
