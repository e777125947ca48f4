"""What a project's linters need to be told about an import that only passes a name on."""

import re

from ndx.languages.python.edits.import_lists import WantedImport
from ndx.languages.python.toolchain.settings import ruff_selects
from ndx.model.snapshot import Snapshot

# A linter that has no settings may still run in CI.
_NAMES_TOOLS = re.compile(
    r"\.pre-commit-config\.yaml|\.?pylintrc|Makefile|noxfile\.py|[^/]*requirements[^.]*\.txt|\.github/workflows/.*"
)
_COMMENT = re.compile(r"#.*")


def linters_named(snapshot: Snapshot, settings: str) -> set[str]:
    others = (f"{path}\n{snapshot.text(path)}" for path in filter(_NAMES_TOOLS.fullmatch, snapshot.paths))
    return set(re.findall(r"\b(flake8|pylint)(?:rc)?\b(?![-_])", _COMMENT.sub("", "\n".join([settings, *others]))))


def excuse(tools: set[str], settings: str, wanted: WantedImport, is_used: bool, in_init: bool) -> str:
    """The comment for its line. Ruff's F401 and the type checkers understand `x as x`; flake8 and pylint do not."""
    is_own_alias = wanted.alias == wanted.name
    # RUF100 reports a comment that ruff itself has no use for.
    seems_unused = not is_own_alias or ("flake8" in tools and not ruff_selects(settings, "RUF100"))
    codes = ["F401"] * (seems_unused and not is_used)
    codes += ["PLC0414"] * (is_own_alias and not in_init and ruff_selects(settings, "PLC0414"))
    checks = ["unused-import"] * (not is_used and not in_init) + ["useless-import-alias"] * is_own_alias
    noqa = f"  # noqa: {', '.join(codes)}" if codes else ""
    return noqa + (f"  # pylint: disable={','.join(checks)}" if checks and "pylint" in tools else "")
