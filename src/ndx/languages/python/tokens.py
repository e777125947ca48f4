"""A function as tokens that are equal for two copies, whatever their local names."""

from tree_sitter import Node

from ndx.languages.python.module import PythonModule
from ndx.languages.python.syntax import field, is_docstring, parts, text_of, undecorated


def function_tokens(module: PythonModule, name: str) -> tuple[str, ...]:
    statement = module.function(name)
    if statement is None:
        return ()
    function = undecorated(statement)
    docstrings = [node for node in parts(field(function, "body"))[:1] if is_docstring(node)]
    skipped = [field(function, "name"), *docstrings]
    local = set() if "locals()" in text_of(statement) else _local_names(module)
    numbers: dict[str, str] = {}
    tokens: list[str] = []
    todo = [(statement, False)]
    while todo:
        node, closing = todo.pop()
        if closing:
            tokens.append("<end>")
        elif node.type == "identifier" and node.start_byte in local:
            tokens.append(numbers.setdefault(text_of(node), f"<{len(numbers)}>"))
        elif node.is_extra or node in skipped:
            continue
        elif node.child_count and node.type != "string_content":
            tokens += [text_of(node)] if _shows_its_text(node) else []
            todo += [(node, True)] if node.type == "block" else []
            todo += [(child, False) for child in reversed(node.children)]
        else:
            tokens.append(
                text_of(node).replace("'", '"') if node.type.startswith(("string_s", "string_e")) else text_of(node)
            )
    return tuple(tokens)


def _local_names(module: PythonModule) -> set[int]:
    """Where the names start that could be changed without anyone seeing; a class's attributes could not."""
    owners = [(use.start, use.context.scope.owner(use.chain[0])) for use in module.scopes.uses]
    owners += [(node.start_byte, scope.owner(text_of(node))) for node, scope in module.scopes.bindings]
    return {start for start, scope in owners if scope.kind not in ("module", "class")}


def _shows_its_text(node: Node) -> bool:
    """The `.2f` in `{net:.2f}` is no child of its node, and `{net=}` prints the name."""
    prints_name = node.type == "interpolation" and any(child.type == "=" for child in node.children)
    return prints_name or node.type == "format_specifier"
