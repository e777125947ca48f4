"""What a caller can ask of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ndx.model.checkout import Identity
from ndx.model.config import AgentSettings
from ndx.model.errors import NdxError
from ndx.model.findings import Finding
from ndx.model.restrictions import Restrictions

DEFAULT_BRANCH = "ndx/self-heal"
MOST_CYCLES = 1000


class Declined(NamedTuple):
    """A finding whose fix a reviewer turned down."""

    finding: Finding
    reason: str
    by: str


class Answer(NamedTuple):
    """What a person asked for on GitHub. It is given to every run until it is merged."""

    kind: Literal["fix", "accept", "restore"]  # to restore is to take a refusal back
    hashes: tuple[str, ...]
    by: str


class AgentChoice(NamedTuple):
    preset: str
    command: str
    model: str  # of the preset, or else of the built-in agent
    base_url: str

    def over(self, settings: AgentSettings) -> "AgentChoice":
        """Flags and inputs that name an agent replace the config's."""
        preset, command, model, base_url = (each.strip() for each in self)
        if not (preset or command or model):
            preset, command, model = settings.preset, settings.command.strip(), settings.model.strip()
        if command and (model or preset):
            other = "a model" if model else "a named agent"
            raise NdxError(f"Both {other} and an agent command are set.", "Keep one: the command brings its own model.")
        # One provider's key must not go to a server that the config names for another.
        same_provider = settings.model.partition(":")[0] in ("", model.partition(":")[0])
        is_configured = preset == settings.preset and (bool(preset) or same_provider)
        return AgentChoice(preset, command, model, base_url or (settings.base_url if is_configured else ""))


@dataclass(frozen=True)
class HealOptions:
    cycles: int = 1
    branch: str = DEFAULT_BRANCH  # made from HEAD with the first fix, unless it is the checked-out one
    checks: tuple[str, ...] = ()  # none: those of the config, or else the detected ones
    rules: tuple[str, ...] = ()  # none: all
    fixers: tuple[str, ...] = ()  # none: all
    task: str = ""  # work on this task alone
    dry_run: bool = False
    capture_only: bool = False
    execute_only: bool = False  # work on the PRD as it stands, and leave the acknowledging to a later step
    deadline: float | None = None  # by `time.monotonic`; the cycles that are finished by then are kept
    answers: tuple[Answer, ...] = ()  # the oldest first; applied before `declined`
    declined: tuple[Declined, ...] = ()  # suppressed, and acknowledged in the first cycle's commit
    identity: Identity | None = None  # none: git's own, or ndx's where git has none
    env: Mapping[str, str] | None = None  # for the project's commands, in place of ours; secrets are removed from it
    restrictions: Restrictions = field(default_factory=Restrictions)
    agent: str = ""  # the name of a preset
    agent_command: str = ""
    model: str = ""
    base_url: str = ""
    api_key: str = field(default="", repr=False)
