"""What loading a file does differently in two runs, beyond what the patch explains."""

from collections import deque
from collections.abc import Hashable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from ndx.execute.gate.explained import Explained
from ndx.languages.observation import OPTIONAL, UNSEEN, LoadTrace, Parts, Value, ValueNode
from ndx.model.patch import Symbol

_LONGEST_NAME = 60


class Place(NamedTuple):
    """Where a value sits. Values themselves are never reported, since one may be a secret."""

    owner: str  # a file, or a phrase for a part of the process
    route: tuple[str, ...] = ()

    def inside(self, label: str) -> "Place":
        return Place(self.owner, (*self.route, label))

    def __str__(self) -> str:
        if not self.route:
            return self.owner
        name = "".join(label if label.startswith("[") else f".{label}" for label in self.route[:3]).removeprefix(".")
        return f"`{name[:_LONGEST_NAME].replace('`', chr(39))}` in {self.owner}"


class Difference(NamedTuple):
    spot: Hashable  # the same for every comparison with one old trace
    place: Place
    outcome: str = "would be different"

    def __str__(self) -> str:
        return f"{self.place} {self.outcome}"


def differences(old: LoadTrace, new: LoadTrace, explained: Explained) -> list[Difference]:
    walk = _Walk(old, new, explained)
    return [*walk.globals(), *walk.process(), *walk.drain(), *_output(old, new), *_order(old, new, explained)]


def _output(old: LoadTrace, new: LoadTrace) -> Iterator[Difference]:
    for number, (first, second) in enumerate(zip_longest(old.printed, new.printed)):
        if first != second:
            yield Difference(("printed", number), Place(f"line {number + 1} of what it prints"))


def _order(old: LoadTrace, new: LoadTrace, explained: Explained) -> Iterator[Difference]:
    orders = [list(old.importers), list(map(explained.old_path, new.importers))]
    free = explained.free_to_move(old, new) if orders[0] != orders[1] else set()
    then, now = ([path for path in order if path not in free] for order in orders)
    for path in sorted(set(then) ^ set(now)):
        yield Difference(path, Place(f"`{path}`"), "would no longer load" if path in then else "would load too")
    pairs = zip(sorted(set(then) & set(now), key=then.index), (path for path in now if path in then), strict=True)
    if swapped := next((pair for pair in pairs if pair[0] != pair[1]), None):
        yield Difference("order", Place("`{}` and `{}`".format(*swapped)), "would load in the other order")


class _Walk:
    """Goes through two object graphs side by side, breadth first, so that each place has its shortest name."""

    def __init__(self, old: LoadTrace, new: LoadTrace, explained: Explained) -> None:
        self._old, self._new, self._explained = old, new, explained
        self._edited = {old.globals.get(path, {}).get(name) for path, name in explained.edited}
        self._pending: deque[tuple[Hashable, Place, Value, Value]] = deque()
        self._seen: set[tuple[int, int]] = set()

    def globals(self) -> Iterator[Difference]:
        patch = self._explained.patch
        for path, names in self._old.globals.items():
            now = self._new.globals.get(patch.moved_files.get(path, path))
            for name in dict.fromkeys([*names, *(now or ())]):
                symbol, place = Symbol(path, name), Place(f"`{path}`", (name,))
                home = patch.follow(symbol)
                value = (now or {}).get(name, self._new.globals.get(home.path, {}).get(home.name))
                if symbol in self._explained.edited or symbol in patch.removed_symbols:
                    continue
                if name in names and value is not None:
                    self._pending.append((symbol, place, names[name], value))
                elif now is not None and not self._may_come_or_go(symbol, names.get(name), value):
                    yield Difference(symbol, place, "would be missing" if value is None else "would be set")

    def _may_come_or_go(self, symbol: Symbol, old: Value | None, new: Value | None) -> bool:
        # A package has a submodule as an attribute for as long as that is loaded.
        node = _node(self._old, old) or _node(self._new, new)
        if (node and node.kind == "module") or symbol in self._explained.patch.moved_symbols:
            return True
        return self._explained.may_lose(symbol) if new is None else self._explained.may_gain(symbol)

    def process(self) -> Iterator[Difference]:
        old, new = self._old, self._new
        tables: list[tuple[str, Parts, Parts]] = [("", old.surroundings, new.surroundings)]
        tables += [("", old.shared, new.shared)] if old.packages == new.packages else []
        tables += [
            (f"`{name}`", parts, new.outside[name]) for name, parts in old.outside.items() if name in new.outside
        ]
        for module, then, now in tables:
            for label in dict.fromkeys([*then, *now]):
                place = Place(module, (label,)) if module else Place(label)
                if label in then and label in now:
                    self._pending.append((place, place, then[label], now[label]))
                else:
                    yield Difference(place, place)

    def drain(self) -> Iterator[Difference]:
        while self._pending:
            spot, place, old, new = self._pending.popleft()
            if UNSEEN in (old, new) or (isinstance(old, int) and old in self._edited):
                continue
            if isinstance(old, str) or isinstance(new, str):
                if not (old == new or self._is_settled(old, new, place)):
                    yield Difference(spot, place)
            elif not self._is_alike(self._old.nodes[old], self._new.nodes[new]):
                yield Difference(spot, place)
            elif (old, new) not in self._seen:
                self._seen.add((old, new))
                yield from self._inside(old, new, place)

    def _is_settled(self, old: Value, new: Value, place: Place) -> bool:
        if isinstance(old, str) and isinstance(new, str) and self._explained.respelled(old) == new:
            return True
        # What `require` gave in the middle of a cycle is there once the cycle is broken.
        node = _node(self._new, new)
        return old == "undefined" and len(place.route) == 1 and node is not None and node.kind == "definition"

    def _is_alike(self, old: ValueNode, new: ValueNode) -> bool:
        if (old.kind, new.kind) == ("table", "module") and not old.parts:
            return True  # the same, for a whole module
        return old.kind == new.kind and self._explained.is_same_definition(old, new)

    def _inside(self, old: int, new: int, place: Place) -> Iterator[Difference]:
        node, now = self._old.nodes[old], self._new.nodes[new].parts
        labels = {label if label in now else self._explained.respelled(label): label for label in node.parts}
        required = (label for label in (*labels, *now) if not label.endswith(OPTIONAL))
        if odd := [label for label in required if (label in labels) != (label in now)]:
            yield Difference((old, "keys"), place, f"would {'gain' if odd[0] in now else 'lose'} an entry")
        elif node.kind == "table" and [*filter(now.__contains__, labels)] != [*filter(labels.__contains__, now)]:
            yield Difference((old, "keys"), place, "would be filled in another order")
        for label, was in labels.items():
            value = node.parts[was]
            if label in now and (isinstance(value, int) or value != now[label]):
                self._pending.append(((old, was), place.inside(was.removesuffix(OPTIONAL)), value, now[label]))


def _node(trace: LoadTrace, value: Value | None) -> ValueNode | None:
    return trace.nodes[value] if isinstance(value, int) else None
