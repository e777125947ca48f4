"""What `ndx self-heal` and `ndx work` have in common."""

from collections.abc import Callable
from pathlib import Path

import click

from ndx.cli.plain_output import echo_json, echo_lines, format_option
from ndx.cli.progress import progress_on_stderr
from ndx.report.terminal_text import as_argument
from ndx.wiring.options import DEFAULT_BRANCH, HealOptions

# Each but `--format` is named after its field of `HealOptions`.
_OPTIONS = (
    click.option(
        "--check",
        "checks",
        metavar="CMD",
        multiple=True,
        help="A command that verifies the project, in place of the configured or detected ones. Repeatable.",
    ),
    click.option("--branch", metavar="NAME", default=DEFAULT_BRANCH, show_default=True, help="Where the commits go."),
    click.option("--dry-run", is_flag=True, help="Verify the fixes and show them, but change nothing."),
    click.option("--rule", "rules", metavar="NAME", multiple=True, help="Fix only this rule's findings. Repeatable."),
    click.option("--fixer", "fixers", metavar="NAME", multiple=True, help="Use only this fixer. Repeatable."),
    click.option("--agent", metavar="NAME", default="", help="copilot, claude or codex: installed and run for you."),
    click.option("--agent-command", metavar="CMD", default="", help="A coding agent, for what the codemods decline."),
    click.option("--model", metavar="PROVIDER:NAME", default="", help="A model for the built-in agent."),
    click.option("--base-url", metavar="URL", default="", help="Of a server that is compatible with the provider."),
    format_option,
)


def healing_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def heal_and_report(directory: Path, options: HealOptions, output: str) -> None:
    from ndx.report.run_json import run_document  # `--help` needs none of these
    from ndx.report.run_text import run_lines
    from ndx.wiring.healing import heal

    with progress_on_stderr() as progress:
        result = heal(directory, options, progress)
    if output == "json":
        echo_json(run_document(result))
    else:
        click.echo(err=True)
        echo_lines(run_lines(result, options.dry_run, as_argument(directory)))
