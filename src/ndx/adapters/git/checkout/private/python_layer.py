"""A thin virtual environment over the user's own.

It imports the user's packages from where they are, so nothing large is copied. Its editable installs and console
scripts lead to the private checkout, and whatever a check installs goes into the layer.
"""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from ndx.adapters.git.checkout.private.relocation import LARGEST_TEXT, Relocation

# How the `.pth` file of an old-style namespace package asks where it is.
_OWN_FOLDER = "sys._getframe(1).f_locals['sitedir']"


def is_virtual_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg")


def layer_over(venv: Path, layer: Path, relocation: Relocation) -> None:
    is_the_projects = venv.is_relative_to(relocation.user_root)
    for spelling in {venv, venv.resolve()}:
        relocation.add(spelling, layer)
        for name in ("lib", "lib64", "src"):
            relocation.add(spelling / name, spelling / name)
    (layer / "bin").mkdir(parents=True)
    (layer / ".gitignore").write_text("*\n")
    (layer / "lib64").symlink_to("lib")
    shutil.copy2(venv / "pyvenv.cfg", layer)
    for name in ("etc", "share"):
        if (venv / name).is_dir():
            shutil.copytree(venv / name, layer / name, ignore_dangling_symlinks=True)
    for program in venv.glob("bin/*"):
        copy = layer / "bin" / program.name
        if program.is_symlink():
            relocation.copy_link(program, copy)
        elif program.is_file() and (is_the_projects or program.stat().st_size <= LARGEST_TEXT):
            relocation.copy_file(program, copy)
        elif program.is_file():
            copy.symlink_to(program)
    for site in venv.glob("lib/*/site-packages"):
        inherit_packages([site], layer / site.relative_to(venv), relocation)


def inherit_packages(sites: Sequence[Path], own_site: Path, relocation: Relocation) -> None:
    own_site.mkdir(parents=True, exist_ok=True)
    # Python puts these on the path without reading their `.pth` files. It comes first, since the others may import.
    (own_site / "!inherited.pth").write_bytes(b"".join(os.fsencode(site) + b"\n" for site in sites))
    for site in reversed(sites):
        for file in site.iterdir():
            copy = own_site / file.name
            if (text := _redirected(file, relocation)) is not None:
                copy.unlink(missing_ok=True)
                copy.write_bytes(os.fsencode(text))
            elif _is_linked_install(file, relocation) and not os.path.lexists(copy):
                relocation.copy_link(file, copy)


def has_editable_install(site: Path, relocation: Relocation) -> bool:
    return any(
        str(relocation.root) in (_redirected(file, relocation) or "") or _is_linked_install(file, relocation)
        for file in site.iterdir()
    )


def _is_linked_install(file: Path, relocation: Relocation) -> bool:
    """As `flit install --symlink` makes."""
    return file.is_symlink() and Path(relocation.path(str(file.resolve()))).is_relative_to(relocation.root)


def _redirected(file: Path, relocation: Relocation) -> str | None:
    """The layer's version of a path file or an editable install's import hook; None for any other file."""
    is_hook = file.name.startswith("_") and file.suffix == ".py"
    if not ((is_hook or file.suffix in (".pth", ".egg-link")) and file.is_file()):
        return None
    text = os.fsdecode(file.read_bytes())
    if not is_hook:
        return "".join(_path_line(line, file.parent, relocation) + "\n" for line in text.splitlines())
    moved = relocation.text(text)
    # A hook may look for compiled modules beside itself.
    return moved.replace("__file__", repr(str(file))) if moved != text else None


def _path_line(line: str, site: Path, relocation: Relocation) -> str:
    if line.startswith(("import ", "import\t")):
        return relocation.text(line).replace(_OWN_FOLDER, repr(str(site)))
    return line if line.startswith("#") or not line.strip() else relocation.path(os.path.normpath(site / line.rstrip()))
