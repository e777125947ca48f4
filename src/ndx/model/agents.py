"""How an agent reaches the outside: a model's API, and the record of its failures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # JSON Schema


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them: meant to be a JSON object


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    truncated: bool = False  # such a reply has no calls, and is left out of the conversation
    input_tokens: int = 0  # the cached ones included
    output_tokens: int = 0


@dataclass(frozen=True)
class Failure:
    """Why there is no reply, or no patch. It never holds a key."""

    # outage: may pass. setup: nothing will work until the user acts. request: this task is at fault.
    kind: Literal["outage", "setup", "request"]
    cause: str
    remedy: str = ""
    retry_after: float | None = None


class Conversation(Protocol):
    def say(self, text: str) -> None: ...

    def answer(self, results: Sequence[ToolResult]) -> None:
        """One result for each call of the last reply."""

    def reply(self, max_tokens: int, seconds: float) -> Reply | Failure:
        """One request, never repeated: waiting is paid from a budget, which the caller holds."""


class Model(Protocol):
    @property
    def name(self) -> str:
        """`PROVIDER:NAME`."""

    def start(self, instructions: str, tools: Sequence[Tool]) -> Conversation: ...


@dataclass(frozen=True)
class FailedAttempt:
    """A task that an agent failed."""

    fingerprint: str  # of the agent, its budget and the task's code
    reason: str


class FailedAttempts(Protocol):
    def read(self) -> Mapping[str, FailedAttempt]:
        """By a key that stands for the task."""

    def record(self, key: str, failed: FailedAttempt) -> None: ...
