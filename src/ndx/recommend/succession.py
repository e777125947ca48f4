"""Which earlier task a fresh finding belongs to, although its hash may have changed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from posixpath import basename

from ndx.acknowledge.following import follow
from ndx.acknowledge.tree import FileTree
from ndx.analyze.rules.catalog import RULES
from ndx.model.backlog import Source, Task
from ndx.model.findings import Finding
from ndx.recommend.abridging import ELLIPSIS
from ndx.recommend.statuses import is_edited, set_by_ndx


@dataclass
class Succession:
    """By the fresh findings' hashes."""

    tasks: dict[str, Task] = field(default_factory=dict)
    earlier: dict[str, str] = field(default_factory=dict)  # the hash that it had
    questions: dict[str, str] = field(default_factory=dict)

    def add(self, finding: Finding, earlier: str, task: Task) -> None:
        self.tasks[finding.hash], self.earlier[finding.hash] = task, earlier


def succession(
    tasks: Sequence[Task], fresh: Sequence[Finding], present: frozenset[str], tree: FileTree, source: Source
) -> Succession:
    """The pieces of a cycle that fell apart have the same task."""
    found = Succession()
    ordered = sorted(tasks, key=lambda task: (not set_by_ndx(task), task.is_open, is_edited(task)))
    owners = {digest: task for task in ordered for digest in task.hashes}
    for finding in (finding for finding in fresh if finding.hash in owners):
        found.add(finding, finding.hash, owners[finding.hash])
    scopes = {finding.scope for finding in fresh}
    edited = [task for task in tasks if is_edited(task) and task.source == source]
    others = [task for task in tasks if task.is_open and not is_edited(task) and task.source == source]
    # Only where a person's edit is at stake is it worth asking git.
    for some, files in ((edited, tree), (others, FileTree(tree.files))):
        vanished = [finding for task in some for finding in task.findings if finding.hash not in present]
        unplaced = [finding for finding in fresh if finding.hash not in found.tasks]
        asked = [each for each in fresh if each.hash in owners and owners[each.hash].question]
        for heir in follow(vanished, [*unplaced, *asked], files, source, scopes).values():
            task = owners[heir.earlier.hash]
            is_whole = len(heir.finding.files) == len(heir.earlier.files)
            is_covered = task.is_open or is_whole or (task.status == "closed" and not heir.grown)
            if heir.is_sure and is_covered and heir.finding.hash not in owners:
                found.add(heir.finding, heir.earlier.hash, task)
            elif (not heir.is_sure or heir.finding.hash in owners) and not set_by_ndx(task):
                question = f"It may be the {task.status} task {task.id} under another name: {heir.earlier.text[:200]}"
                found.questions[heir.finding.hash] = question
        _add_resized(found, vanished, unplaced, owners, files)
    return found


def _add_resized(
    found: Succession, vanished: Sequence[Finding], fresh: Sequence[Finding], owners: dict[str, Task], tree: FileTree
) -> None:
    sets = [each for each in vanished if _members(each) and (owners[each.hash].is_open or ELLIPSIS in each.files)]
    files = [path for finding in fresh if _members(finding) for path in finding.files] if sets else []
    known = _Sets(_relocated(finding, files, tree) for finding in sets)
    for finding in fresh:
        if finding.hash not in found.tasks and (earlier := known.resized(finding)):
            found.add(finding, earlier.hash, owners[earlier.hash])


def _relocated(finding: Finding, candidates: Sequence[str], tree: FileTree) -> Finding:
    def now(path: str) -> str:
        namesakes = [each for each in candidates if basename(each) == basename(path)]
        return tree.fate(path).renamed_to or (namesakes[0] if len(namesakes) == 1 else path)

    return replace(finding, files=tuple(path if path == ELLIPSIS else now(path) for path in finding.files))


def still_there(earlier: Sequence[Finding], fresh: Sequence[Finding]) -> frozenset[str]:
    """The hashes of the earlier findings that are present, or that have only shrunk or grown."""
    known = _Sets(earlier)
    resized = (found.hash for finding in fresh if (found := known.resized(finding)))
    return frozenset(finding.hash for finding in earlier).intersection(each.hash for each in fresh).union(resized)


class _Sets:
    def __init__(self, findings: Iterable[Finding]) -> None:
        self._by_member: dict[Hashable, list[Finding]] = defaultdict(list)
        for finding in findings:
            for member in _members(finding):
                self._by_member[member].append(finding)

    def resized(self, fresh: Finding) -> Finding | None:
        """Two shared members make it the same problem; so does one, where the PRD lists only a sample."""
        sharing = [earlier for member in _members(fresh) for earlier in self._by_member.get(member, ())]
        shared = Counter(earlier.hash for earlier in sharing) if sharing else {}
        alike = (earlier for earlier in sharing if shared[earlier.hash] > 1 or ELLIPSIS in earlier.files)
        return max(alike, key=lambda earlier: shared[earlier.hash], default=None)


def _members(finding: Finding) -> Sequence[Hashable]:
    return RULES[finding.rule].members(finding) if finding.rule in RULES else ()
