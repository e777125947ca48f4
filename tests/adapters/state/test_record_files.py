import json
import os
import re
import resource
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ndx.acknowledge.ledger import Ledger
from ndx.adapters.state.acknowledgments_format import AcknowledgmentsDocument
from ndx.adapters.state.prd_format import PrdDocument
from ndx.adapters.state.record_files import RecordFiles, encode_like
from ndx.adapters.state.saved.text import SavedText
from ndx.model.backlog import PRIORITIES, Task
from ndx.model.errors import NdxError
from ndx.model.findings import SEVERITIES, Finding
from ndx.model.records import ACKNOWLEDGMENTS_PATH as ACKS
from ndx.model.records import PRD_PATH as PRD
from ndx.model.records import Records
from tests.support.code import write
from tests.support.findings import dead
from tests.support.repository import files_on_disk

# As version 1 wrote them. Never edit these: every later release has to open them whole.
SAMPLES = {
    ACKS: (Path(__file__).parent / "samples/acknowledged-findings-1.json").read_text(),
    PRD: (Path(__file__).parent / "samples/prd-1.yml").read_text(),
}


def load(root, files):
    return RecordFiles(write(root, files)).load()


@pytest.fixture
def clean(tmp_path):
    return load(tmp_path / "clean", SAMPLES)


def test_version_1_opens_whole(clean):
    assert [(task.id, task.priority, task.status, task.source, task.notes) for task in clean.tasks] == [
        ("3fa2b1c4", "low", "deferred", "scan", {"owner": "payments"}),
        ("12345678", "high", "blocked", "scan", {}),
        ("0e451234", "medium", "completed", "file", {}),
    ]
    assert [task.findings[0].subjects for task in clean.tasks] == [("cart.py", "orders.py"), ("cart.py:total",), ()]
    [found] = Ledger(clean.acknowledgments).match([dead("store/tax.py", "legacy")], source="file").suppressed.values()
    assert (found.entry, found.came_back) == ("0a1b2c3d4e5f", True)


def test_version_1_is_written_back_to_the_letter(clean):
    assert PrdDocument.parse(SavedText(PRD, SAMPLES[PRD])).render(clean.tasks) == SAMPLES[PRD]
    assert AcknowledgmentsDocument.parse(SavedText(ACKS, SAMPLES[ACKS])).render(clean.acknowledgments) == SAMPLES[ACKS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings_and_crlf_are_read_and_left_alone(tmp_path, clean, encoding):
    files = {path: text.replace("\n", "\r\n").encode(encoding) for path, text in SAMPLES.items()}
    assert load(tmp_path, files) == clean
    assert RecordFiles(tmp_path).render(clean) == files


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PRD, "status: deferred", "Status: Deferred"),
        (PRD, "status: completed", "status: done"),
        (PRD, "priority: low", "priority:\t'LOW'"),
        (PRD, "\n  ", "\n\t"),
        (PRD, "'12345678'", "12345678"),
        (PRD, "version: 1", "version: '1.0'"),
        (ACKS, "  ", "\t"),
        (ACKS, '"findings"', '"Findings"'),
        (ACKS, '"version": 1,', '// ours\n/* "a" */'),
        (ACKS, "    }\n  ]", "    },\n  ]"),
    ],
)
def test_other_spellings_mean_the_same(tmp_path, clean, path, old, new):
    assert load(tmp_path, SAMPLES | {path: SAMPLES[path].replace(old, new)}) == clean


@pytest.mark.parametrize("value", ["NaN", '"\u2028"', r'"\udc80"', "[" * 90 + "]" * 90, "1e400", '"// a"'])
@pytest.mark.parametrize("form", ["[X]", '{"version": 1, "findings": [X]}', '{"other": X, "Findings": []}'])
def test_an_odd_value_survives_a_write(tmp_path, form, value):
    entries = (*load(tmp_path, {ACKS: form.replace("X", value)}).acknowledgments, {"hash": "b"})
    RecordFiles(tmp_path).save(Records(entries))
    assert repr(RecordFiles(tmp_path).load().acknowledgments) == repr(entries)


def test_a_prd_that_another_program_saved_is_the_same(tmp_path, clean):
    assert load(tmp_path, {PRD: yaml.safe_dump(yaml.safe_load(SAMPLES[PRD]))}).tasks == clean.tasks


@pytest.mark.parametrize("text", ["", " \n", "\ufeff"])
def test_empty_files_hold_nothing(tmp_path, text):
    assert load(tmp_path, {ACKS: text, PRD: text}) == Records()


@pytest.mark.parametrize("text", ['[{"hash": "a"}]', '{"findings": {"hash": "a"}}'])
def test_a_bare_list_or_a_single_entry_will_do(tmp_path, text):
    assert load(tmp_path, {ACKS: text}).acknowledgments == ({"hash": "a"},)


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (ACKS, '"version": 1', '"version": 2', "line 2: it has version `2`, and this ndx reads version 1. Upgrade"),
        (PRD, "version: 1", "version: 2", "line 30: it has version `2`"),
        (ACKS, '  "findings', '<<<<<<< HEAD\n  "findings', "line 3: it has merge conflict markers. Run `ndx ack --re"),
        (PRD, "team", ">>>>>>> theirs\nteam", "line 29: it has merge conflict markers"),
        (ACKS, '"structural",', '"structural"', "line 31: this is not valid JSON"),
        (ACKS, '"findings"', '"entries"', "it has no `findings` key"),
        (ACKS, '"updatedBy"', '"findings"', "an object has two values for `findings`"),
        (ACKS, '"user"', r'"corp\kim"', "line 9: a backslash escapes nothing"),
        pytest.param(ACKS, '"user"', "[" * 100_000, "nested more than 100 deep", id="deep"),
        (PRD, "status: deferred", "status: defered", "line 8: `status` cannot be `defered`. Did you mean `deferred`?"),
        (PRD, "priority: low", "priorty: low", "line 7: the key `priorty` is unknown. Did you mean `priority`?"),
        (PRD, "priority: low", "priority: 1", "Use one of: critical, high, medium, low."),
        (PRD, "tasks:", "taks:", "Did you mean `tasks`?"),
        (PRD, "'12345678'", "3fa2b1c4", "line 13: a task above also has the id `3fa2b1c4`"),
    ],
)
def test_damage_is_refused_with_the_cause_and_never_overwritten(tmp_path, path, old, new, message):
    before = files_on_disk(write(tmp_path, SAMPLES | {path: SAMPLES[path].replace(old, new)}))
    with pytest.raises(NdxError, match=f"^{path}") as caught:
        RecordFiles(tmp_path).save(Records())
    assert message in str(caught.value)
    assert files_on_disk(tmp_path) == before


@pytest.mark.parametrize(("path", "document"), [(ACKS, AcknowledgmentsDocument), (PRD, PrdDocument)])
def test_a_file_that_is_cut_anywhere_is_refused(path, document):
    text = SAMPLES[path].rstrip()
    for end in range(text.find("tasks:") + 2, len(text)):
        with pytest.raises(NdxError):
            document.parse(SavedText(path, text[:end]))


def test_a_write_keeps_the_style_the_mode_the_name_and_the_neighbours(tmp_path, clean):
    styled = SAMPLES[ACKS].replace("  ", "\t").replace("\n", "\r\n").encode()
    write(tmp_path, {ACKS: styled, ".rex/prd.yaml": SAMPLES[PRD], ".rex/prd.json": "{}"})
    (tmp_path / ACKS).chmod(0o600)
    changed = Records((*clean.acknowledgments, {"hash": "b"}), clean.tasks[1:])
    RecordFiles(tmp_path).save(changed)
    assert RecordFiles(tmp_path).load() == changed
    assert sorted(files_on_disk(tmp_path / ".rex")) == ["acknowledged-findings.json", "prd.json", "prd.yaml"]
    assert (tmp_path / ACKS).read_bytes().replace(b',\r\n\t\t{"hash": "b"}', b"") == styled
    assert (tmp_path / ACKS).stat().st_mode & 0o777 == 0o600


def commented(text, mark):
    """With a comment above and behind every line."""
    lines = text.splitlines()
    indents = [line.removesuffix(line.lstrip(" ")) for line in lines]
    return "".join(
        f"{indent}{mark} above {number}.\n{line}  {mark} behind {number}.\n" if line and line[0] != "#" else f"{line}\n"
        for number, (indent, line) in enumerate(zip(indents, lines, strict=True))
    )


@pytest.mark.parametrize("compact", [False, True])
def test_comments_stay_where_they_are_when_a_task_changes(clean, compact):
    text = commented(PrdDocument().render(clean.tasks, compact), "#")
    document = PrdDocument.parse(SavedText(PRD, text))
    tasks = [replace(task, status="pending") if task.status == "blocked" else task for task in document.tasks]
    assert document.render(tasks) == text.replace("status: blocked", "status: pending")


def test_a_hash_sign_in_a_value_is_no_comment():
    text = SAMPLES[PRD].replace(
        "owner: payments", "owner: 'é #1' # real\n  log: | # too\n    # text\n  url: a#b\n  # last"
    )
    task = PrdDocument.parse(SavedText(PRD, text)).tasks[0]
    assert [comment.text for comment in task.comments] == ["# real", "# too", "# last"]


@pytest.mark.parametrize("kept", [slice(0), slice(1, None), slice(None, None, -1)])
@pytest.mark.parametrize("start", ['"version": 1,', ""])
def test_no_comment_is_lost_whatever_is_removed_or_reordered(tmp_path, kept, start):
    files = {PRD: commented(SAMPLES[PRD], "#"), ACKS: commented(SAMPLES[ACKS].replace('"version": 1,', start), "//")}
    records = load(tmp_path, files)
    entries = [entry | {"reason": "new"} for entry in records.acknowledgments[kept]]
    RecordFiles(tmp_path).save(Records((*entries, {"hash": "b"}), records.tasks[kept]))
    assert RecordFiles(tmp_path).load().acknowledgments == (*entries, {"hash": "b"})
    for path, text in files.items():
        found = [sorted(re.findall(r"(?:above|behind) \d+", each)) for each in (text, (tmp_path / path).read_text())]
        assert found[0] == found[1]


def test_rendering_writes_nothing_and_nothing_makes_no_file(tmp_path, clean):
    store = RecordFiles(write(tmp_path / "new", {"a.py": ""}))
    assert list(store.render(replace(clean, tasks=()))) == [ACKS]
    store.save(Records())
    assert os.listdir(tmp_path / "new") == ["a.py"]


def test_a_write_that_fails_halfway_leaves_the_file_as_it_was(tmp_path, clean):
    before = files_on_disk(tmp_path / "clean")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(NdxError, match=r"Cannot write \.rex/prd\.yml"):
            RecordFiles(tmp_path / "clean").save(replace(clean, tasks=clean.tasks[1:]))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_on_disk(tmp_path / "clean") == before


@pytest.mark.parametrize("link", [".rex", PRD])
def test_a_link_is_never_written_through(tmp_path, clean, link):
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(tmp_path / "clean" / link)
    with pytest.raises(NdxError, match="symbolic link"):
        RecordFiles(tmp_path).save(Records())
    assert RecordFiles(tmp_path / "clean").load() == clean


AWKWARD = ["no", "~", "1e3", "012", "a: b", "#", "*a", "...", "\n<<<<<<< x\n", "\t", "\r", "\x85", "\ufeff", "=", "<<"]
texts = st.text(max_size=12) | st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join)
names = st.lists(texts, max_size=3).map(tuple)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
findings = st.builds(Finding, st.just("0123456789ab"), *[texts] * 4, st.sampled_from(SEVERITIES), names, names)
tasks = st.builds(
    Task,
    id=st.text("0123456789abcdef", min_size=8, max_size=8),
    title=texts,
    priority=st.sampled_from(PRIORITIES),
    findings=st.lists(findings, min_size=1, max_size=2).map(tuple),
    reason=texts,
    notes=st.dictionaries(texts.map("my {}".format), values, max_size=2),
)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


@seeded
@given(st.lists(tasks, max_size=3, unique_by=lambda task: task.id), st.sampled_from([b"", b"\r\n"]), st.booleans())
def test_any_tasks_survive_a_round_trip(some, style, compact):
    saved = SavedText.decode(PRD, encode_like(style, PrdDocument().render(some, compact)))
    assert PrdDocument.parse(saved).tasks == tuple(some)


@seeded
@given(st.lists(values | st.just("\udc80"), max_size=4), values)
def test_any_entries_and_other_keys_survive_a_round_trip(entries, other):
    document = AcknowledgmentsDocument.parse(SavedText(ACKS, json.dumps({"other": other, "findings": []})))
    again = AcknowledgmentsDocument.parse(SavedText.decode(ACKS, encode_like(b"", document.render(entries))))
    assert (again.entries, again.top["other"]) == (tuple(entries), other)
