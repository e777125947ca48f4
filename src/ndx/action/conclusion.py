"""How a healing run ends: the report, the outputs, the job summary and a last line in the log."""

import json
from dataclasses import replace

from ndx.action.job import REPORT, Job
from ndx.publish.publisher import Outcome
from ndx.report.markdown import paragraphs
from ndx.report.pull_request import pull_request
from ndx.report.run_json import run_document


def conclude(job: Job, outcome: Outcome, dashboard: str = "") -> None:
    pull, healed = outcome.pull, outcome.healed
    report = None
    if healed:
        document = run_document(replace(healed, branch=job.branch))
        report = job.write_output(REPORT, json.dumps(document, indent=2).encode() + b"\n")
    job.runner.set_outputs(
        {
            "result": outcome.result,
            "pull-request-number": pull.number if pull else "",
            "pull-request-url": pull.url if pull else "",
            "branch": job.branch,
            "fixed": len(healed.cycles) if healed else 0,
            "report": report or "",
        }
    )
    headline = f"{outcome.message} {pull.url if pull else ''}".strip()
    fixes = pull_request(healed, outcome.links).body if healed else ""
    job.runner.summarize(paragraphs("# ndx", headline, fixes, "# Dashboard" if dashboard else "", dashboard))
    job.runner.log(headline)
