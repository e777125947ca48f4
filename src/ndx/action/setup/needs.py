"""What a Python project's own test task installs: tox's `deps`, a Hatch environment, the `pip install` of its CI."""

import posixpath
import re
from dataclasses import dataclass, field

from ndx.action.setup.site import ProjectFolder
from ndx.languages.tasks.catalog import tasks_for_testing
from ndx.languages.tasks.task import Invocation, unquoted

_OWN_PACKAGE = re.compile(r"\.?/?\[([\w, .-]+)\]")
_BY_NAME = re.compile(r"([A-Za-z][\w.-]*)(\[[\w, -]+\])? *([<>=!~;][^@/]*)?")
_NOT_FOR_TESTS = re.compile(
    r"pip|wheel|uv|build|twine|tox.*|nox.*|hatch|poetry.*|pdm|pipenv|codecov|coveralls|pre.commit"
)
_EXTRAS, _GROUPS = ("--extra", "--extras", "-E"), ("--group", "--only-group", "--with", "-G", "-dG")


@dataclass
class Needs:
    extras: list[str] = field(default_factory=list)  # `*` for all
    groups: list[str] = field(default_factory=list)  # PDM also calls an extra a group
    files: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)


def needs_of_tests(site: ProjectFolder) -> Needs:
    """Those of the first task that names any."""
    for task in tasks_for_testing(site.snapshot):
        needs = Needs()
        for call in task.invocations:
            _read(call.launched() if call.program == "python" else call, needs, site)
        if needs != Needs():
            return needs
    return Needs()


def _read(call: Invocation, needs: Needs, site: ProjectFolder) -> None:
    if call.program not in ("pip", "pip3", "uv", "poetry", "pdm"):
        return
    words = [part for word in call.arguments for part in _split(unquoted(word))]
    is_pip = "install" in words[:2] and (call.program.startswith("pip") or words[0] == "pip")
    needs.extras += ["*"] if "--all-extras" in words else []
    for before, word in zip(("", *words), words, strict=False):
        if before in _EXTRAS or before in _GROUPS:
            (needs.extras if before in _EXTRAS else needs.groups).extend(re.split(r"[, ]+", word))
        elif is_pip and before in ("-r", "--requirement"):
            needs.files += filter(site.has, [posixpath.normpath(word)])
        elif is_pip and (own := _OWN_PACKAGE.fullmatch(word)):
            needs.extras += re.split(r"[, ]+", own[1])
        elif is_pip and _is_package(word, before, site):
            needs.packages.append(word)


def _split(word: str) -> list[str]:
    """`--extra=a` and `-rfile` are two words each."""
    joined = re.fullmatch(r"(--[\w-]+)=(.*)|(-[rec])(.+)", word)
    return [part for part in joined.groups() if part] if joined else [word]


def _is_package(word: str, before: str, site: ProjectFolder) -> bool:
    named = _BY_NAME.fullmatch(word)
    is_value = before.startswith("-") and before not in ("-U", "--upgrade", "-q", "--quiet", "--user", "--system")
    if not named or is_value or word in ("pip", "install") or "$" in word or site.has(word):
        return False
    return not _NOT_FOR_TESTS.fullmatch(named[1].lower())
