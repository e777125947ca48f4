"""The map as one HTML file that works offline."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from ndx.analyze.scan import Scan
from ndx.model.backlog import Suppression
from ndx.model.preview import Prospect
from ndx.report.map.document import map_document

_STYLES = ("page.css", "diagram.css")
_SCRIPTS = tuple(
    f"{name}.js"
    for name in ("elements", "project", "arrows", "diagram", "findings", "definitions", "panel", "search", "start")
)


def map_page(
    scan: Scan, suppressed: Sequence[Suppression] = (), prospects: Sequence[Prospect] = (), where: str = ""
) -> str:
    """Pure ASCII. The repository's text is only in the data, and the scripts only ever make text nodes of it."""
    style, script = _assets(*_STYLES), '"use strict";\n' + _assets(*_SCRIPTS)
    document = map_document(scan, suppressed, prospects, where)
    data = json.dumps(document, separators=(",", ":")).replace("<", r"\u003c")
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    return Template(_assets("page.html")).substitute(policy=policy, style=style, script=script, data=data)


def _assets(*names: str) -> str:
    return "\n".join((files("ndx.report.map") / "assets" / name).read_text("ascii") for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
