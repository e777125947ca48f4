"""One fixer's attempts at one task."""

import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from ndx.execute.fixers.interface import Assignment, Fixer
from ndx.model.errors import NdxError, OutOfTimeError
from ndx.model.patch import Patch, Refusal
from ndx.model.progress import Progress
from ndx.model.results import ModelUsage


@runtime_checkable
class AgentFixer(Fixer, Protocol):
    """A fixer that writes code freely, and at a cost. It is asked only where the project has checks that work."""

    @property
    def usage(self) -> ModelUsage | None:
        """Of the whole run."""

    @property
    def task_usage(self) -> ModelUsage:
        """Of its latest task."""

    @property
    def misconfigured(self) -> NdxError | None:
        """Set once it is clear that it cannot work as it is set up."""


def examined_proposals(fixer: Fixer, assignment: Assignment, progress: Progress) -> Iterator[Patch | Refusal]:
    """Its patches that pass the part of the gate that runs no project code, and a refusal for each that does not."""
    try:
        for proposal in fixer.propose(assignment):
            yield proposal if isinstance(proposal, Refusal) else assignment.judge(proposal) or proposal
    except (NdxError, OutOfTimeError, OSError):
        raise
    except Exception as error:
        # Nothing has been written yet, so one odd file need not cost the other fixes.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        progress("".join(traceback.format_exception(error)) + "This is a bug in ndx. The run goes on without this fix.")
        yield Refusal(
            f"ndx hit a bug of its own: `{type(error).__name__}` at `{Path(frame.filename).name}:{frame.lineno}`."
        )
