import json
import subprocess
from pathlib import Path

import pytest

from ndx.adapters.state.findings_file import parse_findings
from ndx.model.errors import NdxError
from tests.support.code import write

BARE = {"type": "anti-pattern", "scope": "shop", "text": "Cart is too big"}


def read(document, directory=Path("/project")):
    return parse_findings(json.dumps(document, indent=1).encode(), "f.json", directory)


def digest(**changes):
    return read([BARE | changes])[0].hash


def test_type_scope_and_text_are_enough():
    [finding] = read({"findings": [BARE]})
    assert (finding.text, finding.severity, finding.rule, finding.files) == ("Cart is too big", "warning", "", ())
    assert len(bytes.fromhex(finding.hash)) == 6


@pytest.mark.parametrize(
    "document",
    [
        [BARE, BARE],
        {"Findings": BARE},
        [{"Type": "Anti_Pattern", "SCOPE": " shop", "text": "Cart is too big ", "files": None, "severity": "Warn"}],
    ],
)
def test_other_spellings_mean_the_same(document):
    assert read(document) == read({"findings": [BARE]})


def test_without_code_the_text_is_hashed():
    assert digest() == digest(text="cart  IS too big")
    assert len({digest(), digest(text="Order is too big"), digest(scope="web"), digest(rule="size")}) == 4


def test_with_code_the_hash_ignores_words_counts_and_lines():
    given = {"rule": "size", "files": ["a.py", "b.py"]}
    assert digest(**given, text="9 lines", line=1) == digest(rule="size", files=["./b.py", "a.py"], text="long", line=2)
    assert digest(**given, text="`f` is long") != digest(**given, text="`g` is long")
    assert digest(files="a.py", text="9 lines") == digest(files="a.py", text="12 lines") != digest(files="a.py")


@pytest.mark.parametrize("line", [3, "3", 3.0])
def test_a_line_may_be_text_or_have_a_point(line):
    assert read([BARE | {"file": "a.py", "line": line}])[0].locations == (("a.py", 3, ""),)


def test_a_hash_of_our_form_is_kept():
    assert digest(hash="ABCDEF012345") == "abcdef012345"
    assert digest(hash="theirs-1") == digest()


@pytest.mark.parametrize("path", ["src/a.py", "./src/a.py", "src\\a.py", "api/src/a.py", "{root}/api/src/a.py"])
def test_paths_become_relative_to_the_folder(tmp_path, path):
    write(tmp_path, {".git/HEAD": "", "api/src/a.py": ""})
    assert read([BARE | {"file": path.format(root=tmp_path)}], tmp_path / "api")[0].files == ("src/a.py",)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([BARE | {"more": {"{": {}}}, {"type": "x", "text": "y"}], "f.json, line 10: finding 2 has no `scope`"),
        ([BARE | {"severity": "critcal"}], "Did you mean `critical`?"),
        ([BARE | {"files": [{}]}], "finding 1 has a `files` that is not text"),
        (["a"], "finding 1 is not an object"),
        ({"issues": []}, "it has no `findings` key"),
        ({"runs": [{"results": [{"message": "x"}]}]}, "$.runs[0].results[0].message"),
        ({"runs": [{"tool": {}}]}, "missing required field `results`"),
        ({"version": "1.0.0", "runs": []}, "it is SARIF `1.0.0`"),
    ],
)
def test_what_is_in_doubt_is_refused_with_the_place(document, message):
    with pytest.raises(NdxError) as caught:
        read(document)
    assert message in str(caught.value)


def test_an_empty_file_is_not_a_clean_result():
    with pytest.raises(NdxError, match="it is empty"):
        parse_findings(b"\n", "f.json", Path())


def ruffs_findings(root, source):
    write(root, {"my shop/cart.py": source})
    command = ["ruff", "check", "--isolated", "--no-cache", "--select=F401,E711", "--output-format=sarif"]
    return parse_findings(subprocess.run(command, cwd=root, capture_output=True).stdout, "ruff", root)


def test_ruffs_sarif_gives_hashes_that_outlast_moved_lines_and_fixed_neighbours(tmp_path):
    unused_os, unused_sys, compared = ruffs_findings(tmp_path, "import os\nimport sys\nid == None\nlen == None\n")
    assert (unused_sys.rule, unused_sys.scope, unused_sys.files) == ("F401", "my shop", ("my shop/cart.py",))
    assert [location.line for location in compared.locations] == [3, 4]
    assert unused_os.subjects != unused_sys.subjects
    later = ruffs_findings(tmp_path, "x = 1\nimport sys\nlen == None\n")
    assert [finding.hash for finding in later] == [unused_sys.hash, compared.hash]


def test_sarifs_indirections_are_followed_and_its_waivers_respected():
    rule = {"id": "R1", "defaultConfiguration": {"level": "note"}, "messageStrings": {"m": {"text": "{0} is long"}}}
    place = {"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 7}}}
    result = {"ruleIndex": 0, "message": {"id": "m", "arguments": ["pay"]}, "locations": [place]}
    waivers = [{"kind": "pass"}, {"baselineState": "absent"}, {"suppressions": [{"kind": "inSource"}]}]
    run = {
        "tool": {"driver": {"rules": [rule]}},
        "originalUriBaseIds": {"SRC": {"uri": "file:///project/src/"}},
        "artifacts": [{"location": {"uri": "pay.ts", "uriBaseId": "SRC"}}],
        "results": [result, *(result | waiver | {"ruleId": "R2"} for waiver in waivers)],
    }
    [finding] = read({"version": "2.1.0", "runs": [run]})
    assert (finding.rule, finding.type, finding.severity, finding.text) == ("R1", "suggestion", "info", "pay is long")
    assert finding.locations == (("src/pay.ts", 7, ""),)
