"""Whether a fresh finding is an earlier one, although files, folders or zones have other names."""

import re
from collections.abc import Collection, Iterable, Mapping
from posixpath import basename

from ndx.acknowledge.similarity import THRESHOLD, similarity
from ndx.acknowledge.tree import FileTree, Likeness
from ndx.analyze.rules.catalog import RULES
from ndx.model.findings import Finding
from ndx.model.text_names import is_variant, names_of, same_definitions, same_places


def family_of(finding: Finding) -> str:
    return RULES[finding.rule].family if finding.rule in RULES else ""


def is_set(finding: Finding) -> bool:
    return finding.rule in RULES and RULES[finding.rule].measure == "members"


def definitions_of(finding: Finding) -> frozenset[str]:
    return frozenset(name for subject in finding.subjects if (name := subject.partition(":")[2]))


def code_likeness(old: Finding, new: Finding, tree: FileTree) -> Likeness:
    """By their rules, files and definitions. A part of a set, such as a cycle that shrank, is the same problem."""
    if old.rule != new.rule and not (family_of(old) and family_of(old) == family_of(new)):
        return Likeness.NONE
    origins = tree.origins(new.files, old.files)
    renamed = {basename(was): basename(now) for now, (was, _) in origins.items()}
    subjects = {
        renamed.get(file, file) + colon + name for file, colon, name in (s.partition(":") for s in old.subjects)
    }
    has_subjects = not subjects or (subjects.issuperset(new.subjects) if is_set(old) else subjects == set(new.subjects))
    if old.rule == new.rule and has_subjects and len(origins) == len(set(new.files)):
        return min(likeness for _, likeness in origins.values())
    return Likeness.UNSURE if _may_be_same(old, new, bool(origins), tree) else Likeness.NONE


def _may_be_same(old: Finding, new: Finding, shares_file: bool, tree: FileTree) -> bool:
    """A definition may have moved to another file or been renamed, or its whole class or file may look unused now."""
    was, now = definitions_of(old), definitions_of(new)
    if is_set(old):
        return False
    if was & now:
        return True
    if not shares_file:
        return bool(family_of(old)) and not was and old.subjects == new.subjects
    if not (was and now):
        return bool(family_of(old))
    return any(
        f"{a}.".startswith(f"{b}.") or b.startswith(f"{a}.") or tree.past.may_be_renamed(new.files[0], a, b)
        for a in was
        for b in now
    )


def has_grown_into(old: Finding, new: Finding, tree: FileTree) -> bool:
    """Whether the new set has all of the old one, and more."""
    if old.rule != new.rule or not is_set(old) or len(new.files) <= len(old.files):
        return False
    kept = [was for was, likeness in tree.origins(new.files, old.files).values() if likeness > Likeness.UNSURE]
    return len(kept) == len(old.files) and definitions_of(old) <= definitions_of(new)


def text_likeness(old: Finding, new: Finding, tree: FileTree, scopes: Collection[str]) -> Likeness:
    """For another analyzer's finding, whose words say what is wrong. `scopes` are those that have findings now."""
    if old.type != new.type or old.rule not in (new.rule, ""):
        return Likeness.NONE
    if not old.files:
        return _likeness_of_words(old, new, tree, scopes)
    likeness = code_likeness(old, new, tree) if new.files else Likeness.NONE
    if not likeness:
        return likeness
    moves = {was: now for now, (was, _) in tree.origins(new.files, old.files).items()}
    text = _reworded(old.text, {**dict(_changed_parts(moves)), old.scope: new.scope, **moves})
    return likeness if _is_alike(text, new.text) else Likeness.NONE


def _likeness_of_words(old: Finding, new: Finding, tree: FileTree, scopes: Collection[str]) -> Likeness:
    if old.subjects and sorted(old.subjects) != sorted(new.subjects):
        return Likeness.NONE
    gone = [place for place in names_of(old.text).places if "." in place and place not in tree.files]
    moves = {was: now for was in gone for now in names_of(new.text).places if basename(was) == basename(now)}
    text = _reworded(old.text, {old.scope: new.scope, **moves})
    if not (_is_alike(text, new.text) and same_places(text, new.text)):
        return Likeness.NONE
    if old.scope == new.scope:
        return Likeness.KNOWN
    if old.scope in scopes or old.scope in tree.folder_names:
        return Likeness.NONE
    names = names_of(old.text)
    # An abbreviation, such as SQL, says what is wrong and not where.
    named = {name for name in names.definitions | names.places if name.upper() not in old.text} - {old.scope.lower()}
    is_near = is_variant(old.scope, new.scope) or similarity(old.scope, new.scope) >= THRESHOLD
    return Likeness.BY_NAME if is_near or old.subjects or named & names.definitions else Likeness.NONE


def _is_alike(old: str, new: str) -> bool:
    return same_definitions(old, new) and similarity(old, new) >= THRESHOLD


def _changed_parts(moves: Mapping[str, str]) -> Iterable[tuple[str, str]]:
    """Folders and file stems, as a text may name them without a whole path."""
    for old, new in moves.items():
        was, now = re.split(r"[/.]", old), re.split(r"[/.]", new)
        yield from zip(was, now, strict=True) if len(was) == len(now) else ()


def _reworded(text: str, renames: Mapping[str, str]) -> str:
    changed = {old.lower(): new for old, new in renames.items() if old != new and old.strip(".")}
    if not changed:
        return text
    names = "|".join(map(re.escape, sorted(changed, key=len, reverse=True)))
    return re.sub(rf"(?i)(?<![\w-])(?:{names})(?![\w-])", lambda old: changed.get(old[0].lower(), old[0]), text)
