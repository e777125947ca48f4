"""What the gate asks of a project's own tools. One for each language, listed in `ndx.languages.toolchains`."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from ndx.languages.codebase import Codebase
from ndx.languages.observation import Coverage, LoadTrace, Watch
from ndx.model.shell import Command, Ran

Outcome = Literal["passed", "failed", "skipped"]


class TestResult(NamedTuple):
    # Need not be unique, and is empty for a test that the runner only counts.
    # A trailing `[...]` holds parameters, which may differ from run to run.
    name: str
    outcome: Outcome


class Toolchain(Protocol):
    """Made once a run, from the `Shell`. It uses the tools that the project has installed, and never installs any."""

    def owns(self, path: str) -> bool:
        """Whether this is a source file of its language. The methods below are given no other paths."""

    def detect_checks(self, code: Codebase) -> list[str]:
        """Shell commands for what the project has configured and installed, the quickest first."""

    def recording(self, check: Command, reports: Path) -> Command:
        """The check, set up to leave per-test results in the empty folder `reports`.

        Every check, given or detected, goes through each toolchain whose language the project has. So this must
        keep `check.env` and do no harm to a command that runs something else.
        """

    def results(self, ran: Ran, reports: Path) -> list[TestResult]:
        """What such a check left or printed. Empty if it ran no test runner of this language."""

    def watching(self, watch: Watch, check: Command, reports: Path) -> Command:
        """A recording check that also notes what it executes, in every process that it starts."""

    def coverage(self, code: Codebase, ran: Ran, reports: Path) -> Coverage:
        """What such a check left. `code` was on the disk."""

    def narrowed(self, check: Command, tests: Sequence[str]) -> Command | None:
        """The check for these test files alone, or None if it cannot be narrowed."""

    def compile(self, code: Codebase, paths: Sequence[str]) -> Mapping[str, str]:
        """The files that the project's compiler rejects, each with a line that says why. `code` is on the disk."""

    def load(
        self, code: Codebase, paths: Sequence[str], replayed: Collection[str] = (), deep: bool = True
    ) -> Mapping[str, LoadTrace]:
        """Load each file first in a fresh process. `code` is on the disk.

        Of a file in `replayed`, only the imports run. One that never runs, such as a stub, is left out. Unless it is
        `deep`, a trace has no fingerprint.
        """

    def formatters(self, code: Codebase, path: str, has_new_imports: bool = True) -> list[Command]:
        """The configured and installed formatters, in order. Each reads the file on stdin and prints the result.

        `path` may not exist yet. The gate uses a formatter only on a file that it would not have changed before.
        """
