"""A small Mermaid picture of the imports that a cycle removed."""

import re

from ndx.model.results import Cycle

MOST_ARROWS = 8
FEWEST_FILES = 3  # a sentence says it as well for two


def cycle_diagram(cycle: Cycle) -> str:
    """Empty unless the cycle removed an import that a finding was about, and several files take part."""
    blamed = list(dict.fromkeys(link for finding in cycle.findings for link in finding.links))
    concerned = {path for finding in cycle.findings if finding.links for path in finding.files}
    removed = [link for link in cycle.removed_links if link in blamed or concerned.issuperset(link)]
    if not removed or cycle.patch.moved_files:
        return ""
    shown = sorted(removed, key=lambda link: link not in blamed)[: MOST_ARROWS // 2]
    nodes = {path for link in shown for path in link}
    arrows = dict.fromkeys(shown, "-. removed .-x")
    arrows |= {link: "== new ==>" for link in cycle.added_links if link[0] in nodes}
    arrows |= {link: "-->" for link in blamed if link not in removed}
    arrows = dict(list(arrows.items())[:MOST_ARROWS])
    return _flowchart(arrows) if len({path for link in arrows for path in link}) >= FEWEST_FILES else ""


def _flowchart(arrows: dict[tuple[str, str], str]) -> str:
    ids = {path: f"n{index}" for index, path in enumerate(dict.fromkeys(path for link in arrows for path in link))}
    lines = [f'{name}["{mermaid_label(path)}"]' for path, name in ids.items()]
    lines += [f"{ids[importer]} {arrow} {ids[imported]}" for (importer, imported), arrow in arrows.items()]
    return "```mermaid\nflowchart LR\n" + "".join(f"  {line}\n" for line in lines) + "```"


def mermaid_label(path: str) -> str:
    """Mermaid reads labels as Markdown and HTML, so all but the plainest characters become its entity codes."""
    short = path if len(path) <= 48 else "..." + path[-45:]
    return re.sub(r"[^\w./-]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"#{ord(match[0])};", short)
