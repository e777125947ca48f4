"""Which language reads which file."""

from functools import cache

from ndx.languages.codebase import Language
from ndx.languages.javascript.language import JavaScript
from ndx.languages.python.language import Python

LANGUAGES: tuple[Language, ...] = (Python(), JavaScript())


@cache
def _by_ending() -> dict[str, Language]:
    return {ending: language for language in LANGUAGES for ending in language.endings}


@cache
def language_of(path: str) -> Language | None:
    return _by_ending().get(path[path.rfind(".") :])
