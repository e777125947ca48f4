"""What the Action asks of its worker, and what it gets back."""

from msgspec import Struct

from ndx.model.dashboard import Instruction
from ndx.model.restrictions import Restrictions
from ndx.model.shell import Account
from ndx.publish.record import Decline


class Order(Struct, frozen=True):
    checkout: str
    folder: str
    base_sha: str
    tools: str  # an empty folder for what the set-up installs
    account: Account | None
    cycles: int
    seconds: float
    declines: tuple[Decline, ...]
    instructions: tuple[Instruction, ...]
    restrictions: Restrictions
    setup: tuple[str, ...]
    checks: tuple[str, ...]
    agent: str
    model: str
    base_url: str
    api_key: str
    agent_command: str
    agent_env: dict[str, str]  # not in the worker's environment, which its commands could read


class WorkerReply(Struct, frozen=True):
    proposal: bytes = b""
    map: bytes = b""  # HTML
    error: tuple[str, str] | None = None  # the cause and the remedy
