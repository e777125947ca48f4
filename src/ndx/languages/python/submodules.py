"""`import logging.handlers` also makes `logging.handlers` work in a file that only has `import logging`."""

import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from ndx.languages.codebase import Codebase
from ndx.model.facts import Import


def users_of_submodule(code: Codebase, path: str, binding: Import) -> Iterator[str]:
    """The files that count on an import from outside the project to have loaded a submodule."""
    if binding.specifier.startswith(".") or code.edge(path, binding):
        return
    steps = binding.specifier.split(".")
    if steps[0] in sys.stdlib_module_names:
        place = Path(sysconfig.get_path("stdlib"), *steps, binding.name or "-")
        is_submodule = place.is_dir() or place.with_suffix(".py").is_file()
    else:
        is_submodule = binding.name.islower()
    steps += [binding.name] * is_submodule
    for dotted in {".".join(steps[: length + 1]) for length in range(1, len(steps))} - {"os.path"}:
        yield from (other for other in code.paths if _uses_without_import(code, other, dotted))


def _uses_without_import(code: Codebase, path: str, dotted: str) -> bool:
    facts = code.facts[path]
    if not any(dotted in usage.names for usage in facts.usage):
        return False
    if any(f"{each.specifier}.".startswith(f"{dotted}.") for each in facts.imports):
        return False
    uses = (use for use in code.references(path) if use.via)
    return any(".".join((use.name, *use.members, "")).startswith(f"{dotted}.") for use in uses)
