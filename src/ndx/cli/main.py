"""The `ndx` command: finds the subcommand, and turns whatever goes wrong into a message and an exit status."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from ndx.adapters.process.environment import GIT_LOCATION
from ndx.cli.completion import COMPLETION_VARIABLE
from ndx.model.errors import NdxError

COULD_NOT_RUN = 2
INTERRUPTED = 130

# In the order of the help. Only the one that is asked for is imported, so that each starts quickly.
COMMANDS = {
    "self-heal": "ndx.cli.self_heal:command",
    "analyze": "ndx.cli.analyze:command",
    "explain": "ndx.cli.explain:command",
    "recommend": "ndx.cli.recommend:command",
    "work": "ndx.cli.work:command",
    "status": "ndx.cli.status:command",
    "ack": "ndx.cli.ack:command",
    "unack": "ndx.cli.ack:undo_command",
    "review": "ndx.cli.review:command",
    "projects": "ndx.cli.projects:command",
    "init": "ndx.cli.init:command",
    "doctor": "ndx.cli.doctor:command",
    "demo": "ndx.cli.demo:command",
    "completion": "ndx.cli.completion:command",
    "action": "ndx.cli.action:command",
}

_EXAMPLES = """\b
Examples:
  ndx demo                   watch it heal a sample project
  ndx analyze                see what is wrong with yours
  ndx self-heal 3 --dry-run  make and verify three fixes, and keep none
  ndx init                   set up the weekly pull request
"""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:  # a shell is completing the line
                return None
            from difflib import get_close_matches

            guess = "".join(f" Did you mean '{name}'?" for name in get_close_matches(cmd_name, COMMANDS, 1))
            ctx.fail(f"No such command '{cmd_name}'.{guess}")
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(module), name)
        return command


@click.group(
    cls=_LazyGroup, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="ndx-self-heal", message="ndx %(version)s")
def ndx() -> None:
    """Find architectural problems in a codebase, fix them, and verify each fix."""


def main() -> NoReturn:
    for name in ("SIGTERM", "SIGHUP"):
        # A signal that is ignored already, as under nohup, stays so.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a file's name need not fit the terminal's encoding
    for name in GIT_LOCATION:
        os.environ.pop(name, None)  # or, from a hook, our scratch repositories would write to the commit's index
    gc.set_threshold(100_000)  # nearly all that ndx makes lives to the end, so frequent searches for garbage find none
    status = run(sys.argv[1:])
    gc.freeze()  # spares the interpreter one more on its way out
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """The exit status. A command reports a failed gate with `ctx.exit(1)`."""
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        from click.shell_completion import shell_complete

        return shell_complete(ndx, {}, "ndx", COMPLETION_VARIABLE, instruction)
    try:
        with ndx.make_context("ndx", list(arguments)) as context:
            ndx.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as request:
        return request.exit_code
    except (KeyboardInterrupt, click.Abort):
        click.echo("Interrupted.", err=True)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        _explain(error)
        return COULD_NOT_RUN
    return 0


def _explain(error: Exception) -> None:
    if isinstance(error, click.ClickException):
        error.show()
    elif isinstance(error, NdxError):
        click.echo(f"Error: {error.cause}\n{error.remedy}", err=True)
    elif isinstance(error, OSError) and error.strerror:
        place = f": {error.filename}" if error.filename else ""
        click.echo(f"Error: {error.strerror}{place}\nCheck the free space and the permissions, then retry.", err=True)
    else:
        import traceback

        traceback.print_exception(error)
        click.echo("This is a bug in ndx. Please report it with the lines above.", err=True)
