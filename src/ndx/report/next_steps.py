"""The commands that act on a finding."""

from typing import NamedTuple

from ndx.model.preview import Prospect
from ndx.report.prospect_text import own_plan


class NextSteps(NamedTuple):
    """Each maps a command to what it is for."""

    fix: dict[str, str]
    agent: dict[str, str]  # has a blank to fill in
    acknowledgment: dict[str, str]


def next_steps(prospect: Prospect, where: str) -> NextSteps:
    digest, task = prospect.finding.hash, prospect.task
    if prospect.suppression:
        return NextSteps({}, {}, {f"ndx unack {digest}{where}": "make it count again"})
    if task is None or prospect.held:
        return NextSteps({}, {}, {})
    work = f"ndx work{where} --task {task.id}"
    keep = {f'ndx ack {digest}{where} --reason "By design"': "keep the code as it is"}
    if own_plan(prospect):
        return NextSteps({work: "verify this fix and commit it"}, {}, keep)
    return NextSteps({}, {f"{work} --model PROVIDER:NAME": "give it to an agent"}, keep)
