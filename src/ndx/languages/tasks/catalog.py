"""A project's tasks, wherever it keeps them."""

import re

from ndx.languages.tasks.nox import nox_tasks
from ndx.languages.tasks.recipes import recipe_tasks, shell_script_tasks
from ndx.languages.tasks.scripts import hatch_tasks, script_tasks
from ndx.languages.tasks.task import DeclaredTask
from ndx.languages.tasks.tox import tox_tasks
from ndx.languages.tasks.workflows import workflow_tasks
from ndx.model.snapshot import Snapshot

_READERS = (hatch_tasks, script_tasks, tox_tasks, nox_tasks, recipe_tasks, shell_script_tasks, workflow_tasks)
# The best first. A task of another name, such as `test-models`, may cover only a part.
_TESTING = (
    re.compile(r"(run.)?(py)?tests?|tests?.(tests?|py|python|backend)"),
    re.compile(r"unit(.?tests?)?|tests?.(unit|all|cov|coverage)|(tests?.)?cov(erage)?|check"),
    re.compile(r"ci"),
)
_ANALYSING = re.compile(
    r"((ci|check|lint).)?(lint|type|typing|style|static|mypy|ruff|flake8|pyright|pep8|qa|check|ci).*"
)


def tasks_for_testing(snapshot: Snapshot) -> list[DeclaredTask]:
    tasks = _tasks(snapshot)
    return [task for names in _TESTING for task in tasks if names.fullmatch(task.name)]


def tasks_for_analysing(snapshot: Snapshot) -> list[DeclaredTask]:
    return [task for task in _tasks(snapshot) if _ANALYSING.fullmatch(task.name)]


def _tasks(snapshot: Snapshot) -> list[DeclaredTask]:
    return [task for read in _READERS for task in read(snapshot)]
