"""People's comments in the PRD, which PyYAML does not keep. Each is tied to a key of a task, or of the file."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import yaml

from ndx.adapters.state.saved.yaml_tree import Loader
from ndx.model.backlog import PrdComment

START, END = "^", "$"  # as keys: a task's first line, and what follows its last
FILE = " "  # in place of an id, which is never just a space


class KeyPlace(NamedTuple):
    line: int  # from 0
    column: int
    task: str  # its id, or `FILE`
    key: str


def read_comments(text: str, places: Sequence[KeyPlace]) -> Mapping[str, tuple[PrdComment, ...]]:
    """By task. One on a line of its own goes with the next key, unless it is indented as a part of the task above."""
    places = sorted(places)
    lines = [place.line for place in places]
    found: dict[str, tuple[PrdComment, ...]] = defaultdict(tuple)
    for line, column, comment, trailing in _comments(text):
        above = places[max(bisect_right(lines, line) - 1, 0)]
        below = places[at] if (at := bisect_left(lines, line)) < len(lines) else KeyPlace(line, 0, FILE, END)
        if trailing:
            task, key = above.task, places[bisect_left(lines, above.line)].key
        elif above.task not in (FILE, below.task) and column >= above.column:
            task, key = above.task, END
        else:
            task, key = below.task, below.key
        found[task] += (PrdComment(key, comment, trailing),)
    return found


def _comments(text: str) -> Iterator[tuple[int, int, str, bool]]:
    """A `#` starts one where no scalar covers it."""
    covered = defaultdict(list)
    for token in yaml.scan(text, Loader):
        if isinstance(token, yaml.ScalarToken):
            start, end = ((mark.line, mark.column) for mark in (token.start_mark, token.end_mark))
            start = (start[0] + 1, 0) if token.style in ("|", ">") else start
            for line in range(start[0], end[0] + 1):
                covered[line].append((start, end))
    for number, line_text in enumerate(re.split("[\n\x85\u2028\u2029]", text)):
        for column in (mark.start() for mark in re.finditer("#", line_text)):
            if not any(start <= (number, column) < end for start, end in covered[number]):
                yield number, column, line_text[column:].rstrip(), bool(line_text[:column].strip())
                break


def with_comments(parts: Sequence[tuple[str, str]], comments: Sequence[PrdComment], end_indent: str = "") -> str:
    """`parts` are texts of whole lines, each with its key. A comment whose key has gone stands above the first."""
    keys, written = {END, *(key for key, _ in parts)}, []
    for number, (key, text) in enumerate(parts):
        own = [each for each in comments if each.key == key or (number == 0 and each.key not in keys)]
        behind = [each for each in own if each.trailing and each.key in (key, START)][:1]
        first, _, rest = text.partition("\n")
        indent = first.removesuffix(first.lstrip(" "))
        written += [f"{indent}{each.text}\n" for each in own if each not in behind]
        written += ["  ".join([first, *(each.text for each in behind)]), "\n", rest]
    return "".join([*written, *(f"{end_indent}{each.text}\n" for each in comments if each.key == END)])
