"""Values that must not be repeated in anything that ndx writes or sends."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from urllib.parse import quote

MASK = "***"
SHORTEST = 4  # masking "1" or "on" would blot out ordinary text
_FRAGMENT = 10
_PASSWORD_IN_URL = re.compile(r"://(?:[^/@\s:]*:)?([^/@\s]+)@")


@dataclass(frozen=True)
class Secrets:
    known: tuple[str, ...] = field(default=(), repr=False)  # to the project's commands, or to the agent
    withheld: tuple[str, ...] = field(default=(), repr=False)  # a command can still find one in a file

    def including(self, *known: str) -> "Secrets":
        return Secrets((*self.known, *filter(None, known)), self.withheld)

    def conceal(self, text: str) -> str:
        """A known value is also masked in part, since test runners shorten what they print."""
        hidden = {index for match in self._whole.finditer(text) for index in range(*match.span())}
        if self._fragments:
            starts = (start for start in range(len(text)) if text[start : start + _FRAGMENT] in self._fragments)
            hidden.update(index for start in starts for index in range(start, start + _FRAGMENT))
        if not hidden:
            return text
        runs = groupby(enumerate(text), lambda pair: pair[0] in hidden)
        return "".join(MASK if is_hidden else "".join(char for _, char in run) for is_hidden, run in runs)

    def found_in(self, text: str) -> set[str]:
        """Whole values, in any of their forms."""
        return set(self._whole.findall(text))

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        forms = sorted({form for value in (*self.known, *self.withheld) for form in _forms(value)}, key=len)
        return re.compile("|".join(map(_pattern, reversed(forms))) or "(?!)")

    @cached_property
    def _fragments(self) -> set[str]:
        forms = {form for value in self.known for form in _forms(value)}
        return {form[start : start + _FRAGMENT] for form in forms for start in range(len(form) - _FRAGMENT + 1)}


def passwords_in(text: str) -> list[str]:
    """Those of the URLs in it."""
    return _PASSWORD_IN_URL.findall(text)


def _forms(value: str) -> set[str]:
    """As it is, as programs commonly encode it, and line by line."""
    value = value.strip()
    if len(value) < SHORTEST:
        return set()
    raw = value.encode(errors="replace")
    forms = {value, repr(value)[1:-1], quote(raw, safe=""), b64encode(raw).decode().rstrip("="), *passwords_in(value)}
    forms |= {line.strip() for line in value.splitlines() if len(line.strip()) >= _FRAGMENT}
    return {form for form in forms if len(form) >= SHORTEST}


def _pattern(form: str) -> str:
    """A short value is often part of an ordinary word, so it counts only where it stands alone."""
    return re.escape(form) if len(form) >= _FRAGMENT else rf"(?<![^\W_]){re.escape(form)}(?![^\W_])"
