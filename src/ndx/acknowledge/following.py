"""Follows findings that have vanished to the fresh ones that they became."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from posixpath import basename, dirname
from typing import NamedTuple

from ndx.acknowledge.kinship import code_likeness, definitions_of, has_grown_into, is_set, text_likeness
from ndx.acknowledge.similarity import similarity
from ndx.acknowledge.tree import FileTree, Likeness
from ndx.model.backlog import Source
from ndx.model.findings import Finding
from ndx.model.text_names import names_of


class Heir(NamedTuple):
    finding: Finding
    earlier: Finding
    likeness: Likeness
    grown: bool = False

    @property
    def is_sure(self) -> bool:
        return self.likeness > Likeness.UNSURE

    @property
    def score(self) -> float:
        return similarity(self.earlier.text, self.finding.text)


def follow(
    earlier: Sequence[Finding], fresh: Sequence[Finding], tree: FileTree, source: Source, scopes: Collection[str] = ()
) -> dict[str, Heir]:
    """By the fresh finding's hash. An earlier finding has one sure heir, unless it is a set that fell into pieces."""
    if not earlier:
        return {}
    by_clue = defaultdict(list)
    for finding in fresh:
        for clue in set(_clues(finding, source)):
            by_clue[clue].append(finding)
    found: dict[str, Heir] = {}
    for old in earlier if fresh else ():
        near = {new.hash: new for clue in _leads(old, tree, source) for new in by_clue.get(clue, ())}
        heirs = [heir for new in near.values() if (heir := _heir(old, new, tree, source, scopes))]
        for heir in _rationed(heirs, tree):
            if heir.finding.hash not in found or _strength(heir) > _strength(found[heir.finding.hash]):
                found[heir.finding.hash] = heir
    return found


def _heir(old: Finding, new: Finding, tree: FileTree, source: Source, scopes: Collection[str]) -> Heir | None:
    if source == "scan" and old.files and old.rule:
        if has_grown_into(old, new, tree):
            return Heir(new, old, Likeness.BY_NAME, grown=True)
        likeness = code_likeness(old, new, tree)
    else:
        likeness = text_likeness(old, new, tree, scopes)
    return Heir(new, old, likeness) if likeness else None


def _strength(heir: Heir) -> tuple[bool, Likeness, float]:
    return heir.is_sure and not heir.grown, heir.likeness, heir.score


def _rationed(heirs: list[Heir], tree: FileTree) -> Iterator[Heir]:
    """A file has moved to one place only. Of two namesakes the nearer text wins, and the other stays in doubt."""
    winner, claimed = None, set[str]()
    for heir in sorted(heirs, key=_strength, reverse=True):
        files = sorted(claimed.union(heir.finding.files))
        is_piece = heir.is_sure and is_set(heir.earlier) and len(tree.origins(files, heir.earlier.files)) == len(files)
        if winner is None or not winner.is_sure or (is_piece and files):
            winner, claimed = winner or heir, set(files)
            yield heir
        elif winner.likeness < Likeness.KNOWN and heir.is_sure:
            yield heir._replace(likeness=Likeness.UNSURE)


def _clues(finding: Finding, source: Source) -> Iterable[str]:
    """What a fresh finding is filed under, so that not every pair has to be compared."""
    yield from (finding.type, *finding.files, *map(basename, finding.files))
    yield from (f"{dirname(path)}/" for path in finding.files)
    yield from definitions_of(finding)
    yield from names_of(finding.text).words if source == "file" else ()


def _leads(old: Finding, tree: FileTree, source: Source) -> Iterable[str]:
    if not old.files:
        names = names_of(old.text).definitions - {old.scope.lower()} if source == "file" else ()
        yield max(names, key=len, default=old.type)
        return
    names = definitions_of(old)
    yield from names
    for path in old.files:
        renamed_to, arrivals = tree.fate(path)
        if renamed_to:
            yield renamed_to
        elif names and not is_set(old):
            yield from (each for each in arrivals or () if basename(each) == basename(path))
        else:
            yield from arrivals if arrivals is not None else (f"{dirname(path)}/",)
        if not names or is_set(old):
            yield basename(path)
