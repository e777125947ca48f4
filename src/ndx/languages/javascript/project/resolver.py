"""From a specifier to files, as Node, TypeScript and the bundlers do it."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property

from msgspec import Struct

from ndx.languages.javascript.builtins import NODE_MODULES, names
from ndx.languages.javascript.endings import CODE, TYPESCRIPT, ending, is_declaration, stem
from ndx.languages.javascript.project.aliases import Aliases
from ndx.languages.javascript.project.files import Files, is_under, join, relative, strings, table
from ndx.languages.javascript.project.packages import Package, Packages, match_pattern, split_specifier
from ndx.languages.javascript.project.tsconfig import TsConfigs
from ndx.model.paths import folder_of, name_of

PLATFORMS = ("ios", "android", "native", "web", "windows", "macos")
BUILD_FOLDERS = names("dist build out lib esm cjs es es6 es2015 umd types typings commonjs module output")

_SOURCES_OF = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx", ".ts"), ".mjs": (".mts",), ".cjs": (".cts",)}
_DECLARATION_OF = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_SOURCE_FOLDERS = ("src", "source", "lib", "")
_BUNDLE_FLAVOUR = re.compile(r"(\.(min|esm?|cjs|umd|module|modern|bundle|browser|node|production|development))+$")
_SUFFIX = re.compile(r"\?.*")
# By the package that brings them: aliases that are set up outside any file that we can read.
_FRAMEWORK_ALIASES = {
    "@sveltejs/kit": {"$lib": "src/lib", "$lib/*": "src/lib/*"},
    "nuxt": {"~/*": ["app/*", "*"], "@/*": ["app/*", "*"], "~~/*": "*", "@@/*": "*"},
    "@docusaurus/core": {"@site/*": "*"},
}
_USUAL_ALIASES = {"@/*": "src/*", "~/*": "src/*"}
_VIRTUAL = ("$app/", "$env/", "$service-worker")


class Resolution(Struct, frozen=True):
    files: tuple[str, ...] = ()  # the implementation first, then platform variants and the declaration file
    missing: bool = False  # it looks local, and reaches nothing


class JavaScriptResolver:
    def __init__(self, files: Files, packages: Packages, configs: TsConfigs) -> None:
        self._files = files
        self._packages = packages
        self._configs = configs
        self._aliases = Aliases(files)
        self._modules: dict[tuple[str, bool], tuple[str, ...]] = {}
        self._outputs: dict[Package, tuple[str, ...]] = {}
        self._resolved: dict[tuple[Hashable, ...], Resolution] = {}
        self._standpoint = cache(self._find_standpoint)

    def resolve(self, importer: str, specifier: str) -> Resolution:
        # Neighbours of one kind and with one config mean the same by a relative specifier.
        place = (importer, specifier)
        if place not in self._resolved:
            key = (*self._standpoint(importer), specifier) if specifier.startswith(("./", "../")) else place
            if key not in self._resolved:
                self._resolved[key] = self._resolve(importer, specifier)
            self._resolved[place] = self._resolved[key]
        return self._resolved[place]

    def _find_standpoint(self, importer: str) -> tuple[Hashable, ...]:
        return folder_of(importer), importer.endswith(TYPESCRIPT), self._configs.governing(importer).path

    def _resolve(self, importer: str, specifier: str) -> Resolution:
        specifier = _SUFFIX.sub("", specifier.rpartition("!")[2])
        typed = importer.endswith(TYPESCRIPT)
        if is_relative(specifier):
            return self._relative(importer, specifier, typed)
        if ":" in specifier or not specifier:
            return Resolution()
        aliased = self._aliased(importer, specifier)
        if specifier.startswith("/"):
            return Resolution(
                self._first([*aliased, join(self._packages.owner(importer).folder, specifier[1:])], typed)
            )
        if found := self._first(aliased, typed) or self._bare(importer, specifier, typed):
            return Resolution(found)
        return Resolution(missing=self._looks_local(importer, specifier, bool(aliased)))

    def _aliased(self, importer: str, specifier: str) -> list[str]:
        return self._configs.governing(importer).aliased(specifier) + self._aliases.places(importer, specifier)

    def is_conditional(self, importer: str, specifier: str) -> bool:
        """Whether `exports` or `imports` sends it to different sources, as for Node and for browsers."""
        name, inside = split_specifier(specifier)
        package = self._packages.owner(importer) if specifier.startswith("#") else self._packages.named(name, importer)
        if package is None:
            return False
        offered = match_pattern(package.exports or {}, f"./{inside}" if inside else ".")
        targets = self._own_aliases(package, specifier) if specifier.startswith("#") else offered
        sources = {self.source_of(package, each)[:1] if is_relative(each) else (each,) for each in targets}
        return sum(not is_declaration(source[0]) for source in sources if source) > 1

    def places(self, importer: str, prefix: str) -> list[str]:
        """What the paths start with that an import with this fixed prefix may reach."""
        marked = f"{prefix}\0"  # keeps a trailing slash through normalising
        package = self._packages.owner(importer)
        if is_relative(prefix):
            found = [self._files.join(folder_of(importer), marked)]
        elif prefix.startswith("/"):
            found = [join(package.folder, marked[1:])]
        else:
            config = self._configs.governing(importer)
            base, name, inside = config.folder("baseUrl"), *split_specifier(marked)
            local = self._packages.named(name, importer)
            found = self._aliased(importer, marked)
            found += [join(package.folder, each) for each in self._own_aliases(package, marked)]
            found += [] if base is None else [join(base, marked)]
            found += [join(local.folder, "\0" if inside else "")] if local else []
        return [each.partition("\0")[0] for each in found]

    def module(self, path: str, typed: bool = True) -> tuple[str, ...]:
        """The files for a path that may lack its ending, have that of its compiled form, or be a folder."""
        if (path, typed) not in self._modules:
            self._modules[path, typed] = ()  # a folder's manifest may name the folder
            self._modules[path, typed] = self._as_file(path, typed) or self._as_folder(path, typed)
        return self._modules[path, typed]

    def source_of(self, package: Package, target: str) -> tuple[str, ...]:
        """The source of a path in a manifest, which often names build output."""
        path = self._files.join(package.folder, target)
        built = self._first(self.source_places(package, path), True)
        found = self.module(path)
        return found if found and not (built and self.is_output(package, found[0])) else built

    def source_places(self, package: Package, path: str) -> Iterator[str]:
        """Where the source of this built file may be, without its ending."""
        for config in self._configs.in_folder(package.folder):
            out = (folder for key in ("outDir", "declarationDir") if (folder := config.folder(key)) is not None)
            included = [each.partition("*")[0].rstrip("/") for each in config.lists.get("include", ())]
            for folder in (folder for folder in out if is_under(path, folder)):
                roots = config.options.get("rootDir") or [*included, join(package.folder, "src"), package.folder]
                yield from (self._files.join(root, stem(relative(path, folder))) for root in roots)
        pieces = _BUNDLE_FLAVOUR.sub("", stem(relative(path, package.folder))).split("/")
        yield self._files.join(package.folder, "/".join(["src", *pieces]))
        while len(pieces) > 1 and pieces[0].lstrip(".").partition("-")[0] in BUILD_FOLDERS:
            pieces = pieces[1:]
            places = (self._files.join(package.folder, join(root, *pieces)) for root in _SOURCE_FOLDERS)
            yield from (place for place in places if place != stem(path))

    def is_output(self, package: Package, path: str) -> bool:
        """Whether a file that is checked in lies where the build writes."""
        if package not in self._outputs:
            folders = (config.folder("outDir") for config in self._configs.in_folder(package.folder))
            built = (each for each in (*folders, join(package.folder, "dist")) if each and each != package.folder)
            self._outputs[package] = tuple(f"{each}/" for each in built)
        return path.startswith(self._outputs[package]) and (not path.endswith(TYPESCRIPT) or is_declaration(path))

    def main_of(self, package: Package) -> tuple[str, ...]:
        """What importing the package by its bare name reaches."""
        declared = match_pattern(package.exports, ".") if package.exports else package.mains or ["index"]
        guessed = [join(folder, name) for folder in ("src", "") for name in ("index", "main")] if declared else []
        return self._first_source(package, [*declared, *guessed])

    def _relative(self, importer: str, specifier: str, typed: bool) -> Resolution:
        path = self._files.join(folder_of(importer), specifier)
        is_folder = specifier.endswith("/") or name_of(specifier) in (".", "..")
        found = self._as_folder(path, typed) if is_folder else self.module(path, typed)
        if not found:
            roots = self._configs.governing(importer).options.get("rootDirs", ())
            twins = (join(other, relative(path, root)) for root in roots if is_under(path, root) for other in roots)
            package = self._packages.owner(path)
            is_built = relative(path or ".", package.folder).partition("/")[0] in BUILD_FOLDERS
            found = self._first(twins, typed) or (self._built(package, path) if is_built else ())
        return Resolution(found, missing=not found and not self._files.is_beyond(path))

    def _built(self, package: Package, path: str) -> tuple[str, ...]:
        return self._first([*self.source_places(package, path), *self.source_places(package, f"{path}/index")], True)

    def _bare(self, importer: str, specifier: str, typed: bool) -> tuple[str, ...]:
        name, inside = split_specifier(specifier)
        base = self._configs.governing(importer).folder("baseUrl")
        if name in NODE_MODULES and not (inside and base is not None):
            return ()
        if base is not None and (found := self.module(join(base, specifier), typed)) and importer not in found:
            return found
        package = self._packages.owner(importer)
        if found := self._first_source(package, self._own_aliases(package, specifier)):
            return found
        local = self._packages.named(name, importer)
        if local is None:
            return ()
        if not inside:
            found = self.main_of(local)
        else:
            found = self._first_source(local, match_pattern(local.exports or {}, f"./{inside}") or [inside])
        return () if importer in found else found

    def _own_aliases(self, package: Package, specifier: str) -> list[str]:
        if specifier.startswith("#"):
            return match_pattern(table(package.manifest.get("imports")), specifier)
        known = [aliases for name, aliases in _FRAMEWORK_ALIASES.items() if name in package.dependencies]
        return [target for aliases in (*known, _USUAL_ALIASES) for target in match_pattern(table(aliases), specifier)]

    def _looks_local(self, importer: str, specifier: str, aliased: bool) -> bool:
        name = split_specifier(specifier)[0]
        above = list(self._packages.above(folder_of(importer)))
        if self._packages.named(name, importer) not in (None, *above):
            return True
        if name in NODE_MODULES or specifier.startswith(_VIRTUAL) or any(name in each.dependencies for each in above):
            return False
        if specifier.startswith("#"):
            targets = self._own_aliases(self._packages.owner(importer), specifier)
            return not targets or all(map(is_relative, targets))
        # The catch-all pattern `*` sends third-party names through `paths` too.
        catch_all = "*" in table(self._configs.governing(importer).options.get("paths"))
        home, bare = self._packages.owner(importer).folder, specifier.lstrip("@").partition("/")[0]
        names_folder = "/" in specifier and any(join(home, root, bare) in self._files.folders for root in ("", "src"))
        return (aliased and not catch_all) or specifier.startswith(("@/", "~", "$")) or names_folder

    def _first(self, paths: Iterable[str], typed: bool) -> tuple[str, ...]:
        return next(filter(None, (self.module(self._files.join("", path), typed) for path in paths)), ())

    def _first_source(self, package: Package, targets: Iterable[str]) -> tuple[str, ...]:
        return next(filter(None, (self.source_of(package, target) for target in targets)), ())

    def _as_file(self, path: str, typed: bool) -> tuple[str, ...]:
        sources = [stem(path) + each for each in _SOURCES_OF.get(ending(path), ())]
        order = CODE if typed else (*CODE[4:], *CODE[:4])
        candidates = [*sources[:2], path, *sources] if typed else [path, *sources]
        candidates += [path + each for each in (*order, ".json", ".vue")]
        found = [next((each for each in candidates if each in self._files), "")]
        if not ending(path):
            found += self._variants(path)
        declaration = stem(found[0] or path) + _DECLARATION_OF.get(ending(found[0] or path), ".d.ts")
        if not found[0].endswith(TYPESCRIPT) and declaration in self._files:
            found.append(declaration)
        return tuple(dict.fromkeys(filter(None, found)))

    def _variants(self, path: str) -> list[str]:
        if path not in self._stems_with_variants:
            return []
        names = (f"{path}{suffix}{each}" for suffix in self._suffixes for each in (".js", ".jsx", ".ts", ".tsx"))
        return [name for name in names if name in self._files]

    def shared_stem(self, path: str) -> str:
        """What imports call this file and its variants: `src/button` for `src/button.ios.tsx`."""
        base = stem(path)
        return next((base.removesuffix(each) for each in self._suffixes if base.endswith(each)), base)

    @cached_property
    def _suffixes(self) -> tuple[str, ...]:
        configs = (
            path for path in self._files.ending_in(".json") if name_of(path).startswith(("tsconfig", "jsconfig"))
        )
        options = (table(self._files.json(path).get("compilerOptions")) for path in configs)
        listed = [suffix for each in options for suffix in strings(each.get("moduleSuffixes")) if suffix]
        return tuple(dict.fromkeys([*listed, *(f".{platform}" for platform in PLATFORMS)]))

    @cached_property
    def _stems_with_variants(self) -> set[str]:
        snapshot, endings = self._files.snapshot, tuple(suffix + each for suffix in self._suffixes for each in CODE)
        paths = (*snapshot.paths, *snapshot.surroundings, *snapshot.skipped)
        return {self.shared_stem(path) for path in paths if path.endswith(endings)}

    def _as_folder(self, path: str, typed: bool) -> tuple[str, ...]:
        if (manifest := join(path, "package.json")) in self._files:
            package = Package(path, self._files.json(manifest))
            if found := self._first_source(package, strings(package.manifest.get("main"))):
                return found
        return self._as_file(join(path, "index"), typed)


def is_relative(specifier: str) -> bool:
    return specifier.startswith(("./", "../")) or specifier in (".", "..")
