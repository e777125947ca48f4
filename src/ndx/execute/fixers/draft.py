"""A patch that grows edit by edit."""

from collections.abc import Iterable
from dataclasses import replace

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError, Editor
from ndx.model.patch import Patch, Refusal

_MOST_NAMED = 4


class Draft:
    def __init__(self, code: Codebase, patch: Patch | None = None) -> None:
        self.code = code
        self.patch = patch or Patch()

    def editor(self, path: str) -> Editor:
        if reason := self.code.why_read_only(path):
            raise CannotEditError(f"`{path}` {reason}")
        return self.code.language(path).editor

    def add(self, edit: Patch) -> None:
        self.code = self.code.after(edit)
        self.patch = self.patch.then(replace(edit, steps=()))

    def note(self, step: str) -> None:
        self.patch = self.patch.then(Patch(steps=(step,)))

    def fork(self) -> "Draft":
        return Draft(self.code, self.patch)

    def titled(self, title: str, gain: str = "") -> Patch:
        return replace(self.patch, title=title, gain=gain)


def refusal(reason: object) -> Refusal:
    """A clause as a sentence."""
    text = str(reason)
    return Refusal(text[:1].upper() + text[1:].rstrip(".") + ".")


def named(names: Iterable[str], mark: str = "`") -> str:
    """Reads "`a`, `b` and `c`", cut short if there are many."""
    shown = [f"{mark}{name}{mark}" for name in dict.fromkeys(names)]
    if len(shown) > _MOST_NAMED:
        shown[_MOST_NAMED - 1 :] = [f"{len(shown) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
