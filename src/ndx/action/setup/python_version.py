"""Which Python a project runs on."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from ndx.action.setup.pins import pinned_requirements
from ndx.action.setup.site import ProjectFolder
from ndx.languages.tasks.manifests import section, strings, toml_of
from ndx.languages.tasks.workflows import tested_versions

_OLDEST, _NEWEST = 8, 15  # the minor versions that uv can download
_LINUX_WHEEL = re.compile(r"([\w.]+)-[\w.!+%]+(?:-\d\w*)?-((?:cp|py)[\w.]+)-(\w+)-([\w.]*(?:linux|any)[\w.]*)\.whl")
# Locked only for the old Pythons that lack what they hold.
_BACKPORTS = ("backports", "typed_ast", "pickle5")


def python_requests(site: ProjectFolder, lock: str) -> list[str]:
    """For `uv venv --python`, the best first. The later ones are for a machine that cannot download it."""
    allowed = _allowed(site, lock)
    anything = str(allowed) or ">=3.8"
    if pin := _pin(site):
        return [pin, re.sub(r"^(3\.\d+)\..*", r"\1", pin), anything]
    minors = [minor for minor in _by_preference(site) if any(f"3.{minor}.{patch}" in allowed for patch in range(40))]
    if not minors:
        return [anything]
    best = _with_most_wheels(minors, _source_builds(site, lock))
    is_whole = f"3.{best}.0" in allowed and f"3.{best}.99" in allowed
    return [f"3.{best}" if is_whole else f"==3.{best}.*,{allowed}", anything]


def _pin(site: ProjectFolder) -> str:
    pipfile = section(site.toml("Pipfile"), "requires")
    stated = [
        site.pinned("python", files=[".python-version"]),
        *strings(pipfile.get("python_full_version") or pipfile.get("python_version")),
        site.text("runtime.txt").strip().removeprefix("python-"),
    ]
    # pyenv's file may also name a virtual environment.
    return next((found[0] for text in stated if (found := re.match(r"(pypy@?)?3\.\d+(\.\d+)?t?", text))), "")


def _allowed(site: ProjectFolder, lock: str) -> SpecifierSet:
    manifest = site.toml(site.nearest("pyproject.toml"))
    legacy = site.text("setup.cfg") + site.text("setup.py")
    stated = [
        *strings(section(manifest, "project").get("requires-python")),
        *map(_from_poetry, strings(section(manifest, "tool", "poetry", "dependencies").get("python"))),
        *re.findall(r"""python_requires *= *["']?([<>=!~][^"'\n#]+)""", legacy),
        *(re.findall(r'(?m)^requires-python = "(.*)"', site.text(lock)) if lock.endswith("uv.lock") else ()),
    ]
    allowed = SpecifierSet()
    for text in stated:
        try:
            allowed &= text.strip()
        except InvalidSpecifier:
            continue  # the installer will say what is wrong with it
    return allowed


def _from_poetry(constraint: str) -> str:
    short = re.fullmatch(r"([~^]?)(3\.\d+)(\.\d+|\.\*)?", constraint.strip())
    if not short:
        return constraint
    lowest = f">={short[2]}{(short[3] or '').removesuffix('.*')}"
    return lowest if short[1] == "^" else f"{lowest},=={short[2]}.*"


def _by_preference(site: ProjectFolder) -> list[int]:
    """The machine's own, then older ones, then newer ones. Those that the project's CI has not reached come last."""
    own = re.search(r"3\.(\d+)", site.ask("python3", "--version") or "")
    here = int(own[1]) if own else sys.version_info.minor
    tested = [re.match(r"3\.(\d+|x)", text) for text in tested_versions(site.snapshot, "python")]
    minors = [_NEWEST if found[1] == "x" else int(found[1]) for found in tested if found] or [_OLDEST, _NEWEST]
    order = [*range(here, _OLDEST - 1, -1), *range(here + 1, _NEWEST + 1)]
    return sorted(order, key=lambda minor: max(minor - max(minors), min(minors) - minor, 0))


def _with_most_wheels(minors: Sequence[int], source_builds: Callable[[int], float]) -> int:
    counts = {}
    for minor in minors:
        counts[minor] = source_builds(minor)
        if not counts[minor]:
            break
    return min(counts, key=counts.__getitem__)


def _source_builds(site: ProjectFolder, lock: str) -> Callable[[int], float]:
    """How many of the locked packages would have to be compiled, for a minor version."""
    wheels = defaultdict(list)
    for name, python, abi, _ in _LINUX_WHEEL.findall(site.text(lock)):
        if not name.startswith(_BACKPORTS):
            wheels[name.lower()].append((python, abi))
    if wheels:
        return lambda minor: sum(not _has_wheel(tags, minor) for tags in wheels.values())
    pins = pinned_requirements(site)
    return lambda minor: _asked_of_the_index(site, pins, minor) if pins else 0


def _has_wheel(tags: Iterable[tuple[str, str]], minor: int) -> bool:
    return any(
        python.startswith("py")
        or abi == f"cp3{minor}"
        or (abi == "abi3" and python[3:].isdigit() and int(python[3:]) <= minor)
        for python, abi in tags
    )


def _asked_of_the_index(site: ProjectFolder, pins: Sequence[str], minor: int) -> float:
    options = ("--no-deps", "--format=pylock.toml", f"--python-version=3.{minor}")
    answer = site.ask(*site.uv("pip", "compile", "--python", sys.executable, *options, "-"), stdin="\n".join(pins))
    if answer is None:
        return float("inf")
    return sum("wheels" not in package for package in toml_of(answer).get("packages", ()))
