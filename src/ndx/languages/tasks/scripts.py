"""The tasks in `pyproject.toml` and `Pipfile`: Hatch's environments, and the scripts of PDM, Poe and Pipenv."""

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from ndx.languages.tasks.manifests import section, strings, toml_of
from ndx.languages.tasks.task import DeclaredTask
from ndx.model.snapshot import Snapshot

_SCRIPT_TABLES = (("tool", "pdm", "scripts"), ("tool", "poe", "tasks"), ("tool", "taskipy", "tasks"))


def hatch_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    hatch = section(toml_of(snapshot.text("pyproject.toml")), "tool", "hatch") if "pyproject.toml" in snapshot else {}
    own = toml_of(snapshot.text("hatch.toml")) if "hatch.toml" in snapshot else {}
    environments = section(hatch, "envs") | section(own, "envs")
    for name in environments:
        settings = section(environments, name)
        parent = {} if settings.get("detached") else section(environments, str(settings.get("template", "default")))
        settings = parent | settings
        needs = pip_install(
            map(shlex.quote, strings(settings.get("dependencies")) + strings(settings.get("extra-dependencies"))),
            strings(settings.get("features")),
            strings(settings.get("dependency-groups")),
        )
        scripts = section(settings, "scripts")
        if name == "hatch-test":
            scripts = {"test": shlex.join(["pytest", *strings(settings.get("default-args"))])}
        for script, lines in scripts.items():
            # `test:run` is the task `test`, and `default:test` too.
            title = name if name != "default" and script in ("run", "check", "all") else script
            title = title if name in ("default", "hatch-test", title) else f"{name}-{title}"
            yield DeclaredTask(
                title, [needs, *map(without_placeholders, strings(lines))], section(settings, "env-vars")
            )
        # Without a script, tests are started there by hand: `hatch run test:pytest`.
        yield DeclaredTask("check" if name == "default" else name, [needs])


def script_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    project, pipfile = (
        toml_of(snapshot.text(name)) if name in snapshot else {} for name in ("pyproject.toml", "Pipfile")
    )
    for table in (*(section(project, *keys) for keys in _SCRIPT_TABLES), section(pipfile, "scripts")):
        for name, script in table.items():
            if "working_dir" not in section(script) and "cwd" not in section(script):
                env = section(table, "_", "env") | section(script, "env")
                yield DeclaredTask(name, [without_placeholders(line) for line in _lines(script)], env)


def pip_install(requirements: Iterable[str], extras: Iterable[str] = (), groups: Iterable[str] = ()) -> str:
    options = [*(f"--extra={extra}" for extra in extras), *(f"--group={group}" for group in groups)]
    return " ".join(["pip install", *requirements, shlex.join(options)])


def without_placeholders(line: str) -> str:
    """As the line runs in the project's folder, with no arguments from the caller."""
    line = re.sub(r"\{(toxinidir|tox_root|root(:\w+)?)\}|\$\{?(PWD|POE_ROOT)\b\}?", ".", line).replace("{/}", "/")
    line = re.sub(r"\{env_?python\}", "python", re.sub(r"\{env_?bin_?dir\}/", "", line))
    return re.sub(r"\{(?:pos)?args(?::([^{}]*))?\}|\[\]", lambda found: found[1] or "", line)


def _lines(script: Any) -> Iterator[str]:
    if isinstance(script, str):
        yield script
    elif isinstance(script, list):
        yield from (line for each in script for line in _lines(each))
    elif isinstance(script, dict):
        command = script.get("cmd")
        yield from [shlex.join(strings(command))] if isinstance(command, list) else strings(command)
        yield from (line for key in ("shell", "composite", "sequence") for line in _lines(script.get(key)))
