"""Runs the user's commands in the private checkout, as if that were theirs."""

import json
import os
import re
import shlex
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from ndx.adapters.git.checkout.private.python_layer import (
    has_editable_install,
    inherit_packages,
    is_virtual_environment,
    layer_over,
)
from ndx.adapters.git.checkout.private.relocation import LARGEST_TEXT
from ndx.adapters.git.checkout.private.worktree import Worktree
from ndx.adapters.process.shell import LocalShell
from ndx.model.shell import Command, Ran

_PROGRAM_FOLDER = re.compile(r"""[^\s'"`:=;&|()<>]+(?=/bin/)""")
# These name a project's environment after its path, so from the private checkout they would not find it.
_ASKING_FOR_THE_ENVIRONMENT = {"poetry.lock": ("poetry", "env", "info", "--path"), "Pipfile": ("pipenv", "--venv")}
_DESCRIBE = """
import json, site, sys, sysconfig
sites = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()
print(json.dumps([sys.executable, sites, [sysconfig.get_path("scripts"), site.getuserbase() + "/bin"]]))
"""


class PrivateShell(LocalShell):
    def __init__(self, worktree: Worktree, folder: str, env: Mapping[str, str] | None, deadline: float | None) -> None:
        self._relocation = worktree.relocation
        self._place = worktree.place
        self._layering = threading.Lock()
        self._user_directory = self._relocation.user_root / folder
        super().__init__(self._user_directory, env)
        self.scratch = Path(mkdtemp(prefix="scratch-", dir=self._place))
        self.env = self._private_environment()
        self.user_root, self.root, self.directory = self._relocation.user_root, worktree.root, worktree.root / folder
        self._deadline = deadline

    def run(self, command: Command) -> Ran:
        if isinstance(command.line, str):
            with self._layering:
                command = replace(command, line=self._private_line(command.line))
        return super().run(command)

    def _private_line(self, line: str) -> str:
        def layered(found: re.Match[str]) -> str:
            venv = Path(os.path.normpath(self._user_directory / os.path.expanduser(found[0])))
            is_outside = not venv.is_relative_to(self.user_root)
            return str(self._layer(venv)) if is_outside and is_virtual_environment(venv) else found[0]

        return self._relocation.text(_PROGRAM_FOLDER.sub(layered, line))

    def _private_environment(self) -> dict[str, str]:
        """Called while `run` still works in the user's folder."""
        env = {**self._managed_environment(), **self.env}
        named = [env[name] for name in ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT") if name in env]
        for folder in (*named, *map(os.path.dirname, env["PATH"].split(os.pathsep))):
            if os.path.isabs(folder) and is_virtual_environment(Path(folder)):
                self._layer(Path(folder))
        private = {name: self._relocation.text(value) for name, value in env.items()}
        python = self.find("python") or self.find("python3")
        if python and not is_virtual_environment(Path(python).parent.parent) and (layer := self._base_layer(python)):
            private["PATH"] = f"{layer / 'bin'}{os.pathsep}{private['PATH']}"
        return private

    def _managed_environment(self) -> dict[str, str]:
        for file, question in _ASKING_FOR_THE_ENVIRONMENT.items():
            if "VIRTUAL_ENV" not in self.env and (self._user_directory / file).exists():
                answer = os.fsdecode(self.run(Command(question)).stdout).strip()
                if os.path.isabs(answer) and is_virtual_environment(Path(answer)):
                    return {"VIRTUAL_ENV": answer}
        return {}

    def _layer(self, venv: Path) -> Path:
        layer = Path(self._relocation.path(str(venv)))
        if layer == venv:
            layer = Path(mkdtemp(prefix="venv-", dir=self._place))
        if not is_virtual_environment(layer):
            layer_over(venv, layer, self._relocation)
        return layer

    def _base_layer(self, python: str) -> Path | None:
        """For a Python that is no virtual environment (conda, pyenv, an image's), if the project is installed in it."""
        described = self.run(Command((python, "-E", "-B", "-c", _DESCRIBE), folder=str(self._place)))
        if not described.ok or not described.stdout.endswith(b"]\n"):
            return None
        executable, site_names, script_folders = json.loads(described.stdout.splitlines()[-1])
        sites = [Path(name) for name in site_names if os.path.isdir(name)]
        for site in sites:
            self._relocation.add(site, site)
        if not any(has_editable_install(site, self._relocation) for site in sites):
            return None
        layer = Path(mkdtemp(prefix="venv-", dir=self._place))
        self.run(Command((executable, "-I", "-B", "-m", "venv", "--without-pip", str(layer))))
        for own_site in layer.glob("lib/*/site-packages"):
            inherit_packages(sites, own_site, self._relocation)
        for script in (script for folder in script_folders for script in Path(folder).glob("*")):
            if _is_run_by(script, executable) and not os.path.lexists(launcher := layer / "bin" / script.name):
                launcher.write_text(f'#!/bin/sh\nexec {shlex.join([f"{layer}/bin/python", str(script)])} "$@"\n')
                launcher.chmod(0o755)
        return layer


def _is_run_by(script: Path, python: str) -> bool:
    if not (os.path.isfile(script) and os.access(script, os.R_OK) and script.stat().st_size <= LARGEST_TEXT):
        return False
    shebang = re.match(rb"#!(/\S+)", script.read_bytes())
    return shebang is not None and os.path.realpath(os.fsdecode(shebang[1])) == os.path.realpath(python)
