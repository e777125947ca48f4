"""`.rex/prd.yml`: a few lines a task for people, then a line a finding for ndx."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

import yaml

from ndx.adapters.state.saved.text import SavedText, did_you_mean, quoted
from ndx.adapters.state.saved.versions import refuse_newer
from ndx.adapters.state.saved.yaml_tree import line_of, parse_yaml
from ndx.adapters.state.saved.yaml_values import YamlValues
from ndx.model.backlog import PRIORITIES, Source, Status, Task
from ndx.model.findings import SEVERITIES, Finding

VERSION = 1

_HEADER = """\
# The backlog of ndx. Your edits of a task's priority and status last, and so do keys that you add.
# priority: critical, high, medium or low. status: deferred keeps ndx off a task, pending hands it back.
"""
_TASK_KEYS = ("id", "title", "priority", "status", "reason", "source", "findings")
_FINDING_TEXTS = ("hash", "rule", "type", "scope", "text")
_STATUS_SYNONYMS: dict[str, Status] = {
    **dict.fromkeys(("open", "todo", "new"), "pending"),
    **dict.fromkeys(("defer", "later", "skip", "skipped", "onhold", "inprogress"), "deferred"),
    **dict.fromkeys(("complete", "done", "fixed"), "completed"),
    **dict.fromkeys(("close", "cancelled", "canceled", "wontfix"), "closed"),
}
_RESTORE = "Restore the file from git, or delete it to start a new backlog."


@dataclass(frozen=True)
class PrdDocument:
    tasks: tuple[Task, ...] = ()
    notes: Mapping[str, object] = field(default_factory=dict)  # top-level keys that a person added

    @classmethod
    def parse(cls, saved: SavedText) -> "PrdDocument":
        root, values = parse_yaml(saved), _PrdValues(saved)
        if root is None:
            return cls()
        known, others = values.fields(root, "the PRD", ("version", "tasks"))
        if "version" not in known:
            raise saved.error(saved.line_at(len(saved.text.rstrip())), "it ends before its `version` line", _RESTORE)
        refuse_newer(saved, values.text(known["version"], "`version`"), VERSION)
        if "tasks" not in known:
            values.refuse_misspelt(others, ["tasks"])
        return cls(values.tasks(known["tasks"]) if "tasks" in known else (), values.notes(others))

    def render(self, tasks: Sequence[Task]) -> str:
        listed = "tasks:\n" + "".join(f"\n{_dump([_task_data(task)])}" for task in tasks) if tasks else "tasks: []\n"
        # YAML that is cut short often still parses. With the version last, a cut shows.
        return f"{_HEADER}{listed}\n{_dump({**self.notes, 'version': VERSION})}"


class _PrdValues(YamlValues):
    def tasks(self, node: yaml.Node) -> tuple[Task, ...]:
        tasks: dict[str, Task] = {}
        for item in self.items(node):
            task = self._task(item)
            # A merge can bring one task in at two places.
            if tasks.setdefault(task.id, task) != task:
                raise self.error(item, f"a task above also has the id {quoted(task.id)}", "Keep one of the two.")
        return tuple(tasks.values())

    def notes(self, pairs: list[tuple[yaml.Node, yaml.Node]]) -> dict[str, object]:
        return {key.value: self.anything(value) for key, value in pairs}

    def refuse_misspelt(self, others: list[tuple[yaml.Node, yaml.Node]], missing: list[str]) -> None:
        for key, _ in others:
            if (remedy := did_you_mean(key.value, missing)).endswith("?"):
                raise self.error(key, f"the key {quoted(key.value)} is unknown", remedy)

    def _task(self, node: yaml.Node) -> Task:
        known, others = self.fields(node, "a task", _TASK_KEYS)
        findings = tuple(map(self._finding, self.items(known["findings"]))) if "findings" in known else ()
        missing = [key for key in ("id", "priority", "status") if key not in known] + ["findings"] * (not findings)
        if missing:
            self.refuse_misspelt(others, missing)
            raise self.saved.error(line_of(node), f"this task has no `{missing[0]}`", "Add it, or delete the task.")
        return Task(
            id=self.text(known["id"], "`id`").strip(),
            title=self._optional(known, "title"),
            priority=self.choice(known["priority"], "`priority`", PRIORITIES),
            status=self.choice(known["status"], "`status`", get_args(Status), _STATUS_SYNONYMS),
            findings=findings,
            reason=self._optional(known, "reason"),
            source=self.choice(known["source"], "`source`", get_args(Source)) if "source" in known else "scan",
            notes=self.notes(others),
        )

    def _finding(self, node: yaml.Node) -> Finding:
        known, _ = self.fields(node, "a finding", (*_FINDING_TEXTS, "severity", "files", "subjects"))
        if "hash" not in known:
            raise self.error(node, "this finding has no `hash`", "Delete its task; ndx adds it again.")
        digest, rule, kind, scope, text = (self._optional(known, key) for key in _FINDING_TEXTS)
        severity = self.choice(known["severity"], "`severity`", SEVERITIES) if "severity" in known else "warning"
        files, subjects = (
            tuple(self.text(item, f"`{key}`") for item in self.items(known[key])) if key in known else ()
            for key in ("files", "subjects")
        )
        subjects = subjects if "subjects" in known else _usual_subjects(files)
        return Finding(digest, rule, kind, scope, text, severity, files, subjects)

    def _optional(self, known: Mapping[str, yaml.Node], key: str) -> str:
        return self.text(known[key], f"`{key}`") if key in known else ""


def _usual_subjects(files: Sequence[str]) -> tuple[str, ...]:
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
        **task.notes,
        "findings": list(task.findings),
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def finding(self, finding: Finding) -> yaml.Node:
        keys = ("hash", "rule", "severity", "text", "type", "scope", "files")
        data = {key: value for key in keys if (value := getattr(finding, key)) or key == "hash"}
        if finding.subjects != _usual_subjects(finding.files):
            data["subjects"] = finding.subjects
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)

    def text(self, text: str) -> yaml.Node:
        # Double quotes keep line breaks escaped. File names that are not UTF-8 hold surrogates, which YAML cannot.
        text = text.encode(errors="backslashreplace").decode()
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"')


_Dumper.add_representer(Finding, _Dumper.finding)
_Dumper.add_representer(str, _Dumper.text)


def _dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
