"""Checks what a caller asked for, and turns it into a choice of tasks."""

from collections.abc import Callable, Collection
from dataclasses import replace
from difflib import get_close_matches

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.scan import Scan
from ndx.execute.fixers.catalog import FIXER_NAMES
from ndx.model.backlog import Task
from ndx.model.errors import NdxError
from ndx.model.findings import ACTIONABLE_TYPES
from ndx.recommend.backlog import Backlog
from ndx.recommend.state import State
from ndx.recommend.statuses import set_by_ndx
from ndx.wiring.options import MOST_CYCLES, Answer, HealOptions
from ndx.wiring.records import signed_by


def check_options(options: HealOptions) -> None:
    if not 1 <= options.cycles <= MOST_CYCLES:
        raise NdxError(f"ndx cannot run {options.cycles} cycles.", f"Ask for 1 to {MOST_CYCLES:,}.")
    if not all(check.strip() for check in options.checks):
        raise NdxError("One of the checks is empty.", "Give `--check` a command, or leave it out.")
    _require_known("actionable rule", options.rules, [name for name in RULES if RULES[name].type in ACTIONABLE_TYPES])
    _require_known("fixer", options.fixers, [*FIXER_NAMES, "agent"])


def _require_known(kind: str, names: Collection[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            guess = "".join(f"Did you mean `{near}`? " for near in get_close_matches(name, known, 1))
            raise NdxError(f"There is no {kind} `{name}`.", f"{guess}There are: {', '.join(known)}.")


def opening_state(state: State, scan: Scan, options: HealOptions) -> State:
    """The first Recommend step, with what people have asked for and turned down."""

    def recommended(state: State) -> State:
        return state.recommend(scan.findings, scan.code.paths)

    state = replace(state, backlog=replace(state.backlog, chosen_rules=frozenset(options.rules)))
    for answer in options.answers:
        state = _answered(recommended(state), scan, answer)
    fresh = {finding.hash: finding for finding in scan.findings}
    for finding, reason, by in options.declined:
        # A record of version 0.1 does not say how bad the finding was, which shows as a size of 0.
        known = finding if finding.size else fresh.get(finding.hash, finding)
        state = state.acknowledge([known], "declined", signed_by(by), reason)
    state = recommended(state)
    if options.task and (task := state.backlog.find(options.task)).doubt:
        state = state.request(task.hashes)
    return state


def _answered(state: State, scan: Scan, answer: Answer) -> State:
    if answer.kind == "fix":
        return state.request(answer.hashes)
    if answer.kind == "accept":
        hidden = {each.finding.hash for each in state.suppressed if each.resolution == "accepted"}
        findings = [each for each in scan.findings if each.hash in answer.hashes and each.hash not in hidden]
        return state.acknowledge(findings, "accepted", signed_by(answer.by), "Accepted on the dashboard.")
    named = {*answer.hashes, *(each.entry for each in state.suppressed if each.finding.hash in answer.hashes)}
    declined = (entry.hash for entry in state.ledger.entries if entry.resolution == "declined")
    return state.unacknowledge(frozenset(named.intersection(declined)))


def wanted_tasks(options: HealOptions, backlog: Backlog, listed: Collection[str]) -> Callable[[Task], bool]:
    """`listed` holds the ids in the PRD as it was before this run."""
    if options.task:
        chosen = _workable(backlog.find(options.task))
        if chosen.source not in backlog.sources:
            remedy = "Configure an agent, and list the command that prints the finding under `agent.analyzers`."
            raise NdxError(f"Task {chosen.id} is another analyzer's, so ndx alone cannot verify a fix.", remedy)
        listed = {chosen.id}
    # A full PRD may have had no room for the one task that can be fixed, and a run without a fix records nothing.
    is_limited = (options.execute_only and len(listed) < backlog.limit) or bool(options.task)
    return lambda task: (not options.rules or task.rule in options.rules) and (not is_limited or task.id in listed)


def _workable(task: Task) -> Task:
    if not task.is_open:
        raise NdxError(f"Task {task.id} is {task.status}. {task.reason}".strip(), "`ndx status` lists the open ones.")
    if not set_by_ndx(task):
        raise NdxError(f"Task {task.id} is {task.status}.", "Set its status to `pending` in .rex/prd.yml.")
    return task
