"""The recipes of a Makefile or a justfile, and shell scripts such as `scripts/test.sh`."""

import re
from collections.abc import Iterator, Mapping

from ndx.languages.tasks.task import DeclaredTask
from ndx.model.snapshot import Snapshot

_FILES = ("GNUmakefile", "Makefile", "makefile", "justfile", "Justfile", ".justfile")
_RECIPE = re.compile(r"^@?([\w.-]+)([^:\n]*):(?!=).*\n((?:[ \t].*\n|#.*\n|\n)*)", re.MULTILINE)
_VARIABLE = re.compile(r"^(export +)?(\w+) *[:?]?= *(.*?) *(?:#.*)?$", re.MULTILINE)
_PARAMETER = re.compile(r"""[*+$]*(\w+)(?:=("[^"]*"|'[^']*'|\S+))?""")
_REFERENCE = re.compile(r"(?<!\$)\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}")
_SCRIPT = re.compile(r"(?:(?:scripts?|bin|tools)/)(?:run[-_])?(tests?|lint|check)(?:\.sh)?")


def recipe_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    for file in filter(snapshot.__contains__, _FILES):
        text = snapshot.text(file).replace("\r\n", "\n").replace("\\\n", " ") + "\n"
        found = _VARIABLE.findall(text)
        variables = {name: _value(value, file) for _, name, value in found}
        env = {name: _expanded(variables[name], variables) for is_exported, name, _ in found if is_exported}
        for name, parameters, body in _RECIPE.findall(text):
            known = variables | {each: _value(default, file) for each, default in _PARAMETER.findall(parameters)}
            lines = [_expanded(line.strip().lstrip("@-+"), known) for line in body.splitlines()]
            is_one_shell = body.lstrip().startswith("#!") or ".ONESHELL" in text
            yield DeclaredTask(name, ["\n".join(lines)] if is_one_shell else lines, env)


def shell_script_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    for found in filter(None, map(_SCRIPT.fullmatch, snapshot.ordered)):
        yield DeclaredTask(found[1], [snapshot.text(found[0])])


def _value(text: str, file: str) -> str:
    """just puts quotes around its strings."""
    return text[1:-1] if "just" in file.lower() and re.fullmatch(r""""[^"]*"|'[^']*'""", text) else text


def _expanded(text: str, variables: Mapping[str, str]) -> str:
    for _ in range(3):
        text = _REFERENCE.sub(lambda found: variables.get(found[1] or found[2], ""), text[:2000])
    return re.sub(r"\$\(shell (?:which|command -v) (\w+)[^)]*\)", r"\1", text)
