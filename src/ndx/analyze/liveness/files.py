"""The ways in which a file is loaded without being imported."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, partial

from ndx.analyze.liveness.configs import mention_of
from ndx.analyze.liveness.loaders import Loaders, module_name
from ndx.analyze.liveness.reach import Reach
from ndx.analyze.liveness.shapes import is_convention
from ndx.analyze.liveness.unrun import why_read_unrun
from ndx.index.marks import mark_of, mark_of_file
from ndx.index.outside import OutsideFiles, is_doc
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of, folders_above, name_of
from ndx.safety.purity import effect_of, module_effect
from ndx.safety.reflection import reflector

_ENTRY_NAMES = frozenset({"main", "handler", "lambda_handler", "app", "application", "create_app"})
_RUN_BY_HAND = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|bench(marks?)?|scripts?|tools|bin|public|static)/")
_READ_BY_A_TOOL = re.compile(r"(^|/)\.|(^|[/._-])(conf|config|settings)[._-][^/]*$|(^|/)settings/")
_DESCRIPTION = re.compile(r"\w+\.(displayName|propTypes|defaultProps) =")
_LISTS_FILES = re.compile(r"^(node:)?(fs|os|pathlib|pkgutil|subprocess|child_process|importlib)\b|glob")
_FEW_DEFINITIONS = 3  # a file with more, and with exports, was written to be imported
PICKLED = "the project pickles, so saved data could name it"


class FileJudge:
    def __init__(self, reach: Reach, loaders: Loaders) -> None:
        self._reach, self._loaders = reach, loaders
        self._code, self._index, self._heard = reach.code, reach.index, reach.heard
        self.mention = cache(partial(mention_of, reach.code))

    def candidates(self) -> list[Symbol]:
        self.__dict__.pop("_folders_in_use", None)
        return [Symbol(path, "") for path in self._code.paths if path not in self._reach.files]

    def is_named(self, symbol: Symbol) -> bool:
        path, name = symbol.path, self._name(symbol.path)
        if self._code.facts[path].ambient:
            return False  # follows its companion
        if self._is_run_by_hand(path) or _READ_BY_A_TOOL.search(path) or not name.isascii():
            return True
        if self.mention(path).purpose in ("run", "cited", "read") or self._lies_in_named_folder(path):
            return True
        if path in self._loaders.open_to and self._is_spoken_of(name):
            return True
        words = OutsideFiles.of(self._code).config_words
        if name in words and any(
            each.name in words for each in self._code.facts[path].definitions if each.name != name
        ):
            return True  # a notebook or a script with no ending imports it
        return bool(self._index.frameworks.finder(path, "auto_imported")) and self._is_auto_imported(path)

    def is_kept(self, symbol: Symbol) -> bool:
        path, facts = symbol.path, self._code.facts[symbol.path]
        if facts.ambient:
            return False
        if mark_of_file(self._code, path) == "keep" or any(self._has_mark(path, "keep")):
            return True
        line = module_effect(self._code, path)
        # A statement that defines nothing is what a script consists of.
        is_bare = line and not self._index.owner_at(path, line) and not self._code.importers(path)
        if is_bare and not any(each.exported for each in facts.definitions if facts.exports is not None):
            return True
        return any(self._is_unreferenced_company(files, whole=True) for files in self._companies(path))

    def needed_index_files(self) -> list[str]:
        """A package's `__init__.py` or index file goes only together with everything else in its folder."""
        code, unreached = self._code, {path for path, _ in self.candidates()}
        index_files = {
            path for path in unreached if code.survey(path).is_index_file(path) and code.facts[path].exports is None
        }
        staying = _folders_of(code.snapshot.paths - unreached) if index_files else set()
        going = _folders_of(unreached - index_files)
        return [path for path in index_files if folder_of(path) in staying or folder_of(path) not in going]

    def doubt(self, symbol: Symbol) -> str:
        return "" if self._code.facts[symbol.path].ambient else next(self._doubts(symbol.path), "")

    def _doubts(self, path: str) -> Iterator[str]:
        code, name = self._code, self._name(path)
        if doubt := self._reach.maybe_escaped.get(path):
            yield doubt
        if loader := self._loaders.open_to.get(path):
            yield f"`{loader}` imports modules by a computed name"
        if framework := self._index.frameworks.finder(path, "auto_imported"):
            yield f"{framework} imports such files by itself"
        if holder := self.mention(path).holder:
            yield f"`{holder}` lists it"
        if self._is_spoken_of(name) or (name in self._heard.text_words and name in code.survey(path).spellings(path)):
            yield f"a string or a config file has the name `{name}`"
        if fragment := self._heard.fragment_for(name) or self._heard.fragment_for(name_of(path), least=7):
            yield f"its name fits the string `{fragment}`"
        if _RUN_BY_HAND.search(path) or not _ENTRY_NAMES.isdisjoint(self._index.names.of(path).defined):
            yield "it looks like something that is run by hand, or by a host"
        if self._is_named_in_strings(name_of(folder_of(path))):
            yield "a string has the name of its folder"
        if not self._reach.escaped.isdisjoint(code.survey(path).loads_first(path)):
            yield "its package is handed around"
        yield from self._doubts_from_content(path)

    def _doubts_from_content(self, path: str) -> Iterator[str]:
        code, facts = self._code, self._code.facts[path]
        if known := next(self._known_exports(path), ""):
            yield f"other files have the name `{known}`, with no import"
        if mark_of_file(code, path) or any(self._has_mark(path, "hint")):
            yield "a comment says that something may still use it"
        if facts.exports is None and not facts.definitions and any(edge.name for edge in code.imports(path)):
            yield "it only passes names on, as an old name for other code does"
        if any(each.kind == "class" for each in facts.definitions) and reflector(code, path, "storage"):
            yield PICKLED
        if (line := module_effect(code, path)) and not self._only_makes_an_export(path, line):
            yield f"line {line} may have an import-time side effect, for which something could load it"
        if any(effect_of(code, Symbol(path, each.name)) for each in facts.definitions if each.bases):
            yield "a framework could find its classes by their base"
        if any(self._is_unreferenced_company(files, whole=False) for files in self._companies(path)):
            yield "most files like it are not imported either, so something may find them by their place"
        is_small = len(facts.definitions) <= _FEW_DEFINITIONS or not any(each.exported for each in facts.definitions)
        if is_small and any(why_read_unrun(self._reach, Symbol(path, each.name)) for each in facts.definitions):
            yield "a compiler or an extractor may read it"

    def _is_run_by_hand(self, path: str) -> bool:
        """Under `src`, a folder named `tools` or `docs` is as likely a feature."""
        found = _RUN_BY_HAND.search(path)
        return found is not None and "/src/" not in f"/{path[: found.start() + 1]}"

    def _is_named_in_strings(self, folder: str) -> bool:
        """Those of code that can list files. A package's name is in too many to mean that."""
        is_a_package = any(f"{top}{folder}/__init__.py" in self._code.snapshot for top in ("", "src/"))
        return not is_a_package and folder not in ("", "src", "lib") and folder in self._listable

    @cached_property
    def _listable(self) -> set[str]:
        files = self._code.facts.values()
        listers = (each for each in files if any(_LISTS_FILES.search(way.specifier) for way in each.imports))
        return {name_of(string.partition("/*")[0].rstrip("/")) for each in listers for string in each.strings}

    def _only_makes_an_export(self, path: str, line: int) -> bool:
        """In JavaScript, or describes one. Nobody loads a file for that without taking the export."""
        facts = self._code.facts[path]
        made = (each for each in facts.definitions if each.exported and each.kind == "variable")
        is_description = _DESCRIPTION.match("".join(self._code.snapshot.lines(path)[line - 1 : line]))
        return facts.exports is not None and (
            bool(is_description) or any(each.line <= line <= each.end_line for each in made)
        )

    def _name(self, path: str) -> str:
        return module_name(self._code.survey(path).is_index_file(path), path)

    def _has_mark(self, path: str, mark: str) -> Iterator[bool]:
        definitions = self._code.facts[path].definitions
        return (mark_of(self._code, path, each.line, each.end_line) == mark for each in definitions)

    def _is_spoken_of(self, name: str) -> bool:
        spellings = (name, f".{name}", f"./{name}", name.replace("_", "-"))
        is_in_a_string = not self._heard.strings.isdisjoint(spellings) or name in self._heard.imported
        phrases = (phrase for holder, phrase in OutsideFiles.of(self._code).with_word(name) if not is_doc(holder))
        return is_in_a_string or any(name in re.split(r"[./]", phrase) for phrase in phrases)

    def _is_auto_imported(self, path: str) -> bool:
        """A component's tag may have its folders in front."""
        tag = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", self._name(path)))
        is_tag = any(each.endswith(tag) for each in self._heard.strings) or tag in self._heard.words
        return is_tag or any(
            name in self._heard.words for name, _ in self._code.facts[path].exports or () if name != "default"
        )

    def _lies_in_named_folder(self, path: str) -> bool:
        """A folder that is named, though none of its files is imported, is probably listed and loaded whole."""
        for folder in folders_above(path):
            if folder in self._folders_in_use:
                return False
            name = name_of(folder)
            phrases = (phrase for holder, phrase in OutsideFiles.of(self._code).with_word(name) if not is_doc(holder))
            is_in_a_path = any(
                name in string.replace(".", "/").split("/") for string in self._heard.strings if name in string
            )
            is_in_a_config = any(name in phrase.replace(".", "/").split("/") for phrase in phrases)
            if is_in_a_path or is_in_a_config or self._heard.fragment_for(name):
                return True
        return False

    @cached_property
    def _folders_in_use(self) -> set[str]:
        code = self._code
        members = (
            path for path in self._reach.files if not code.survey(path).is_index_file(path) or code.facts[path].exports
        )
        return _folders_of(path for path in members if code.importers(path) or path in self._index.entry_points)

    def _companies(self, path: str) -> Iterator[list[str]]:
        """The files of its shape: in its folder, with its double ending, or with its name in sibling folders."""
        return (
            self._by_shape[shape]
            for shape in _shapes(path)
            if not self._code.survey(path).is_index_file(path) or "*/" in shape
        )

    def _is_unreferenced_company(self, files: list[str], whole: bool) -> bool:
        unreferenced = sum(not self._code.importers(each) for each in files)
        return is_convention(unreferenced, len(files)) and (not whole or unreferenced == len(files))

    @cached_property
    def _by_shape(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for path in self._code.paths:
            facts, is_source = self._code.facts[path], self._code.role(path) == "source"
            if (
                is_source
                and path not in self._index.entry_points
                and not self._index.is_public(Symbol(path, ""))
                and not facts.ambient
                and name_of(path) != "__init__.py"
            ):
                for shape in _shapes(path):
                    found[shape].append(path)
        return found

    def _known_exports(self, path: str) -> Iterator[str]:
        """Those that live text has and no live file binds, as where a framework imports on its own."""
        outside, facts = OutsideFiles.of(self._code), self._code.facts[path]
        heard = (self._heard.strings, self._heard.imported, outside.config_words, outside.doc_words)
        for each in facts.definitions:
            is_global = facts.exports is not None and each.kind != "variable" and each.name in self._heard.words
            is_heard = each.name != "default" and (is_global or any(each.name in words for words in heard))
            if each.exported and is_heard and not any(self._binds(other, each.name) for other in self._reach.files):
                yield each.name

    def _binds(self, path: str, name: str) -> bool:
        file = self._index.names.of(path)
        return name in file.defined or (name in file.imports and name not in self._heard.imported)


def _shapes(path: str) -> Iterator[str]:
    folder, name = folder_of(path), name_of(path)
    if name_of(folder) not in ("", "src", "lib", "utils"):  # these hold anything
        yield f"{folder}/*"
    yield f"{folder_of(folder)}/*/{name}"
    if name.count(".") > 1:
        yield f"*.{name.partition('.')[2]}"


def _folders_of(paths: Iterable[str]) -> set[str]:
    """Those above them too."""
    folders = set(map(folder_of, paths))
    return folders.union(*map(folders_above, folders))
