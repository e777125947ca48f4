"""Review mode. The change is read from git's objects and never run, so it is safe for a fork's."""

import json
from contextlib import suppress
from pathlib import Path
from posixpath import join, normpath

from ndx.action.event import EventPull
from ndx.action.job import REPORT, Job
from ndx.adapters.git.revisions import exported, fork_point
from ndx.model.errors import NdxError
from ndx.model.findings import Finding, Location
from ndx.model.review import Review
from ndx.publish.comments import keep_up_to_date
from ndx.publish.history import trusted_record
from ndx.publish.record import Record
from ndx.publish.target import branch_for
from ndx.report.links import WebLinks
from ndx.report.review import headline, review_comment, review_document
from ndx.wiring.reviewing import review_change

MOST_ANNOTATIONS = 10  # of each level; the runner drops the rest


def run_review(job: Job) -> bool:
    """Whether the change passes."""
    pull, folder = job.event.pull_request or EventPull(), job.inputs.path
    source, base, head = _commits(job, pull)
    with exported(source, base, job.name) as old, exported(source, head, job.name) as new:
        if not (old / folder).is_dir() and not (new / folder).is_dir():
            raise NdxError(f"There is no folder `{folder}`.", "Set the `path` input to the project's folder.")
        (new / folder).mkdir(parents=True, exist_ok=True)  # the change may delete the project
        review = review_change(old / folder, new / folder, _record(job, pull), new_is_temporary=True)
    text = review_comment(review, WebLinks(job.repository_url, base, folder), head)
    report = job.write_output(REPORT, json.dumps(review_document(review), indent=2).encode() + b"\n")
    job.runner.set_outputs({"result": "reviewed", "pull-request-number": pull.number or "", "report": report})
    job.runner.summarize(text)
    job.runner.log(headline(review))
    _annotate(job, review)
    if pull.number and not job.inputs.dry_run:
        _comment(job, pull.number, review, text)
    return not review.failing(job.inputs.fail_on) and all(verdict.holds for verdict in review.verdicts)


def _commits(job: Job, pull: EventPull) -> tuple[Path, str, str]:
    """A repository, where the change left its base, and its head. The usual checkout holds only a trial merge."""
    mirror = job.mirror
    branch = job.inputs.base or pull.base.ref or job.env.get("GITHUB_BASE_REF") or mirror.default_branch()
    base = mirror.tips(f"refs/heads/{branch}").get(f"refs/heads/{branch}") or pull.base.sha
    head = pull.head.sha or job.workspace.head or job.env.get("GITHUB_SHA")
    if not (base and head):
        raise NdxError("There is no change to review.", "Run review mode on `pull_request`, or check the `base` input.")
    try:
        return mirror.directory, mirror.fetch_fork_point(base, head), head
    except NdxError:
        if head != job.workspace.head:
            raise
    return job.workspace.root, fork_point(job.workspace.root, base), head  # an earlier step made that commit


def _record(job: Job, pull: EventPull) -> Record | None:
    if pull.number:
        with suppress(NdxError):
            record = trusted_record(job.forge, job.forge.pull_request(pull.number))
            return record if record and record.folder == job.inputs.path else None
    return None


def _annotate(job: Job, review: Review) -> None:
    errors = review.failing(job.inputs.fail_on)
    warnings = [finding for finding in (*review.added, *review.worse) if finding not in errors]
    for verdict in review.verdicts:
        if not verdict.holds:
            job.runner.annotate("error", verdict.text, title=f"ndx: the fix of cycle {verdict.cycle} does not hold")
    for finding in errors[:MOST_ANNOTATIONS]:
        job.runner.annotate("error", finding.text, **_place(job, review, finding))
    for finding in warnings[:MOST_ANNOTATIONS]:
        job.runner.annotate("warning", finding.text, **_place(job, review, finding))


def _place(job: Job, review: Review, finding: Finding) -> dict[str, object]:
    """In a file that the change touches where possible, since GitHub shows the others out of sight."""
    places = [*finding.locations, *(Location(path, 1) for path in finding.files), Location("", 0)]
    path, line, _ = next((place for place in places if place.path in review.changed_files), places[0])
    return {"file": path and normpath(join(job.inputs.path, path)), "line": line, "title": f"ndx: {finding.rule}"}


def _comment(job: Job, number: int, review: Review, text: str) -> None:
    has_news = any((review.added, review.worse, review.removed, review.reduced, review.verdicts))
    try:
        keep_up_to_date(job.forge, number, branch_for(job.inputs.path, "review"), text, worth_starting=has_news)
    except NdxError as error:
        remedy = "That is normal for a fork, whose token is read-only. Otherwise the job needs `pull-requests: write`."
        job.runner.annotate("notice", f"The review is in the job summary alone. {error.cause} {remedy}")
