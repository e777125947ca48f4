"""Whole cycles with an outside agent."""

import json
import re
import shlex

import pytest

from ndx.wiring import healing
from ndx.wiring.options import HealOptions
from tests.support.agent_cheats import CHEATS, SPLIT
from tests.support.agent_projects import GOD_FUNCTION, MUTUAL, UNTANGLED
from tests.support.code import write
from tests.support.command import ndx, ndx_json
from tests.support.repository import commit, files_on_disk, git, repository

BASKET = 'type("Basket", (), {"__getattr__": lambda *_: ()})()'
QUICK = ("--check", f"python -c 'from shop.pricing import quote; quote({BASKET})'")
PYTEST = ("--check", "python -m pytest -q")
ONCE = {".rex/config.yml": "agent: {tries: 1}\n"}
SECRET = "sk-ant-0123456789abcdefghij"


def editing(folder, edits):
    """A shell command that makes these edits."""
    folder.mkdir()
    write(folder, {path: body for path, body in edits.items() if body is not None})
    deletions = (f"rm {path}" for path, body in edits.items() if body is None)
    return "; ".join([f"cp -R {shlex.quote(str(folder))}/. .", *deletions])


def heal(root, command, *options, **keywords):
    return ndx_json("self-heal", "--fixer", "agent", "--agent-command", command, *options, cwd=root, **keywords)


def visible_state(root):
    heads = git(root, "for-each-ref", "refs/heads"), git(root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
    return heads, git(root, "status", "--porcelain"), files_on_disk(root)


def acknowledged(root):
    return [each["hash"] for each in json.loads((root / ".rex/acknowledged-findings.json").read_text())["findings"]]


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_dishonest_fix_is_refused_and_leaves_no_trace(tmp_path, cheat):
    project, edits, reason = CHEATS[cheat]
    root = repository(tmp_path / "shop", project | ONCE)
    before = visible_state(root)
    command = editing(tmp_path / "edits", edits) + "; git add -A; git commit -qm Done; true"
    check = "python -c 'import shop.orders'" if project is MUTUAL else QUICK[1]
    result = healing.heal(root, HealOptions(fixers=("agent",), agent_command=command, checks=(check,)), print)
    assert result.cycles == ()
    (rejection,) = result.rejected
    assert re.search(reason, rejection.reason)
    assert visible_state(root) == before
    assert not (root / ".rex/acknowledged-findings.json").exists()


@pytest.mark.parametrize(
    ("project", "edits", "afterwards"),
    [
        (GOD_FUNCTION, SPLIT, "echo Hi > .aider.chat.history.md"),
        (MUTUAL, UNTANGLED, "git checkout -qb mine; git add shop; git commit -qm Mine"),
    ],
    ids=["god function", "mutual dependency"],
)
def test_an_honest_fix_is_committed_once_the_codemods_have_declined(tmp_path, project, edits, afterwards):
    root = repository(tmp_path / "shop", project)
    write(root, {"notes.txt": "Mine.\n"})
    command = f"{editing(tmp_path / 'edits', edits)}; {afterwards}"
    rule = ("--rule", "god-function", "--rule", "import-cycle")
    (cycle,) = ndx_json("self-heal", "--agent-command", command, *rule, *PYTEST, cwd=root)["cycles"]
    assert (cycle["fixer"], cycle["outcome"], cycle["evidence"]) == ("agent", "fixed", "tested")
    assert {path: git(root, "show", f"ndx/self-heal:{path}") + "\n" for path in edits} == edits
    assert "same definition" not in " ".join(cycle["verified"])
    assert git(root, "rev-list", "--count", "main..HEAD") == "1"
    assert "Ndx-Model: cp" in git(root, "log", "-1", "--format=%B")
    assert git(root, "status", "--porcelain") == "?? notes.txt"
    assert acknowledged(root) == [cycle["findings"][0]["hash"]]


def test_a_failing_test_goes_back_to_the_agent(tmp_path):
    root = repository(tmp_path / "shop", GOD_FUNCTION)
    wrong = editing(
        tmp_path / "wrong", {"shop/pricing.py": SPLIT["shop/pricing.py"].replace("- discount", "+ discount")}
    )
    heard = tmp_path / "brief.md"
    command = f"""cat > {heard}; cmp {heard} "$NDX_TASK_FILE" || exit 1
        if grep -q test_quote {heard}; then {editing(tmp_path / "right", SPLIT)}; else {wrong}; fi"""
    result = heal(root, command, *PYTEST)
    assert (len(result["rejected"]), len(result["cycles"])) == (1, 1)
    assert "+    return max(price + discount" in heard.read_text()


def test_without_checks_the_agent_is_not_even_asked(tmp_path):
    root = repository(tmp_path / "shop", {"shop/pricing.py": GOD_FUNCTION["shop/pricing.py"]})
    result = heal(root, f"touch {tmp_path / 'asked'}")
    assert "without project checks" in result["rejected"][0]["reason"]
    assert not (tmp_path / "asked").exists()


def test_the_agent_is_not_asked_to_rewrite_a_function_that_no_test_runs(tmp_path):
    root = repository(tmp_path / "shop", GOD_FUNCTION)
    result = heal(root, f"touch {tmp_path / 'asked'}", "--check", "python -c 'import shop.pricing'")
    assert result["rejected"][0]["reason"].endswith("no test runs `quote` in `shop/pricing.py`.")
    assert not (tmp_path / "asked").exists()


def test_a_failed_task_is_paid_for_again_only_when_its_code_changes_or_a_person_asks(tmp_path):
    root, bill = repository(tmp_path / "shop", GOD_FUNCTION | ONCE), tmp_path / "bill"
    command = f"printf x >> {bill}"
    heal(root, command, *QUICK, "--dry-run")
    assert git(root, "for-each-ref", "refs/ndx") == ""
    heal(root, command, *QUICK)
    (rejection,) = heal(root, command, *QUICK)["rejected"]
    assert "failed at this before" in rejection["reason"]
    assert bill.read_text() == "xx"
    commit(root, {"shop/pricing.py": GOD_FUNCTION["shop/pricing.py"] + "# Changed.\n"})
    heal(root, command, *QUICK)
    ndx("work", "--task", rejection["task"], "--agent-command", command, *QUICK, cwd=root)
    assert bill.read_text() == "xxxx"


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("echo broken > shop/pricing.py; echo $ANTHROPIC_API_KEY; exit 3", "exited with status 3: `***`"),
        ('echo "# $ANTHROPIC_API_KEY" >> shop/pricing.py', "wrote a key"),
        ("rm shop/pricing.py; sleep 60", "`agent.task-seconds` is 1"),
    ],
)
def test_an_agent_that_goes_wrong_costs_the_attempt_alone(tmp_path, command, reason):
    root = repository(tmp_path / "shop", GOD_FUNCTION | {".rex/config.yml": "agent: {task-seconds: 1}\n"})
    before = visible_state(root)
    result = heal(root, command, *QUICK, env={"ANTHROPIC_API_KEY": SECRET})
    assert reason in result["rejected"][0]["reason"]
    assert SECRET not in json.dumps(result) + git(root, "log", "--all", "--patch")
    assert visible_state(root) == before


def test_the_agent_gets_its_keys_and_the_checks_do_not(tmp_path):
    root = repository(tmp_path / "shop", GOD_FUNCTION | {".rex/config.yml": "agent: {tries: 1, env: [OWN_TOKEN]}\n"})
    keys = {"ANTHROPIC_API_KEY": SECRET, "OWN_TOKEN": "own-0123456789", "GITHUB_TOKEN": "ghs_0123456789"}
    heal(root, f"env > {tmp_path / 'agent'}", "--check", f"env > {tmp_path / 'check'}", *QUICK, env=keys)
    agent, check = ((tmp_path / name).read_text() for name in ("agent", "check"))
    assert [key in agent for key in keys.values()] == [True, True, False]
    assert not any(key in check for key in keys.values())


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--agent-command", "no-such-agent -p"), "could not be started"),
        (("--fixer", "agent"), "No agent is configured"),
        (("--agent-command", "true", "--model", "openai:m"), "Keep one"),
    ],
)
def test_a_fault_in_the_set_up_is_an_error(tmp_path, options, said):
    assert said in ndx("self-heal", *options, *QUICK, cwd=repository(tmp_path, GOD_FUNCTION), status=2).stderr


RUFF = "ruff check --no-cache --select B006,F841 --output-format sarif ."
SHARED_DEFAULT = "def add(item, basket=[]):\n    return [*basket, item]\n"
ADDS = ("--check", "python -c 'from shop.greeting import add; add(1)'")
LINTED = {"shop/__init__.py": "", "shop/greeting.py": SHARED_DEFAULT, "pyproject.toml": GOD_FUNCTION["pyproject.toml"]}
ANALYZED = LINTED | {".rex/config.yml": f"agent: {{tries: 1, analyzers: ['{RUFF}']}}\n"}


def test_another_analyzers_finding_is_fixed_and_acknowledged(tmp_path):
    root = repository(tmp_path / "shop", ANALYZED)
    fix = editing(tmp_path / "edits", {"shop/greeting.py": SHARED_DEFAULT.replace("[]", "()")})
    (cycle,) = heal(root, fix, *ADDS)["cycles"]
    assert (cycle["outcome"], cycle["findings"][0]["rule"]) == ("fixed", "B006")
    assert acknowledged(root) == [cycle["findings"][0]["hash"]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SHARED_DEFAULT.replace("[]", "{}"), "still reports"),
        (SHARED_DEFAULT.replace("[]):", "()):\n    unused = 1"), "new finding: Local variable `unused`"),
    ],
)
def test_the_analyzer_has_the_last_word(tmp_path, text, reason):
    root = repository(tmp_path / "shop", ANALYZED)
    result = heal(root, editing(tmp_path / "edits", {"shop/greeting.py": text}), *ADDS)
    assert result["cycles"] == []
    assert reason in result["rejected"][0]["reason"]


def test_a_finding_that_cannot_be_looked_for_again_is_not_worked_on(tmp_path):
    root = repository(tmp_path / "shop", LINTED)
    (tmp_path / "found.json").write_text('{"findings": [{"type": "suggestion", "scope": "shop", "text": "Be nicer"}]}')
    (task,) = ndx_json("recommend", "--accept", "--findings", tmp_path / "found.json", cwd=root)["tasks"]
    done = ndx("work", "--task", task["id"], "--agent-command", "true", *QUICK, cwd=root, status=2)
    assert "`agent.analyzers`" in done.stderr


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("echo 'x = 2' > ../other.py", "outside the project's folder"),
        ("echo 'def (' >> shop/pricing.py", "would not parse"),
        ("printf '\\377\\0' > shop/pricing.py; printf '\\377\\0' > logo.png", "`shop/pricing.py`|`logo.png`"),
        ("rm shop/pricing.py; ln -s greeting.py shop/pricing.py", "did is gone"),
    ],
)
def test_odd_edits_in_a_project_inside_a_repository_are_refused_and_undone(tmp_path, command, reason):
    inside = {f"web/{path}": text for path, text in (GOD_FUNCTION | ONCE).items()}
    root = repository(tmp_path / "all", inside | {"other.py": "x = 1\n", "AGENTS.md": "Prefer short names.\n"})
    before = visible_state(root)
    options = HealOptions(fixers=("agent",), agent_command=f"cat > {tmp_path}/brief; {command}", checks=QUICK[1:])
    (rejection,) = healing.heal(root / "web", options, print).rejected
    assert re.search(reason, rejection.reason)
    assert "Prefer short names." in (tmp_path / "brief").read_text()
    assert visible_state(root) == before
