"""`ndx analyze`. Each format imports what it needs, so that JSON, which scripts ask for, starts quickly."""

import gc
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ndx.analyze.scan import Scan
from ndx.cli.plain_output import echo_json, echo_lines
from ndx.model.errors import NdxError
from ndx.model.progress import Progress
from ndx.report.json import scan_document
from ndx.wiring.scanning import scan_directory

if TYPE_CHECKING:
    from ndx.recommend.state import State

PLANNED_UP_TO = 300  # files; each plan costs a few scans
PLANNED_ON_THE_MAP = 50  # findings

_FORMATS = ["text", "json", "sarif", "html", "mermaid"]
_EXAMPLES = """\b
Examples:
  ndx analyze
  ndx analyze services/api --all --plan
  ndx analyze --format html > map.html
  ndx analyze --format sarif > ndx.sarif
"""


@click.command("analyze", epilog=_EXAMPLES)
@click.argument("directory", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option(
    "--format", "output", type=click.Choice(_FORMATS, case_sensitive=False), default="text", help="Of stdout."
)
@click.option("--all", "everything", is_flag=True, help="In text, show every finding, not only the first five.")
@click.option(
    "--plan/--no-plan",
    default=None,
    help="In text and on the map, ask the codemods whether they can fix each finding shown. "
    f"The default up to {PLANNED_UP_TO} files, without --all.",
)
@click.option("--no-cache", is_flag=True, help="Parse every file again, and leave the cache as it is.")
def command(directory: Path, output: str, everything: bool, plan: bool | None, no_cache: bool) -> None:
    """Scan the code and show what matters most.

    Needs no git, runs none of the project's code, and writes nothing into DIR.
    """
    if output == "json":
        gc.disable()  # the process ends with this one scan, which leaves next to no garbage
        echo_json(scan_document(scan_directory(directory, use_cache=not no_cache)))
        return
    if output == "html" and sys.stdout.isatty():
        raise NdxError("The map is a page for a browser.", "Send it to a file: `ndx analyze --format html > map.html`.")
    from ndx.cli.progress import activity

    with activity() as progress:
        progress("Scanning")
        scan, state = _with_records(directory, scan_directory(directory, use_cache=not no_cache))
        by_default = plan is None and not everything and len(scan.code.paths) <= PLANNED_UP_TO
        lines = _lines(directory, scan, state, everything, plan or by_default, progress) if output == "text" else []
        most_plans = None if plan else PLANNED_ON_THE_MAP * by_default
        page = _map(directory, scan, state, most_plans, progress) if output == "html" else ""
    if lines:
        echo_lines(lines)
    elif page:
        click.echo(page, nl=False)
    else:
        _export(directory, scan, state, output)


def _with_records(directory: Path, scan: Scan) -> tuple[Scan, "State"]:
    """A scan is worth showing even if what `.rex/` remembers cannot be read."""
    from ndx.recommend.state import State
    from ndx.wiring.triage import recommended

    try:
        return scan, recommended(directory, scan)
    except NdxError as error:
        note = f"The acknowledgments and the PRD are left out. {error}"
        return replace(scan, notes=(*scan.notes, note)), State().recommend(scan.findings)


def _lines(directory: Path, scan: Scan, state: "State", everything: bool, plan: bool, progress: Progress) -> list[str]:
    from ndx.report.scan_text import most_important, scan_lines
    from ndx.report.terminal_text import as_argument
    from ndx.wiring.triage import Triage

    triage, findings = Triage(scan, state, progress), scan.open_findings(state.suppressed)
    shown = triage.prospects(findings if everything else most_important(findings))
    shown = [triage.planned(prospect) if plan and not prospect.held else prospect for prospect in shown]
    return list(scan_lines(scan, shown, state.suppressed, everything, as_argument(directory)))


def _map(directory: Path, scan: Scan, state: "State", most_plans: int | None, progress: Progress) -> str:
    from ndx.report.terminal_text import as_argument
    from ndx.wiring.mapping import planned_map

    return planned_map(scan, state, as_argument(directory), most_plans, progress)


def _export(directory: Path, scan: Scan, state: "State", output: str) -> None:
    from importlib.metadata import version

    from ndx.adapters.state.saved.rex_folder import folder_in_repository
    from ndx.report.map.mermaid import mermaid_map
    from ndx.report.sarif import sarif_log

    if output == "sarif":
        echo_json(sarif_log(scan, state.suppressed, folder_in_repository(directory), version("ndx-self-heal")))
    else:
        click.echo(mermaid_map(scan, state.suppressed))
