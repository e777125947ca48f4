"""`released/pull-request.md` was written by a02f597, after `/ndx drop 2 we are rewriting this`. Never regenerate it."""

from pathlib import Path

from ndx.publish.record import read_record
from tests.support.github.stage import BRANCH

BODY = Path(__file__).with_name("released").joinpath("pull-request.md").read_text()


def test_its_record_opens_whole():
    record = read_record(BODY)
    ((fixed,),), (dropped,) = record.cycles, record.dropped
    assert (record.head[:7], record.base[:7], record.folder, record.withdrawn) == ("66056d1", "fef4b7d", ".", False)
    assert (fixed.rule, fixed.scope, fixed.outcome) == ("import-cycle", "billing", "fixed")
    assert (fixed.files, fixed.subjects) == (("billing/orders.py", "billing/prices.py"), ("orders.py", "prices.py"))
    assert (dropped.claims[0].hash, dropped.reason, dropped.by) == (
        "8811d9edd501",
        "we are rewriting this",
        "colleague",
    )


def test_its_refusals_hold_until_they_are_taken_back(stage):
    stage.github.add_pull(BRANCH, body=BODY, state="closed")
    stage.run(cycles=3)
    assert stage.fixed_packages() == ["shipping"]
    declined = {each["scope"]: each["reason"] for each in stage.acknowledged() if each["resolution"] == "declined"}
    assert declined == {"stock": "we are rewriting this", "billing": "declined: pull request 1 was closed unmerged"}

    stage.say("/ndx restore")
    assert sorted(stage.fixed_packages()) == ["billing", "shipping", "stock"]
