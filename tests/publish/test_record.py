import random
from pathlib import Path

import pytest
from msgspec.structs import replace

from ndx.model.errors import NdxError
from ndx.publish.record import LONGEST, Claim, Decline, Record, marker, read_record, with_record
from ndx.report.markdown import prose
from tests.support.results import finding

CLAIM = Claim.of(finding(), "reduced")
RECORD = Record("a" * 40, ((CLAIM,),), "apps/api", (Decline((CLAIM,), "not now -->", "ada"),), withdrawn=True)


def test_a_body_of_the_first_version_opens_whole():
    claims = (replace(CLAIM, severity="info", size=0),)
    first = replace(RECORD, cycles=(claims,), dropped=(Decline(claims, "not now -->", "ada"),))
    assert read_record(Path(__file__).with_name("body-v1.md").read_text()) == first


def test_a_record_survives_an_edit_in_the_browser_and_is_replaced_in_place():
    body = with_record(with_record("Text", Record("b", ())), RECORD).replace("\n", "\r\n") + "A note"
    assert read_record(body) == RECORD
    assert body.count("ndx-record") == 1


def test_quoted_text_and_damage_are_no_record():
    assert read_record(f"- {prose(f'`{marker(RECORD)}`', 2000)}") is None
    assert read_record(marker(RECORD)[:60] + " -->") is None


def test_a_newer_version_stops_the_run():
    with pytest.raises(NdxError, match="newer ndx"):
        read_record(marker(RECORD).replace(" v1 ", " v2 "))


def test_a_huge_record_keeps_its_hashes():
    noise = random.Random(1)
    claims = [Claim.of(finding(hash=f"{n:012x}", text=noise.randbytes(200).hex()), "fixed") for n in range(300)]
    text = marker(Record("a", (tuple(claims),)))
    assert len(text) < LONGEST
    assert [claim.hash for claim in read_record(text).claims] == [claim.hash for claim in claims]
