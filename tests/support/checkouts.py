"""A tiny repository, and a run's hold on it."""

import subprocess

from ndx.adapters.git.checkout.checkout import open_checkout
from ndx.model.patch import Patch
from ndx.model.shell import Command
from tests.support.repository import git

PROJECT = {"a.py": "a = 1\n", "pkg/b.py": "b = 1\n", ".gitignore": "*.env\n"}
EDIT = Patch({"a.py": b"a = 2\n"})
STATE = {".rex/prd.yml": b"version: 1\n"}


def opened(directory, branch="ndx/self-heal", identity=None, progress=lambda line: None, **options):
    return open_checkout(directory, branch, identity, progress, **options)


def committed(directory, patch=EDIT, **options):
    with opened(directory, **options) as checkout:
        return checkout.commit(patch, STATE, "Fix\n")


def sh(folder, script, env=None):
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def printed_with(patch, root, line, env=None):
    """What a check prints while the patch is tried."""
    with opened(root, branch=None) as checkout, checkout.trial(patch):
        ran = checkout.shell(env).run(Command(line, seconds=600))
    assert ran.ok, ran.output
    return ran.stdout.decode().strip()


def changed_by_head(root):
    return git(root, "show", "--name-status", "--no-renames", "--format=").splitlines()
