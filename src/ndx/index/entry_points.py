"""The files that run, or are read, without any import."""

from ndx.index.frameworks.catalog import Frameworks
from ndx.languages.codebase import Codebase


def entry_points_of(code: Codebase, frameworks: Frameworks) -> dict[str, str]:
    """Each with the reason. A workspace has none unless one of them is plausibly how it starts."""
    found = dict(code.entry_points)
    others = [path for path in code.paths if path not in found and code.role(path) != "test"]
    found |= {path: f"found by {name}" for path in others if (name := frameworks.finder(path, "entries"))}
    started = {(code.survey(path), code.survey(path).workspace(path)) for path in found}
    for path in others:
        survey = code.survey(path)
        if path not in found and (survey, survey.workspace(path)) in started and frameworks.finder(path, "loaded"):
            found[path] = "loaded from its folder"
    return found
