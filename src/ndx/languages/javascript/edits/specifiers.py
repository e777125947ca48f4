"""How one file should spell the path of another."""

from collections.abc import Iterator, Mapping

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.languages.javascript.endings import JAVASCRIPT, TYPESCRIPT, ending, is_declaration, stem
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.project.files import is_under, join, relative
from ndx.languages.javascript.project.packages import match_pattern, split_specifier
from ndx.languages.javascript.project.resolver import PLATFORMS, is_relative
from ndx.model.facts import Import
from ndx.model.patch import Patch
from ndx.model.paths import folder_of, name_of

_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs", ".d.ts": ".js"}


class Speller:
    """`arriving` are the files that are about to exist; `leaving`, those that are about to go."""

    def __init__(self, code: Codebase, arriving: tuple[str, ...] = (), leaving: tuple[str, ...] = ()) -> None:
        self._code = code
        changes: dict[str, bytes | None] = {path: b"" for path in arriving if path not in code.snapshot}
        changes |= dict.fromkeys(leaving)
        self._after = code.after(Patch(changes)) if changes else code

    def spell(self, importer: str, target: str, like: Edge | None = None, author: str = "") -> str:
        """In the style of the import `like`, or else in that of the file `author`, by default the importer."""
        models = [like] if like else []
        own = [edge for path in (importer, author) if path in self._code.facts for edge in self._written_in(path)]
        # Projects tend to spell near files one way and far ones another.
        is_near = folder_of(importer) == folder_of(target)
        models += sorted(own, key=lambda edge: (folder_of(edge.source) == folder_of(edge.target)) != is_near)
        resolver = survey_of(self._after, importer).resolver
        for specifier in self._candidates(importer, target, models):
            if target in resolver.resolve(importer, specifier).files and self._is_offered(importer, specifier):
                return specifier + "".join((like.via.specifier if like else "").partition("?")[1:])
        raise CannotEditError(f"`{importer}` has no sure way to name `{target}`")

    def _is_offered(self, importer: str, specifier: str) -> bool:
        """Our resolver guesses at the source behind a package's name. Node goes only by what the package offers."""
        survey, (name, inside) = survey_of(self._after, importer), split_specifier(specifier)
        if is_relative(specifier) or survey.configs.governing(importer).aliased(specifier):
            return True
        package = survey.packages.named(name, importer)
        if package is None or not inside:
            return True
        if package.exports is not None:
            return bool(match_pattern(package.exports, f"./{inside}"))
        return package is not survey.packages.owner(importer) and bool(
            survey.resolver.module(join(package.folder, inside))
        )

    def rebase(self, old: str, new: str, binding: Import, moves: Mapping[str, str] | None = None) -> str:
        """A relative specifier of the file `old`, as the file `new` has to write it."""
        if not survey_of(self._code, old).resolver.resolve(old, binding.specifier).files:
            raise CannotEditError(f"`{old}` imports `{binding.specifier}`, which cannot be resolved")
        edge = self._code.edge(old, binding)
        if edge and moves and edge.target in moves:
            return self.spell(new, moves[edge.target], like=edge)
        path = relative(join(folder_of(old), binding.specifier) or ".", folder_of(new))
        return path if is_relative(path) else f"./{path}"

    def _written_in(self, path: str) -> list[Edge]:
        return [edge for edge in self._code.imports(path) if ending(edge.target) and edge.via.local]

    def _candidates(self, importer: str, target: str, models: list[Edge]) -> Iterator[str]:
        if models and not is_relative(models[0].via.specifier):
            for aliased in (each for each in models if not is_relative(each.via.specifier)):
                yield from _aliased(aliased, target)
        model = next((each for each in models if is_relative(each.via.specifier)), None) or self._any_relative(importer)
        written = model.via.specifier if model else self._default_spelling(importer)
        for tail in (_with_ending(target, written, importer), _with_ending(target, "x.js", importer), target):
            path = relative(tail or ".", folder_of(importer))
            path = f"{path}/index" if not path.strip("./") and written.strip("./") else path
            yield path if is_relative(path) else f"./{path}"

    def _any_relative(self, importer: str) -> Edge | None:
        packages = survey_of(self._after, importer).packages
        same = (path for path in self._code.paths if ending(path) == ending(importer))
        peers = (path for path in same if packages.owner(path) is packages.owner(importer))
        sources = (path for path in peers if self._code.role(path) == "source")
        return next(
            (edge for path in sources for edge in self._written_in(path) if is_relative(edge.via.specifier)), None
        )

    def _default_spelling(self, importer: str) -> str:
        survey = survey_of(self._after, importer)
        is_es_module = survey.packages.owner(importer).manifest.get("type") == "module" or importer.endswith(
            (".mjs", ".mts")
        )
        return "x.js" if is_es_module else "x"


def _with_ending(target: str, like: str, importer: str) -> str:
    """The target's path, ending the way that `like` ends."""
    own, written = ending(target), ending(like.partition("?")[0])
    if not own or (written in TYPESCRIPT and not is_declaration(target)):
        return target
    if written in JAVASCRIPT or own in (".mjs", ".cjs", ".mts", ".cts"):
        keeps_jsx = written == ".jsx" and own == ".tsx" and importer.endswith(TYPESCRIPT)
        return stem(target) + (".jsx" if keeps_jsx else _COMPILED.get(own, own))
    base, _, platform = stem(target).rpartition(".")
    path = base if platform in PLATFORMS else stem(target)
    return folder_of(path) if name_of(path) == "index" and name_of(like) != "index" else path


def _aliased(model: Edge, target: str) -> Iterator[str]:
    """What `@/shop/cart` has in common with `src/shop/cart.ts` tells that `@` stands for `src`."""
    written = model.via.specifier.partition("?")[0]
    alias, folder = stem(written).split("/"), stem(model.target).split("/")
    if folder[-1] == "index" != alias[-1]:
        folder.pop()
    found = [(alias[:], folder[:])]
    while alias and folder and alias[-1] == folder[-1]:
        alias, folder = alias[:-1], folder[:-1]
        found.append((alias, folder))
    path = _with_ending(target, written, model.source)
    for alias, folder in found:
        if is_under(path, "/".join(folder)):
            yield join("/".join(alias), relative(path, "/".join(folder)))
