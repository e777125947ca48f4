"""What the history adds to findings about unused code: how old the code is, and when its last use went."""

import re
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ndx.analyze.liveness.verdicts import UNDECLARED, USED_BY_DOUBTED
from ndx.analyze.project import Project
from ndx.analyze.wording import counted, listed
from ndx.languages.codebase import Codebase
from ndx.languages.registry import LANGUAGES
from ndx.model.commits import Commit, CommitLog, Loss
from ndx.model.findings import Finding
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of, name_of

DAY = 24 * 60 * 60
YOUNG_DAYS = 30
YOUNG = f"it is under {YOUNG_DAYS} days old, so its caller may be on the way"

_MOST_LOSSES = 6  # that are looked into for one name
_LAST_USE = re.compile(r"\. Its last \w+ went in (.*)")
_STILL_USED = re.compile(r"only (?:by )?dead code|only in its own file|imported by no file")
_TEST = re.compile(r"(?:^|[/._-])(?:tests?|specs?|stories)[/._-]")
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")
_IMPORTS = re.compile(r"\b(?:import|from|require)\b")


class _Past(NamedTuple):
    is_young: bool
    last_use: Commit | None


def with_history(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """For findings about unused code."""
    code, log = project.code, project.code.snapshot.commits
    if not findings or log is None or len(log.commits) < 2:
        return list(findings)
    known: dict[Symbol, _Past] = code.snapshot.memo.setdefault(_Past, {})
    known |= _read_pasts(log, {_subject(finding) for finding in findings} - known.keys())
    young, users = {symbol for symbol, past in known.items() if past.is_young}, project.unused.users
    while needed := {symbol for symbol in users.keys() - young if not young.isdisjoint(users[symbol])}:
        young |= needed
    return [_amended(code, each, known[_subject(each)], _subject(each) in young) for each in findings]


def last_uses(findings: Sequence[Finding]) -> list[str]:
    """A sentence for each commit in which some of them lost their last use."""
    names = defaultdict(list)
    for finding in findings:
        if found := _LAST_USE.search(finding.text):
            path, name = _subject(finding)
            names[found[1]].append(f"`{name or name_of(path)}`")
    return [f"The last use of {listed(some)} went in {when}." for when, some in names.items()]


def _subject(finding: Finding) -> Symbol:
    return finding.symbols[0] if finding.symbols else Symbol(finding.files[0], "")


def _amended(code: Codebase, finding: Finding, past: _Past, is_wanted: bool) -> Finding:
    """`is_wanted`: it is young, or young code uses it."""
    if is_wanted:
        doubt = finding.doubt or (YOUNG if past.is_young else USED_BY_DOUBTED)
        return replace(finding, severity="info", confidence="likely", doubt=doubt)
    if past.last_use is None or _STILL_USED.search(finding.text):
        return finding
    subject = _subject(finding)
    kinds = [each.kind for each in code.definitions(subject)] if subject.path in code.facts else ["package"]
    user = "caller" if kinds == ["function"] else "use" if subject.name else "importer"
    sentence = f"Its last {user} went in {past.last_use.sha[:7]}, {_ago(past.last_use.time)}"
    finding = replace(finding, text=f"{finding.text.removesuffix('.')}. {sentence}")
    # The project itself used the name, so that is what it was there for.
    return (
        replace(finding, severity="warning", confidence="certain", doubt="") if finding.doubt == UNDECLARED else finding
    )


def _ago(moment: int) -> str:
    days = max(int(time.time()) - moment, 0) // DAY
    if days < 60:
        return f"{counted(days, 'day')} ago" if days else "today"
    return f"{counted(days * 12 // 365, 'month') if days < 3 * 365 else counted(days // 365, 'year')} ago"


def _read_pasts(log: CommitLog, subjects: set[Symbol]) -> dict[Symbol, _Past]:
    young = _young(log, subjects)
    losses = {subject: _losses(log, subject) for subject in subjects - young}
    versions = {version for found in losses.values() for loss in found for version in _versions(loss)}
    texts = log.texts(versions)
    last_uses = {
        subject: next((loss.commit for loss in found if _lost_a_use(subject, loss, texts)), None)
        for subject, found in losses.items()
    }
    return {subject: _Past(subject in young, last_uses.get(subject)) for subject in subjects}


def _young(log: CommitLog, subjects: set[Symbol]) -> set[Symbol]:
    """What the oldest commit at hand has is of no known age, and neither is what is not committed yet."""
    limit = time.time() - YOUNG_DAYS * DAY
    head, then = log.commits[0].sha, next((each for each in log.commits if each.time < limit), log.commits[-1]).sha
    if head == then or not subjects:
        return set()
    renamed = log.renamed_since(then)
    versions = {path: ((then, renamed.get(path, path)), (head, path)) for path, _ in subjects}
    texts = log.texts({version for pair in versions.values() for version in pair})

    def has(version: tuple[str, str], subject: Symbol) -> bool:
        return version in texts and (not subject.name or bool(_pattern(subject).search(texts[version])))

    return {each for each in subjects if has(versions[each.path][1], each) and not has(versions[each.path][0], each)}


def _module_name(path: str) -> str:
    stem = name_of(path).partition(".")[0]
    return name_of(folder_of(path)) if stem in ("index", "__init__") else stem


def _spelling(subject: Symbol) -> str:
    return _module_name(subject.path) if subject.name in ("", "default") else subject.name.rpartition(".")[2]


def _pattern(subject: Symbol) -> re.Pattern[str]:
    name = "default" if subject.name == "default" else _spelling(subject)
    return re.compile(rf"(?<![\w$-]){re.escape(name)}(?![\w$-])")


def _losses(log: CommitLog, subject: Symbol) -> list[Loss]:
    word = max(re.findall(r"[\w$]*", _spelling(subject)), key=len)
    endings = tuple(ending for language in LANGUAGES for ending in language.endings)
    return [loss for loss in log.losses(word, endings) if not _TEST.search(loss.path)][:_MOST_LOSSES]


def _versions(loss: Loss) -> tuple[tuple[str, str], tuple[str, str]]:
    return (f"{loss.commit.sha}^", loss.path), (loss.commit.sha, loss.new_path)


def _lost_a_use(subject: Symbol, loss: Loss, texts: Mapping[tuple[str, str], str]) -> bool:
    """Not a comment's, nor that of a namesake: the file has to have named the module or the class as well."""
    before, after = (texts.get(version, "") if version[1] else "" for version in _versions(loss))
    pattern, name = _pattern(subject), re.escape(_spelling(subject))
    defines = re.compile(
        rf"\b(?:def|class|function|const|let|var|type|interface|enum) +{name}\b(?!.*require\()|^\s*{name} *[:=]"
    )
    old, new = (
        [line for line in text.split("\n") if pattern.search(line) and not _COMMENT.match(line)]
        for text in (before, after)
    )
    gone = [line for line in old if line not in new] if len(old) > len(new) else []
    if subject.path.endswith((".json", ".toml")) or not subject.name:
        return loss.path != subject.path and any(map(_IMPORTS.search, gone))
    if subject.path in (loss.path, loss.new_path):
        return any(not defines.search(line) for line in gone)
    homes = {_module_name(subject.path), name_of(folder_of(subject.path)), subject.name.rpartition(".")[0]} - {""}
    imports = "\n".join(filter(_IMPORTS.search, before.split("\n")))
    return bool(gone) and not any(map(defines.search, old)) and any(home in imports for home in homes)
