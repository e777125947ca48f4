"""Which top-level functions are copies of each other. Indexes propose a few pairs, and their tokens decide."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ndx.analyze.tokens import Tokens
from ndx.languages.codebase import Codebase
from ndx.model.facts import EVERYTHING, Definition, Function, Import
from ndx.model.patch import Symbol

FEWEST_TOKENS = 35
NEAR_FROM_LINES = 10
NEAR = 0.9
NEAR_IF_SHORT = 0.95  # short functions under different names are often a deliberate pair, as `open` and `close`
SHORT_UP_TO_LINES = 20
_SHARED_WORDS = 0.7
_INDEXED_WORDS = 6
_LONGEST_POSTING = 12  # a word in more functions than this says nothing about a pair of them
_OWN_TO_EACH_FILE = re.compile(r"__\w+|module|exports|globals")


class Candidate(NamedTuple):
    symbol: Symbol
    definition: Definition
    function: Function
    words: set[str]


def identical_groups(code: Codebase, candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """Functions with the same tokens, in which every free name stands for the same thing."""
    groups = _split([candidates], lambda each: each.function.shape)
    groups = _split(groups, lambda each: _tokens(code, each))
    groups = [group for group in groups if len(_tokens(code, group[0])) >= FEWEST_TOKENS]
    return _split(groups, lambda each: _meaning(code, each))


def similar_groups(code: Codebase, candidates: Sequence[Candidate]) -> list[tuple[list[Candidate], float]]:
    """Functions that are each close to the group's first, with the lowest of their similarities to it."""
    long = [each for each in candidates if each.function.code_lines >= NEAR_FROM_LINES]
    groups: dict[int, tuple[list[Candidate], float]] = {}
    followers: set[int] = set()
    for first, second in _proposals(long):
        if first in followers or second in followers or second in groups:
            continue
        score = _similarity(_tokens(code, long[first]), _tokens(code, long[second]))
        if score >= _threshold(long[first], long[second]):
            members, lowest = groups.get(first, ([long[first]], 1.0))
            groups[first] = [*members, long[second]], min(lowest, score)
            followers.add(second)
    return list(groups.values())


def _split(groups: Sequence[Sequence[Candidate]], key: Callable[[Candidate], Hashable]) -> list[list[Candidate]]:
    parts = defaultdict(list)
    for number, group in enumerate(groups):
        for candidate in group:
            parts[number, key(candidate)].append(candidate)
    return [part for part in parts.values() if len(part) > 1]


def _proposals(candidates: Sequence[Candidate]) -> list[tuple[int, int]]:
    """Pairs of about one length with the same shape, or with a rare word and most other words in common."""
    words = [each.words for each in candidates]
    frequency = Counter(chain.from_iterable(words))
    telling = {word: (count, word) for word, count in frequency.items() if 1 < count <= _LONGEST_POSTING}
    postings: defaultdict[Hashable, list[int]] = defaultdict(list)
    pairs = set()
    for second, candidate in enumerate(candidates):
        rarest = sorted(words[second] & telling.keys(), key=telling.__getitem__)[:_INDEXED_WORDS]
        for first in {first for word in rarest for first in postings[word]}:
            if _could_be_close(candidates[first], candidate, words[first], words[second]):
                pairs.add((first, second))
        pairs.update((first, second) for first in postings[candidate.function.shape][:_LONGEST_POSTING])
        for key in (*rarest, candidate.function.shape):
            postings[key].append(second)
    return sorted(pairs)


def _could_be_close(one: Candidate, other: Candidate, words: set[str], other_words: set[str]) -> bool:
    lines, other_lines = one.function.code_lines, other.function.code_lines
    if min(lines, other_lines) < 0.8 * max(lines, other_lines):
        return False
    needed = _SHARED_WORDS * max(len(words), len(other_words))
    return min(len(words), len(other_words)) >= needed and len(words & other_words) >= needed


def _threshold(one: Candidate, other: Candidate) -> float:
    is_short = min(one.function.code_lines, other.function.code_lines) <= SHORT_UP_TO_LINES
    return NEAR_IF_SHORT if is_short and one.symbol.name != other.symbol.name else NEAR


def _similarity(one: Sequence[str], other: Sequence[str]) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(one, other) if min(len(one), len(other)) >= 2 * FEWEST_TOKENS else 0.0


def _tokens(code: Codebase, candidate: Candidate) -> tuple[str, ...]:
    tokens: Tokens = code.snapshot.memo.setdefault(Tokens, Tokens({}))
    return tokens.of(code, candidate.symbol.path, candidate.definition)


def _meaning(code: Codebase, candidate: Candidate) -> tuple[Hashable, ...]:
    """What the function's free names and own imports stand for. A key or a string taken for a name does no harm."""
    (path, own_name), definition = candidate.symbol, candidate.definition
    facts, tokens = code.facts[path], _tokens(code, candidate)
    names = dict.fromkeys(token for before, token in pairwise(tokens) if before != "." and token != own_name)
    bound = {each.name for each in facts.definitions} | {each.local.partition(".")[0] for each in facts.imports}
    stars = [each for each in facts.imports if each.name == EVERYTHING]
    inner = [each for each in facts.imports if definition.line <= each.line <= definition.end_line]
    is_tied = any(map(_OWN_TO_EACH_FILE.fullmatch, names)) or ("import", ".") in pairwise(tokens)
    return (
        path if is_tied else "",
        *(_import_meaning(code, path, each) for each in (*inner, *stars)),
        *((name, _name_meaning(code, Symbol(path, name))) for name in names if name in bound),
    )


def _name_meaning(code: Codebase, symbol: Symbol) -> Hashable:
    if code.definitions(symbol):
        return frozenset({symbol})
    bindings = (each for each in code.facts[symbol.path].imports if each.local.partition(".")[0] == symbol.name)
    return frozenset(_import_meaning(code, symbol.path, each) for each in bindings)


def _import_meaning(code: Codebase, path: str, binding: Import) -> Hashable:
    if edge := code.edge(path, binding):
        return code.origin(Symbol(edge.target, edge.name)) or Symbol(edge.target, edge.name)
    is_local = binding.computed or binding.specifier.startswith(".") or binding in code.links(path).unresolved
    return path if is_local else "", binding.specifier, binding.name
