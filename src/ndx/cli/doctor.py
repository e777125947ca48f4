"""`ndx doctor`."""

from pathlib import Path

import click

from ndx.cli.plain_output import echo_json, echo_lines, format_option
from ndx.cli.progress import activity
from ndx.report.setup_text import doctor_json, doctor_lines

_EXAMPLES = """\b
Examples:
  ndx doctor
  ndx doctor services/api --check "make test"
"""


@click.command("doctor", epilog=_EXAMPLES)
@click.argument("directory", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option(
    "--check", "checks", metavar="CMD", multiple=True, help="Try this in place of the usual ones. Repeatable."
)
@click.option("--skip-checks", is_flag=True, help="List the checks, and run none.")
@format_option
@click.pass_context
def command(context: click.Context, directory: Path, checks: tuple[str, ...], skip_checks: bool, output: str) -> None:
    """Show what a run could fix and verify, and the next step.

    Exits with status 1 if something would stop a run.
    """
    from ndx.wiring.diagnosing import diagnose  # `--help` does not need it

    with activity() as progress:
        checkup = diagnose(directory, checks, not skip_checks, progress)
    if output == "json":
        echo_json(doctor_json(checkup))
    else:
        echo_lines(doctor_lines(checkup))
    context.exit(1 if checkup.count("problem") else 0)
