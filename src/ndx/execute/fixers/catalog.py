"""The codemods, by the names that `--fixer` takes."""

from collections.abc import Collection

from ndx.execute.fixers.break_cycle import BreakCycle
from ndx.execute.fixers.delete_dead_code import DeleteDeadCode
from ndx.execute.fixers.interface import Fixer
from ndx.execute.fixers.merge_duplicates import MergeDuplicates
from ndx.execute.fixers.move_file import MoveMisplacedFile
from ndx.execute.fixers.planner.simulation import TECHNIQUES
from ndx.execute.fixers.redirect import Redirect
from ndx.execute.fixers.remove_dependency import RemoveDependency
from ndx.execute.fixers.split_module import SplitModule
from ndx.model.shell import Shell


def _simple(shell: Shell | None) -> list[Fixer]:
    return [DeleteDeadCode(), RemoveDependency(shell), MergeDuplicates(), MoveMisplacedFile(), SplitModule()]


FIXER_NAMES = (*TECHNIQUES, *(fixer.name for fixer in _simple(None)))


def codemods(names: Collection[str] = FIXER_NAMES, shell: Shell | None = None) -> list[Fixer]:
    """In the order in which Hench tries them. The planners combine whichever of their four edits are named."""
    techniques = [name for name in TECHNIQUES if name in names]
    planners: list[Fixer] = [BreakCycle(techniques), Redirect(techniques)] if techniques else []
    return planners + [fixer for fixer in _simple(shell) if fixer.name in names]
