"""`ndx review`."""

from pathlib import Path

import click

from ndx.adapters.git.revisions import exported, fork_point, locate
from ndx.cli.plain_output import echo_json, echo_lines, format_option
from ndx.model.findings import SEVERITIES
from ndx.report.review import review_document, review_lines
from ndx.wiring.reviewing import review_change

_EXAMPLES = """\b
Examples:
  ndx review --base origin/main
  ndx review --base HEAD --fail-on warning
"""


@click.command("review", epilog=_EXAMPLES)
@click.argument("directory", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--base", metavar="REF", required=True, help="The branch or commit that the change is for.")
@click.option(
    "--fail-on",
    type=click.Choice(["never", *SEVERITIES], case_sensitive=False),
    default="never",
    help="Exit with status 1 if a finding of this severity, or a higher one, is added or made worse.",
)
@format_option
@click.pass_context
def command(context: click.Context, directory: Path, base: str, fail_on: str, output: str) -> None:
    """Show the findings that a change adds and removes.

    Compares the files as they stand with the commit at which HEAD left REF. Runs none of the project's code.
    """
    root, folder = locate(directory)
    with exported(root, fork_point(root, base), root.name) as old:
        review = review_change(old / folder, directory)
    if output == "json":
        echo_json(review_document(review))
    else:
        echo_lines(review_lines(review))
    context.exit(1 if review.failing(fail_on) else 0)
