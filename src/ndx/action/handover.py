"""The files through which fixes reach a later `publish` step or job."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ndx.action.job import OUTPUT_FOLDER, Job
from ndx.model.errors import NdxError
from ndx.publish.plan import PublishingPlan
from ndx.publish.proposal import LARGEST, Proposal, decode_proposal, encode_proposal
from ndx.publish.target import PublishingTarget

PROPOSAL = "proposal.json"
FAILURE = "failure.txt"


def leave_proposal(job: Job, proposal: Proposal | None) -> None:
    job.workspace.leave_file(_path(job, PROPOSAL), encode_proposal(proposal) if proposal else b"")
    (job.workspace.root / _path(job, FAILURE)).unlink(missing_ok=True)


def leave_failure(job: Job, error: NdxError) -> None:
    """`prepare` cannot write to the dashboard, so `publish` does that for it."""
    if job.inputs.mode == "prepare":
        job.workspace.leave_file(_path(job, FAILURE), error.summary.encode(errors="replace"))


@contextmanager
def kept_on_failure(job: Job, proposal: Proposal) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if proposal.commits:
            leave_proposal(job, proposal)
            if isinstance(error, NdxError):
                kept = f"The verified fixes are kept in `{_path(job, PROPOSAL)}`, for a step with `mode: publish`."
                raise type(error)(error.cause, f"{error.remedy} {kept}") from error
        raise


def take_proposal(job: Job, _: PublishingPlan, target: PublishingTarget, base_sha: str) -> Proposal | None:
    """None if `prepare` was skipped."""
    file, failure = (job.workspace.root / _path(job, name) for name in (PROPOSAL, FAILURE))
    if failure.is_file():
        raise NdxError("The `prepare` job failed.", _start_of(failure, 2000).decode(errors="replace"))
    if not file.is_file():
        remedy = f"Download the `prepare` job's artifact into `{job.output_folder}`, or set the `output-dir` input."
        raise NdxError(f"There is no `{_path(job, PROPOSAL)}` to publish.", remedy)
    data = _start_of(file, LARGEST + 1)
    proposal = decode_proposal(data) if data else None
    if proposal and proposal.base_sha != base_sha and not job.mirror.has_ancestor(target.base, proposal.base_sha):
        cause = f"The prepared fixes are not built on a recent commit of `{target.base}`."
        raise NdxError(cause, "Prepare them again.")
    return proposal


def _path(job: Job, name: str) -> Path:
    return Path(job.inputs.output_dir or OUTPUT_FOLDER, name)


def _start_of(file: Path, size: int) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)
