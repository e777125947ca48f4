"""The test runners and analysers that a project's own tasks call.

Only these few programs are taken from a task, never the task itself. So nothing that deploys or publishes can run, and
the tests run in the project's environment, where they see a patch, and not in one that tox or Hatch would build.
"""

import posixpath
import re
from collections.abc import Iterator

from ndx.languages.tasks.catalog import tasks_for_analysing, tasks_for_testing
from ndx.languages.tasks.task import Invocation, unquoted
from ndx.model.snapshot import Snapshot

_RUNNER_SCRIPT = re.compile(r"(.*/)?(run_?tests?|tests?/run\w*|tests)\.py")
_REWRITES = re.compile(r"update|regen|record|overwrite|accept")
# The rest is about coverage, reports and speed, and often needs a plug-in that only CI installs.
_SELECTING = frozenset(
    "-m -k -p -c -o --ignore --ignore-glob --deselect --ds --dc --rootdir --import-mode --doctest-glob".split()  # noqa: SIM905
)
_SELECTING_FLAGS = ("--doctest-modules", "--disable-socket", "--block-network")
# Any other option of the project's own may switch on tests that need Docker or the network, or rewrite files.
_HOLDS_BACK = re.compile(r"-(no|skip|disable|without|offline|fast|quick)\b")
_NOISE = re.compile(r"-v+|--verbose|--failfast|-f|--no-?input")
_NO_FULL_RUN = ("--version", "--select", "--count")
# These edit files, install packages, or print what cannot be compared.
_NOT_FOR_CHECKS = re.compile(
    r"--(fix.*|unsafe-fixes|diff|watch|add-noqa|install-types|non-interactive|exit-zero|statistics|(output-)?format)"
    r"(=.*)?|github"
)


def declared_tests(snapshot: Snapshot, python: str, pytest: tuple[str, ...]) -> list[str]:
    """The commands of the first task that runs any tests. `pytest` is how that starts, if it is installed."""
    for task in tasks_for_testing(snapshot):
        found = [
            (call, _test_words(call, snapshot, python, pytest)) for call in map(Invocation.launched, task.invocations)
        ]
        lines = {words: call.line(*words) for call, words in reversed(found) if words}
        if everything := lines.get((*pytest, "-q")):
            return [everything]
        if lines:
            return list(reversed(lines.values()))
    return []


def declared_arguments(snapshot: Snapshot) -> dict[str, tuple[str, ...]]:
    """What each analyser is first called with, as shell words."""
    found: dict[str, tuple[str, ...]] = {}
    for call in (each.launched() for task in tasks_for_analysing(snapshot) for each in task.invocations):
        words = tuple(word for word in call.arguments if not _NOT_FOR_CHECKS.fullmatch(word))
        # A file that the command names may be one that a fix deletes.
        if not call.is_literal or any(word.endswith(".py") or word.startswith(_NO_FULL_RUN) for word in words):
            continue
        if call.program == "ruff" and words[:1] == ("check",):
            found.setdefault("ruff", ("check", "--no-fix", *words[1:]))
        elif call.program in ("mypy", "pyright") or (call.program == "flake8" and words and "." not in words):
            found.setdefault(call.program, words)
    return found


def _test_words(call: Invocation, snapshot: Snapshot, python: str, pytest: tuple[str, ...]) -> tuple[str, ...]:
    if call.program in ("pytest", "py.test"):
        arguments = tuple(_pytest_arguments(call.arguments, snapshot))
        is_usable = pytest and Invocation(("pytest", *arguments), {}).is_literal
        return (*pytest, "-q", *arguments) if is_usable else ()
    arguments = tuple(word for word in call.arguments if not _NOISE.fullmatch(word))
    script = posixpath.normpath(unquoted(call.words[0]))
    if not call.is_literal or any(word.startswith("-") and _REWRITES.search(word) for word in arguments):
        return ()
    if call.program == "unittest":
        return (python, "-m", "unittest", *arguments)
    if arguments[:1] == ("test",) and call.program in ("django", "django-admin"):
        return (python, "-m", "django", *arguments, "--noinput")
    if arguments[:1] == ("test",) and call.program == "manage.py" and script in snapshot:
        return (python, call.words[0], *arguments, "--noinput")
    is_runner = _RUNNER_SCRIPT.fullmatch(script) and script in snapshot
    return (python, call.words[0], *arguments) if is_runner else ()


def _pytest_arguments(words: tuple[str, ...], snapshot: Snapshot) -> Iterator[str]:
    conftests = "".join(snapshot.text(path) for path in snapshot.ordered if path.endswith("conftest.py"))

    def is_own(option: str) -> bool:
        return bool(re.search(rf"""["']{re.escape(option)}["']""", conftests) and _HOLDS_BACK.search(option))

    for before, word in zip(("", *words), words, strict=False):
        if word.startswith("-"):
            option = word.partition("=")[0]
            if option in _SELECTING or option in _SELECTING_FLAGS or is_own(option):
                yield word
        elif before in _SELECTING or (before.startswith("--") and is_own(before)):
            yield word
        elif before in ("--cov", "--cov-config"):
            continue
        elif _exists(word, snapshot) or ("$" in word and not re.fullmatch(r"-[^=]*", before)):
            yield word


def _exists(word: str, snapshot: Snapshot) -> bool:
    path = posixpath.normpath(re.split(r"::|[^/]*\*", unquoted(word))[0])
    return path == "." or path in snapshot or any(each.startswith(f"{path}/") for each in snapshot.paths)
