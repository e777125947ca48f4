"""`.rex/prd.yml`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import yaml

from ndx.adapters.state.prd_comments import END, FILE, START, KeyPlace, read_comments, with_comments
from ndx.adapters.state.prd_writing import FLAGS, REMARKS, dump, task_text, usual_subjects
from ndx.adapters.state.saved.text import SavedText, did_you_mean, quoted
from ndx.adapters.state.saved.versions import refuse_newer
from ndx.adapters.state.saved.yaml_tree import line_of, parse_yaml
from ndx.adapters.state.saved.yaml_values import YamlValues
from ndx.model.backlog import PRIORITIES, PrdComment, Source, Status, Task
from ndx.model.findings import SEVERITIES, Confidence, Finding

VERSION = 1

_HEADER = (
    PrdComment(
        "tasks", "# The backlog of ndx. Your edits of a task's priority and status last, as do your keys and comments."
    ),
    PrdComment(
        "tasks",
        "# priority: critical, high, medium or low. status: deferred keeps ndx off a task, pending hands it back.",
    ),
)
_TASK_KEYS = ("id", "title", "priority", "status", "reason", "source", "findings", *FLAGS, *REMARKS)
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
    comments: tuple[PrdComment, ...] = _HEADER  # those that belong to no task
    one_line: frozenset[str] = frozenset()  # the ids of the tasks that are written so

    @classmethod
    def parse(cls, saved: SavedText) -> "PrdDocument":
        (root, text), values = parse_yaml(saved), _PrdValues(saved)
        if root is None:
            return cls(comments=read_comments(text, [KeyPlace(0, 0, FILE, START)])[FILE] or _HEADER)
        known, others = values.fields(root, "the PRD", ("version", "tasks"))
        if "version" not in known:
            raise saved.error(saved.line_at(len(saved.text.rstrip())), "it ends before its `version` line", _RESTORE)
        refuse_newer(saved, values.text(known["version"], "`version`"), VERSION)
        if "tasks" not in known:
            values.refuse_misspelt(others, ["tasks"])
        nodes = values.tasks(known["tasks"]) if "tasks" in known else []
        comments = read_comments(text, [*_key_places(root, FILE), *_task_places(nodes)])
        tasks = {task.id: replace(task, comments=comments[task.id]) for task, _ in nodes}
        one_line = frozenset(task.id for task, node in nodes if getattr(node, "flow_style", False))
        return cls(tuple(tasks.values()), values.notes(others), comments[FILE], one_line)

    def render(self, tasks: Sequence[Task], compact: bool = False) -> str:
        """A task keeps its form, and a new one has a line for each key. `compact` gives most a single line."""
        short = [task.id in self.one_line or (compact and not task.comments and not task.notes) for task in tasks]
        listed = "".join("\n" * (not each) + task_text(task, each) for task, each in zip(tasks, short, strict=True))
        parts = [("tasks", f"tasks:\n{listed}" + "\n" * (not all(short)) if tasks else "tasks: []\n")]
        # YAML that is cut short often still parses. With the version last, a cut shows.
        parts += [(key, dump({key: value})) for key, value in {**self.notes, "version": VERSION}.items()]
        kept = {comment.text for task in tasks for comment in task.comments}
        orphans = [PrdComment(END, each.text) for task in self.tasks for each in task.comments if each.text not in kept]
        return with_comments(parts, [*self.comments, *orphans])


def _task_places(nodes: Sequence[tuple[Task, yaml.Node]]) -> Iterator[KeyPlace]:
    for task, node in nodes:
        line, column = node.start_mark.line, node.start_mark.column
        yield KeyPlace(line, column - 1, task.id, START)
        yield from _key_places(node, task.id)
        lists = (value.value for key, value in _pairs(node) if key.value == "findings" and value.id == "sequence")
        for finding, item in zip(task.findings, next(lists, ()), strict=False):
            yield KeyPlace(item.start_mark.line, column, task.id, finding.hash)


def _key_places(node: yaml.Node, task: str) -> Iterator[KeyPlace]:
    column = node.start_mark.column
    yield from (KeyPlace(key.start_mark.line, column, task, key.value) for key, _ in _pairs(node))
    yield from () if task != FILE or _pairs(node) else [KeyPlace(0, 0, FILE, START)]


def _pairs(node: yaml.Node) -> list[tuple[Any, Any]]:
    return node.value if isinstance(node, yaml.MappingNode) else []


class _PrdValues(YamlValues):
    def tasks(self, node: yaml.Node) -> list[tuple[Task, yaml.Node]]:
        found = [(self._task(item), item) for item in self.items(node)]
        tasks: dict[str, Task] = {}
        for task, item in found:
            # A merge can bring one task in at two places.
            if tasks.setdefault(task.id, task) != task:
                raise self.error(item, f"a task above also has the id {quoted(task.id)}", "Keep one of the two.")
        return found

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
        marks: dict[str, Any] = {
            name: self.boolean(known[key], f"`{key}`") for key, name in FLAGS.items() if key in known
        }
        marks |= {name: self._optional(known, key) for key, name in REMARKS.items()}
        return Task(
            id=self.text(known["id"], "`id`").strip(),
            title=self._optional(known, "title"),
            priority=self.choice(known["priority"], "`priority`", PRIORITIES),
            status=self.choice(known["status"], "`status`", get_args(Status), _STATUS_SYNONYMS),
            findings=findings,
            reason=self._optional(known, "reason"),
            source=self.choice(known["source"], "`source`", get_args(Source)) if "source" in known else "scan",
            notes=self.notes(others),
            **marks,
        )

    def _finding(self, node: yaml.Node) -> Finding:
        known, _ = self.fields(
            node, "a finding", (*_FINDING_TEXTS, "severity", "files", "subjects", "confidence", "doubt")
        )
        if "hash" not in known:
            raise self.error(node, "this finding has no `hash`", "Delete its task; ndx adds it again.")
        digest, rule, kind, scope, text = (self._optional(known, key) for key in _FINDING_TEXTS)
        severity = self.choice(known["severity"], "`severity`", SEVERITIES) if "severity" in known else "warning"
        files, subjects = (
            tuple(self.text(item, f"`{key}`") for item in self.items(known[key])) if key in known else ()
            for key in ("files", "subjects")
        )
        subjects = subjects if "subjects" in known else usual_subjects(files)
        finding = Finding(
            digest, rule, kind, scope, text, severity, files, subjects, doubt=self._optional(known, "doubt")
        )
        if "confidence" in known:
            return replace(finding, confidence=self.choice(known["confidence"], "`confidence`", get_args(Confidence)))
        return finding

    def _optional(self, known: Mapping[str, yaml.Node], key: str) -> str:
        return self.text(known[key], f"`{key}`") if key in known else ""
