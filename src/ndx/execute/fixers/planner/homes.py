"""Where a maintainer would put definitions that have to move, and what a new module for them is called."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from ndx.execute.fixers.planner.clusters import Cluster, is_filled, words_of
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Symbol
from ndx.model.paths import ending, folder_of, folders_above, is_under, stem
from ndx.safety.bindings import escapes, takers
from ndx.safety.purity import module_effect

_USUAL_NAMES = {
    "errors": ("errors", "exceptions", "exc", "error"),
    "constants": ("constants", "consts", "const"),
    "types": ("types", "typings"),
    "functions": ("utils", "util", "helpers"),
}
_WEAK_WORDS = frozenset(["get", "is", "has", "to", "as", "make", "build", "create", "default", "base", "abstract"])
_PREPOSITIONS = frozenset(["to", "from", "with", "without", "for", "of", "by", "until", "into"])
_VAGUE_WORDS = frozenset(["name", "value", "data", "item", "key", "text", "run", "go", "do", "new", "one", "main"])
_OWN_MODULE = (("version",), ("config",), ("settings",))
_MOST_WORDS = 3
_TINY_LINES = 25
TOO_SMALL_FOR_A_FILE = 12  # lines


def existing_homes(
    graph: DefinitionGraph, cluster: Cluster, askers: Collection[str], beside: str, ends_it: bool = True
) -> Iterator[str]:
    """The best first. `askers` are the files for whose sake it moves."""
    code, file = graph.code, graph[cluster.path]
    folder = folder_of(beside)
    siblings = [path for path in code.paths if folder_of(path) == folder and may_host(code, path, cluster)]
    by_words = {tuple(words_of(stem(path))): path for path in siblings}
    asker = next(iter(askers)) if len(askers) == 1 and set(askers) <= set(siblings) else ""
    kinds = {name: code.definitions(Symbol(cluster.path, name))[0].kind for name in cluster.names}
    subject = _subject(cluster)
    candidates = [by_words.get((name,)) for name in _USUAL_NAMES.get(cluster.topic, ())]
    candidates += _above(code, cluster, folder, _USUAL_NAMES.get(cluster.topic, ()))
    candidates += [by_words.get(("base", *words_of(stem(cluster.path))))] if cluster.topic else []
    candidates += [by_words.get(name) for name in (subject, (*subject[:-1], f"{subject[-1]}s"))]
    # These have a module of their own by convention.
    conventional = cluster.topic == "errors" or cluster.is_namesake or subject in _OWN_MODULE
    conventional = conventional or _is_base_in(code, cluster, asker)
    conventional |= subject[-1] == "context" and code.facts[cluster.path].exports is not None
    if asker and not conventional and _serves_only(graph, cluster, asker):
        candidates.append(asker)
    candidates += [by_words.get(_helpers_of(cluster.path))] if cluster.is_loose else []
    if [kinds[name] for name in cluster.heads] == ["function"]:
        candidates += [by_words.get((name,)) for name in _USUAL_NAMES["functions"]]
        candidates += _above(code, cluster, folder, _USUAL_NAMES["functions"])
    imported = any(each.edge.kind == "eager" for each in file.dependencies.get(asker, ()))
    # Shared state belongs to none of its users.
    is_slight = all(kind == "function" or name.isupper() for name, kind in kinds.items())
    is_slight = is_slight and not any(is_filled(code, Symbol(cluster.path, name)) for name in kinds if name.isupper())
    if imported and not conventional and cluster.lines <= TOO_SMALL_FOR_A_FILE and is_slight:
        candidates.append(asker)
    if is_tiny(cluster) and not conventional and (is_slight or cluster.heads[0].startswith("_")):
        candidates += [by_words.get((name,)) for name in _USUAL_NAMES["functions"]]
        # One of several users is an odd home, and in JavaScript a file for one helper is usual.
        if len(askers) == 1 or (ends_it and code.facts[cluster.path].exports is None):
            workspace = code.survey(cluster.path).workspace(cluster.path)
            hosts = (each for each in askers if may_host(code, each, cluster))
            candidates += sorted(each for each in hosts if code.survey(each).workspace(each) == workspace)
    for home in filter(None, dict.fromkeys(candidates)):
        if home in askers or not (
            module_effect(code, home) or any(row.kind == "escape" for row in escapes(code, home))
        ):
            yield home


def is_tiny(cluster: Cluster) -> bool:
    """One small definition, for which a module of its own is a last resort."""
    return len(cluster.heads) == 1 and cluster.lines <= _TINY_LINES


def _above(code: Codebase, cluster: Cluster, folder: str, names: Collection[str]) -> list[str]:
    """The modules with one of these names further up in the same package, the nearest first."""
    survey = code.survey(cluster.path)
    top = next(map(folder_of, survey.loads_first(cluster.path)), survey.workspace(cluster.path))
    folders = [each for each in folders_above(folder) if each == top or is_under(each, top)]
    fitting = (path for path in code.paths if stem(path).lstrip("_") in names and folder_of(path) in folders)
    return sorted((path for path in fitting if may_host(code, path, cluster)), key=len, reverse=True)


def may_host(code: Codebase, path: str, cluster: Cluster) -> bool:
    index, survey, facts = index_of(code), code.survey(path), code.facts[path]
    if path == cluster.path or ending(path) != ending(cluster.path) or code.why_read_only(path):
        return False
    # Where exports are declared one by one, another would change what the file publishes.
    sealed = facts.exports is not None and (index.is_public(Symbol(path, "")) or path in index.entry_points)
    return code.role(path) == "source" and not (sealed or survey.is_index_file(path) or facts.runs_as_program)


def _serves_only(graph: DefinitionGraph, cluster: Cluster, asker: str) -> bool:
    file = graph[cluster.path]
    if any(not file.users[name] <= set(cluster.names) for name in cluster.names):
        return False
    code = graph.code
    users = {taker for name in cluster.names for taker in takers(code, Symbol(cluster.path, name))}
    return {user for user in users if user not in code.facts or code.role(user) != "test"} <= {asker}


def _subject(cluster: Cluster) -> tuple[str, ...]:
    """The words that say what the cluster is about: those of its main definition, or those that all have in common."""
    words = words_of(cluster.state or cluster.heads[0]) or words_of(stem(cluster.path)) or ["shared"]
    while len(words) > 1 and words[0] in _WEAK_WORDS:
        words = words[1:]
    words = [words[0], *takewhile(lambda word: word not in _PREPOSITIONS, words[1:])]
    return tuple(words[-_MOST_WORDS:])


def _helpers_of(path: str) -> tuple[str, ...]:
    own = words_of(stem(path))
    if own == ["init"] or own == ["index"]:
        return ("helpers",)
    return ("base", *own) if set(own) & set(_USUAL_NAMES["functions"]) else (*own, "helpers")


def new_home(code: Codebase, cluster: Cluster, beside: str, taken: Collection[str] = (), shared: bool = False) -> str:
    """`shared` is for one that is to hold other helpers of the same file too."""
    own = words_of(stem(cluster.path))
    subject = (cluster.topic,) if cluster.topic else _subject(cluster)
    if shared or (cluster.is_loose and _says_little(code, cluster, subject)):
        choices = [_helpers_of(cluster.path)]
    elif cluster.is_namesake or list(subject) == own or (cluster.topic and set(own) & set(_USUAL_NAMES[cluster.topic])):
        choices = [("base", *own)]  # `errors` beside `exceptions` would leave everyone guessing
    else:
        choices = [subject, (*own, *subject)][: 1 if code.survey(cluster.path).is_index_file(cluster.path) else 2]
    folder = folder_of(beside)
    inside = (
        path[len(folder) :].lstrip("/") for path in code.snapshot.paths if path.startswith(folder and f"{folder}/")
    )
    used = {tuple(words_of(stem(path.partition("/")[0]))) for path in inside}
    survey = code.survey(cluster.path)
    packages = [beside] if survey.is_index_file(beside) else survey.loads_first(beside)[-1:]
    packages = [package for package in packages if code.facts[package].exports is None]
    for words in choices:
        path = code.language(cluster.path).editor.new_module(code, beside, words)
        # At the top of an import path, a module named like a standard one would hide it.
        hides = survey.is_standard(stem(path)) and not survey.loads_first(beside) and not survey.is_index_file(beside)
        # Loading a submodule replaces its package's attribute of that name.
        replaces = any(code.origin(Symbol(package, stem(path))) for package in packages)
        if words not in used and path not in taken and not hides and not replaces:
            return path
    raise CannotEditError(f"no fitting name is free for a module that would hold `{cluster.heads[0]}`")


def _says_little(code: Codebase, cluster: Cluster, subject: tuple[str, ...]) -> bool:
    """As `int` does for `to_int`."""
    return len(subject) == 1 and (subject[0] in _VAGUE_WORDS or code.survey(cluster.path).is_builtin(subject[0]))


def _is_base_in(code: Codebase, cluster: Cluster, path: str) -> bool:
    bases = (base for each in code.facts[path].definitions for base in each.bases) if path else ()
    return any(base.rpartition(".")[2] in cluster.heads for base in bases)
