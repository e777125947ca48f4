"""A task, and the simple commands in its shell text."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

_TOKEN = re.compile(r"""#.*|\d*[<>]+&?\s*[^\s;&|]*|[;&|()\n]+|(?:[^\s;&|<>()'"\\]|\\.|'[^']*'|"[^"]*")+""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.DOTALL)
_CALLER_ARGUMENTS = re.compile(r'"?\$\{?[@*]\}?"?')
_COMPUTED = re.compile(r"[$`]|\{\{|\{[a-z_]+[:}]")
_PYTHON = re.compile(r"python[\d.]*|pypy[\d.]*|py")
_LAUNCHERS = {
    *((manager, "run") for manager in ("uv", "poetry", "pdm", "pipenv", "rye", "hatch", "coverage")),
    *((manager, "exec") for manager in ("npm", "pnpm", "yarn")),
    *((program,) for program in ("env", "exec", "time", "npx", "bunx", "cross-env", "xvfb-run", "nyc", "c8")),
}
_VALUED = frozenset(
    "-p --python --with --group --extra --only-group --package --source --omit --include --rcfile -W -X".split()  # noqa: SIM905
)
# They steer a tool that ndx leaves out, or they would undo what ndx sets in order to watch a check.
_NOT_FOR_TESTS = re.compile(
    r"(PYTEST|COV|COVERAGE|PIP|UV|TOX|NOX|POETRY|PDM|HATCH|PIPENV|GITHUB)_.*|PYTHON(?!PATH$).*|.*COLORS?|.*_VERSION"
    r"|PATH|HOME|VIRTUAL_ENV|NODE_OPTIONS"
)


class Invocation(NamedTuple):
    """Words are kept as they were written, quotes included."""

    words: tuple[str, ...]
    env: Mapping[str, str]

    @property
    def program(self) -> str:
        name = posixpath.basename(unquoted(self.words[0]))
        return "python" if _PYTHON.fullmatch(name) else name

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    @property
    def is_literal(self) -> bool:
        """Whether it means the same wherever it runs."""
        return not any(map(_COMPUTED.search, self.arguments))

    def launched(self) -> "Invocation":
        """The command that `uv run`, `coverage run -m`, `python -m`, `npx` and their like come down to."""
        start = (self.program, *self.arguments[:1])
        launcher = next((each for each in (start, start[:1]) if each in _LAUNCHERS), ())
        if not launcher and self.program != "python":
            return self
        rest = list(self.words[len(launcher) or 1 :])
        while rest and rest[0].startswith("-"):
            option = rest.pop(0)
            if option == "-c":
                return self
            # To coverage, `-p` is a flag.
            del rest[: option in _VALUED and (option, self.program) != ("-p", "coverage")]
        inner = _invocation(rest, self.env)
        return inner.launched() if inner else self

    def line(self, *words: str) -> str:
        """A shell line that runs these words with its variables."""
        kept = {name: value for name, value in self.env.items() if not _NOT_FOR_TESTS.fullmatch(name)}
        literal = {name: value for name, value in kept.items() if not _COMPUTED.search(value)}
        if "PYTHONPATH" in literal:
            literal["PYTHONPATH"] += "${PYTHONPATH:+:$PYTHONPATH}"
        return " ".join([*(f"{name}={value}" for name, value in literal.items()), *words])


@dataclass(frozen=True)
class DeclaredTask:
    name: str
    scripts: Sequence[str]  # each runs in a shell of its own; what the task needs is there as `pip install ...`
    env: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def invocations(self) -> list[Invocation]:
        env = exported(self.env)
        return [each for script in self.scripts for each in invocations(script, env)]


def exported(env: Mapping[str, object]) -> dict[str, str]:
    """Variables as a shell would have to be given them."""
    return {name: shlex.quote(str(value)) for name, value in env.items() if re.fullmatch(r"[A-Za-z_]\w*", str(name))}


def invocations(script: str, env: Mapping[str, str] | None = None) -> Iterator[Invocation]:
    """Those that run in the folder where the script starts."""
    env = dict(env or {})
    words: list[str] = []
    for token in _TOKEN.findall(script.replace("\\\n", " ") + "\n"):
        if token[0] not in ";&|()\n":
            words += [] if re.match(r"#|\d*[<>]", token) or _CALLER_ARGUMENTS.fullmatch(token) else [token]
            continue
        if words[:1] in (["cd"], ["pushd"]):
            return
        if words[:1] == ["export"]:
            env = env | dict(word.split("=", 1) for word in words if _ASSIGNMENT.fullmatch(word))
        elif found := _invocation(words, env):
            yield found
        words = []


def unquoted(word: str) -> str:
    try:
        return "".join(shlex.split(word))
    except ValueError:
        return word


def _invocation(words: Sequence[str], env: Mapping[str, str]) -> Invocation | None:
    start = next((index for index, word in enumerate(words) if not _ASSIGNMENT.fullmatch(word)), None)
    if start is None:
        return None
    return Invocation(tuple(words[start:]), {**env, **dict(word.split("=", 1) for word in words[:start])})
