import re
from pathlib import Path
from textwrap import dedent

import pytest

from ndx.analyze.rules.catalog import RULES
from ndx.model.findings import ACTIONABLE_TYPES
from ndx.wiring.scanning import scan_directory
from tests.support.code import write
from tests.support.rules_page import rules_page
from tests.support.scans import of_rule


def test_every_rule_has_its_own_reference_text():
    assert [name for name, rule in RULES.items() if not type(rule).__doc__ or not rule.why] == []


def test_the_rules_page_is_in_step_with_the_docstrings():
    page = Path(__file__).parents[3] / "docs" / "rules.md"
    assert page.read_text(encoding="utf-8") == rules_page(), "run `make rules`"


def side_of(example, sign):
    """The project before (`-`) or after (`+`)."""
    files = {"package.json": '{"private": true}'}
    for header, body in re.findall(r"(?m)^@@ (.*)\n((?:[ +-].*\n)*)", dedent(example)):
        lines = [spelled_out(line[1:]) for line in body.splitlines() if line[0] in (" ", sign)]
        if lines:
            files[header.split(" -> ")[0 if sign == "-" else -1]] = "\n".join([*lines, ""])
    return files


def spelled_out(line):
    if not (more := re.match(r" +\.\.\.  # (\d+) more lines( with branches)?", line)):
        return line
    return "\n".join(f"    if data: data -= {n}" if more[2] else f"    field{n} = {n}" for n in range(int(more[1])))


@pytest.mark.parametrize(
    "name", [name for name, rule in RULES.items() if rule.type in ACTIONABLE_TYPES and rule.example]
)
def test_the_example_has_the_finding_before_its_fix_and_not_after(name, tmp_path):
    projects = (write(tmp_path / when, side_of(RULES[name].example, sign)) for when, sign in (("a", "-"), ("b", "+")))
    assert [len(of_rule(name, scan_directory(each, use_cache=False))) for each in projects] == [1, 0]
