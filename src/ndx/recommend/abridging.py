"""Tasks as the PRD lists them: short, and unchanged when only a line number or a count has moved."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from zlib import crc32

from ndx.analyze.naming import file_names
from ndx.model.backlog import Task
from ndx.model.findings import Finding
from ndx.recommend.statuses import set_by_ndx

ELLIPSIS = "..."
_MAX_NAMES = 6
_MAX_REASON = 400

Wording = Mapping[tuple[str, str], str]  # by a hash or an id, and a text without its numbers: how it was first put


def wording_of(tasks: Iterable[Task]) -> dict[tuple[str, str], str]:
    found = {}
    for task in tasks:
        found[_key(task.id, task.reason)] = task.reason
        found.update({_key(each.hash, text): text for each in task.findings for text in (each.text, each.doubt)})
    return found


def abridged(task: Task, wording: Wording) -> Task:
    """A completed task keeps its findings' own words and all their names, since its entries are made from them.

    So does one that a person holds, which has to be recognized whatever is renamed.
    """
    findings = tuple(map(_recorded, task.findings))
    if task.status != "completed":
        findings = tuple(_as_first_put(finding, wording) for finding in findings)
    if task.status != "completed" and set_by_ndx(task):
        findings = tuple(map(_sampled, findings))
    return replace(task, findings=findings, reason=wording.get(_key(task.id, task.reason), task.reason))


def one_line(reason: str) -> str:
    line = " ".join(reason.split())
    return line if len(line) <= _MAX_REASON else line[: _MAX_REASON - len(ELLIPSIS)] + ELLIPSIS


def _key(owner: str, text: str) -> tuple[str, str]:
    return owner, re.sub(r"\b[0-9]+(?:\.[0-9]+)?s?\b", "0", text)


def _recorded(f: Finding) -> Finding:
    about = f.severity, f.files, f.subjects
    return Finding(f.hash, f.rule, f.type, f.scope, f.text, *about, confidence=f.confidence, doubt=f.doubt)


def _as_first_put(finding: Finding, wording: Wording) -> Finding:
    text, doubt = (wording.get(_key(finding.hash, each), each) for each in (finding.text, finding.doubt))
    return replace(finding, text=text, doubt=doubt)


def _sampled(finding: Finding) -> Finding:
    files = _sample(finding.files)
    subjects = file_names(files) if finding.subjects == file_names(finding.files) else _sample(finding.subjects)
    return replace(finding, files=files, subjects=subjects)


def _sample(names: tuple[str, ...]) -> tuple[str, ...]:
    """Chosen by checksum: spread over the whole, and mostly the same after a few have come or gone."""
    if len(names) <= _MAX_NAMES + 1:
        return names
    chosen = sorted(names, key=lambda name: crc32(name.encode(errors="replace")))[:_MAX_NAMES]
    return (*sorted(chosen), ELLIPSIS)
