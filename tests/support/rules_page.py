"""Prints docs/rules.md from the rules' docstrings and examples: `make rules`."""

from inspect import getdoc
from textwrap import dedent

from ndx.analyze.rules.catalog import RULES
from ndx.model.findings import ACTIONABLE_TYPES

HEAD = """\
<!-- Made by `make rules` from tests/support/rules_page.py and src/ndx/analyze/rules/. Edit those. -->
# Rules

Tests, examples, and generated, vendored and excluded files get no findings. [The scan](scan.md) explains zones, and
[the config](configuration.md) turns rules off and sets their limits.

## Unused code

Code is live if an entry point, a script or a public API leads to it, through imports, strings, configs, templates or
docs. Comments, changelogs and lock files keep nothing alive. Nothing is reported where no entry point is found.

A **library**'s public API is always live. An **application** has no packaging metadata, is marked private, or is a
published command whose docs never import it. A published one keeps its `__all__`, re-exports and documented names.

| Confidence | Means | ndx |
|---|---|---|
| `certain` | No reference can reach it. | Removes it. |
| `likely` | Something unseen could use it, or only tests do. Its `doubt` says which. | Waits to be asked. |

`ndx work --task ID` asks. To keep something, write `@public`, `noqa` or "do not remove" in its comment, or list it for
vulture or knip.
"""

REMARKS = """
## Findings that ask for no change

| Rule | Type | Shows |
|---|---|---|
"""


def rules_page():
    actionable = {name: rule for name, rule in RULES.items() if rule.type in ACTIONABLE_TYPES}
    sections = (f"\n## {name}\n\n{getdoc(rule)}\n{_example(rule)}" for name, rule in actionable.items())
    rows = (
        f"| `{name}` | `{rule.type}` | {' '.join(getdoc(rule).split())} |\n"
        for name, rule in RULES.items()
        if name not in actionable
    )
    return "".join([HEAD, *sections, REMARKS, *rows])


def _example(rule):
    return f"\n```diff{dedent(rule.example)}```\n" if rule.example else ""


if __name__ == "__main__":
    print(rules_page(), end="")
