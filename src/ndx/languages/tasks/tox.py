"""tox's environments. The one that all others start from is the task `test`."""

import configparser
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from ndx.languages.tasks.manifests import section, strings, toml_of
from ndx.languages.tasks.scripts import pip_install, without_placeholders
from ndx.languages.tasks.task import DeclaredTask
from ndx.model.snapshot import Snapshot

_CONDITION = re.compile(r"([\w!{},.-]+):\s+(.*)")


def tox_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    text = {
        name: snapshot.text(name) for name in ("tox.ini", "setup.cfg", "tox.toml", "pyproject.toml") if name in snapshot
    }
    tox = toml_of(text.get("tox.toml", "")) or section(toml_of(text.get("pyproject.toml", "")), "tool", "tox")
    for ini in (text.get("tox.ini", ""), text.get("setup.cfg", ""), *strings(tox.get("legacy_tox_ini"))):
        yield from _from_ini(ini)
    if base := section(tox, "env_run_base"):
        yield _from_toml("test", base)
    yield from (_from_toml(name, base | section(tox, "env", name)) for name in section(tox, "env"))


def _from_ini(text: str) -> Iterator[DeclaredTask]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text)
    except configparser.Error:
        return
    base = dict(parser["testenv"]) if "testenv" in parser else {}
    for name in (name for name in parser.sections() if name.partition(":")[0] == "testenv"):
        own = {key.replace("_", ""): _lines(value, parser) for key, value in (base | dict(parser[name])).items()}
        requirements = [_requirement(line) for line in own.get("deps", ())]
        extras, groups = (re.findall(r"[\w.-]+", " ".join(own.get(key, ()))) for key in ("extras", "dependencygroups"))
        commands = [] if "changedir" in own else [line.removeprefix("-") for line in own.get("commands", ())]
        env = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in own.get("setenv", ()))}
        yield DeclaredTask(
            name.partition(":")[2] or "test", [pip_install(requirements, extras, groups), *commands], env
        )


def _lines(value: str, parser: configparser.ConfigParser) -> list[str]:
    """Those that hold for every environment, or for all but some."""
    value = re.sub(r"\{\[([^\]]+)\](\w+)\}", lambda found: parser.get(found[1], found[2], fallback=""), value)
    lines = []
    for line in filter(None, map(str.strip, value.replace("\\\n", " ").splitlines())):
        conditional = _CONDITION.fullmatch(line)
        if not conditional or all(factor.startswith("!") for factor in conditional[1].split("-")):
            lines.append(without_placeholders(conditional[2] if conditional else line))
    return lines


def _from_toml(name: str, own: Mapping[str, Any]) -> DeclaredTask:
    requirements = (_requirement(without_placeholders(line)) for line in strings(own.get("deps")))
    needs = pip_install(requirements, strings(own.get("extras")), strings(own.get("dependency_groups")))
    listed = own.get("commands") if "change_dir" not in own else None
    commands = [command for command in (listed if isinstance(listed, list) else ()) if isinstance(command, list)]
    words = (
        [without_placeholders(word) for each in command for word in strings(section(each).get("default", each))]
        for command in commands
    )
    return DeclaredTask(name, [needs, *(shlex.join(filter(None, each)) for each in words)], section(own, "set_env"))


def _requirement(line: str) -> str:
    """`-r file` is two words, and `a >= 1` is one."""
    return shlex.join(line.split()) if line.startswith("-") else shlex.quote(line)
