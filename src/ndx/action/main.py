"""The Action's entry point: picks the mode, and reports a failure in the runner's terms."""

import json
import os
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from ndx.action.conclusion import conclude
from ndx.action.healing import run_healing
from ndx.action.job import Job
from ndx.action.reviewing import run_review
from ndx.action.runner import Runner
from ndx.adapters.git.revisions import exported
from ndx.adapters.git.workspace import trust_every_repository
from ndx.model.errors import NdxError
from ndx.publish.publisher import Outcome
from ndx.report.markdown import block, code, paragraphs
from ndx.wiring.projects import find_projects

_MODE_OF_EVENT = {
    **dict.fromkeys(("schedule", "workflow_dispatch", "repository_dispatch", "push", ""), "heal"),
    **dict.fromkeys(("issue_comment", "issues"), "heal"),  # after a command or a tick
    **dict.fromkeys(("pull_request", "pull_request_target"), "review"),
}


def run_action() -> int:
    """The exit status."""
    runner = Runner(os.environ)
    try:
        with TemporaryDirectory(prefix="ndx-", ignore_cleanup_errors=True) as scratch:
            trust_every_repository(Path(scratch, "gitconfig"))
            return _run(Job(os.environ, runner, Path(scratch)))
    except NdxError as error:
        message = f"{error.cause}\n{error.remedy}"
    except OSError as error:
        message = f"{error}\nCheck the runner's free space and the permissions, then run again."
    except Exception:
        runner.log(traceback.format_exc())  # it may quote the repository, so it must not reach the log as it is
        message = "This is a bug in ndx. Please report it with the lines above."
    runner.log(f"Error: {message}")
    runner.annotate("error", message, title="ndx could not run")
    runner.summarize(paragraphs("# ndx could not run", block(message)))
    return 2


def _run(job: Job) -> int:
    event = job.event_name
    mode = _MODE_OF_EVENT.get(event) if job.inputs.mode == "auto" else job.inputs.mode
    if mode == "review":
        return 0 if run_review(job) else 1
    if mode == "projects":
        _list_projects(job)
    elif mode:
        run_healing(job)
    else:
        conclude(job, Outcome("skipped", f"ndx has nothing to do on {code(event)}. Set `mode: heal` to heal anyway."))
    return 0


def _list_projects(job: Job) -> None:
    if job.workspace.head:
        projects = find_projects(job.workspace.root)
    else:
        tip = job.mirror.fetch(job.inputs.base or job.mirror.default_branch())
        with exported(job.mirror.directory, tip, job.name) as root:
            projects = find_projects(root)
    job.runner.set_outputs({"projects": json.dumps(projects)})
    job.runner.log("\n".join(projects))
