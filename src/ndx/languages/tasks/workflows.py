"""The jobs of GitHub workflows, without what deploys, or needs a secret or a service."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ndx.languages.tasks.manifests import section, strings
from ndx.languages.tasks.task import DeclaredTask, exported
from ndx.model.snapshot import Snapshot

_WORKFLOW = re.compile(r"((?:\.\./)*)\.github/workflows/([^/]+)\.ya?ml")
_NO_CHECK = re.compile(
    r"deploy|publish|release|integration|e2e|end.to.end|bench|perf|\blive|smoke|\bdocs?\b|pages|update|snapshot|fuzz"
    r"|nightly|downstream|upstream|codeql|docker",
    re.IGNORECASE,
)
_SECRET = re.compile(r"\bsecrets\b\s*[.\[]|github\.token")


def workflow_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    """Each job is a task called `ci`."""
    for height, workflow, job in _jobs(snapshot):
        shared = section(workflow, "env") | section(job, "env")
        if job.keys() & {"services", "environment", "container"} or _SECRET.search(json.dumps(shared)):
            continue
        defaults = section(workflow, "defaults", "run") | section(job, "defaults", "run")
        steps = [defaults | step for step in _steps(job) if not _SECRET.search(json.dumps(step))]
        own = [step for step in steps if _is_here(str(step.get("working-directory", ".")), height, snapshot.name)]
        yield DeclaredTask(
            "ci", [_script(step) for step in own if not _NO_CHECK.search(str(step.get("name", "")))], shared
        )


def tested_versions(snapshot: Snapshot, language: str) -> list[str]:
    """The versions of `node` or `python` that the jobs ask for, such as `22.x` and `lts/*`."""
    key = re.compile(rf"({language}|{language[:2]})([-_]?versions?)?", re.IGNORECASE)
    tables = []
    for _, workflow, job in _jobs(snapshot):
        matrix = section(job, "strategy", "matrix")
        tables += [matrix, *_tables(matrix.get("include")), section(workflow, "env"), section(job, "env")]
        tables += [section(step, "with") for step in _steps(job)]
    values = (value for table in tables for name in table if key.fullmatch(name) for value in strings(table[name]))
    return [value for value in values if "${{" not in value]


def _jobs(snapshot: Snapshot) -> Iterator[tuple[int, dict[str, Any], dict[str, Any]]]:
    """With the number of folders up to the repository's root. Those that are named for testing come first."""
    import yaml  # slow to import

    jobs = []
    for file in filter(None, map(_WORKFLOW.fullmatch, (*snapshot.ordered, *snapshot.surroundings))):
        try:
            # This loader makes only strings, so Python 3.10 does not become 3.1.
            workflow = section(yaml.load(snapshot.text(file[0]), yaml.BaseLoader))
            json.dumps(workflow)
        except (yaml.YAMLError, RecursionError, ValueError):
            continue
        for name, job in section(workflow, "jobs").items():
            if not _NO_CHECK.search(name) and ("test" in name or not _NO_CHECK.search(file[2])):
                rank = (name not in ("test", "tests"), not re.fullmatch(r"tests?|ci|main", file[2]), "test" not in name)
                jobs.append((rank, file[1].count("/"), workflow, section(job)))
    return (job[1:] for job in sorted(jobs, key=lambda job: job[0]))


def _steps(job: dict[str, Any]) -> list[dict[str, Any]]:
    return _tables(job.get("steps"))


def _tables(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _is_here(folder: str, height: int, name: str) -> bool:
    parts = [part for part in posixpath.normpath(folder).split("/") if part != "."]
    return len(parts) == height and parts[-1:] in ([], [name])


def _script(step: dict[str, Any]) -> str:
    exports = [f"export {name}={value}" for name, value in exported(section(step, "env")).items()]
    # One word each, so that an expression spoils only the argument that it stands in.
    return "\n".join([*exports, *(re.sub(r"\$\{\{.*?\}\}", "$EXPRESSION", run) for run in strings(step.get("run")))])
