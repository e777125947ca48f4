"""Exports that no other file takes, in a language where a file says what it exports."""

import re
from collections.abc import Collection, Iterator

from ndx.analyze.liveness.definitions import DefinitionJudge
from ndx.analyze.liveness.reach import Reach
from ndx.index.marks import mark_of
from ndx.index.names import export_of
from ndx.model.patch import Symbol
from ndx.model.paths import name_of

_EMITS_DECLARATIONS = re.compile(r'"(declaration|composite)"\s*:\s*true')


def untaken_exports(
    reach: Reach, judge: DefinitionJudge, paths: Collection[str], dead: Collection[Symbol]
) -> dict[Symbol, str]:
    """Each with its doubt. All code is to have been spread, dead code too: it would break without the export."""
    code, index, found = reach.code, reach.index, {}
    taken = reach.passed | set(_imported_anywhere(reach))
    for path in paths:
        for outer, inner in () if path in reach.offered or code.facts[path].ambient else code.facts[path].exports or ():
            is_whole = ("", inner) in (code.facts[path].exports or ())  # `module.exports =`, also known as `default`
            targets = [] if is_whole or export_of(path, outer) in taken else index.names.attribute(path, outer)
            origins = [each.symbol for each in targets]
            if not origins or any(each in dead or _is_wanted(judge, each) for each in origins):
                continue
            # A barrel's line goes with the export behind it, unless other files still take that.
            behind = [step for each in targets for step in each.through[1:] if step.name.startswith("export ")]
            if not behind or behind[0] in taken or behind[0].path in reach.offered:
                own = Symbol(path, inner)
                lines = (each.line for each in code.facts[path].imports if each.local == inner)
                marks = [judge.mark(own), *(mark_of(code, path, line, line) for line in lines)]
                hint = "a comment says that something may still use it" if any(marks) else ""
                if "keep" not in marks:
                    found[Symbol(path, outer)] = (
                        hint or next(judge.outside_doubts(own), "") or _declaration_doubt(reach, own)
                    )
    return found


def _is_wanted(judge: DefinitionJudge, origin: Symbol) -> bool:
    return bool(origin.name) and (judge.mark(origin) == "keep" or judge.is_named(origin))


def _imported_anywhere(reach: Reach) -> Iterator[Symbol]:
    """An import needs its export even if nothing uses it. One that is only passed on does not count."""
    code = reach.code
    for path in code.paths:
        passed_on = {inner for _, inner in code.facts[path].exports or ()}
        for edge in code.imports(path) if code.facts[path].exports is not None else ():
            if edge.via.local not in passed_on:
                yield from (step for target in reach.index.names.imported(edge) for step in target.through)


def _declaration_doubt(reach: Reach, symbol: Symbol) -> str:
    """Another file's generated `.d.ts` may have to name a type that it never imports."""
    code, facts = reach.code, reach.code.facts[symbol.path]
    if not symbol.path.endswith(("ts", "tsx")) or all(each.kind == "function" for each in code.definitions(symbol)):
        return ""
    exported = {each.name for each in facts.definitions if each.exported} - {symbol.name}
    is_shown = any(
        symbol.name in each.names.split() for each in facts.usage if each.owner.partition(".")[0] in exported
    )
    configs = (path for path in code.snapshot.ordered if name_of(path).startswith("tsconfig")) if is_shown else ()
    holder = next((path for path in configs if _EMITS_DECLARATIONS.search(code.snapshot.text(path))), "")
    return f"`{holder}` emits declarations, which may need its name" if holder else ""
