"""A repository on the loopback GitHub, the people who work on it, and the runner."""

import json
import re
import shutil
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from tests.support.command import ndx
from tests.support.github.api import NAME, READ_TOKEN, TOKEN
from tests.support.github.server import serve
from tests.support.repository import commit, git, repository

BRANCH = "ndx/self-heal"
ACKNOWLEDGMENTS = ".rex/acknowledged-findings.json"


def tangle(package, closed=True):
    """A package whose two modules import each other, one of them for nothing."""
    leftover = f"from {package} import orders\n\n" if closed else ""
    return {
        f"{package}/__init__.py": "",
        f"{package}/orders.py": f"from {package} import prices\n\n\ndef total():\n    return prices.price() * 2\n",
        f"{package}/prices.py": f"{leftover}\ndef price():\n    return 3\n",
    }


@dataclass
class Run:
    status: int
    log: str
    outputs: dict
    summary: str

    @property
    def result(self):
        return self.outputs["result"]

    @property
    def commands(self):
        """What the runner would obey, by its own rules."""
        return [line for line in self.log.splitlines() if line.lstrip().startswith("::") or "##[" in line]


def read_outputs(file):
    text = file.read_text() if file.exists() else ""
    return {
        found[0]: found[1] or found[3] for found in re.findall(r"(?ms)^([\w-]+)(?:=(.*?)|<<(\w+)\n(.*?)\n\3)$", text)
    }


class Stage:
    def __init__(self, root, github):
        self.root = root
        self.github = github
        self.remote = github.remote
        self.desk = root / "desk"  # a person's clone

    def checkout(self, version=7, ref="main"):
        """As actions/checkout leaves it: one commit, and a credential of its own."""
        folder = Path(mkdtemp(dir=self.root))
        workspace = folder / "shop"
        git(folder, "clone", "--quiet", "--depth=1", "--branch", ref, f"file://{self.remote}", str(workspace))
        git(workspace, "remote", "set-url", "origin", f"{self.github.url}/{NAME}")
        header = "AUTHORIZATION: basic " + b64encode(f"x-access-token:{READ_TOKEN}".encode()).decode()
        place = ["--local"] if version < 6 else ["--file", str(folder / "credentials")]
        git(workspace, "config", *place, f"http.{self.github.url}/.extraheader", header)
        if version >= 6:
            git(workspace, "config", f"includeIf.gitdir:{workspace}/.git.path", str(folder / "credentials"))
        return workspace

    def environment(self, job, workspace, event, payload, inputs):
        (job / "event.json").write_text(json.dumps(payload))
        inputs = {
            "token": TOKEN,
            "checks": "true",
            "dashboard": "" if self.github.may_write_issues else "off",
            **inputs,
        }
        return {
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_WORKSPACE": str(workspace),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(job / "event.json"),
            "GITHUB_OUTPUT": str(job / "output"),
            "GITHUB_STEP_SUMMARY": str(job / "summary"),
            "RUNNER_TEMP": str(job),
            **{f"INPUT_{name.upper().replace('_', '-')}": str(value) for name, value in inputs.items()},
        }

    def run(self, event="schedule", payload=None, workspace=None, status=0, env=None, **inputs):
        job, workspace = Path(mkdtemp(dir=self.root)), workspace or self.checkout()
        env = self.environment(job, workspace, event, payload or {}, inputs) | (env or {})
        done = ndx("action", cwd=workspace, env=env, status=status)
        summary = (job / "summary").read_text() if (job / "summary").exists() else ""
        return Run(done.returncode, done.stdout + done.stderr, read_outputs(job / "output"), summary)

    def say(self, text, author="colleague", number=1, **options):
        comment = self.github.add_comment(number, author, text)
        payload = {
            "action": "created",
            "issue": {"number": number, "pull_request": {}},
            "comment": {"id": comment.id, "body": text, "user": {"login": author}, "author_association": "MEMBER"},
        }
        return self.run("issue_comment", payload, **options)

    def tick(self, *labels, by="colleague"):
        """The box on the line with each text, or with the last text of a tuple. Gives the event's payload."""
        (issue,) = self.github.issues
        before = issue.body
        for label in labels:
            *places, box = (label,) if isinstance(label, str) else label
            start = 0
            for text in (*places, box):
                start = issue.body.index(text, start)
            start = issue.body.rindex("\n", 0, start)
            issue.body = issue.body[:start] + issue.body[start:].replace("- [ ]", "- [x]", 1)
        issue.editor = by
        return {
            "action": "edited",
            "changes": {"body": {"from": before}},
            "issue": {"number": issue.number, "state": issue.state, "body": issue.body},
            "sender": {"login": by},
        }

    def review(self, pull, **options):
        sides = {
            side: {"ref": ref, "sha": self.github.tip(ref)} for side, ref in (("base", "main"), ("head", pull.head))
        }
        return self.run(
            "pull_request", {"action": "opened", "pull_request": {"number": pull.number, **sides}}, **options
        )

    def push(self, files, branch="main"):
        """A person's commit."""
        self.visit(branch)
        sha = commit(self.desk, files)
        git(self.desk, "push", "--quiet", str(self.remote), f"HEAD:refs/heads/{branch}")
        return sha

    def visit(self, branch):
        git(self.desk, "fetch", "--quiet", str(self.remote), branch if self.github.tip(branch) else "main")
        git(self.desk, "checkout", "--quiet", "--detach", "FETCH_HEAD")

    def squash(self, pull):
        """Merges it, and leaves its branch behind."""
        self.visit("main")
        git(self.desk, "pull", "--quiet", "--no-rebase", "--ff", "--squash", str(self.remote), pull.head)
        git(self.desk, "commit", "--quiet", "--message", pull.title)
        git(self.desk, "push", "--quiet", str(self.remote), "HEAD:main")
        self.github.close(pull, merged=True)

    def on_push(self, script):
        """GitHub's rules for a push, as a shell script."""
        hook = self.remote / "hooks" / "pre-receive"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\n{script}\n")
        hook.chmod(0o755)

    def commits(self, branch=BRANCH):
        """The oldest first."""
        return git(self.remote, "rev-list", "--reverse", f"main..{branch}").split()

    def fixed_packages(self, branch=BRANCH):
        changed = [git(self.remote, "diff-tree", "--name-only", f"{sha}^", sha).split() for sha in self.commits(branch)]
        return [name for names in changed for name in names if name != ".rex"]

    def acknowledged(self, branch=BRANCH, folder=""):
        return json.loads(git(self.remote, "show", f"{branch}:{folder}{ACKNOWLEDGMENTS}"))["findings"]

    def section(self, heading):
        """Of the dashboard."""
        return self.github.issues[0].body.partition(heading)[2].split("\n## ")[0]

    def replies(self):
        return [comment.body for comment in self.github.comments if comment.author.endswith("[bot]")]


@contextmanager
def staged(root, files=None, like=None):
    """With these files on `main`, or as a copy of another stage."""
    if like:
        for name in ("desk", "remote.git"):
            shutil.copytree(like.root / name, root / name)
    else:
        git(root, "clone", "--quiet", "--bare", str(repository(root / "desk", files)), "remote.git")
    with serve(root / "remote.git") as github:
        for pull in like.github.pulls if like else ():
            github.add_pull(pull.head, title=pull.title, body=pull.body)
        yield Stage(root, github)
