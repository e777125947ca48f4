"""Where a module is named outside the code: by its path, its dotted name, or a wildcard."""

import posixpath
import re
from collections.abc import Iterator

from ndx.index.globs import fits
from ndx.index.outside import OutsideFiles
from ndx.index.rows import Listing
from ndx.languages.codebase import Codebase
from ndx.model.paths import ending, folder_of, name_of, stem

_BUILT = re.compile(r"(^|/)(dist|build|out|lib)/")
_COMPILED_FROM = {".js": (".ts", ".tsx", ".jsx"), ".mjs": (".mts", ".ts"), ".cjs": (".cts", ".ts")}


def phrases_naming(code: Codebase, path: str) -> Iterator[tuple[str, str]]:
    """Each after its file."""
    outside, survey = OutsideFiles.of(code), code.survey(path)
    word = name_of(folder_of(path)) if survey.is_index_file(path) and folder_of(path) else stem(path)
    spellings = survey.spellings(path)
    for holder, phrase in outside.with_word(word):
        if phrase.strip(".") in spellings or _is_path_of(path, holder, phrase.rstrip(".")):
            yield holder, phrase
    for holder, phrase in outside.globs:
        homes = (folder_of(holder), "") if "/" in phrase else ("**",)
        if any(fits(path, posixpath.normpath(posixpath.join(home, phrase))) for home in homes):
            yield holder, phrase


def listings_of(code: Codebase, path: str) -> list[Listing]:
    found = []
    for holder, phrase in dict.fromkeys(phrases_naming(code, path)):
        pattern = re.compile(rf"(?<![\w$./*-]){re.escape(phrase)}(?![\w$./*-])")
        lines = [number for number, text in enumerate(code.snapshot.lines(holder), 1) if pattern.search(text)]
        found += [Listing(holder, line, phrase) for line in lines or [1]]
    return sorted(found)


def _is_path_of(path: str, holder: str, phrase: str) -> bool:
    """Whole or as a tail, since we cannot tell which folder it starts from; also as the file that it is built to."""
    base, own_ending = path.removesuffix(ending(path)), ending(path)
    if own_ending in _COMPILED_FROM.get(ending(phrase), ()) or own_ending == ending(phrase):
        phrase = phrase.removesuffix(ending(phrase))
    elif "/" not in phrase:
        return False
    tail = phrase.lstrip("./")
    if f"/{base}".endswith(f"/{tail}") or tail.endswith(f"/{base}"):
        return True
    built = _BUILT.split(tail)[-1]
    beside = posixpath.normpath(posixpath.join(folder_of(holder), phrase))
    return beside == base or (built != tail and f"/{base}".endswith(f"/{built}"))
