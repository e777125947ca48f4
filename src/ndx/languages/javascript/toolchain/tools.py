"""Finding what a project has installed, and our own scripts."""

import shutil
from functools import cached_property
from pathlib import Path

from ndx.model.shell import Shell


class Tools:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    def installed(self, folder: str, path: str) -> Path | None:
        """Something under the `node_modules` that Node would look in from this folder of the project."""
        start = (self.shell.directory / folder).resolve()
        places = (each / "node_modules" / path for each in (start, *start.parents))
        return next((place for place in places if place.exists()), None)

    def program(self, folder: str, name: str) -> str | None:
        own = self.installed(folder, f".bin/{name}")
        return str(own) if own else self.shell.find(name)

    @cached_property
    def scripts(self) -> Path:
        """A copy, since the project's commands may run as a user who cannot read our installation."""
        home = self.shell.scratch / "node_modules/ndx"  # where no coverage report counts it
        return Path(shutil.copytree(Path(__file__).with_name("scripts"), home, dirs_exist_ok=True))
