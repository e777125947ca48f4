"""Renames and churn, from git's history. Each is read when it is first needed, and a failure means "not known"."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from ndx.adapters.git.queries import ask_git
from ndx.adapters.git.reverts import find_reverts
from ndx.model.past import FileFate, Past, Revert

RECENT_COMMITS = 100
_MOST_RENAMES = 20  # of one file
_DIFF = ("--raw", "-z", "--no-abbrev", "--relative", "--find-renames", "-l3000", "--diff-filter=ADR")
_CONVENTIONAL = re.compile(r"(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\(.*?\))?!?: ")
_CHANGE = re.compile(r":\d+ \d+ \w+ (\w+) (?:([AD])\0([^\0]*)|R\d+\0([^\0]*)\0([^\0]*))\0")


class GitPast(Past):
    """Paths are relative to the folder. `moved` has moves that are known from elsewhere."""

    def __init__(self, directory: Path, moved: Mapping[str, str] = {}) -> None:
        self._directory = directory
        self._steps = {old: FileFate(new) for old, new in moved.items()}

    @property
    def branch(self) -> str:
        return self._git("symbolic-ref", "--quiet", "HEAD")

    def fate(self, path: str) -> FileFate:
        fate = self._step(path)
        for _ in range(_MOST_RENAMES):
            if not fate.renamed_to or (self._directory / fate.renamed_to).exists():
                return fate
            fate = self._step(fate.renamed_to)
        return FileFate()

    def may_be_renamed(self, path: str, old: str, new: str) -> bool:
        old, new = (name.rpartition(".")[2] for name in (old, new))
        file = self._directory / path
        if not file.is_file() or _has_word(file.read_text(errors="replace"), old):
            return False
        removal = self._git("log", "-1", "--format=%H", f"-S{old}", "--", path).strip()
        versions = (self._git("cat-file", "blob", f"{commit}:./{path}") for commit in ("HEAD", f"{removal}^"))
        return not _has_word(next((text for text in versions if _has_word(text, old)), ""), new)

    def reverts(self) -> tuple[Revert, ...]:
        return self._reverts

    def churn(self) -> Mapping[str, int]:
        return self._churn

    @cached_property
    def has_conventional_commits(self) -> bool:
        """Whether most recent subjects read like `fix(cli): ...`."""
        subjects = self._git("log", f"-{RECENT_COMMITS}", "--no-merges", "--format=%s").splitlines()
        return 2 * sum(bool(_CONVENTIONAL.match(each)) for each in subjects) > len(subjects)

    @cached_property
    def _reverts(self) -> tuple[Revert, ...]:
        return find_reverts(self._directory)

    @cached_property
    def _churn(self) -> Mapping[str, int]:
        """Without our own commits, and without the oldest at hand, which seems to add every file."""
        commits = (f"-{RECENT_COMMITS}", "--min-parents=1", "--no-merges", "--invert-grep", "--grep=^Ndx-Cycle: ")
        return Counter(
            self._git("log", *commits, "--format=", "--name-only", "--no-renames", "--relative", "-z").split("\0")
        )

    def _step(self, path: str) -> FileFate:
        """What became of a file in the change that removed it. That change answers for its other files too."""
        if path not in self._steps:
            self._steps = self._uncommitted | self._steps
        if path not in self._steps:
            commit = self._git("log", "-1", "--format=%H", "--diff-filter=D", "--no-renames", "--", path).strip()
            found = _fates(self._git("diff-tree", "-r", *_DIFF, commit)) if commit else {}
            self._steps = {path: FileFate()} | found | self._steps
        return self._steps[path]

    @cached_property
    def _uncommitted(self) -> dict[str, FileFate]:
        untracked = self._git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
        return _fates(self._git("diff-index", *_DIFF, "HEAD"), frozenset(untracked))

    def _git(self, *arguments: str) -> str:
        return ask_git(self._directory, *arguments)


def _fates(diff: str, untracked: frozenset[str] = frozenset()) -> dict[str, FileFate]:
    """Git picks any one of several files with the same contents, so such a rename is left in doubt."""
    changes = _CHANGE.findall(diff)
    blobs = {new or path: blob for blob, letter, path, _, new in changes if letter != "D"}
    copies, arrivals = Counter(blobs.values()), untracked.union(blobs)
    return {
        old or path: FileFate(new if new and copies[blob] == 1 else "", arrivals)
        for blob, letter, path, old, new in changes
        if letter != "A"
    }


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text) is not None
