"""Work done on load: none is lost, none comes sooner, and what shares state keeps its order."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.load_order import LoadOrder
from ndx.languages.lowering import is_es_import, is_python, steps_of
from ndx.languages.python.submodules import users_of_submodule
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.safety.bindings import is_rebound, is_variable
from ndx.safety.file_moves import relying_on_attribute
from ndx.safety.footprint import SharedState
from ndx.safety.moves import is_merged
from ndx.safety.purity import described, loading_of
from ndx.safety.reflection import library_of, reflectors
from ndx.safety.starts import Start, starts_of, still_imports, upstream_of
from ndx.safety.timeline import LoadEvent, Timeline, Work, copies_of_rebound, work_of
from ndx.safety.verdict import Doubt

_MOST_FIRST_FILES = 200


def changeable_read(code: Codebase, work: Work) -> SharedState | None:
    """What it reads that the program may have changed by another time. Nothing can touch a file before it loads."""
    names = (each for each in sorted(work.footprint.lookups) if not each.member and each.owner.path != work.path)
    rebound = (each for each in names if is_variable(code, each.owner) and is_rebound(code, each.owner))
    return next((each for each in sorted(work.footprint.reads) if each.owner.path != work.path), None) or next(
        rebound, None
    )


class LoadComparison:
    def __init__(self, before: Codebase, after: Codebase, patch: Patch) -> None:
        self._before, self._after, self._patch = before, after, patch
        self._old, self._new = Timeline(before, before, patch), Timeline(before, after, patch)
        self._touched = sorted(patch.files.keys() & before.facts.keys())
        self._upstream = upstream_of(before, self._touched)
        self._work = cache(lambda event: work_of(before, event))
        self._relying = cache(self._relying_on)
        self._compared: set[tuple[LoadEvent, LoadEvent]] = set()

    def concerns(self) -> Iterator[Refusal | Doubt]:
        yield from map(Refusal, (*self._half_loaded(), *self._used_too_soon(), *self._new_copies()))
        yield from self._cured_silently()
        for start in starts_of(self._before, self._after, self._patch, self._upstream):
            old, new = self._old.of(start), self._new.of(start)
            if old != new:
                yield from self._lost(start[0], old, set(new))
                yield from map(Refusal, self._hidden(start[0], set(old).difference(new)))
                yield from self._gained(start[0], set(old), new)
                yield from self._reordered(start, old, new)
            yield from self._lost_lazily(start, old, new)

    def _half_loaded(self) -> Iterator[str]:
        """Any file in or above a cycle may be the first that someone loads."""
        after, old, new = self._after, LoadOrder(self._before), LoadOrder(self._after)
        below = new.of([path for path in sorted(self._patch.files) if path in after.facts])
        starts = [
            path for path in dict.fromkeys((*self._touched, *below, *sorted(self._upstream))) if path in after.facts
        ]
        for start in starts[: _MOST_FIRST_FILES if new.load(starts).reentries else 0]:
            if (found := next(new.too_early(start), None)) and not any(old.too_early(start)):
                edge, name = found
                yield f"With `{start}` loaded first, `{edge.source}` would need `{name}` before `{edge.target}` has it."

    def _used_too_soon(self) -> Iterator[str]:
        after = self._after
        for path, name in self._patch.moved_symbols.values():
            made = after.definitions(Symbol(path, name)) if path in after.facts else ()
            is_hoisted = not is_python(path) and all(each.kind in ("function", "type") for each in made)
            uses = (use for use in after.references(path) if use.name == name and not use.via) if made else ()
            if not is_hoisted and any(use.position == "load" and use.line < made[0].line for use in uses):
                yield f"`{path}` would use `{name}` above its definition."

    def _cured_silently(self) -> Iterator[Doubt]:
        """CommonJS gives `undefined` for a name that is not there yet, and the program may live with that."""
        entries = (
            path for path in index_of(self._before).entry_points if path in self._upstream and not is_python(path)
        )
        for edge, name in (found for path in entries for found in LoadOrder(self._before).too_early(path)):
            if edge.source in self._patch.files and not is_es_import(self._before, edge.source, edge.via):
                reason = f"`{edge.source}` takes `{name}` before `{edge.target}` has it, and would now get its value"
                yield Doubt(reason, must_run=(Symbol(edge.source, ""),))

    def _new_copies(self) -> Iterator[str]:
        before, patch = self._before, self._patch
        for path in sorted(patch.files.keys() & self._after.facts.keys()):
            is_same_file = path in before.facts or path in patch.moved_files.values()
            copied = copies_of_rebound(before, patch.origin(path, before.facts)) if is_same_file else ()
            known = {patch.follow(each) for _, each in copied}
            for _, symbol in copies_of_rebound(self._after, path):
                if symbol not in known:
                    yield f"`{path}` would take `{symbol.name}` when it loads, and that is assigned again later."

    def _lost(self, start: str, old: Sequence[LoadEvent], new: Collection[LoadEvent]) -> Iterator[Refusal | Doubt]:
        loaded = {event.path for event in new}
        for event in (each for each in old if each not in new):
            for work in self._work(event):
                yield from self._lost_work(start, work)
            if (
                not event.end_line
                and event.path in self._after.facts
                and (watcher := self._watcher(event.path, loaded))
            ):
                yield Doubt(
                    f"`{watcher}` may notice that `{event.path}` is not loaded", must_run=(Symbol(watcher, ""),)
                )
            for user in self._relying(event.path) if not event.end_line else ():
                if user in loaded:
                    yield Refusal(
                        f"`{user}` counts on `{event.path}` having been loaded, and nothing would load it any more."
                    )

    def _watcher(self, path: str, loaded: Collection[str]) -> str:
        return next(
            (each for each in reflectors(self._before, library_of(path), "loaded modules") if each in loaded), ""
        )

    def _relying_on(self, path: str) -> list[str]:
        """The files that count on this one having been loaded, or on an outside submodule that it loads."""
        before = self._before
        imports = before.facts[path].imports if is_python(path) and path in before.facts else ()
        users = [user for each in imports if each.kind == "eager" for user in users_of_submodule(before, path, each)]
        return [*users, *(relying_on_attribute(self._after, path) if path in self._after.facts else ())]

    def _hidden(self, start: str, lost: Collection[LoadEvent]) -> Iterator[str]:
        is_public, survey = index_of(self._before).is_public, self._before.survey(start)
        for path in sorted({event.path for event in lost if not event.end_line} & self._after.facts.keys()):
            if start in survey.loads_first(path) and is_public(Symbol(start, "")) and is_public(Symbol(path, "")):
                yield f"`{path}` would no longer be an attribute of its package once that is imported."

    def _lost_work(self, start: str, work: Work) -> Iterator[Refusal | Doubt]:
        footprint, subject = work.footprint, f"`{start}` would no longer load `{work.path}`"
        if changed := self._outward_write(work):
            yield Refusal(f"{subject}, which changes {described(changed)} on load{_at(work)}.")
        if work.path not in self._before.facts or self._is_removed(work):
            return
        is_put_off = any(edge.kind == "lazy" for edge in self._after.importers(work.path))
        if is_put_off and (read := changeable_read(self._before, work)):
            yield Refusal(
                f"`{start}` would load `{work.path}` later than it does now, and that reads {described(read)}."
            )
        is_guard = footprint.may_fail and not work.names
        if (footprint.unknown or is_guard) and not (work.names and self._before.role(work.path) == "test"):
            reason = f"{subject}, which {footprint.unknown or 'checks something'} on load{_at(work)}"
            # One module of a library can hardly miss the work of another that it no longer uses; a program can.
            is_deliberate = footprint.handed or not work.names
            is_felt = is_deliberate and not self._before.survey(start).is_library(start)
            yield Refusal(f"{reason}.") if is_felt else self._doubt(reason, start, work)

    def _is_removed(self, work: Work) -> bool:
        symbols, moves = [Symbol(work.path, name) for name in work.names], self._patch.moved_symbols
        gives_way = any(is_merged(self._before, moves[each]) for each in symbols if each in moves)
        return gives_way or not self._patch.removed_symbols.isdisjoint(symbols)

    def _outward_write(self, work: Work) -> SharedState | None:
        follow = self._patch.follow
        home = follow(Symbol(work.path, next(iter(work.names), ""))).path
        return next((each for each in sorted(work.footprint.writes) if follow(each.owner).path != home), None)

    def _gained(self, start: str, old: Collection[LoadEvent], new: Sequence[LoadEvent]) -> Iterator[Refusal | Doubt]:
        packages = {_package(event.specifier) for event in old}
        for event in (each for each in new if each not in old):
            if not event.end_line and event.path in self._before.facts and not self._is_timeless(event.path, old):
                yield Doubt(f"`{start}` would now load `{event.path}` at once", must_run=(Symbol(event.path, ""),))
            if not event.path and _package(event.specifier) not in packages and not event.line:
                yield Refusal(f"`{start}` would now need `{event.specifier}` at once, which may not be installed.")
            for work in self._work(event):
                what = f"`{work.names[0]}`" if work.names and work.path in self._patch.files else f"`{work.path}`"
                subject, read = f"`{start}` would now load {what} at once", changeable_read(self._before, work)
                if changed := self._outward_write(work):
                    yield Refusal(f"{subject}, which changes {described(changed)} on load{_at(work)}.")
                elif (
                    work.footprint.unknown
                    and not read
                    and Symbol(work.path, next(iter(work.names), "")) in self._patch.moved_symbols
                ):
                    yield self._doubt(f"{subject}, which {work.footprint.unknown}", start, work)
                elif work.footprint.unknown or read:
                    deed = f"reads {described(read)}" if read else work.footprint.unknown
                    yield Refusal(f"{subject}, which {deed} on load{_at(work)}.")
                elif work.footprint.uses_packages and event.path:
                    yield self._doubt(f"{subject}, before the packages that it reads are set up", start, work)

    def _is_timeless(self, path: str, loaded: Collection[LoadEvent]) -> bool:
        """Whether loading the file does the same at any time: it only defines things, from nothing but its own."""
        code, library = self._before, library_of(path)
        own = {edge.via for edge in code.imports(path)}
        files = {event.path for event in loaded} & code.facts.keys()
        known = {each.specifier for file in files for each in code.facts[file].imports if each.kind == "eager"}
        outside = (
            each for each in code.facts[path].imports if each.kind == "eager" and each not in own and not each.erasure
        )
        if any(each.specifier not in known and not library.everywhere.fullmatch(each.specifier) for each in outside):
            return False
        footprints = [loading_of(code).footprint(path, step) for step in steps_of(code, path)]
        takes_values = any(state.owner.path != path for each in footprints for state in each.lookups)
        return not (takes_values or any(each.calls_library for each in footprints) or self._watcher(path, files))

    def _lost_lazily(self, start: Start, old: list[LoadEvent], new: list[LoadEvent]) -> Iterator[Refusal | Doubt]:
        """A function that no longer imports a module leaves that module's work undone, unless it is done already."""
        before, after = self._before, self._after
        for path in sorted({event.path for event in old}.intersection(self._touched, after.facts)):
            targets = dict.fromkeys(edge.target for edge in before.imports(path) if edge.kind == "lazy")
            if dropped := [target for target in targets if not still_imports(after, self._patch, path, target)]:
                known = {edge.target for edge in before.imports(path)}
                added = [
                    each.target for each in after.imports(path) if each.kind == "lazy" and each.target not in known
                ]
                late, now = self._old.of([*start, *dropped]), self._new.of([*start, *added])
                yield from self._lost(start[0], [each for each in late if each not in set(old)], {*new, *now})
                yield from self._reordered(start, late, now)

    def _reordered(self, start: Start, old: Sequence[LoadEvent], new: Sequence[LoadEvent]) -> Iterator[Refusal | Doubt]:
        rank = {event: place for place, event in enumerate(old)}
        kept = [event for event in new if event in rank]
        for place in _out_of_order([rank[event] for event in kept]):
            event = kept[place]
            passed = (
                other for at, other in enumerate(kept) if (at < place) != (rank[other] < rank[event]) and at != place
            )
            for other in passed if self._work(event) else ():
                if (event, other) not in self._compared:
                    self._compared.add((event, other))
                    pairs = ((one, two) for one in self._work(event) for two in self._work(other))
                    yield from (concern for pair in pairs for concern in self._swapped(start[0], *pair))

    def _swapped(self, start: str, one: Work, other: Work) -> Iterator[Refusal | Doubt]:
        shared = one.footprint.shared_with(other.footprint)
        if shared or one.footprint.may_notice(other.footprint) or other.footprint.may_notice(one.footprint):
            subject = f"`{one.path}`{_at(one)} and `{other.path}`{_at(other)} would run in the other order"
            if shared:
                yield Refusal(f"{subject}, and both use {described(shared)}.")
            else:
                deed = one.footprint.unknown or other.footprint.unknown
                yield self._doubt(f"{subject}, and one {deed}", start, one, other)

    def _doubt(self, reason: str, start: str, *works: Work) -> Doubt:
        is_module = self._before.role(start) == "source" and self._before.survey(start).is_library(start)
        files = tuple(Symbol(work.path, "") for work in works if work.path in self._before.facts)
        return Doubt(reason, (start,) * is_module, files or (Symbol(start, ""),))


def _at(work: Work) -> str:
    return f" (line {work.line})" if work.line else ""


def _package(specifier: str) -> str:
    return (
        "/".join(specifier.split("/")[:2])
        if specifier.startswith("@")
        else specifier.partition("/")[0].partition(".")[0]
    )


def _out_of_order(ranks: Sequence[int]) -> list[int]:
    """The fewest places without which the rest ascends, so each pair in the wrong order has one of them."""
    ends: list[int] = []
    lengths = []
    for rank in ranks:
        lengths.append(length := bisect_left(ends, rank))
        ends[length : length + 1] = [rank]
    wanted, strays = len(ends) - 1, []
    for place in reversed(range(len(ranks))):
        if lengths[place] == wanted:
            wanted -= 1
        else:
            strays.append(place)
    return strays[::-1]
