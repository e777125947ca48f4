"""`ndx self-heal`: the loop."""

import re
from pathlib import Path
from typing import Any

import click

from ndx.cli.healing import heal_and_report, healing_options
from ndx.model.errors import NdxError
from ndx.wiring.options import HealOptions

_EXAMPLES = """\b
Examples:
  ndx self-heal 3 --dry-run
  ndx self-heal 5 services/api --check "pytest -q"
  ndx self-heal 10 --rule import-cycle --branch fewer-cycles
"""


@click.command("self-heal", epilog=_EXAMPLES)
@click.argument("cycles", default="1")
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--capture-only", is_flag=True, help="Fill the PRD, and fix nothing.")
@healing_options
def command(cycles: str, directory: Path | None, output: str, **options: Any) -> None:
    """Fix findings, one verified commit a cycle.

    Runs CYCLES cycles (1 by default) on DIR (the current folder by default), and leaves the checkout on the branch
    with the fixes. A fix is kept only if a fresh scan confirms it and the project's checks are no worse.
    """
    if not re.fullmatch(r"[0-9]{1,18}", cycles.strip()):
        if directory is not None or not Path(cycles).is_dir():
            raise NdxError(f"`{cycles}` is not a number of cycles.", "Give the number first: `ndx self-heal 3 .`")
        cycles, directory = "1", Path(cycles)
    heal_and_report(directory or Path(), HealOptions(cycles=int(cycles), **options), output)
