import re
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

from ndx.action.inputs import Inputs, read_inputs
from tests.support.code import write
from tests.support.engines import call
from tests.support.made import ROOT, made

BIN = Path(sys.executable).parent
MANIFESTS = ("action.yml", "host/action.yml")
CONTAINER, HOST = (yaml.safe_load((ROOT / path).read_text()) for path in MANIFESTS)


def documented(heading):
    section = (ROOT / "docs/action.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    return {name: cell.strip(" `") for name, cell in re.findall(r"(?m)^\| `([\w-]+)` \|([^|]*)", section)}


@pytest.fixture
def workflows(tmp_path, monkeypatch):
    """Ours and every one in the manual, in a repository where `OWNER/ndx` is at hand, so its inputs are checked."""
    files = {path: (ROOT / path).read_text() for path in (*MANIFESTS, "Dockerfile", ".github/zizmor.yml")}
    files |= {f".github/workflows/{path.name}": path.read_text() for path in ROOT.glob(".github/workflows/*")}
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        examples = [text for text in re.findall(r"(?s)```ya?ml\n(.*?)```", page.read_text()) if "\njobs:" in text]
        files |= {f".github/workflows/{page.stem}-{number}.yml": text for number, text in enumerate(examples)}
    monkeypatch.chdir(write(tmp_path, files))
    call("git", "init", "--quiet")
    return sorted(Path(".github/workflows").iterdir())


def test_the_linters_pass(workflows):
    assert len(workflows) >= 7
    call(BIN / "zizmor", "--offline", "--strict-collection", *MANIFESTS, *workflows)
    call(BIN / "check-jsonschema", "--builtin-schema", "vendor.github-actions", *MANIFESTS)
    call(BIN / "check-jsonschema", "--builtin-schema", "vendor.github-workflows", *workflows)
    for workflow in workflows:
        workflow.write_text(re.sub(r"OWNER/ndx/?(\w*)@v1", r"./\1", workflow.read_text()))
    newer_than_actionlint = 'unknown permission scope "copilot-requests"'
    call(made("build/tools/bin/actionlint"), "-ignore", newer_than_actionlint, *workflows)


def test_the_manifests_the_code_and_the_manual_have_the_same_inputs():
    defaults = {name: spec.get("default", "") for name, spec in CONTAINER["inputs"].items()}
    assert HOST["inputs"] == CONTAINER["inputs"]
    assert documented("Inputs") == defaults
    assert [field.name.replace("_", "-") for field in fields(Inputs)] == list(defaults)
    passed_on = {f"INPUT_{name.upper().replace('-', '_')}": f"${{{{ inputs.{name} }}}}" for name in defaults}
    assert HOST["runs"]["steps"][-1]["env"] == passed_on
    given = {f"INPUT_{name.upper()}": value for name, value in defaults.items() if name != "token"}
    assert read_inputs(given) == read_inputs({})


def test_they_have_the_same_outputs():
    outputs = CONTAINER["outputs"].items()
    assert HOST["outputs"] == {name: spec | {"value": f"${{{{ steps.ndx.outputs.{name} }}}}"} for name, spec in outputs}
    assert list(documented("Outputs")) == list(CONTAINER["outputs"])
