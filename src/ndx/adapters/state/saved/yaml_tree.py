"""YAML text to nodes, which keep their lines and leave `no` and `1e3` as they were typed."""

import re
from contextlib import suppress

import yaml

from ndx.adapters.state.saved.text import SavedText, quoted
from ndx.model.errors import NdxError

MAX_DEPTH = 50
MAX_ALIASED_VALUES = 100_000

Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAGS = (None, *(f"tag:yaml.org,2002:{name}" for name in ("str", "set", "binary")))
_QUOTE_IT = "If it is text, put it in quotes."


def parse_yaml(saved: SavedText) -> tuple[yaml.Node | None, str]:
    """None for a file with nothing in it; and the text that the nodes' marks refer to."""
    saved.refuse_conflict()
    tabbed = re.search(r"(?m)^ *+\t[ \t]*+[^\s#]", saved.text)
    if not (tabbed and re.search(r"(?m)^ ++[^\s#]", saved.text)):
        return _parse(saved, 2)
    # YAML forbids tabs in indentation. Next to spaces their width matters, so the usual widths have to agree.
    readings: list[tuple[yaml.Node | None, str]] = []
    for width in (4, 8, 2):
        with suppress(NdxError):
            readings += [_parse(saved, width)] if width > 2 or not readings else []
    if len({node and yaml.serialize(node) for node, _ in readings}) != 1:
        cause = "this line is indented with a tab, and others with spaces"
        raise saved.error(saved.line_at(tabbed.start()), cause, "Indent with spaces throughout.")
    return readings[0]


def is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.tag == "tag:yaml.org,2002:null"


def line_of(node: yaml.Node | yaml.Event) -> int:
    return node.start_mark.line + 1 if node.start_mark else 0


def _parse(saved: SavedText, tab_width: int) -> tuple[yaml.Node | None, str]:
    # Tabs, and the no-break spaces that web pages copy as, where they shape the YAML.
    text = re.sub(r"(?m)^[ \t\xa0]+", lambda gap: gap[0].replace("\xa0", " ").expandtabs(tab_width), saved.text)
    text = re.sub(r"(?m)^( *+(?:-|(?:- )?[\w-]++:))[\t\xa0]+", r"\1 ", text)
    if control := yaml.reader.Reader.NON_PRINTABLE.search(text):
        raise saved.error(text.count("\n", 0, control.start()) + 1, "it has a control character", "Delete it.")
    try:
        _check_events(saved, text)
        documents = [node for node in yaml.compose_all(text, Loader) if not is_null(node)]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(saved, text, error) from None
    if len(documents) > 1:
        raise saved.error(line_of(documents[1]), "a second YAML document starts here", "Delete the `---` line.")
    return next(iter(documents), None), text


def _syntax_error(saved: SavedText, text: str, error: yaml.MarkedYAMLError) -> NdxError:
    lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark] or [0]
    problem = " ".join(filter(None, (error.problem, error.context)))
    if "alias" in problem:
        return saved.error(lines[0], "a value that starts with `*` is read as a YAML alias", _QUOTE_IT)
    if lines[0] > text.rstrip().count("\n") + 1:
        return saved.error(lines[-1], f"this is not valid YAML ({problem})", "If it was cut short, restore it.")
    return saved.error(lines[0], f"this is not valid YAML ({problem})", "Check its indentation and quotes.")


def _check_events(saved: SavedText, text: str) -> None:
    """Before anything recursive sees the file. An alias counts for the values that it stands for."""
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    values = aliased = 0
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in sizes:
                cause = f"{quoted(f'*{event.anchor}')} is read as a YAML alias, and no value above has that anchor"
                raise saved.error(line_of(event), cause, _QUOTE_IT)
            values, aliased = values + sizes[event.anchor], aliased + sizes[event.anchor]
        elif isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent):
            if event.tag not in _TAGS:  # an unquoted `!keep.py` would be read as an empty value
                raise saved.error(line_of(event), f"{quoted(event.tag)} is read as a YAML tag", _QUOTE_IT)
            opened.append((event.anchor, values))
            values += 1
        if isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = values - start
        if len(opened) > MAX_DEPTH:
            raise saved.error(line_of(event), f"it is nested more than {MAX_DEPTH} deep", "Flatten it.")
        if aliased > MAX_ALIASED_VALUES:
            cause = f"its aliases stand for more than {MAX_ALIASED_VALUES:,} values"
            raise saved.error(line_of(event), cause, "Use fewer aliases.")
