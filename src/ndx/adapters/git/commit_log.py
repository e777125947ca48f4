"""The recent history of a folder. It runs nothing of the repository's own, and fetches nothing."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ndx.adapters.disk.cache import Cache
from ndx.adapters.process.environment import GIT_LOCATION
from ndx.model.commits import Commit, Loss

MOST_COMMITS = 1000
_CACHE_FORMAT = b"1"
_ONLY_WORDS = bytes(byte if chr(byte).isalnum() or byte in b"_$" or byte > 127 else 32 for byte in range(256))
_COMMIT = re.compile(rb"(?m)^([0-9a-f]{40,64})\n")
_FILE = re.compile(rb"(?m)^--- a/([^\n\t]*)\t?\n\+\+\+ (?:b/([^\n\t]*)\t?|/dev/null)\n")
_REMOVED, _ADDED = re.compile(rb"\n-(.{1,500})(?=\n)"), re.compile(rb"\n\+(.*)")

_Lost = list[tuple[str, str, str]]  # a file's path before and after a commit, and the words that it lost


class GitLog:
    def __init__(self, directory: Path, cached_as: Path | None) -> None:
        self._directory = directory
        self._cached_as = cached_as
        self._renames: dict[str, Mapping[str, str]] = {}
        self._losses: dict[tuple[str, ...], Mapping[str, list[Loss]]] = {}

    @cached_property
    def commits(self) -> Sequence[Commit]:
        listed = self._git("rev-list", "--first-parent", "--timestamp", f"--max-count={MOST_COMMITS}", "HEAD", "--")
        return [Commit(sha, int(time)) for time, sha in map(str.split, listed.decode().splitlines())]

    def losses(self, word: str, endings: tuple[str, ...]) -> Sequence[Loss]:
        if endings not in self._losses:
            self._losses[endings] = self._find_losses(endings)
        return self._losses[endings].get(word, ())

    def renamed_since(self, sha: str) -> Mapping[str, str]:
        if sha not in self._renames:
            options = ("-r", "-z", "-M", "--relative", "--diff-filter=R", "--name-status")
            fields = os.fsdecode(self._git("diff-tree", *options, sha, self.commits[0].sha)).split("\0")
            self._renames[sha] = dict(zip(fields[2::3], fields[1::3], strict=False))
        return self._renames[sha]

    def texts(self, versions: Collection[tuple[str, str]]) -> Mapping[tuple[str, str], str]:
        asked = [version for version in versions if "\n" not in version[1]]
        request = os.fsencode("".join(f"{revision}:./{path}\n" for revision, path in asked))
        answer, found, at = self._git("cat-file", "--batch", stdin=request) if asked else b"", {}, 0
        for version in asked:
            start = answer.find(b"\n", at) + 1 or len(answer)
            header, at = re.fullmatch(rb"[0-9a-f]+ \w+ (\d+)\n", answer[at:start]), start
            if header:
                found[version] = answer[start : start + int(header[1])].decode(errors="replace")
                at += int(header[1]) + 1
        return found

    def _find_losses(self, endings: tuple[str, ...]) -> Mapping[str, list[Loss]]:
        stamp = _CACHE_FORMAT + "".join(endings).encode()
        cache = Cache.of(self._cached_as, stamp, "commits", _Lost) if self._cached_as else None
        known = cache.load() if cache else {}
        steps = [(new.sha.encode(), old.sha.encode()) for new, old in zip(self.commits, self.commits[1:], strict=False)]
        if unread := [step for step in steps if step[0] not in known]:
            known |= self._read(unread, [f"*{ending}" for ending in endings])
            if cache:
                cache.save({sha: known[sha] for sha, _ in steps if sha in known})
        losses = defaultdict(list)
        for commit in self.commits[:-1]:
            for path, new_path, words in known.get(commit.sha.encode(), ()):
                loss = Loss(commit, path, new_path)
                for word in words.split():
                    losses[word].append(loss)
        return losses

    def _read(self, steps: Sequence[tuple[bytes, bytes]], sources: Sequence[str]) -> dict[bytes, _Lost]:
        options = ("--stdin", "--always", "-r", "-M", "-U0", "--relative", "--diff-filter=a")
        request = b"".join(b"%b %b\n" % step for step in steps)
        pieces = _COMMIT.split(self._git("diff-tree", *options, "--", *sources, stdin=request))
        return {sha: list(_lost_words(patch)) for sha, patch in zip(pieces[1::2], pieces[2::2], strict=True)}

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Empty if it fails. GitPython takes longer to import than most scans have."""
        import subprocess

        env = {name: value for name, value in os.environ.items() if name not in GIT_LOCATION}
        # A partial clone would fetch each old file by itself.
        env |= {"GIT_LITERAL_PATHSPECS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        command = ["git", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", *arguments]
        done = subprocess.run(command, cwd=self._directory, env=env, input=stdin, capture_output=True)
        return b"" if done.returncode else done.stdout


def _lost_words(patch: bytes) -> Iterator[tuple[str, str, str]]:
    for change in patch.split(b"\ndiff --git "):
        if paths := _FILE.search(change):
            body = change[paths.end() :] + b"\n"
            removed, added = (
                b" ".join(each.findall(body)).translate(_ONLY_WORDS).split() for each in (_REMOVED, _ADDED)
            )
            if lost := Counter(removed) - Counter(added):
                old, new, words = (
                    each.decode(errors="replace") for each in (paths[1], paths[2] or b"", b" ".join(lost))
                )
                yield old, new, words
