"""Tasks to the YAML of `.rex/prd.yml`."""

import sys
from collections.abc import Mapping, Sequence
from textwrap import indent

import yaml

from ndx.adapters.state.prd_comments import with_comments
from ndx.model.backlog import Task
from ndx.model.findings import Finding

# The keys that ndx adds to a task when they apply, with their fields.
FLAGS = {"came-back": "came_back", "got-worse": "got_worse", "fix-requested": "requested"}
REMARKS = {"ndx-asks": "question", "overruled-revert": "overruled_revert"}


def task_text(task: Task, on_one_line: bool) -> str:
    findings = [_OneLine(_finding_data(finding)) for finding in task.findings]
    data = _task_data(task)
    if on_one_line:
        first = {key: data[key] for key in ("id", "status", "priority")}  # in sight, however long the line is
        return with_comments([("", dump([_OneLine({**first, **data, "findings": findings})]))], task.comments, "  ")
    parts = [(key, indent(dump({key: value}), "  ")) for key, value in data.items()]
    parts[0] = "id", "- " + parts[0][1].lstrip()
    parts.append(("findings", "  findings:\n"))
    parts += [(finding.hash, "  " + dump([each])) for finding, each in zip(task.findings, findings, strict=True)]
    return with_comments(parts, task.comments, "  ")


def usual_subjects(files: Sequence[str]) -> tuple[str, ...]:
    """These go without saying."""
    return tuple(sorted({path.rpartition("/")[2] for path in files}))


def _task_data(task: Task) -> dict[str, object]:
    return {
        "id": task.id,
        "title": task.title,
        "priority": task.priority,
        "status": task.status,
        **({"reason": task.reason} if task.reason else {}),
        **({"source": task.source} if task.source != "scan" else {}),
        **{key: value for key, name in (FLAGS | REMARKS).items() if (value := getattr(task, name))},
        **task.notes,
    }


def _finding_data(finding: Finding) -> Mapping[str, object]:
    keys = ("hash", "rule", "severity", "text", "doubt", "type", "scope", "files")
    data = {key: value for key in keys if (value := getattr(finding, key)) or key == "hash"}
    if finding.subjects != usual_subjects(finding.files):
        data["subjects"] = finding.subjects
    return data | ({"confidence": finding.confidence} if finding.confidence != "certain" else {})


class _OneLine(dict[str, object]):
    pass


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def one_line(self, data: _OneLine) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)

    def text(self, text: str) -> yaml.Node:
        # Double quotes keep line breaks escaped. File names that are not UTF-8 hold surrogates, which YAML cannot.
        text = text.encode(errors="backslashreplace").decode()
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"')


_Dumper.add_representer(_OneLine, _Dumper.one_line)
_Dumper.add_representer(str, _Dumper.text)


def dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
