"""What follows from a piece of code being live."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse

from ndx.analyze.liveness.live import Live
from ndx.index.contents import Passage
from ndx.index.namespaces import Whose
from ndx.index.rows import Target
from ndx.model.facts import SELF, Usage
from ndx.model.patch import Symbol

_CODE_PATH = re.compile(r"^\.\.?/|\.(py|[cm]?[jt]sx?|vue|svelte)$")


class Reader:
    def __init__(self, live: Live) -> None:
        self._live, self._index, self._code = live, live.index, live.code
        self._followed: dict[str, set[str]] = defaultdict(set)  # dotted names, by file
        self._plain: dict[str, set[str]] = defaultdict(set)  # names of definitions that have been followed, by file
        self._strings: dict[str, set[str]] = defaultdict(set)  # by file; Python's mean the same everywhere

    @cached_property
    def _frame_readers(self) -> set[Symbol]:
        return set().union(*(self._index.names.of(path).contents.frame_readers for path in self._code.paths))

    def read(self, path: str, passage: Passage) -> None:
        usage, owner, is_python = passage.usage, passage.owner, self._code.facts[path].exports is None
        # The body of a Python class names its members with nothing in front.
        self._live.heard.add(usage, passage.is_class_body or not is_python, owner)
        if not is_python or self._index.uses(path).takes_any:
            self._follow_names(path, usage, usage.names.split())
        elif not self._plain[path].issuperset(passage.heads) and (left := self._follow_heads(path, passage)):
            names = [name for name in usage.names.split() if name.startswith(left)]
            self._follow_names(path, usage, [name for name in names if name.partition(".")[0] in left])
        if passage.namespace:
            self._open_namespace(path, usage, passage.namespace)
        for receiver in usage.computed:
            self._read_computed(owner, receiver)
        if usage.strings or usage.text or usage.mocks:
            self._read_strings(path, passage, is_python)

    def _follow_heads(self, path: str, passage: Passage) -> tuple[str, ...]:
        """What is read from a Python definition does not matter, so once is enough for it. Gives the other names."""
        done = self._plain[path]
        left: list[str] = []
        for head in passage.heads:
            if head not in done and head not in left:
                symbols = self._index.names.definitions_behind(path, head)
                if symbols is None or not self._frame_readers.isdisjoint(symbols):
                    left.append(head)
                    continue
                for symbol in symbols:
                    self._live.use(symbol)
                done.add(head)
        if passage.owner not in self._live.causes:
            done.discard(passage.owner.name)  # a definition has its own name, also when nothing uses it
        return tuple(left)

    def _follow_names(self, path: str, usage: Usage, names: list[str]) -> None:
        if targets := self._new_targets(path, usage, names):
            self._live.follow([each for each in targets if each.symbol.name or each.members])
            for module in [each for each in targets if not each.symbol.name and not each.members]:
                self._hold(path, usage, module)
            is_python = self._code.facts[path].exports is None
            if is_python and not self._frame_readers.isdisjoint([each.symbol for each in targets]):
                self._hand_over(path, usage)

    def _new_targets(self, path: str, usage: Usage, names: list[str]) -> list[Target]:
        """A file's definitions name much the same things, and once is enough for most."""
        uses, done = self._index.uses(path), self._followed[path]
        names = [name for name in names if name not in done]
        done.update(names)
        done.discard(usage.owner)  # a definition has its own name, also when nothing uses it
        resolved = uses.resolved(names)
        targets = [each for _, found in resolved for each in found]
        # What follows from these depends on the code around them.
        if any(not (each.symbol.name or each.members) or each.symbol in self._frame_readers for each in targets):
            done.difference_update(name for name, _ in resolved)
        return targets

    def _hold(self, path: str, usage: Usage, module: Target) -> None:
        name = module.through[0].name if module.through else ""
        if name and usage.owner and self._index.has_local(Symbol(path, usage.owner), name):
            self._live.load(module.symbol.path)
            self._live.maybe_escaped.setdefault(module.symbol.path, f"`{name}` in `{path}` may be its module")
        else:
            self._live.follow([module])

    def _open_namespace(self, path: str, usage: Usage, whose: Whose) -> None:
        live, owner = self._live, Symbol(path, usage.owner.partition(".")[0])
        if whose == "own" or "__name__" in usage.names or "__globals__" in usage.names:
            live.keep(Symbol(path, ""))
            live.escape(path)
        live.heard.computed_on_any.add(path)
        for edge in self._code.imports(path) if self._code.facts[path].exports is not None else ():
            live.follow(self._index.names.imported(edge) if edge.via.local else ())
        survey = self._code.survey(path)
        role = self._code.role(path)
        is_part_of_program = role != "test" and (role != "script" or path in self._index.entry_points)
        for other in self._code.paths if whose == "any" and is_part_of_program else ():
            if self._code.survey(other) is survey and survey.workspace(other) == survey.workspace(path):
                live.maybe_escaped.setdefault(other, f"`{path}` can get at any module")
        if whose != "own":
            self._doubt_callers(owner)
            self._hand_over(path, usage)

    def _doubt_callers(self, reader: Symbol) -> None:
        """A call may come through any number of others, so every module that can lead here may be the one."""
        callers, seen = [reader.path], {reader.path}
        doubt = f"`{reader.name or reader.path}` can read the names of a module that leads to it"
        for path in callers:
            self._live.maybe_escaped.setdefault(path, doubt)
            more = {edge.source for edge in self._code.importers(path)} - seen
            callers += more
            seen |= more

    def _hand_over(self, path: str, usage: Usage) -> None:
        """The code calls something that reads the module of its caller, or of what it is given."""
        self._live.frame_callers.add(path)
        if not usage.owner:
            self._live.escape(path)
        for target in self._index.uses(path).in_code(usage.names):
            doubt = f"`{path}` may hand one of its neighbours to code that reads their module"
            self._live.maybe_escaped.setdefault(target.symbol.path, doubt)

    def _read_computed(self, owner: Symbol, receiver: str) -> None:
        found = self._index.uses(owner.path).in_code(receiver)
        named = [each.symbol for each in found if not each.members]
        classes = [each for each in ([owner] if receiver == SELF else named) if self._is_class(each)]
        self._live.heard.computed |= dict.fromkeys(classes, owner.path)
        # A module is no instance, whether it is ours or not.
        is_module = bool(found) and all(self._is_module(each) for each in found)
        if receiver == SELF and not classes and self._is_export(owner):
            doubt = f"`this` in `{owner.name}` may be its module"
            self._live.maybe_escaped.setdefault(owner.path, doubt)
        if not classes and not is_module:
            self._live.heard.computed_on_any.add(owner.path)

    def _is_export(self, symbol: Symbol) -> bool:
        return any(inner == symbol.name for _, inner in self._code.facts[symbol.path].exports or ())

    def _is_module(self, target: Target) -> bool:
        path, name = target.symbol
        bindings = self._index.names.of(path).imports.get(name, ())
        return not target.members and (not name or (bool(bindings) and not any(each.name for each in bindings)))

    def _is_class(self, symbol: Symbol) -> bool:
        return bool(self._index.members(symbol)) or any(each.kind == "class" for each in self._code.definitions(symbol))

    def _read_strings(self, path: str, passage: Passage, is_python: bool) -> None:
        usage, uses = passage.usage, self._index.uses(path)
        # Annotations, and code to evaluate, are written as strings.
        words = (*usage.text.split(), *usage.strings) if uses.takes_any else passage.quoted
        for _, found in uses.resolved(words) if words and is_python else ():
            for target in found:
                self._live.use(target.symbol)
        for string in usage.mocks:
            for target in uses.in_string(string):
                for symbol in (target.symbol, *(Symbol(step.path, "") for step in target.through)):
                    self._live.use(symbol)
        done = self._strings["" if is_python else path]
        fresh = list(filterfalse(done.__contains__, passage.strings))
        done.update(fresh)
        for string in fresh:
            for other in self._fitting(string) if "*" in string else ():
                self._live.maybe_escaped.setdefault(other, f"its file fits the string `{string}`")
            for target in uses.in_string(string):
                self._follow_string(path, string, target)

    def _follow_string(self, path: str, string: str, target: Target) -> None:
        live, named = self._live, target.symbol.path
        if target.symbol.name or target.members:
            live.follow([target])
        elif named.endswith("__init__.py") and string.strip(".:").isidentifier():  # most often the program's name
            live.load(named)
            live.maybe_escaped.setdefault(named, "a string names its package")
        else:
            live.maybe_escaped.setdefault(named, f"`{path}` names its file, and may run it or read its text")
            if not any("Worker" in each.names or "fork" in each.names for each in self._code.facts[path].usage):
                live.named_files.add(named)
            # A list of Python files is far more often for a tool that checks or ships them.
            (live.load if string.endswith(".py") else live.escape)(named)

    def _fitting(self, string: str) -> Iterator[str]:
        """The files that a path or a dotted name with a computed part could give, whatever then loads them."""
        start = string.lstrip("*./").partition("*")[0]
        if "/" in start:
            is_for_code = _CODE_PATH.search(string) and "**" not in string and start not in ("src/", "lib/", "app/")
            place = f"/{start}" if is_for_code else ""
        else:
            place = f"/{start.replace('.', '/')}" if "." in start else ""
        if place:
            last = string.rpartition("*")[2]
            ending = last[last.rfind(".") :] if "/" in start and "." in last else ""
            is_data = bool(ending) and not _CODE_PATH.search(ending)
            yield from (other for other in (() if is_data else self._code.paths) if place in f"/{other}")
