"""The map of a folder, joined to `.rex/` and the codemods."""

from ndx.analyze.scan import Scan
from ndx.model.progress import Progress
from ndx.recommend.state import State
from ndx.report.map.page import map_page
from ndx.wiring.triage import Triage


def planned_map(scan: Scan, state: State, where: str, most_plans: int | None, progress: Progress) -> str:
    """The codemods are asked about that many findings, the most serious first; None is all. `where` is the folder."""
    triage = Triage(scan, state, progress)
    prospects = triage.prospects([finding for finding in scan.findings if finding.actionable])
    worth_asking = (each for each in prospects if each.has_codemod and not (each.held or each.suppression))
    planned = {each.finding.hash: triage.planned(each) for each in list(worth_asking)[:most_plans]}
    return map_page(scan, state.suppressed, [planned.get(each.finding.hash, each) for each in prospects], where)
