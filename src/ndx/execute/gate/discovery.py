"""A new file in a folder of plug-ins, routes or migrations would be taken for one."""

import re

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch, Refusal
from ndx.model.paths import folder_of, is_under, name_of

# Frameworks use these folders, but expect nothing of a further file in them.
_TAKES_ANY_MODULE = re.compile(
    r"(?!(.*/)?(pages|routes|api)/)(.*/)?"
    r"(models|admin|urls|settings|signals|checks|tasks|config|utils|components|composables|shared)/"
)
_LISTING = re.compile(
    r"\b(iter_modules|walk_packages|listdir|scandir|iterdir|r?glob|readdir(Sync)?)\(|autoload|require-(dir|all)|require\.context"
)


def check_discovery(before: Codebase, after: Codebase, patch: Patch) -> Refusal | None:
    for path in sorted(patch.files.keys() & after.facts.keys() - before.facts.keys()):
        if path not in patch.moved_files.values() and (reason := _why_started(after, path)):
            return Refusal(f"The new `{path}` would be an entry point: {reason}.")
        for loader in (each for each in after.paths if path in after.links(each).reached):
            if folder_of(path) in _listed_folders(after, loader):
                return Refusal(f"`{loader}` may load every file in that folder, and would pick up `{path}`.")
    return None


def _why_started(code: Codebase, path: str) -> str:
    is_harmless = code.survey(path).is_public(path) or _TAKES_ANY_MODULE.match(path)
    return "" if is_harmless else index_of(code).entry_points.get(path, "")


def _listed_folders(code: Codebase, loader: str) -> set[str]:
    """Of the folders that it may load from, its own and those that it names; the innermost ones only."""
    if not _LISTING.search(text := code.snapshot.text(loader)):
        return set()
    # Taking a name from a package does not give it that package's folder.
    words = set(re.findall(r"\w+", re.sub(r"(?m)^\s*from \S+ import\b", "", text)))
    reached = {folder_of(path) for path in code.links(loader).reached}
    known = {folder for folder in reached if folder == folder_of(loader) or name_of(folder) in words}
    return {folder for folder in known if not any(is_under(other, folder) for other in known - {folder})}
