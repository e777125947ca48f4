"""Objects as a graph of plain data, made without running any of the project's code."""

from __future__ import annotations

import gc
import re
import sys
import zlib
from collections import deque
from types import FunctionType, GeneratorType, MemberDescriptorType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from .calls import ProjectFiles

    Parts = Iterable[tuple[str, Any]]

MOST_NODES = 100_000
UNSEEN = "..."  # past the limit; equal to anything
OPTIONAL = "?"  # ends the name of a part that need not be there
_PLAIN = {type(None), bool, int, float, complex, str, bytes, bytearray, range}
_ADDRESS = re.compile(r"0x[0-9a-f]{6,}|\b\d{14,15}\b")
_SERIAL_NUMBER = re.compile(r"creation_(counter|order)$")  # only the order within one class matters to a framework
_TYPING = {"typing", "typing_extensions", "annotationlib"}
_OPAQUE = {"GenericAlias", "UnionType", "code", "frame", "traceback", "_abc_data", "_tuplegetter", "Thread"}
_TRANSPARENT = {"builtins", "itertools", "collections"}  # their objects hold nothing but what they were given
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


def attributes(value: object) -> Iterator[tuple[str, Any]]:
    """Without what Python keeps about names, places and annotations, which any move changes."""
    for name, each in list(_own(value).items()):
        is_special = type(name) is not str or (name.startswith("__") and name.endswith("__"))
        if not is_special and _SERIAL_NUMBER.search(name):
            continue
        if not is_special or name in ("__all__", "__wrapped__") or (type(each) is FunctionType and "annot" not in name):
            yield name, each


def _own(value: object) -> Any:
    """Its `__dict__`, unless that is a property, as on a lazy proxy."""
    for owner in type(value).__mro__:
        found = type.__dict__["__dict__"].__get__(owner).get("__dict__")
        if type(found).__name__ in ("getset_descriptor", "member_descriptor"):
            return found.__get__(value) or {}
    return {}


def _text(value: object) -> str:
    text = _ADDRESS.sub("#", hex(value) if type(value) is int and value.bit_length() > 64 else repr(value))
    return text if len(text) < 400 else f"{len(text)} characters, {zlib.crc32(text.encode(errors='replace'))}"


class Graph:
    """A reference is a node's number, or the text of a plain value. Breadth first, so a limit cuts the deepest."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._numbers: dict[int, int] = {}
        self._members: dict[int, dict[str, Any]] = {}  # of each class, inherited ones too
        self._values: list[Any] = []

    def parts(self, parts: Parts) -> dict[str, int | str]:
        found: dict[str, int | str] = {}
        repeats: dict[str, int] = {}
        for label, value in parts:
            repeats[label] = repeats.get(label, 0) + 1
            found[f"{label}#{repeats[label]}" if label in found else label] = self._reference(value)
        return found

    def finished(self) -> list[tuple[str, str, str, dict[str, int | str]]]:
        nodes = []
        for value in self._values:  # which grows meanwhile
            try:
                kind, path, name, parts = self._node(value)
                nodes.append((kind, path, name, self.parts(parts)))
            except Exception:
                nodes.append(("unreadable", "", "", {}))
        return nodes

    def file_of(self, value: Any) -> str:
        """Of a module, function or class of the project's; empty for anything else."""
        if type(value) is FunctionType:
            return self._files.real(value.__code__.co_filename)
        if issubclass(type(value), type):
            home = _own(value).get("__module__")
            value = sys.modules.get(home) if type(home) is str else None
        file = _own(value).get("__file__") if issubclass(type(value), ModuleType) else None
        return self._files.real(file) if type(file) is str else ""

    def is_own(self, value: object) -> bool:
        return not issubclass(type(value), ModuleType) and bool(self.file_of(value) or self.file_of(type(value)))

    def _reference(self, value: Any) -> int | str:
        if type(value) in _PLAIN:
            return _text(value)
        if id(value) not in self._numbers:
            if len(self._values) >= MOST_NODES:
                return UNSEEN
            self._numbers[id(value)] = len(self._values)
            self._values.append(value)
        return self._numbers[id(value)]

    def _node(self, value: Any) -> tuple[str, str, str, Parts]:
        kind, path = type(value), self.file_of(value)
        if issubclass(kind, ModuleType):
            return "module", path, "" if path else str(_own(value).get("__name__")), ()
        if issubclass(kind, type):
            name = type.__dict__["__qualname__"].__get__(value)
            return "definition", path, name, [("bases", value.__bases__), *attributes(value)] if path else ()
        if kind is FunctionType:
            return "definition", path, value.__qualname__, [*attributes(value), *(_captured(value) if path else ())]
        if kind.__module__ in _TYPING or kind.__name__ in _OPAQUE:
            return "opaque", "", "", ()
        if any(each.__name__ == "Logger" and each.__module__ == "logging" for each in kind.__mro__):
            return "object", "", "", [(key, _own(value)[key]) for key in ("name", "level", "handlers", "propagate")]
        parts = [("class", kind), *self._fields(value), *_slots(value), *self._contents(value)]
        return "table" if issubclass(kind, dict) else "object", "", "", parts

    def _fields(self, value: object) -> Parts:
        """What is worked out on first use may be there or not. A library's own caches are left out."""
        is_foreign = not self.file_of(type(value))
        if id(kind := type(value)) not in self._members:
            self._members[id(kind)] = {key: each for base in reversed(kind.__mro__) for key, each in _own(base).items()}
        inherited = self._members[id(kind)]
        for name, each in attributes(value):
            maker = type(inherited.get(name))
            is_lazy = maker is not FunctionType and hasattr(maker, "__get__") and not hasattr(maker, "__set__")
            if not (is_foreign and "cache" in name):
                yield name + OPTIONAL * (is_lazy or (is_foreign and "__getattr__" in inherited)), each

    def _contents(self, value: Any) -> Parts:
        kind = type(value)
        if issubclass(kind, dict):
            return [(f"[{self._label(key)}]", each) for key, each in list(dict.items(value))]
        for base in (list, tuple, deque):
            if issubclass(kind, base):
                return _numbered(list(base.__iter__(value)))
        for base in (set, frozenset):  # type: ignore[assignment]
            if issubclass(kind, base):
                return [(f"[{self._label(each)}]", None) for each in base.__iter__(value)]
        return _native_state(value)

    def _label(self, key: Any) -> str:
        if type(key) in _PLAIN:
            return _text(key)
        if type(key) is tuple:
            return ", ".join(map(self._label, key))
        named = key if type(key) is FunctionType or issubclass(type(key), type) else type(key)
        return str(named.__name__)


def _numbered(values: list[Any]) -> Parts:
    if len(values) > 100 and all(type(each) in _PLAIN for each in values):
        return [("[:]", repr(values))]
    return [(f"[{number}]", each) for number, each in enumerate(values)]


def _captured(function: FunctionType) -> Iterator[tuple[str, Any]]:
    if function.__defaults__ or function.__kwdefaults__:
        yield "defaults", (function.__defaults__, function.__kwdefaults__)
    for number, cell in enumerate(function.__closure__ or ()):
        yield from ((function.__code__.co_freevars[number], each) for each in gc.get_referents(cell))


def _slots(value: object) -> Iterator[tuple[str, Any]]:
    for owner in type(value).__mro__:
        for name, slot in vars(owner).items() if "__slots__" in vars(owner) else ():
            # pathlib keeps what it has worked out so far in its slots.
            if type(slot) is MemberDescriptorType and not owner.__module__.startswith("pathlib"):
                try:
                    yield name, slot.__get__(value)
                except AttributeError:
                    continue
        if owner.__name__ == "PurePath":
            yield "path", str(value)


def _native_state(value: Any) -> Parts:
    """What an object keeps in C."""
    bases = type(value).__mro__
    native: Any = next(each for each in bases if not each.__flags__ & _HEAP_TYPE or each.__flags__ & _IMMUTABLE_TYPE)
    if native is object:
        return ()
    if native is GeneratorType:
        frame = value.gi_frame
        return [("at", frame.f_lasti), *frame.f_locals.items()] if frame else ()
    if native.__name__ in ("ReferenceType", "weakref"):
        return [("target", native.__call__(value))]
    if native.__name__ in ("builtin_function_or_method", "count") or native in _PLAIN:
        return [("value", native.__repr__(value))]
    if native.__module__ in _TRANSPARENT or native.__name__ == "partial":
        held = [each for each in gc.get_referents(value) if each is not type(value) and each is not _own(value)]
        left = [("left", native.__length_hint__(value))] if hasattr(native, "__length_hint__") else []
        return [*left, *_numbered(held if native is type(value) else [])]
    if native.__name__ == "Random":
        return [("state", hash(native.getstate(value)))]
    is_described = native.__repr__ is not object.__repr__ and "Proxy" not in native.__name__
    return [("value", native.__repr__(value))] if is_described and "Wrapper" not in native.__name__ else ()
