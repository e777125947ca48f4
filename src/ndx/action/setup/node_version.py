"""Which Node.js a project runs on."""

import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from semantic_version import NpmSpec, Version

from ndx.action.setup.site import ProjectFolder, Step, line, step
from ndx.languages.tasks.manifests import section, strings
from ndx.languages.tasks.workflows import tested_versions

CURRENT_LTS, OLDEST_SUPPORTED = 26, 22
_LTS_NAMES = {"erbium": 12, "fermium": 14, "gallium": 16, "hydrogen": 18, "iron": 20, "jod": 22, "krypton": 24}
_NUMBER = re.compile(r"\d+(?:\.\d+){0,2}")


def provide_node(site: ProjectFolder, bare: bool) -> list[Step]:
    """A runner's own Node.js is kept if it will do."""
    versions, pin = node_versions(site), _pin(site)
    own = _NUMBER.match((site.ask("node", "--version") or "").removeprefix("v")) if not bare else None
    if own and _allows(_engines(site), own[0]):
        major = int(own[0].partition(".")[0])
        is_fit = not pin and (major >= OLDEST_SUPPORTED or major in _tested(site))
        if is_fit or major == int(versions[0].partition(".")[0]):
            return []
    script = str(Path(__file__).with_name("fetch_node.py"))
    start = shlex.join(site.uv("run", "--python", sys.executable, "--script", script))
    return [step(*(line(start, version, str(site.tools / "node")) for version in versions), optional=bool(own))]


def node_versions(site: ProjectFolder) -> list[str]:
    """The best first. `22` stands for the newest 22, which is also what takes the place of a 22.1.0 that is missing."""
    engines, tested = _engines(site), _tested(site)
    stable = range(CURRENT_LTS, 10, -2)
    majors = [*(major for major in stable if major in tested), *stable]
    allowed = [str(major) for major in majors if _allows(engines, f"{major}.999.999")]
    best = _pin(site) or next(iter(allowed or _NUMBER.findall(engines)), str(CURRENT_LTS))
    return list(dict.fromkeys([best, best.partition(".")[0]]))


def states_version(site: ProjectFolder) -> bool:
    return bool(_pin(site)) or _engines(site) != "*"


def manifests(site: ProjectFolder) -> list[dict[str, Any]]:
    """The project's `package.json`, and those above it."""
    return [_json(site.text(path)) for path in site.upwards("package.json")]


def dev_engine(manifest: dict[str, Any], kind: str) -> dict[str, Any]:
    stated = section(manifest, "devEngines").get(kind)
    return section(stated[0] if isinstance(stated, list) and stated else stated)


def _json(text: str) -> dict[str, Any]:
    try:
        return section(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _pin(site: ProjectFolder) -> str:
    volta = [version for manifest in manifests(site) for version in strings(section(manifest, "volta").get("node"))]
    return _version(site.pinned("node", "nodejs", files=(".nvmrc", ".node-version")) or next(iter(volta), ""))


def _version(text: str) -> str:
    """Empty for `lts/*` and `latest`, which move."""
    number = _NUMBER.match(text.lstrip("v^~"))
    return number[0] if number else str(_LTS_NAMES.get(text.lower().removeprefix("lts/"), ""))


def _engines(site: ProjectFolder) -> str:
    for manifest in manifests(site):
        runtime = dev_engine(manifest, "runtime")
        wanted = strings(runtime.get("version")) if runtime.get("name") == "node" else []
        if stated := wanted or strings(section(manifest, "engines").get("node")):
            return stated[0]
    return "*"


def _tested(site: ProjectFolder) -> set[int]:
    """An old project often says `>=8`, and still fails on a Node.js that its CI has never seen."""
    versions = map(_version, tested_versions(site.snapshot, "node"))
    return {int(version.partition(".")[0]) for version in versions if version}


def _allows(engines: str, version: str) -> bool:
    try:
        return Version.coerce(version) in NpmSpec(re.sub(r"(?<=[<>=~^])\s*v?", "", " ".join(engines.split())))
    except ValueError:
        return True
