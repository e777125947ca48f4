"""The process that runs the project's code. It has no token, and hands back its fixes as data."""

import os
import secrets
import signal
import sys
import time
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from ndx.action.order import Order, WorkerReply
from ndx.action.setup.installer import plan_setup, run_setup
from ndx.adapters.git.mirror import BOT
from ndx.adapters.git.revisions import read_changes
from ndx.adapters.git.workspace import undo_tracked_changes
from ndx.adapters.process.child import become
from ndx.adapters.state.config_file import read_config
from ndx.adapters.state.failed_attempts import GitFailedAttempts
from ndx.execute.fixers.catalog import codemods
from ndx.model.backlog import Task
from ndx.model.errors import NdxError
from ndx.model.results import HealResult
from ndx.publish.proposal import Proposal, encode_proposal
from ndx.publish.wire import pack, unpack
from ndx.report.terminal_text import as_argument
from ndx.wiring.healing import heal
from ndx.wiring.mapping import planned_map
from ndx.wiring.options import AgentChoice, Answer, Declined, HealOptions
from ndx.wiring.scanning import scan_directory
from ndx.wiring.triage import recommended


def main() -> None:
    order = unpack(sys.stdin.buffer.read(), Order)
    if order.account:
        become(order.account)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with redirect_stdout(sys.stderr):
            reply = _work(order)
    except NdxError as error:
        reply = WorkerReply(error=(error.cause, error.remedy))
    except OSError as error:
        reply = WorkerReply(error=(f"{error}.", "Check the runner's free space and the permissions, then run again."))
    except KeyboardInterrupt:
        sys.exit(130)
    sys.stdout.buffer.write(pack(reply))


def _work(order: Order) -> WorkerReply:
    checkout = Path(order.checkout)
    directory = (checkout / order.folder).resolve()
    failed_attempts = GitFailedAttempts(directory, True, _progress).read()
    healed = _heal(order, directory) if order.cycles else None
    scan = scan_directory(directory)
    result = healed or HealResult("", "no cycle is left", scan.figures, scan.figures)
    later_failed_attempts = GitFailedAttempts(directory, True, _progress).read()
    proposal = Proposal(
        base_sha=order.base_sha,
        folder=order.folder,
        result=result,
        commits=tuple(read_changes(checkout, cycle.commit) for cycle in result.cycles),
        unresolved=frozenset(each.hash for each in scan.findings) - {each.finding.hash for each in result.suppressed},
        followed=tuple(each.key for each in order.instructions),
        failed_attempts=None if later_failed_attempts == failed_attempts else dict(later_failed_attempts),
    )
    page = planned_map(scan, recommended(directory, scan), as_argument(Path(order.folder)), 0, _progress)
    return WorkerReply(encode_proposal(proposal), page.encode())


def _heal(order: Order, directory: Path) -> HealResult:
    deadline = time.monotonic() + order.seconds
    env, notes, failure = _set_up(order, directory)
    os.environ.update(order.agent_env)
    options = HealOptions(
        cycles=order.cycles,
        branch=f"ndx-work-{secrets.token_hex(4)}",  # the real one may be in use here; this one is never pushed
        checks=order.checks,
        answers=tuple(Answer(each.kind, each.hashes, each.by) for each in order.instructions),
        declined=tuple(Declined(claim.finding(), no.reason, no.by) for no in order.declines for claim in no.claims),
        deadline=deadline,
        identity=BOT,
        env=env,
        restrictions=order.restrictions,
        agent=order.agent,
        agent_command=order.agent_command,
        model=order.model,
        base_url=order.base_url,
        api_key=order.api_key,
    )
    result = heal(directory, options, _progress)
    if failure and result.cycles and not result.checks:
        raise failure
    left = result.left if any(_agent(order, directory)) else tuple(map(_with_reason, result.left))
    return replace(result, notes=(*result.notes, *notes), left=left)


def _agent(order: Order, directory: Path) -> AgentChoice:
    return AgentChoice(order.agent, order.agent_command, order.model, order.base_url).over(read_config(directory).agent)


def _with_reason(task: Task) -> Task:
    """The run may have ended before this task, but it is not next if nothing can fix it."""
    is_handled = task.reason or any(fixer.handles(task.rule) for fixer in codemods())
    return task if is_handled else replace(task, reason="No codemod can do this. An agent could try.")


def _set_up(order: Order, directory: Path) -> tuple[Mapping[str, str], list[str], NdxError | None]:
    """On a runner's own machine our guess at a set-up may be needless, so its failure is not yet the run's."""
    bare = order.account is not None
    agent = _agent(order, directory)
    commands = (*(order.checks or read_config(directory).checks), "npm" if agent.preset else agent.command)
    setup = plan_setup(directory, Path(order.tools), os.environ, order.setup, commands, bare)
    try:
        notes = run_setup(directory, setup, _progress)
    except NdxError as error:
        if bare or order.setup:
            raise
        _progress(f"{error.cause}\nCarrying on with what the runner has.")
        return dict(os.environ), ["The set-up failed, so the checks ran with what the runner had."], error
    finally:
        for path in undo_tracked_changes(directory):
            _progress(f"The set-up changed {path}; that is undone")
    return dict(setup.env), notes, None


def _progress(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
