"""The examples in `docs/fixers.md` are what the fixers do."""

import re
from pathlib import Path

import pytest

from ndx.execute.fixers.catalog import FIXER_NAMES
from tests.support.fixing import fix

PAGE = (Path(__file__).parents[3] / "docs" / "fixers.md").read_text()
SECTIONS = dict(re.findall(r"(?ms)^### `([\w-]+)`\n(.*?)(?=^##|\Z)", PAGE))
EXAMPLES = {name: found[1] for name, text in SECTIONS.items() if (found := re.search(r"(?s)```diff\n(.*?)```", text))}


def side(diff, sign):
    _, *parts = re.split(r"(?m)^@@ (.+)\n", diff)
    bodies = (
        "".join(line[1:] or "\n" for line in body.splitlines(True) if line[0] in (sign, " ", "\n"))
        for body in parts[1::2]
    )
    return dict(zip(parts[::2], bodies, strict=True))


def test_each_fixer_has_a_section():
    assert set(SECTIONS) == set(FIXER_NAMES)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_what_its_fixer_does(name):
    outcome = fix(side(EXAMPLES[name], "-"), None, fixers=[name])
    assert {path: body.decode() for path, body in outcome.files.items()} == side(EXAMPLES[name], "+"), outcome.reasons
