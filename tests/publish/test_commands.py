from datetime import UTC, datetime, timedelta

import pytest

from ndx.model.hosting import HostedCommit
from ndx.publish.commands import CommentCommand, interpret, parse_command
from ndx.publish.record import Claim, Record
from ndx.publish.target import branch_for
from tests.support.results import finding

NOW = datetime(2030, 1, 1, tzinfo=UTC)
RECORD = Record("a", tuple((Claim.of(finding(hash=str(number)), "fixed"),) for number in (1, 2, 3)))


def obey(text, pushed=NOW - timedelta(hours=1)):
    return interpret(
        CommentCommand(*parse_command(text), "ada", 9, 1, NOW), RECORD, HostedCommit("a", "", (), "", pushed)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/ndx drop 2", [("2", "declined: dropped from pull request 9")]),
        ("/ndx drop Cycle 2: too risky", [("2", "too risky")]),
        ("/ndx drop 2 3 teams need it", [("2", "3 teams need it")]),
        ("/ndx drop 3, 1 - no", [("3", "no"), ("1", "no")]),
        ("/ndx rebase please", []),
    ],
)
def test_a_drop_names_cycles_and_a_reason(text, expected):
    assert [(decline.claims[0].hash, decline.reason) for decline in obey(text)] == expected


@pytest.mark.parametrize("text", ["/ndx", "/ndx drop", "/ndx drop two", "/ndx drop 1-3", "/ndx merge"])
def test_anything_else_gets_the_usage(text):
    assert "`/ndx drop N [reason]`" in obey(text).reason


def test_a_drop_that_waited_behind_a_rebuild_is_not_applied_to_other_cycles():
    assert "renumbered" in obey("/ndx drop 2", pushed=NOW + timedelta(minutes=1)).reason


def test_no_two_folders_share_a_branch():
    folders = [".", "a", "a/b", "a-b", "a--b", "a b", "a.b", "a-/b", "a/-b"]
    branches = {branch_for(folder, "heal") for folder in folders}
    assert len(branches) == len(folders)
    assert not any("/" in branch or " " in branch for branch in branches)
