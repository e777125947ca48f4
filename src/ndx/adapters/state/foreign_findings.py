"""Gives another analyzer's finding what ours have: a lasting hash, subjects, and paths from the project's folder."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ndx.adapters.state.saved.rex_folder import repository_of
from ndx.model.findings import Finding, finding_hash
from ndx.model.text_names import names_of

_HASH = re.compile(r"[0-9a-fA-F]{12}")
_QUOTED_NAME = re.compile(r"""([`'"])((?!\d)[\w$][\w$.]{0,200})\1""")


def foreign_finding(finding: Finding, zones: Sequence[str] = (), names_its_code: bool = False) -> Finding:
    """A hash of our own form, and subjects, are kept if it has them."""
    names = [f"{posixpath.basename(path)}:{name}" for path, name in finding.symbols]
    subjects = finding.subjects or tuple(sorted({*map(posixpath.basename, finding.files), *names}))
    if _HASH.fullmatch(finding.hash):
        return replace(finding, hash=finding.hash.lower(), subjects=subjects)
    # One rule may be broken in several functions of a file, which the text names without quotes.
    has_only_text = finding.rule and (finding.files or zones) and not names_its_code
    unquoted = names_of(finding.text).definitions - {name.lower() for _, name in finding.symbols}
    return replace(finding, hash=_hash(finding, [*zones, *(unquoted if has_only_text else ())]), subjects=subjects)


def with_distinct_hashes(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Where one hash stands for different words, an acknowledgment of one finding would hide the others."""
    wordings = defaultdict(set)
    for finding in findings:
        wordings[finding.hash].add(without_numbers(finding.text))
    return tuple(
        replace(each, hash=finding_hash(each.hash, [without_numbers(each.text)]))
        if len(wordings[each.hash]) > 1
        else each
        for each in findings
    )


def _hash(finding: Finding, zones: Sequence[str]) -> str:
    concerns = {*finding.files, *(f"{path}:{name}" for path, name in finding.symbols), *zones}
    text = " ".join(finding.text.lower().split())
    if not concerns:
        return finding_hash(finding.rule, ["\0".join((finding.type, finding.scope, text))])
    # Without a rule, only the words tell two findings about one file apart.
    return finding_hash(finding.rule or f"{finding.type}:{without_numbers(text)}", concerns)


def names_in(text: str) -> list[str]:
    """The identifiers that a message quotes."""
    return list(dict.fromkeys(match[2] for match in _QUOTED_NAME.finditer(text)))


def without_numbers(text: str) -> str:
    return re.sub(r"\b[0-9]+\b", "N", text)


@lru_cache(maxsize=4096)
def relative_path(path: str, directory: Path) -> str:
    """One that lies outside the folder stays as it is."""
    plain = posixpath.normpath(path.replace("\\", "/"))
    if posixpath.isabs(plain):
        homes = (f"{home}/" for home in (os.path.abspath(directory), os.path.realpath(directory)))
        return next((plain.removeprefix(home) for home in homes if plain.startswith(home)), plain)
    # Many analyzers count from the top of the repository.
    prefix = _prefix(directory)
    from_top = prefix and plain.startswith(prefix) and not os.path.lexists(directory / plain)
    return plain.removeprefix(prefix) if from_top else plain


@lru_cache(maxsize=1)
def _prefix(directory: Path) -> str:
    inside = directory.resolve().relative_to(repository_of(directory))
    return "".join(f"{part}/" for part in inside.parts)
