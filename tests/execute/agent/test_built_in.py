"""The built-in agent, through the real SDKs, against a scripted server."""

import pytest

from ndx.adapters.llm.endpoint import find_endpoint
from ndx.adapters.llm.hosted import HostedModel
from ndx.analyze.scanner import scan
from ndx.execute.agent.authors import BuiltInAuthor
from ndx.execute.agent.budget import Budget
from ndx.execute.agent.fixer import Agent
from ndx.execute.fixers.interface import Assignment
from ndx.model.config import AgentSettings
from ndx.model.patch import Patch, Refusal
from ndx.model.results import ModelUsage
from tests.support.agent_projects import GOD_FUNCTION, MUTUAL, split
from tests.support.code import codebase
from tests.support.model_server import HANG_UP, KEY, STALL, Fail, Say, call, model_server

WRITE = call("write_file", path="shop/pricing.py", text=split())
FINISH = call("finish", title="Split quote", steps=["Gave each charge its own function."])
LOOK = call("list_files")
FIX = {"shop/pricing.py": split().encode()}


class Remembered(dict):
    def read(self):
        return self

    def record(self, key, failed):
        self[key] = failed


class Session:
    """Plays Hench's part: it turns down a patch that changes nothing, and takes any other."""

    def __init__(self, provider, server, key=KEY, failed_attempts=None, deadline=None, **budgets):
        self.settings = AgentSettings(**budgets)
        self.failed_attempts = Remembered() if failed_attempts is None else failed_attempts
        author = BuiltInAuthor(HostedModel(find_endpoint(f"{provider}:m", server.url, key, {})), print)
        self.agent = Agent(author, Budget(self.settings, deadline), self.failed_attempts, lambda line: None)

    def work(self, files=GOD_FUNCTION):
        found = scan(codebase(files, agent=self.settings))
        findings = tuple(each for each in found.findings if each.actionable)
        refusals = [Refusal("No codemod dares.")]
        for outcome in self.agent.propose(Assignment(found, findings, lambda patch: None, refusals)):
            if isinstance(outcome, Patch) and outcome.files:
                return outcome
            refusals.append(outcome if isinstance(outcome, Refusal) else Refusal("It changes nothing."))
        return refusals[-1].reason


@pytest.fixture(params=["anthropic", "openai", "openai-responses"])
def play(request):
    provider, _, responses_only = request.param.partition("-")

    def run(*script, files=GOD_FUNCTION, **options):
        with model_server(*script, responses_only=bool(responses_only)) as server:
            session = Session(provider, server, **options)
            return session.work(files), session, server

    return run


def test_a_patch_is_written_and_its_cost_is_counted(play):
    both = Say([("read_file", {"path": "shop/greeting.py"}), ("search", {"text": "MINIMUM ="})], text="Looking.")
    patch, session, server = play(both, WRITE, FINISH)
    assert (patch.files, patch.title, patch.steps) == (FIX, "Split quote", ("Gave each charge its own function.",))
    assert '   2|     return "Hello " + name' in server.heard(1)
    assert "shop/pricing.py:3: MINIMUM = 1" in server.heard(1)
    assert session.agent.usage == session.agent.task_usage == ModelUsage(session.agent.usage.model, 3000, 150)
    assert session.failed_attempts == {}


def test_the_brief_has_the_finding_the_code_the_reasons_and_the_guide(play):
    files = MUTUAL | {"AGENTS.md": "Use ``` sparingly.", "CONTRIBUTING.md": "Be kind."}
    brief = play(call("give_up", reason="Hard."), files=files)[2].heard()
    for part in ("Import cycle", "`shop/orders.py:1` imports shop/customers.py", "  12| def weight(group):"):
        assert part in brief
    for part in (
        "   8| def rank(customer):",
        "- No codemod dares.",
        "At most 300 lines",
        "````\nUse ``` sparingly.\n````",
    ):
        assert part in brief
    assert "Be kind" not in brief


def test_a_rejection_goes_back_with_its_reason(play):
    hasty = Say([*FINISH.calls, *LOOK.calls])
    patch, _, server = play(hasty, Say(text="Done!"), WRITE, Say(text="Now it is."))
    assert server.heard(2).count("Rejected: It changes nothing.") == 2
    assert patch.files == FIX
    assert patch.steps == ("Added `_discount_of`, `_postage_of`, `_price_of` to `shop/pricing.py`.",)


def test_tries_are_bounded_and_a_failure_is_not_paid_for_again(play):
    reason, session, server = play(Say(), Say(), tries=2)
    assert (reason, len(server.requests)) == ("It changes nothing.", 2)
    reason, _, server = play(
        tries=2, failed_attempts=session.failed_attempts, files=GOD_FUNCTION | {"README.md": "Other."}
    )
    assert "failed at this before" in reason
    assert server.requests == []
    edited = GOD_FUNCTION | {"shop/pricing.py": GOD_FUNCTION["shop/pricing.py"] + "# Edited.\n"}
    assert play(WRITE, FINISH, tries=2, failed_attempts=session.failed_attempts, files=edited)[0].files == FIX
    assert play(WRITE, FINISH, tries=3, failed_attempts=session.failed_attempts)[0].files == FIX


@pytest.mark.parametrize(
    "mishap",
    [
        Fail(429),
        Fail(529, "Overloaded"),
        Fail(502, body=b"<html>Bad gateway</html>"),
        Say(WRITE.calls, truncated=True),
        Say([("write_file", '{"path": "shop/pri')]),
        Say([("write_file", "[]"), ("shell", {"line": "ls"})]),
    ],
    ids=["rate limit", "overload", "gateway", "truncated", "broken arguments", "unknown tool"],
)
def test_a_passing_mishap_is_got_over(play, mishap):
    assert play(mishap, WRITE, mishap, FINISH)[0].files == FIX


@pytest.mark.parametrize(
    ("script", "said", "is_remembered"),
    [
        ([Fail(429)] * 4, "is rate limiting", False),
        ([Fail(429, headers={"retry-after": "3600"})], "is rate limiting", False),
        ([Fail(503)] * 4, "is unavailable", False),
        ([Fail(500)] * 3 + [HANG_UP], "could not be reached", False),
        ([Fail(500)] * 3 + [Fail(200, body=b"<html>Log in</html>")], "is not in the", False),
        ([Fail(500)] * 3 + [Fail(200, body=b'{"choices": [], "content": 3}')], "is not in the", False),
        ([Say(WRITE.calls, truncated=True)] * 4, "cut off", True),
        ([Say([("edit_file", "{")])] * 4, "malformed", True),
        ([LOOK, Fail(400, "prompt is too long")], "does not fit the model's context", True),
        ([Fail(400, "Unknown field")], "rejected the request", False),
        ([call("give_up", reason="They are\none thing.")], "gave up: They are one thing.", True),
    ],
)
def test_a_lasting_mishap_ends_the_attempt_alone(play, script, said, is_remembered):
    reason, session, server = play(*script)
    assert said in reason
    assert server.script == []
    assert bool(session.failed_attempts) == is_remembered
    assert (session.agent.stopped, session.agent.misconfigured) == ("", None)


def test_after_three_tasks_lost_to_an_outage_the_agent_rests():
    with model_server(*[Fail(503)] * 12) as server:
        session = Session("openai", server)
        assert all("is unavailable" in session.work() for _ in range(5))
    assert len(server.requests) == 12


@pytest.mark.parametrize(
    ("script", "key", "said"),
    [
        ([], "sk-wrong-0123456789", "rejected the API key"),
        ([Fail(404, "model: m")], KEY, "does not know the model `m`"),
        ([Fail(400, f"invalid model for {KEY}")], KEY, "does not know the model `m`"),
        ([Fail(403)], KEY, "denies this API key access"),
        ([Fail(429, "insufficient_quota")], KEY, "has no credit"),
    ],
)
def test_a_fault_in_the_set_up_is_named_and_not_retried(play, script, key, said):
    reason, session, server = play(*script, key=key)
    assert said in session.agent.misconfigured.cause
    assert key not in reason
    assert session.work() == reason
    assert (len(server.requests), session.failed_attempts) == (1, {})


@pytest.mark.parametrize(
    ("budget", "limit", "calls"),
    [
        ("task_turns", 2, 2),
        ("run_turns", 2, 2),
        ("task_tokens", 25_000, 2),
        ("run_tokens", 25_000, 2),
        ("run_tokens", 500, 0),
    ],
)
def test_a_budget_is_checked_before_each_call(play, budget, limit, calls):
    reason, session, server = play(*[Say(LOOK.calls, tokens=(10_000, 100))] * 3, **{budget: limit})
    assert f"`agent.{budget.replace('_', '-')}` is {limit}" in reason
    assert len(server.requests) == calls
    assert bool(session.failed_attempts) == budget.startswith("task")
    assert bool(session.agent.stopped) == budget.startswith("run")


def test_a_reply_gets_only_the_tokens_that_are_left(play):
    request = play(Say(LOOK.calls, tokens=(10_000, 0)), call("give_up", reason=""), task_tokens=25_000)[2].requests[1]
    (room,) = (value for key, value in request.items() if key.startswith("max_"))
    assert 4900 < room < 5000


def test_a_server_that_reports_no_tokens_is_held_to_the_budget_too(play):
    reason, session, _ = play(*[Say(LOOK.calls, tokens=(0, 0))] * 9, task_tokens=10_000)
    assert "task-tokens" in reason
    assert session.agent.usage.input_tokens == 0


def test_a_stalled_request_ends_with_the_time_budget():
    with model_server(LOOK, STALL) as server:
        assert "`agent.task-seconds` is 2" in Session("anthropic", server, task_seconds=2).work()


def test_nothing_is_sent_after_the_runs_deadline(play):
    reason, session, server = play(deadline=0)
    assert "time budget is spent" in reason
    assert (server.requests, session.failed_attempts) == ([], {})


def test_anthropic_is_asked_to_cache_the_instructions_and_the_conversation():
    with model_server(LOOK, WRITE, FINISH) as server:
        Session("anthropic", server).work()
    last = server.requests[-1]
    marked = ["cache_control" in block for message in last["messages"] for block in message["content"]]
    assert marked == [False] * (len(marked) - 1) + [True]
    assert last["system"][0]["cache_control"] == {"type": "ephemeral"}
