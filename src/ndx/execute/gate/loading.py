"""Step 4: the touched files compile, and loading them does what it did before the patch."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ndx.analyze.wording import counted
from ndx.execute.gate.changes import Changes
from ndx.execute.gate.differences import Difference, Place, differences
from ndx.execute.gate.explained import Explained
from ndx.execute.gate.starts import choose_starts, replay_is_faithful
from ndx.languages.codebase import Codebase
from ndx.languages.observation import LoadTrace
from ndx.languages.toolchain import Toolchain
from ndx.model.checkout import Checkout
from ndx.model.patch import Patch, Refusal, Symbol

REPEATS = 2  # of both runs, before a difference is believed


class Loaded(NamedTuple):
    refusal: Refusal | None
    executed: frozenset[Symbol]  # without the patch
    same: frozenset[str] = frozenset()  # by their old paths
    claims: tuple[str, ...] = ()


class _Kept(NamedTuple):
    trace: LoadTrace
    sources: dict[str, bytes]  # of what it loaded

    def holds_for(self, code: Codebase) -> bool:
        return all(path in code.facts and code.snapshot.read(path) == body for path, body in self.sources.items())


class Loading:
    def __init__(self, checkout: Checkout, toolchains: Sequence[Toolchain]) -> None:
        self._checkout = checkout
        self._toolchains = toolchains
        self._never_loaded: dict[str, str] = {}  # for want of an optional dependency or a framework's set-up, say
        self._kept: dict[tuple[str, bool], _Kept] = {}  # the run with one patch is the run without the next
        self._unsteady: set[Place] = set()  # differ from run to run: times, random numbers, addresses

    def check(self, changes: Changes, wanted: Collection[str], rewritten: bool) -> Loaded:
        """`wanted` has more files to load, by their old paths."""
        before, after, patch = changes.before, changes.after, changes.patch
        starts = choose_starts(changes, wanted, self._never_loaded)
        then = self._without_patch(before, set(starts.compared.values()), starts.scripts)
        executed = frozenset().union(*(trace.executed for trace in then.values()))
        compared = [path for path, origin in starts.compared.items() if origin in then and not then[origin].error]
        with self._checkout.trial(patch):
            rejected = self._compile(after, starts.touched)
            now = self._load(after, compared, starts.scripts)
            others = self._load(after, starts.others, starts.scripts, deep=False)
        failed = {path: trace.error for path, trace in (now | others).items() if trace.error}
        self._without_patch(before, {each for path in failed for each in _forerunners(changes, path)}, starts.scripts)
        pairs = {path: (then[starts.compared[path]], trace) for path, trace in now.items()}
        explained = Explained(changes, rewritten)
        if refusal := self._broken(changes, rejected, failed) or self._changed(
            changes, explained, pairs, starts.scripts
        ):
            return Loaded(refusal, executed)
        for path, trace in now.items():
            self._keep(after, path, trace, starts.scripts)
        seen = (
            path for path in now if path in now[path].importers or replay_is_faithful(changes, starts.compared[path])
        )
        unseen = {path: error for path in starts.touched if (error := self._never_loaded.get(explained.old_path(path)))}
        claims = _claims(len(now) + len(others) - len(failed), len(now), unseen)
        return Loaded(None, executed, frozenset(map(explained.old_path, seen)), claims)

    def _compile(self, code: Codebase, paths: Collection[str]) -> dict[str, str]:
        owned = ((toolchain, sorted(filter(toolchain.owns, paths))) for toolchain in self._toolchains)
        return {path: error for toolchain, own in owned if own for path, error in toolchain.compile(code, own).items()}

    def _load(
        self, code: Codebase, paths: Collection[str], scripts: Collection[str], deep: bool = True
    ) -> dict[str, LoadTrace]:
        traces: dict[str, LoadTrace] = {}
        for toolchain in self._toolchains:
            if own := sorted(filter(toolchain.owns, paths)):
                traces.update(toolchain.load(code, own, scripts, deep))
        return traces

    def _without_patch(self, code: Codebase, paths: set[str], scripts: Collection[str]) -> dict[str, LoadTrace]:
        traces = {path: LoadTrace(self._never_loaded[path]) for path in paths & self._never_loaded.keys()}
        for path in paths:
            if (kept := self._kept.get((path, path in scripts))) and kept.holds_for(code):
                traces[path] = kept.trace
        if missing := paths - traces.keys():
            with self._checkout.trial(Patch()):
                traces |= self._load(code, missing, scripts)
        for path, trace in traces.items():
            self._keep(code, path, trace, scripts)
        self._never_loaded |= {path: trace.error for path, trace in traces.items() if trace.error}
        return traces

    def _keep(self, code: Codebase, path: str, trace: LoadTrace, scripts: Collection[str]) -> None:
        if not trace.error:
            self._never_loaded.pop(path, None)
            sources = {each: code.snapshot.read(each) for each in (path, *trace.importers)}
            self._kept[path, path in scripts] = _Kept(trace, sources)

    def _broken(self, changes: Changes, rejected: dict[str, str], failed: dict[str, str]) -> Refusal | None:
        """A failure that was there before the patch is forgiven."""
        origins = {path: _forerunners(changes, path) for path in (*rejected, *failed)}
        if rejected:
            with self._checkout.trial(Patch()):
                already = self._compile(changes.before, {origin for path in rejected for origin in origins[path]})
            if path := next((path for path in rejected if origins[path].isdisjoint(already)), None):
                return Refusal(f"`{path}` does not compile with the project's own tools: {_quoted(rejected[path])}")
        if path := next((path for path in failed if origins[path].isdisjoint(self._never_loaded)), None):
            return Refusal(f"`{path}` no longer loads first in a fresh process: {_quoted(failed[path])}")
        return None

    def _changed(
        self, changes: Changes, explained: Explained, pairs: dict[str, tuple[LoadTrace, LoadTrace]], scripts: set[str]
    ) -> Refusal | None:
        # The modules of a package may share one trace.
        for path, (old, new) in {(id(old), id(new)): (path, (old, new)) for path, (old, new) in pairs.items()}.values():
            found = [each for each in differences(old, new, explained) if each.place not in self._unsteady]
            for _ in range(REPEATS):
                found = found and self._repeated(changes, explained, path, old, found, scripts)
            if found:
                return Refusal(f"With `{path}` loaded first, {found[0]}, and the patch does not account for that.")
        return None

    def _repeated(
        self,
        changes: Changes,
        explained: Explained,
        path: str,
        old: LoadTrace,
        found: list[Difference],
        scripts: set[str],
    ) -> list[Difference]:
        """Those that are the same in two runs without the patch, and that differ in another run with it."""
        before, origin = changes.before, explained.old_path(path)
        with self._checkout.trial(Patch()):
            again = self._load(before, [origin], scripts)[origin]
        noise = [] if again.error else differences(old, again, Explained(Changes(before, before, Patch()), False))
        self._unsteady.update(each.place for each in noise)
        noisy = {each.spot for each in noise}
        if not (found := [each for each in found if each.spot not in noisy]):
            return []
        with self._checkout.trial(changes.patch):
            new = self._load(changes.after, [path], scripts)[path]
        spots = {each.spot for each in (found if new.error else differences(old, new, explained))}
        return [each for each in found if each.spot in spots]


def _forerunners(changes: Changes, path: str) -> set[str]:
    """The files whose failure before the patch would excuse this one's."""
    before, patch = changes.before, changes.patch
    origin = patch.origin(path, before.facts)
    return {origin} if origin in before.facts else patch.files.keys() & before.facts.keys()


def _claims(loaded: int, compared: int, unseen: dict[str, str]) -> tuple[str, ...]:
    claims = []
    if loaded:
        claims.append(f"{counted(loaded, 'file')} {'loads' if loaded == 1 else 'each load'} first in a fresh process.")
    if compared:
        claims.append("Loading leaves the same global state and prints the same as before.")
    for path, error in list(unseen.items())[:1]:
        more = f" (nor {len(unseen) - 1} more)" if len(unseen) > 1 else ""
        # This goes into the commit, and an error's text may hold a secret.
        why = error if error.startswith("ModuleNotFoundError") else error.partition(":")[0]
        claims.append(f"`{path}` could not be loaded alone{more}, with or without the patch: {_quoted(why)}.")
    return tuple(claims)


def _quoted(error: str) -> str:
    return "`" + " ".join(error.replace("`", "'").split()) + "`"
