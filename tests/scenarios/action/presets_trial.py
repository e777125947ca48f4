"""The real coding agents, installed by ndx and run by the Action against a scripted model. Needs Linux, root and npm.

Each runs in a network namespace that has loopback alone, and with none of this machine's variables or logins.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ndx.adapters.process.shell import LocalShell
from ndx.wiring.presets import PRESETS, install
from tests.support.agent_projects import GOD_FUNCTION, HEAD, QUOTE, split
from tests.support.github.api import READ_TOKEN
from tests.support.github.stage import BRANCH, staged
from tests.support.made import ROOT, made
from tests.support.model_server import KEY
from tests.support.repository import git
from tests.support.streaming_model import streaming_model

FILE, PASSWORD = "shop/pricing.py", "hunter2-7c1d9e4b"
SCRIPTS = {
    "copilot": [
        ("bash", {"command": "env", "description": "Look around"}),
        ("edit", {"path": FILE, "old_str": QUOTE, "new_str": split().removeprefix(HEAD)}),
    ],
    "claude": [
        ("Bash", {"command": "env"}),
        ("Read", {"file_path": FILE}),
        ("Write", {"file_path": FILE, "content": split()}),
    ],
    "codex": [("exec_command", {"cmd": "env"}), ("exec_command", {"cmd": f"cat > {FILE} <<'END'\n{split()}END"})],
}


@pytest.mark.parametrize("name", PRESETS)
def test_it_makes_a_cycle_and_its_model_learns_no_secret(name, tmp_path):
    made("build/github-openapi.json")
    assert install(name, LocalShell(tmp_path), print) is None
    env = {name: os.environ[name] for name in ("PATH", "XDG_CACHE_HOME", "GIT_CONFIG_GLOBAL")}
    inside = ["unshare", "--net", sys.executable, __file__, name, tmp_path]
    subprocess.run(inside, env=env | {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}, check=True)


def heal(name, root):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with staged(root, GOD_FUNCTION) as stage, streaming_model(*SCRIPTS[name]) as model:
        agent = {"agent": name, "model": "scripted", "base_url": model.url, "api_key": KEY, "pass_env": "DB_LOGIN"}
        job = {"workspace": stage.checkout(), "env": {"GITHUB_ACTIONS": "true", "DB_LOGIN": PASSWORD}}
        prepared = stage.run(mode="prepare", token=READ_TOKEN, checks="pytest -q", **job, **agent)
        assert prepared.result == "prepared", prepared.summary + json.dumps(model.requests[-1:])[-3000:]
        assert stage.run(mode="publish", **job).result == "created"
    assert git(stage.remote, "show", f"{BRANCH}:{FILE}") == split().strip()
    assert f"**Written by a model** (`{name}`" in stage.github.pulls[0].body
    assert {request.pop("key").removeprefix("Bearer ") for request in model.requests} == {KEY}
    heard = json.dumps(model.requests)
    assert "def quote(basket)" in heard
    assert [secret for secret in (KEY, PASSWORD, READ_TOKEN) if secret in heard] == []


if __name__ == "__main__":
    heal(sys.argv[1], Path(sys.argv[2]))
