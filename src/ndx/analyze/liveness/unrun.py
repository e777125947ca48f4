"""Code can serve without running: a compiler checks it, an extractor reads its strings, or it waits for debugging."""

import re

from ndx.analyze.liveness.reach import Reach
from ndx.analyze.wording import words
from ndx.model.facts import Definition
from ndx.model.patch import Symbol

_SOUNDS_LIKE_A_CHECK = re.compile(r"(?i)^_|assert|check|expect|verif|exhaust|ensure|conform|guard|cover")
_TRANSLATES = words(
    "_ __ N_ t $t tr msg gettext gettext_lazy gettext_noop ngettext pgettext defineMessage defineMessages"
)
_LITTLE_ELSE = 14  # names and keywords; code that is there for an extractor does little but hold the strings
_CLASS_EXTRACTORS = frozenset({"tailwindcss", "unocss", "windicss", "purgecss"})


def is_compile_time_check(reach: Reach, symbol: Symbol) -> bool:
    """Plainly so: it makes a claim about types, and its name says that this is its purpose."""
    definitions = reach.code.definitions(symbol)
    return bool(_SOUNDS_LIKE_A_CHECK.search(symbol.name)) and any(
        _claims(reach, symbol.path, each) for each in definitions
    )


def why_read_unrun(reach: Reach, symbol: Symbol) -> str:
    """A doubt; empty if nothing is likely to read it."""
    path, facts = symbol.path, reach.code.facts[symbol.path]
    has_user = any(symbol.name in each.names.split() for each in facts.usage if each.owner != symbol.name)
    if not has_user and any(
        not each.exported and _claims(reach, path, each) for each in reach.code.definitions(symbol)
    ):
        return "it may be a compile-time check"
    for usage in facts.usage:
        if symbol.name in (usage.owner, usage.owner.partition(".")[0]) and (usage.strings or usage.text):
            names = usage.names.split()
            if len(names) <= _LITTLE_ELSE and any(name.rpartition(".")[2] in _TRANSLATES for name in names):
                return "a translation extractor may read its strings"
            if key := next((each for each in usage.strings if reach.heard.fragment_for(each, least=5)), ""):
                return f"an extractor may need its string `{key}`, which other code puts together"
            is_table = any(each.kind == "variable" for each in reach.code.definitions(symbol)) and len(names) < 8
            if is_table and not _CLASS_EXTRACTORS.isdisjoint(reach.code.survey(path).dependencies(path)):
                return "a CSS extractor may read its strings"
    return _why_wanted_by_a_comment(reach, symbol)


def _why_wanted_by_a_comment(reach: Reach, symbol: Symbol) -> str:
    """Of its own file. A deletion would leave that comment pointing at nothing."""
    name, text = symbol.name.rpartition(".")[2], reach.code.snapshot.text(symbol.path)
    if text.count(name) < 2:
        return ""
    dotted = rf"(?:[\w.]+\.)?{re.escape(name)}\b"
    if re.search(rf"(?m)^[ \t]*(?:#|//) *(?:[\w.]+ *= *)?(?:await )?{dotted}\(.*\);?\s*$", text):
        return "a call to it is commented out, and may be switched on again"
    is_cited = re.search(rf"(?::raises? |:(?:class|exc|func|meth|data):`~?|@link |@throws \{{?){dotted}", text)
    return "the documentation in its file refers to it" if is_cited else ""


def _claims(reach: Reach, path: str, definition: Definition) -> bool:
    """Whether a type checker could fail on it when other code changes."""
    text = "\n".join(reach.code.snapshot.lines(path)[definition.line - 1 : definition.end_line])
    name = re.escape(definition.name)
    if definition.kind == "variable":
        return bool(
            re.search(
                rf"{name}\s*:[^=]*?\b(?!Final|List|Dict|Set|Tuple|Optional)[A-Z]|{name}\s*:\s*(never|true)|\bsatisfies\b",
                text,
            )
        )
    if definition.kind == "type":
        return bool(re.search(rf"\b{name}\s*=\s*\[?\s*[\w.]+\s*<|\bextends\b", text))
    return bool(
        re.search(r"\b(assert_type|assert_never|satisfies|expectTypeOf)\b|:\s*never\s*=|@ts-expect-error", text)
    )
