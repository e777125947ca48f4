"""What it means that a file outside the code names a module."""

import re
from typing import Literal, NamedTuple

from ndx.index.listings import phrases_naming
from ndx.index.outside import OutsideFiles, is_doc
from ndx.languages.codebase import Codebase

# They say which files to check, measure or ship, and run none of them.
_ONLY_SELECTS = re.compile(
    r"(^|/)([jt]sconfig[\w.-]*\.json|\.?(eslint|prettier|biome|oxlint|stylelint|editorconfig|codecov|coverage|nyc|c8)[\w.-]*"
    r"|\.?(flake8|pylintrc|ruff\.toml|mypy\.ini|pre-commit-config\.yaml|gitattributes|\w+ignore|lintstagedrc[\w.]*)"
    r"|pyrightconfig\.json|MANIFEST\.in|meson\.build|CMakeLists\.txt|labeler\.yml|POTFILES[\w.]*)$"
)
# These do both, so a pattern in them is taken for a selection, and a name for a use.
_ALSO_SELECTS = re.compile(r"(^|/)(pyproject\.toml|setup\.cfg|tox\.ini|\.github/.*|\.vscode/.*|babel\.cfg)$")
_TEST_DATA = re.compile(r"(^|/)(tests?|test[ _-]?(cases|data))/.*\.(json|txt|out)$")
_EVERY_FILE = re.compile(r"^(\./)?((src|lib|app)/)?[*/]+(\.\w+)?$|\*\*/\*(\.\w+)?$|\*\*$")


class Mention(NamedTuple):
    """run: a program may load it. cited: by its path or in test data, though other modules import it.
    read: people are told of it. listed: a tool selects it.
    """

    purpose: Literal["run", "cited", "read", "listed", ""]
    holder: str = ""


def mention_of(code: Codebase, path: str) -> Mention:
    """The one that says most."""
    found = Mention("")
    if not OutsideFiles.of(code).documented_modules.isdisjoint(code.survey(path).spellings(path)):
        return Mention("run")
    for holder, phrase in phrases_naming(code, path):
        selects = _ONLY_SELECTS.search(holder) is not None
        if (
            "*" in phrase
            and "knip" not in holder
            and (selects or ("/" in phrase and _ALSO_SELECTS.search(holder)) or _EVERY_FILE.search(phrase))
        ):
            continue
        if is_doc(holder):
            found = found if found.purpose == "cited" else Mention("read", holder)
        elif not selects and code.importers(path) and (phrase.endswith(".py") or _TEST_DATA.search(holder)):
            found = Mention("cited", holder)
        elif not selects:
            return Mention("run", holder)
        elif not found.purpose:
            found = Mention("listed", holder)
    return found
