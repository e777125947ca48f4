"""What a linter, a type checker or a formatter complains of, read from its usual output."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FILE = r"(?P<file>[^\s:()\[\]]+\.[A-Za-z]\w*)"
# flake8, pylint, mypy, pyright, tsc and Biome. A traceback and a run-time warning look much the same.
_ON_ONE_LINE = re.compile(
    rf"(?:\S+: | *){_FILE}(?:(?::\d+){{1,4}}(?::| -|(?= [\w/]+ .*━))|\(\d+,\d+\):)"
    r" +(?!in |note:|\w+(Warning|Error)\b)(?P<text>\S.*)"
)
_UNFORMATTED = re.compile(
    rf"(?:\[warn\]|[Ww]ould reformat:?|ERROR:) {_FILE}(?: Imports are.*)?|(?P<other>\S+) format ━+"
)
_BELOW_ITS_TEXT = re.compile(rf" *(?:--> |[╭,][─-]\[){_FILE}:\d+:\d+\]?")  # ruff, ty and oxlint
_HEADING = re.compile(_FILE)  # ESLint and stylelint
_UNDER_HEADING = re.compile(r" +\d+:\d+ +(?P<text>\S.*)")
# Line numbers, and the folders and packages before a name, change with a fix that adds no problem.
_INCIDENTAL = re.compile(r"[\w./-]+[./](?=[A-Za-z_])|(?<![\w-])\d+|[\s━]+")


class Diagnostic(NamedTuple):
    file: str  # without its folders, since a check may run in any
    message: str
    line: str  # as printed


def diagnostics(output: str) -> Iterator[Diagnostic]:
    heading = previous = ""
    for line in _COLOUR.sub("", output).splitlines():
        line = line[:1000].rstrip()
        if found := _ON_ONE_LINE.fullmatch(line):
            yield _diagnostic(found["file"], found["text"], line)
        elif found := _UNFORMATTED.fullmatch(line):
            yield _diagnostic(found["file"] or found["other"], "not formatted", line)
        elif found := _BELOW_ITS_TEXT.fullmatch(line):
            yield _diagnostic(found["file"], previous, f"{found['file']}: {previous}")
        elif heading and (found := _UNDER_HEADING.fullmatch(line)):
            yield _diagnostic(heading, found["text"], f"{basename(heading)} {line}")
        elif _HEADING.fullmatch(line):
            heading = line
        previous = line


def _diagnostic(file: str, text: str, line: str) -> Diagnostic:
    return Diagnostic(basename(file), _INCIDENTAL.sub("", text), " ".join(line.split()))


def added(before: Sequence[Diagnostic], after: Sequence[Diagnostic], touched: Collection[str]) -> list[Diagnostic]:
    """An old problem may move between the files that a patch touches."""
    names = set(map(basename, touched))

    def key(each: Diagnostic) -> tuple[str, str]:
        return "" if each.file in names else each.file, each.message

    more = Counter(map(key, after)) - Counter(map(key, before))
    return [each for each in after if key(each) in more]
