"""Where a project's import roots are, and which file a dotted name stands for."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from ndx.languages.python.manifests import MANIFESTS, Manifest, read_manifest
from ndx.model.facts import Facts
from ndx.model.paths import folder_of, name_of
from ndx.model.snapshot import Snapshot

ABOVE = ".."  # the root of a scanned folder that is itself a package
_SAMPLES = {"tests", "test", "testing", "examples", "example", "docs", "doc", "fixtures", "vendor", "third_party"}


def upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def join(folder: str, rest: str) -> str:
    return f"{folder}/{rest}" if folder and rest else folder or rest


def location_of(path: str) -> str:
    """A module's path without its ending; for a package, its folder."""
    stem = path.rpartition(".")[0]
    return folder_of(stem) if stem.rpartition("/")[2] == "__init__" else stem


def _common_length(root: str, folder: str) -> int:
    return next(len(above) for above in upwards(root) if not above or f"{folder}/".startswith(f"{above}/"))


class Layout:
    """Works on locations: `src/shop/orders` for the module, `src/shop` for the package or namespace folder."""

    def __init__(self, snapshot: Snapshot, facts: Mapping[str, Facts]) -> None:
        self._snapshot = snapshot
        self._facts = facts
        self.folders = {above for folder in {folder_of(path) for path in facts} for above in upwards(folder)}
        self._roots: dict[tuple[str, bool], tuple[str, ...]] = {}
        self._located: dict[tuple[tuple[str, ...], str], list[str]] = {}
        self._names: dict[str, str] = {}
        self._manifests: dict[str, Manifest] = {}
        self._workspaces: dict[str, str] = {}
        self._declared: dict[str, list[str]] = {}
        self._named_from: dict[str, list[str]] = {}
        self._package_roots: dict[str, str | None] = {}
        self._shared_namespaces: dict[str, bool] = {}

    def file(self, location: str) -> str | None:
        return self._files.get(location)

    @cached_property
    def _files(self) -> dict[str, str]:
        """A later file wins: a package over a module, and either over a stub."""
        ranked = sorted(self._facts, key=lambda path: (path.endswith(".py"), "/__init__." in f"/{path}"))
        return {location_of(path): path for path in ranked}

    def is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self._facts and folder not in self._roots_with_init

    @cached_property
    def _roots_with_init(self) -> set[str]:
        """Folders that have an `__init__.py`, but whose modules are imported by their bare names."""
        children: dict[str, set[str]] = defaultdict(set)
        programs: set[str] = set()
        packages = set()
        for path, facts in self._facts.items():
            specifiers = {binding.specifier for binding in facts.imports} - {""}
            heads = {each.partition(".")[0] for each in specifiers} - sys.stdlib_module_names
            holders = [above for above in upwards(folder_of(path)) if join(above, "__init__.py") in self._facts]
            programs.update(holders[:1] if facts.runs_as_program else ())
            for depth, folder in enumerate(holders):
                own_names = {name_of(each) or self._snapshot.name for each in holders[depth:]}
                climbs = "." * (depth + 1)
                if heads & own_names or ("" in heads and any(each.startswith(climbs) for each in specifiers)):
                    packages.add(folder)
                else:
                    places = (join(folder, head) for head in heads if head)
                    children[folder].update(each for each in places if self.file(each) not in (None, path))
        for folder in (each for each in self.folders if name_of(each) == "src"):
            programs.add(folder)
            children[folder].update(head for head in self.imported_heads if head and self.file(join(folder, head)))
        # One such import may mean an installed package of the same name.
        return {folder for folder, found in children.items() if len(found) > (folder not in programs)} - packages

    def workspace(self, folder: str) -> str:
        if folder not in self._workspaces:
            here = any(join(folder, name) in self._snapshot for name in MANIFESTS) and not self.is_package(folder)
            self._workspaces[folder] = folder if here or not folder else self.workspace(folder_of(folder))
        return self._workspaces[folder]

    def manifest(self, workspace: str) -> Manifest:
        """The top folder's may lie above the scanned folder."""
        if workspace not in self._manifests:
            home = workspace
            if not workspace and (self.is_package("") or not any(name in self._snapshot for name in MANIFESTS)):
                above = (folder_of(p) for p in self._snapshot.surroundings if p.lstrip("./") in MANIFESTS)
                home = min(above, key=len, default="")
            self._manifests[workspace] = read_manifest(self._snapshot, home)
        return self._manifests[workspace]

    @cached_property
    def workspaces(self) -> list[str]:
        return sorted({self.workspace(folder) for folder in self.folders})

    def declared_roots(self, workspace: str) -> list[str]:
        if workspace not in self._declared:
            named = (posixpath.normpath(join(workspace, root)) for root in (*self.manifest(workspace).roots, "src"))
            roots = (root for root in (*named, workspace) if root in self.folders)
            self._declared[workspace] = [root for root in roots if not self.is_package(root)]
        return self._declared[workspace]

    def package_root(self, folder: str) -> str | None:
        """The folder above the outermost package that this one is in, if it is in any."""
        if folder not in self._package_roots:
            self._package_roots[folder] = self._find_package_root(folder)
        return self._package_roots[folder]

    def _find_package_root(self, folder: str) -> str | None:
        workspace, outermost = self.workspace(folder), None
        for above in upwards(folder):
            outermost = above if self.is_package(above) else outermost
            if above == workspace:
                break
        return None if outermost is None else folder_of(outermost) if outermost else ABOVE

    def roots(self, folder: str, program: bool = False) -> tuple[str, ...]:
        """Where a file in this folder looks for a top-level name, in order."""
        if (folder, program) not in self._roots:
            base = self.package_root(folder)
            first = [base] if base is not None else [folder] if program else []
            workspaces = dict.fromkeys(map(self.workspace, upwards(folder)))
            declared = [root for workspace in workspaces for root in self.declared_roots(workspace)]
            loose = [above for above in upwards(folder) if not self.is_package(above)]
            nearest = sorted(self._shared_roots, key=lambda root: -_common_length(root, folder))
            # A folder of modules that import each other by bare name comes before its parents.
            own = [folder] if base is None else []
            self._roots[folder, program] = tuple(dict.fromkeys([*first, *declared, *own, *loose, *nearest, *first]))
        return self._roots[folder, program]

    @cached_property
    def _shared_roots(self) -> list[str]:
        """Roots whose packages may be installed, so that any file can import them."""
        declared = {root for workspace in self.workspaces for root in self.declared_roots(workspace)}
        implied = {self.package_root(folder) for folder in self.folders if self.is_package(folder)}
        roots = (root for root in declared | implied if root is not None and root != ABOVE)
        return sorted(root for root in roots if _SAMPLES.isdisjoint(root.split("/")))

    def under(self, root: str, name: str) -> str | None:
        if root != ABOVE:
            return join(root, name.replace(".", "/"))
        head, _, rest = name.partition(".")
        return rest.replace(".", "/") if head == self._snapshot.name else None

    def locate(self, folder: str, name: str, program: bool = False) -> list[str]:
        """The locations that an absolute name may have, best first; none if it is from outside the project."""
        head = name.partition(".")[0]
        roots = self._roots_for(head, folder, program)
        if (roots, name) not in self._located:
            self._located[roots, name] = self._search(roots, head, name)
        return self._located[roots, name]

    def _search(self, roots: tuple[str, ...], head: str, name: str) -> list[str]:
        found: list[str] = []
        for root in roots:
            top, location = self.under(root, head), self.under(root, name)
            if top is None or location is None:
                continue
            init = self.file(top)
            if init or top in self.folders:
                found.append(location)
            if init and not self._is_shared_namespace(init):
                # A real package hides the namespace folders before it, and everything after it.
                return found[::-1] if len(found) > 1 and self.file(location) else found
        return found

    def _roots_for(self, head: str, folder: str, program: bool) -> tuple[str, ...]:
        if head not in sys.stdlib_module_names:
            return self.roots(folder, program)
        if folder and not program:
            return ()
        # Only a program's own folder comes before the standard library on the path.
        shadows = program and not self.is_package(folder) and head not in sys.builtin_module_names
        own = (folder,) if shadows or (not folder and not self.is_package(folder)) else ()
        return tuple(root for root in own if self.file(join(root, head)))

    def _is_shared_namespace(self, init: str) -> bool:
        facts = self._facts[init]
        if init not in self._shared_namespaces:
            has_path = any(each.name == "__path__" for each in facts.definitions)
            self._shared_namespaces[init] = has_path or "declare_namespace" in facts.words_of("")
        return self._shared_namespaces[init]

    @cached_property
    def imported_heads(self) -> set[str]:
        specifiers = {binding.specifier for facts in self._facts.values() for binding in facts.imports}
        return {specifier.partition(".")[0] for specifier in specifiers}

    def name(self, path: str) -> str:
        """A file's dotted name: from the root that the project's own imports use, or else the likeliest one."""
        if path not in self._names:
            names = self.names(path)
            self._names[path] = next(
                (each for each in names if each.partition(".")[0] in self.imported_heads), names[0]
            )
        return self._names[path]

    def names(self, path: str) -> list[str]:
        location, folder = location_of(path), folder_of(path)
        while folder not in self.folders:
            folder = folder_of(folder)
        if self.package_root(folder) == ABOVE:
            return [join(self._snapshot.name, location).replace("/", ".")]
        above = [root for root in self._naming_roots(folder) if location.startswith(root and f"{root}/")]
        return [location[len(root) :].lstrip("/").replace("/", ".") for root in above] or [""]

    def _naming_roots(self, folder: str) -> list[str]:
        if folder not in self._named_from:
            base, declared = self.package_root(folder), self.declared_roots(self.workspace(folder))
            roots = [*declared[:-1], *([] if base is None else [base]), *declared[-1:], *upwards(folder)]
            self._named_from[folder] = [root for root in dict.fromkeys(roots) if not self.is_package(root)]
        return self._named_from[folder]
