"""What `ndx init` and `ndx doctor` learn about a project."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ndx.model.config import Kind


@dataclass(frozen=True)
class Profile:
    languages: Mapping[str, int]  # the number of files, the largest first
    kinds: tuple[Kind, ...]  # both, for a folder with several packages
    checks: tuple[str, ...]  # those of the config, or else the detected ones
    folder: str  # from the repository's root


@dataclass(frozen=True)
class Setup:
    profile: Profile
    written: tuple[str, ...]  # relative to the project's folder
    kept: tuple[str, ...]  # already there
    workflow: str


class Diagnosis(NamedTuple):
    status: Literal["ok", "note", "gap", "problem"]  # with a gap a run verifies less; a problem would stop it
    topic: str
    text: str
    details: tuple[str, ...] = ()  # such as the end of a command's output
    remedy: str = ""


@dataclass(frozen=True)
class Checkup:
    diagnoses: tuple[Diagnosis, ...]

    def count(self, status: str) -> int:
        return sum(each.status == status for each in self.diagnoses)

    @property
    def is_ready(self) -> bool:
        return not self.count("problem") and not self.count("gap")

    @property
    def next_step(self) -> str:
        """What is not installed comes first, since it explains the checks that fail."""
        order = sorted(self.diagnoses, key=lambda d: (d.topic != "install", d.status != "problem", d.status != "gap"))
        return next((each.remedy for each in order if each.remedy), "")
