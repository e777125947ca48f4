"""Sets up the bundled sample project, and heals it."""

import os
import re
import sys
from importlib.resources import files
from pathlib import Path

from ndx.adapters.git.checkout.commits import OWN_IDENTITY, start_repository
from ndx.model.progress import Progress
from ndx.model.results import HealResult
from ndx.wiring.healing import heal
from ndx.wiring.options import HealOptions

CYCLES = 3


def heal_sample(folder: Path, progress: Progress) -> HealResult:
    progress("Setting up a sample project: a library that lends tools")
    # One text file, so that no scanner, linter or test runner takes the sample's faults for ours.
    _, *sections = re.split(r"^==> (.+) <==\n", files("ndx.wiring").joinpath("sample.txt").read_text(), flags=re.M)
    for path, text in zip(sections[::2], sections[1::2], strict=True):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text.rstrip("\n") + "\n")
    start_repository(folder)
    python = Path(sys.executable)  # the sample has no dependencies, and this is the one Python that is surely there
    env = {**os.environ, "PATH": os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)])}
    options = HealOptions(cycles=CYCLES, checks=(f"{python.name} -m unittest",), identity=OWN_IDENTITY, env=env)
    return heal(folder, options, progress)
