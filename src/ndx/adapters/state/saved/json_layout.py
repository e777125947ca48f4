"""Where the items of a file's `findings` list stand, and the comments that go with them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Language, Node, Parser

from ndx.adapters.state.saved.text import plain_spelling


@dataclass
class WrittenItem:
    text: str
    line: int = 0
    above: list[str] = field(default_factory=list)
    inside: list[str] = field(default_factory=list)
    behind: list[str] = field(default_factory=list)  # on its last line


class FindingsLayout:
    """`head` ends with the list's opening bracket, and `tail` starts after its closing one."""

    def __init__(self, text: str) -> None:
        import tree_sitter_javascript

        source = f"({text}\n)".encode()  # JSON with comments is a JavaScript expression
        root = Parser(Language(tree_sitter_javascript.language())).parse(source).root_node
        self.comments = list(_comments(root))
        self.head = self.tail = ""
        self.items: list[WrittenItem] = []
        self.last_comments: list[str] = []
        if not root.has_error and (array := _findings(root)):
            self.head, self.tail = source[1 : array.start_byte + 1].decode(), source[array.end_byte : -2].decode()
            self._read(array)

    def _read(self, array: Node) -> None:
        end = -1
        for node in array.named_children:
            if node.type != "comment":
                self.items.append(WrittenItem(_text(node), node.start_point.row + 1, self.last_comments))
                self.items[-1].inside += _comments(node)
                self.last_comments, end = [], node.end_point.row
            else:
                (self.items[-1].behind if node.start_point.row == end else self.last_comments).append(_text(node))


def _findings(node: Node) -> Node | None:
    while node.type not in ("object", "array") and (inner := [n for n in node.named_children if n.type != "comment"]):
        node = inner[0]
    for pair in reversed(node.named_children if node.type == "object" else []):
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and value and plain_spelling(_text(key).strip("\"'")) == "findings":
            return value if value.type == "array" else None
    return node if node.type == "array" else None


def _comments(node: Node) -> Iterator[str]:
    waiting = [node]
    while waiting:
        if (current := waiting.pop()).type == "comment":
            yield _text(current)
        elif b"//" in (current.text or b"") or b"/*" in (current.text or b""):
            waiting += reversed(current.named_children)


def _text(node: Node) -> str:
    return (node.text or b"").decode()
