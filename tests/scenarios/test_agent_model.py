"""Whole cycles with the built-in agent, through each SDK."""

import json

import pytest

from ndx.report.pull_request import pull_request
from ndx.wiring.healing import HealOptions, heal
from tests.support.agent_projects import GOD_FUNCTION, MUTUAL, UNTANGLED, split
from tests.support.command import ndx
from tests.support.model_server import KEY, Fail, Say, call, model_server
from tests.support.repository import git, repository, state_of

UNTANGLE = Say([("write_file", {"path": path, "text": text}) for path, text in UNTANGLED.items()])
FINISH = call("finish", title="Gather what ranks a customer", steps=["Moved `rank` and `weight` to one file."])
each_sdk = pytest.mark.parametrize("provider", ["anthropic", "openai"])


def run(root, provider, server, key=KEY, status=0):
    options = ("--model", f"{provider}:m", "--base-url", server.url, "--fixer", "agent", "--format", "json")
    check = ("--check", "! env | grep -q 'sk-tes[t]' && python -m pytest -q")
    return ndx("self-heal", 3, *options, *check, cwd=root, env={f"{provider.upper()}_API_KEY": key}, status=status)


@each_sdk
def test_a_cycle_survives_mishaps_and_an_outage_after_it(tmp_path, provider):
    root = repository(tmp_path, GOD_FUNCTION | MUTUAL)
    lazy = call("edit_file", path="shop/customers.py", old="    return 1", new="    import shop.orders\n    return 1")
    mishaps = (Fail(429), Say(UNTANGLE.calls, truncated=True), Say([("edit_file", "{")]))
    script = (*mishaps, lazy, call("ask_gate"), FINISH, UNTANGLE, FINISH, *[Fail(503)] * 4)
    with model_server(*script) as server:
        done = run(root, provider, server)
    result = json.loads(done.stdout)
    assert "Refused: Line 9 of `shop/customers.py` imports `shop/orders.py` lazily" in server.heard(5)
    assert [(each["fixer"], each["outcome"]) for each in result["cycles"]] == [("agent", "fixed")]
    assert "is unavailable" in result["rejected"][-1]["reason"]
    assert git(root, "log", "--format=%s", "main..ndx/self-heal") == "Gather what ranks a customer"
    assert (root / "shop/standing.py").read_text() == UNTANGLED["shop/standing.py"]
    assert KEY not in done.stdout + done.stderr + git(root, "log", "--all", "--patch")
    assert git(root, "for-each-ref", "refs/ndx") == ""


@each_sdk
def test_a_wrong_key_is_an_error_that_says_so(tmp_path, provider):
    root = repository(tmp_path, GOD_FUNCTION)
    before = state_of(root)
    with model_server() as server:
        done = run(root, provider, server, key="sk-wrong-0123456789", status=2)
    assert "rejected the API key" in done.stderr
    assert "sk-wrong" not in done.stderr
    assert state_of(root) == before


@each_sdk
def test_the_pull_request_names_the_model_the_tokens_and_a_later_fault(tmp_path, provider):
    root = repository(tmp_path, GOD_FUNCTION | MUTUAL)
    half_done = call("write_file", path="shop/pricing.py", text=split())
    with model_server(UNTANGLE, FINISH, half_done, Fail(404, "model: m")) as server:
        agent = {"model": f"{provider}:m", "base_url": server.url, "api_key": KEY, "fixers": ("agent",)}
        result = heal(root, HealOptions(cycles=2, checks=("python -m pytest -q",), **agent), print)
    body = pull_request(result).body
    assert "A model wrote cycle 1" in body
    assert f"`{provider}:m`, 2,000 input and 100 output tokens" in body
    assert "3,000 input and 150 output tokens" in body
    assert "does not know the model" in body
    assert KEY not in body
