"""Source to a syntax tree whose byte offsets are those of the source."""

from functools import cache, partial

from tree_sitter import Language, Node, Parser

from ndx.languages.grammar_gaps import parse_across_gaps
from ndx.languages.javascript.components import may_have_jsx, scripts_only
from ndx.languages.javascript.endings import COMPONENTS, JAVASCRIPT
from ndx.languages.javascript.gaps import BRIDGES, first_error, simplify_types

DEEPEST = 400
_LITERALS = frozenset({"string", "number", "literal_type"})


def parse(path: str, source: bytes) -> Node:
    if path.endswith(COMPONENTS):
        return _parse("tsx" if may_have_jsx(path, source) else "typescript", scripts_only(path, source))
    if path.endswith(JAVASCRIPT):
        root = _parse("javascript", source)
        # Flow's annotations are mostly TypeScript's.
        typed = _parse("tsx", source) if root.has_error else root
        return typed if not typed.has_error or b"@flow" in source else root
    return _parse("tsx" if path.endswith(".tsx") else "typescript", source)


def syntax_error(root: Node) -> str:
    error = first_error(root)
    return f"syntax error on line {error.start_point[0] + 1}" if error else ""


def is_too_deep(root: Node) -> bool:
    """Looking a name up takes a step for each level above it. A long union or sum of literals has no names."""
    todo = [(root, 0)]
    while todo:
        node, depth = todo.pop()
        if depth > DEEPEST:
            return True
        children = node.named_children
        depth += not (children and children[-1].type in _LITERALS)
        todo += [(child, depth) for child in children if child.descendant_count > DEEPEST - depth]
    return False


def _parse(grammar: str, source: bytes) -> Node:
    parser = _parser(grammar)
    last = () if grammar == "javascript" else (partial(simplify_types, parser),)
    return parse_across_gaps(parser, source, (*BRIDGES, *last))


@cache
def _parser(grammar: str) -> Parser:
    if grammar == "javascript":
        import tree_sitter_javascript

        return Parser(Language(tree_sitter_javascript.language()))
    from tree_sitter_typescript import language_tsx, language_typescript

    return Parser(Language(language_tsx() if grammar == "tsx" else language_typescript()))
