"""The commits in which people undid our fixes.

A revert either names the commit that it undoes, or takes that commit's acknowledgments away together with its code.
Squashing and rebasing can wipe out one of these traces, but seldom both.
"""

import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from ndx.adapters.git.queries import ask_git
from ndx.adapters.state.acknowledgments_format import AcknowledgmentsDocument
from ndx.adapters.state.saved.text import SavedText
from ndx.model.errors import NdxError
from ndx.model.past import Revert
from ndx.model.records import ACKNOWLEDGMENTS_PATH

_FORMAT = "--format=%x00%H%x00"
_NAMED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
_CLAIMED = re.compile(r"\[([0-9a-f]{12})\]")
_ENTRY = r'(?m)^[{}].*?"hash": ?"([0-9a-f]{{12}})"'


def find_reverts(directory: Path) -> tuple[Revert, ...]:
    log = _RevertSearch(directory)
    return tuple(revert for commit in log.suspects() if (revert := log.revert(commit)))


class _RevertSearch:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._messages = self._read(f"{_FORMAT}%B", "--topo-order", "--grep=Ndx-Cycle: ", "--grep=This reverts commit ")
        diff = ("--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--no-renames")
        self._fixed: dict[str, set[str]] = defaultdict(set)  # the findings' hashes, by commit
        self._removed: dict[str, set[str]] = {}
        for commit, patch in self._read(_FORMAT, *diff, "--full-history", "--", ACKNOWLEDGMENTS_PATH).items():
            added, removed = (set(re.findall(_ENTRY.format(sign), patch)) for sign in "+-")
            self._fixed[commit], self._removed[commit] = added - removed, removed - added
        for commit, message in self._messages.items():
            if "Ndx-Cycle: " in message:
                self._fixed[commit].update(_CLAIMED.findall(message))

    def suspects(self) -> list[str]:
        named = [commit for commit, message in self._messages.items() if _NAMED.search(message)] if self._fixed else []
        if len(named) > 10:  # most are older than ndx is in this project
            base = self._git("merge-base", "--octopus", *self._fixed).strip()
            older = set(self._git("rev-list", "--grep=This reverts commit ", base).split())
            named = [commit for commit in named if commit not in older]
        return list(dict.fromkeys([*named, *(commit for commit, hashes in self._removed.items() if hashes)]))

    def revert(self, commit: str) -> Revert | None:
        targets = _NAMED.findall(self._messages.get(commit, ""))
        undone = [each for target in targets for each in self._git("rev-list", f"{target}^..{target}").split()]
        hashes = self._removed.get(commit, set()).union(*(self._fixed.get(each, ()) for each in undone))
        changed = (
            self._git("diff-tree", "-r", "--name-only", "--relative", "-z", f"{commit}^", commit) if hashes else ""
        )
        if not (code := {path for path in changed.split("\0") if path and not path.startswith(".rex/")}):
            return None
        later = self._git("rev-list", f"{commit}..HEAD").split()
        if any(commit.startswith(target) for each in later for target in _NAMED.findall(self._messages.get(each, ""))):
            return None
        if not (hashes := hashes.difference(*(self._fixed.get(each, ()) for each in later))):
            return None
        entries = [
            each for each in self._entries(f"{commit}^") if isinstance(each, dict) and str(each.get("hash")) in hashes
        ]
        author, _, date = self._git("log", "-1", "--format=%an%x00%cI", commit).strip().partition("\0")
        named = frozenset(hashes if undone else ())
        return Revert(commit[:12], author, date, named, tuple(entries), frozenset(code))

    def _entries(self, commit: str) -> tuple[object, ...]:
        data = os.fsencode(self._git("cat-file", "blob", f"{commit}:./{ACKNOWLEDGMENTS_PATH}"))
        with suppress(NdxError):
            return AcknowledgmentsDocument.parse(SavedText.decode(ACKNOWLEDGMENTS_PATH, data)).entries
        return ()

    def _read(self, *options: str) -> dict[str, str]:
        """The text after each commit's hash, newest first."""
        fields = self._git("log", *options).split("\0")[1:]
        return dict(zip(fields[::2], fields[1::2], strict=False))

    def _git(self, *arguments: str) -> str:
        return ask_git(self._directory, *arguments)
