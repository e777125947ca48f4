"""YAML text to nodes, which keep their lines and leave `no` and `1e3` as they were typed."""

import re
from contextlib import suppress
from dataclasses import dataclass

import yaml

from ndx.adapters.state.saved.text import SavedText, quoted
from ndx.model.errors import NdxError

MAX_DEPTH = 50
MAX_ALIASED_VALUES = 100_000

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TABBED = re.compile(r"^ *+\t[ \t]*+[^\s#]", re.M)
_SPACED = re.compile(r"^ ++[^\s#]", re.M)
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
_QUOTE_IT = "If it is text, put it in quotes."


def parse_yaml(saved: SavedText) -> yaml.Node | None:
    """None for a file with nothing in it."""
    saved.refuse_conflict()
    tabbed = _TABBED.search(saved.text)
    if not (tabbed and _SPACED.search(saved.text)):
        return _parse(saved, 2)
    # YAML forbids tabs in indentation. Next to spaces their width matters, so the usual widths have to agree.
    readings = _readings(saved, (4, 8)) or _readings(saved, (2,))
    if len({yaml.serialize(node) for node in readings}) != 1:
        cause = "this line is indented with a tab, and others with spaces"
        raise saved.error(saved.line_at(tabbed.start()), cause, "Indent with spaces throughout.")
    return readings[0]


def _readings(saved: SavedText, tab_widths: tuple[int, ...]) -> list[yaml.Node]:
    found = []
    for width in tab_widths:
        with suppress(NdxError):
            found.append(_parse(saved, width))
    return [node for node in found if node]


def _parse(saved: SavedText, tab_width: int) -> yaml.Node | None:
    text = _with_plain_spaces(saved.text, tab_width)
    try:
        _Limits(saved).check(text)
        documents = [node for node in yaml.compose_all(text, _Loader) if not is_null(node)]
    except yaml.YAMLError as error:
        raise _syntax_error(saved, text, error) from None
    if len(documents) > 1:
        raise saved.error(line_of(documents[1]), "a second YAML document starts here", "Delete the `---` line.")
    return documents[0] if documents else None


def is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.tag == "tag:yaml.org,2002:null"


def line_of(node: yaml.Node | yaml.Event) -> int:
    return node.start_mark.line + 1 if node.start_mark else 0


def _with_plain_spaces(text: str, tab_width: int) -> str:
    """Where they shape the YAML: in indentation, and after a dash or a key. Web pages copy as no-break spaces."""
    text = re.sub(r"^[ \t\xa0]+", lambda gap: gap[0].replace("\xa0", " ").expandtabs(tab_width), text, flags=re.M)
    return re.sub(r"^( *+(?:-|(?:- )?[\w-]++:))[\t\xa0]+", r"\1 ", text, flags=re.M)


def _syntax_error(saved: SavedText, text: str, error: yaml.YAMLError) -> NdxError:
    if not isinstance(error, yaml.MarkedYAMLError):
        unprintable = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, unprintable.start()) + 1 if unprintable else 0
        return saved.error(line, "it has a control character", "Delete it, and save the file as UTF-8.")
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    problem = " ".join(filter(None, (error.problem, error.context)))
    if "nesting depth" in problem:  # the parser's own limit, which it can reach while it looks ahead
        return saved.error(marks[0].line + 1, _TOO_DEEP, "Flatten it.")
    if "alias" in problem:
        return saved.error(marks[0].line + 1, "a value that starts with `*` is read as a YAML alias", _QUOTE_IT)
    ends_early = bool(marks) and not "".join(text.split("\n")[marks[0].line :]).strip()
    line = marks[-1 if ends_early else 0].line + 1 if marks else 0
    remedy = "If the file was cut short, restore it from git." if ends_early else "Check its indentation and quotes."
    return saved.error(line, f"this is not valid YAML ({problem})", remedy)


@dataclass
class _Extent:
    """Of a value, with its aliases written out."""

    anchor: str | None = None
    values: int = 1
    depth: int = 0


class _Limits:
    """Measures the events, before anything recursive sees them."""

    def __init__(self, saved: SavedText) -> None:
        self.saved = saved
        self.open = [_Extent()]
        self.anchors: dict[str | None, _Extent] = {}
        self.aliased = 0

    def check(self, text: str) -> None:
        for event in yaml.parse(text, _Loader):
            if isinstance(event, yaml.ScalarEvent):
                self._refuse_tag(event)
                self._add(event, _Extent(event.anchor))
            elif isinstance(event, yaml.CollectionStartEvent):
                self._refuse_tag(event)
                self.open.append(_Extent(event.anchor))
                self._refuse_depth(event, 0)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._add(event, self.open.pop())
            elif isinstance(event, yaml.AliasEvent):
                self._add(event, self._expand(event))

    def _add(self, event: yaml.Event, value: _Extent) -> None:
        self._refuse_depth(event, value.depth)
        self.anchors[value.anchor] = value
        parent = self.open[-1]
        parent.values += value.values
        parent.depth = max(parent.depth, value.depth + 1)

    def _expand(self, alias: yaml.AliasEvent) -> _Extent:
        if alias.anchor not in self.anchors:
            cause = f"{quoted(f'*{alias.anchor}')} is read as a YAML alias, and no value above has that anchor"
            raise self.saved.error(line_of(alias), cause, _QUOTE_IT)
        self.aliased += self.anchors[alias.anchor].values
        if self.aliased > MAX_ALIASED_VALUES:
            cause = f"its aliases stand for more than {MAX_ALIASED_VALUES:,} values"
            raise self.saved.error(line_of(alias), cause, "Use fewer aliases.")
        return self.anchors[alias.anchor]

    def _refuse_depth(self, event: yaml.Event, inner: int) -> None:
        if len(self.open) - 1 + inner > MAX_DEPTH:
            raise self.saved.error(line_of(event), _TOO_DEEP, "Flatten it.")

    def _refuse_tag(self, event: yaml.ScalarEvent | yaml.CollectionStartEvent) -> None:
        # An unquoted `!keep.py` would otherwise be read as an empty value.
        if event.tag and event.tag not in (f"tag:yaml.org,2002:{name}" for name in ("str", "set", "binary")):
            raise self.saved.error(line_of(event), f"{quoted(event.tag)} is read as a YAML tag", _QUOTE_IT)
