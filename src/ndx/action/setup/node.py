"""Commands that install a JavaScript project with npm, pnpm, Yarn or Bun."""

import posixpath
import re
import shlex
from typing import NamedTuple

from ndx.action.setup.node_version import dev_engine, manifests
from ndx.action.setup.site import ProjectFolder, Step, line, step
from ndx.languages.tasks.manifests import is_aside, section, strings

_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
_PNPM_FOR_LOCK = {"5": "7", "6": "8"}
_YARN_FOR_LOCK = {"4": "2", "5": "3", "6": "3"}
_NPM = "npm install --no-audit --no-fund"
_DEPENDS = re.compile(r'"(dependencies|devDependencies|workspaces)"\s*:\s*[{\[]\s*"')
_VERSION = re.compile(r"[\d^~<>=][\w.^~<>=|* -]*")  # and no address, which npm would fetch


class PackageManager(NamedTuple):
    name: str
    version: str  # or a range
    is_pinned: bool
    lock: str  # its path; empty if there is none

    @property
    def major(self) -> str:
        return "".join(re.findall(r"\d+", self.version)[:1])


def project_folders(site: ProjectFolder) -> list[str]:
    """The project's own, or else the outermost that have a `package.json`; and those that have a lock file too."""
    folders = [posixpath.dirname(path) for path in site.snapshot.ordered if posixpath.basename(path) == "package.json"]
    found = [""] if site.nearest("package.json") else []
    for folder in sorted((each for each in folders if each and not is_aside(each)), key=len):
        is_locked = any(site.has(f"{folder}/{name}") for name in _LOCKS)
        if is_locked or not any(f"{folder}/".startswith(f"{other}/".lstrip("/")) for other in found):
            found.append(folder)
    return found


def package_manager(site: ProjectFolder) -> PackageManager:
    """The one that `package.json` names, or else the one that wrote the lock file."""
    named = [each for manifest in manifests(site) for each in _named(manifest) if each[0] in _LOCKS.values()]
    locks = site.upwards(*_LOCKS) if site.nearest("package.json") else []
    locks = [path for path in locks if posixpath.dirname(path) == posixpath.dirname(locks[0])]
    unlocked = "pnpm" if site.nearest("pnpm-workspace.yaml") else "npm"
    name = named[0][0] if named else _LOCKS[posixpath.basename(locks[0])] if locks else unlocked
    lock = next((path for path in locks if _LOCKS[posixpath.basename(path)] == name), "")
    engines = [version for manifest in manifests(site) for version in strings(section(manifest, "engines").get(name))]
    stated = [*(version for each, version in named[:1]), site.pinned(name, files=[f".{name}-version"])]
    if pinned := next(filter(_VERSION.fullmatch, stated), ""):
        return PackageManager(name, pinned, True, lock)
    usual = _version_for(name, site.text(lock))
    # `>=8` would give the newest, which need not read the lock file.
    bounded = [each for each in engines if _VERSION.fullmatch(each) and not each.startswith(">") and name != "npm"]
    return PackageManager(name, next(iter(bounded), usual), False, lock)


def provide_manager(site: ProjectFolder) -> list[Step]:
    manager = package_manager(site)
    start = line(f"{_NPM} --global", "--prefix", str(site.tools))
    if site.mentions("corepack"):
        return [step(line(start, "corepack@0.34"))]
    if not manager.is_pinned and (manager.name == "npm" or _has_fitting(site, manager)):
        return []
    package = "@yarnpkg/cli-dist" if manager.name == "yarn" and manager.major not in ("0", "1") else manager.name
    attempts = (line(start, "--force", f"{package}@{version}") for version in (manager.version, manager.major))
    return [step(*attempts, optional=manager.name == "npm")]


def install_packages(site: ProjectFolder) -> list[Step]:
    """As locked; and if the lock file is out of date, as near to it as possible. A change to it is undone later."""
    manager, folder = package_manager(site), install_folder(site)
    if not (manager.lock or _DEPENDS.search(site.text(posixpath.join(folder, "package.json")))):
        return []
    unlocked = _NPM if manager.lock else f"{_NPM} --no-package-lock"
    frozen, *loose = {
        "npm": ("npm ci --no-audit --no-fund", unlocked, f"{unlocked} --legacy-peer-deps"),
        "pnpm": ("pnpm install --frozen-lockfile", "pnpm install --no-frozen-lockfile"),
        "bun": ("bun install --frozen-lockfile", "bun install --no-save"),
        "yarn": ("yarn install --frozen-lockfile --ignore-engines", "yarn install --pure-lockfile --ignore-engines")
        if manager.major in ("0", "1")
        else ("yarn install --immutable", "yarn install --no-immutable"),
    }[manager.name]
    start = f"cd {shlex.quote(folder)} && " if folder else ""
    return [step(*(start + attempt for attempt in ([frozen] if manager.lock else []) + loose))]


def install_folder(site: ProjectFolder) -> str:
    return posixpath.dirname(package_manager(site).lock or site.nearest("package.json"))


def _named(manifest: dict[str, object]) -> list[tuple[str, str]]:
    found = [tuple(text.partition("+")[0].partition("@")[::2]) for text in strings(manifest.get("packageManager"))]
    engine = dev_engine(manifest, "packageManager")
    return [*((name, version) for name, version in found), (str(engine.get("name")), str(engine.get("version", "")))]


def _version_for(name: str, lock: str) -> str:
    if name == "pnpm":
        version = re.search(r"lockfileVersion: *['\"]?(\d+)", lock)
        return _PNPM_FOR_LOCK.get(version[1] if version else "", "10")
    berry = re.search(r"(?m)^__metadata:\s+version: (\d+)", lock)
    return _YARN_FOR_LOCK.get(berry[1], "4") if berry else "1"


def _has_fitting(site: ProjectFolder, manager: PackageManager) -> bool:
    own = site.ask(manager.name, "--version") or ""
    return own.partition(".")[0] == manager.major
