"""A Python project's requirements files, and the versions that it holds back."""

import json
import re

from ndx.action.setup.site import ProjectFolder
from ndx.languages.tasks.manifests import section, strings

FOR_TESTS = ("test", "tests", "testing", "dev", "develop", "development", "lint", "typing")
_KINDS = "|".join((*FOR_TESTS, "base", "common", "local"))
_REQUIREMENTS = re.compile(rf"(({_KINDS})[-_]|tests?/)?requirements([-_./]({_KINDS}))?\.txt")
_BOUNDED = re.compile(r"[\w.\[\],-]+ *(?:[>!]=? *[\w.*]+ *, *)*(?:==|~=|<)[^#\\]*")


def requirements_files(site: ProjectFolder) -> list[str]:
    """Those for running and testing it; the main one first."""
    files = filter(_REQUIREMENTS.fullmatch, site.snapshot.ordered)
    return sorted(files, key=lambda path: any(kind in path for kind in (*FOR_TESTS, "local")))


def pinned_requirements(site: ProjectFolder) -> list[str]:
    """With an upper bound. Any other has a release for the newest Python, or can be expected to."""
    lines = [
        *(f"{name}{section(entry).get('version', '')}" for name, entry in _pipfile_lock(site).items()),
        *(line for path in requirements_files(site) for line in site.text(path).splitlines()),
        *strings(section(site.toml("pyproject.toml"), "project").get("dependencies")),
    ]
    bounded = (found[0].partition(" --")[0].strip() for found in map(_BOUNDED.match, lines) if found)
    return list({re.split(r"[^\w.-]", each)[0].lower(): each for each in reversed(list(bounded))}.values())


def _pipfile_lock(site: ProjectFolder) -> dict[str, object]:
    try:
        lock = json.loads(site.text("Pipfile.lock"))
    except (ValueError, RecursionError):
        return {}
    return section(lock, "default") | section(lock, "develop")
