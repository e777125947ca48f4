"""The Action's inputs, as people type them. An empty one means its default."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ndx.model.errors import NdxError
from ndx.model.findings import SEVERITIES
from ndx.wiring.options import DEFAULT_BRANCH

MODES = ("auto", "heal", "review", "prepare", "publish", "projects")
MOST_CYCLES = 100
_YES, _NO = ("true", "yes", "on", "y", "1"), ("false", "no", "off", "n", "0")
_BAD_BRANCH = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|//|@\{|^[-/.]|/\.|[/.]$|\.lock(/|$)|^(HEAD|@)$")


@dataclass(frozen=True)
class Inputs:
    cycles: int
    token: str = field(repr=False)
    path: str
    base: str
    branch: str
    setup: tuple[str, ...]
    checks: tuple[str, ...]
    pass_env: tuple[str, ...]
    mode: str
    labels: tuple[str, ...]
    reviewers: tuple[str, ...]
    draft: bool
    dry_run: bool
    sign_commits: bool
    dashboard: bool | None  # None: where the token allows it
    time_budget: float  # minutes
    fail_on: str
    output_dir: str
    agent: str
    model: str
    base_url: str
    api_key: str = field(repr=False)
    agent_command: str = field(repr=False)


def read_inputs(env: Mapping[str, str]) -> Inputs:
    given = _Given(env)
    return Inputs(
        cycles=given.number("cycles", 1, MOST_CYCLES),
        token=given.secret("token") or env.get("GITHUB_TOKEN", "").strip(),
        path=given.folder("path"),
        base=given.branch("base"),
        branch=given.branch("branch") or DEFAULT_BRANCH,
        setup=given.commands("setup"),
        checks=given.commands("checks"),
        pass_env=given.variables("pass-env"),
        mode=given.choice("mode", MODES),
        labels=given.names("labels", r"[,\n]"),
        reviewers=tuple(name.removeprefix("@") for name in given.names("reviewers", r"[,\s]")),
        draft=given.flag("draft"),
        dry_run=given.flag("dry-run"),
        sign_commits=given.flag("sign-commits"),
        dashboard=given.flag("dashboard") if given.text("dashboard").lower() not in ("", "auto") else None,
        time_budget=given.minutes("time-budget", 240),
        fail_on=given.choice("fail-on", ("never", *SEVERITIES)),
        output_dir=given.text("output-dir"),
        agent=given.choice("agent", ("", "copilot", "claude", "codex")),
        model=given.text("model"),
        base_url=given.text("base-url"),
        api_key=given.secret("api-key"),
        agent_command=given.text("agent-command"),
    )


@dataclass(frozen=True)
class _Given:
    env: Mapping[str, str]

    def text(self, name: str) -> str:
        """The runner keeps the hyphens of a name, but a shell drops such variables: the composite action has `_`."""
        key = f"INPUT_{name.upper()}"
        return self.env.get(key, "").strip() or self.env.get(key.replace("-", "_"), "").strip()

    def secret(self, name: str) -> str:
        if not re.fullmatch(r"[!-~]*", self.text(name)):
            raise NdxError(f"The input `{name}` holds a space or another character that no key has.", "Copy it again.")
        return self.text(name)

    def number(self, name: str, default: int, most: int) -> int:
        # An input of type `number` can arrive as "3.0".
        match = re.fullmatch(r"\+?([0-9]{1,9})(\.0*)?", self.text(name) or str(default))
        if not match or not 1 <= int(match[1]) <= most:
            raise self._wrong(name, f"a whole number from 1 to {most}")
        return int(match[1])

    def minutes(self, name: str, default: int) -> float:
        match = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) *(m|mins?|minutes?)?", self.text(name).lower() or str(default))
        if not match or not float(match[1]):
            raise self._wrong(name, "a number of minutes")
        return float(match[1])

    def flag(self, name: str) -> bool:
        if self.text(name).lower() not in ("", *_YES, *_NO):
            raise self._wrong(name, "true or false")
        return self.text(name).lower() in _YES

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        """The first is the default."""
        if self.text(name).lower() not in ("", *choices):
            raise self._wrong(name, "one of " + ", ".join(filter(None, choices)))
        return self.text(name).lower() or choices[0]

    def names(self, name: str, separator: str) -> tuple[str, ...]:
        text = re.sub(r"(?s)^\[([^\]]*)\]$", r"\1", self.text(name))
        items = re.split(separator, re.sub(r"(?m)^\s*- ", "", text))
        return tuple(dict.fromkeys(filter(None, (item.strip().strip("\"'") for item in items))))

    def variables(self, name: str) -> tuple[str, ...]:
        """The message quotes nothing: somebody may have written a value here."""
        names = self.names(name, r"[,\s]")
        if not all(re.fullmatch(r"[A-Za-z_][\w.-]*", each) for each in names):
            raise NdxError(f"The input `{name}` holds more than names.", "Set the values under the step's `env`.")
        return names

    def commands(self, name: str) -> tuple[str, ...]:
        lines = re.sub(r"\\\r?\n\s*", " ", self.text(name)).splitlines()
        commands = (line.strip().removeprefix("- ") for line in lines)
        return tuple(command for command in commands if command and not command.startswith("#"))

    def branch(self, name: str) -> str:
        branch = self.text(name).removeprefix("refs/heads/")
        if _BAD_BRANCH.search(branch):
            raise self._wrong(name, "a name that git allows for a branch")
        return branch

    def folder(self, name: str) -> str:
        workspace = self.env.get("GITHUB_WORKSPACE", "/")
        folder = posixpath.relpath(posixpath.join(workspace, self.text(name).replace("\\", "/")), workspace)
        if folder.split("/")[0] in ("..", ".git") or not folder.isprintable():
            raise self._wrong(name, "a folder inside the repository")
        return folder

    def _wrong(self, name: str, expected: str) -> NdxError:
        return NdxError(f"The input `{name}` is `{self.text(name)[:100]}`.", f"Make it {expected}.")
