"""`ndx init`: a look at the project, and the two files that start the bot."""

import hashlib
import os
import re
from collections import Counter
from pathlib import Path

from ndx.adapters.disk.new_files import create, is_taken, require_creatable
from ndx.adapters.process.shell import LocalShell
from ndx.adapters.state.config_file import CONFIG_PATH
from ndx.adapters.state.saved.rex_folder import folder_in_repository, repository_of
from ndx.execute.gate.checks import check_commands
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.toolchains import toolchains_for
from ndx.model.errors import NdxError
from ndx.model.setup import Profile, Setup
from ndx.report.json import language_name
from ndx.report.starter_files import starter_config, starter_workflow
from ndx.wiring.scanning import read_codebase

WORKFLOWS = ".github/workflows"


def languages_in(code: Codebase) -> dict[str, int]:
    return dict(Counter(language_name(code, path) for path in code.paths).most_common())


def _profile(directory: Path, code: Codebase) -> Profile:
    sources = [path for path in code.paths if code.role(path) == "source"]
    kinds = {index_of(code).kind(path).kind for path in sources}
    with LocalShell(directory) as shell:
        checks = tuple(str(command.line) for command in check_commands(code, toolchains_for(code, shell)))
    return Profile(languages_in(code), tuple(sorted(kinds)), checks, folder_in_repository(directory))


def start(directory: Path, action: str) -> Setup:
    if not re.fullmatch(r"[\w.-]+(/[\w.-]+)+@[\w./-]+", action, re.ASCII):
        raise NdxError(f"{action!r} does not name an action.", "Write `--action OWNER/REPOSITORY@REF`.")
    profile, root = _profile(directory, read_codebase(directory)), repository_of(directory)
    if "${{" in profile.folder or not profile.folder.isprintable():
        raise NdxError(f"A workflow cannot name the folder {profile.folder!r}.", "Give the folder a plainer name.")
    name = _workflow_name(profile.folder)
    workflow = f"{WORKFLOWS}/{name}.yml"
    files = {
        Path(profile.folder, CONFIG_PATH).as_posix(): starter_config(profile),
        workflow: starter_workflow(name, profile.folder, action),
    }
    new = [path for path in files if not is_taken(root, path)]
    for path in new:
        require_creatable(root, path)
    for path in new:
        create(root, path, files[path])
    shown = {path: Path(os.path.relpath(root / path, directory.resolve())).as_posix() for path in files}
    kept = tuple(shown[path] for path in files if path not in new)
    return Setup(profile, tuple(shown[path] for path in new), kept, shown[workflow])


def _workflow_name(folder: str) -> str:
    """One for each project of a repository. Where two folders could give the same, a digest tells them apart."""
    if folder == ".":
        return "ndx"
    digest = "" if re.fullmatch(r"[a-z0-9_/]+", folder) else "-" + hashlib.sha256(folder.encode()).hexdigest()[:6]
    return f"ndx-{re.sub('[^A-Za-z0-9_]', '-', folder)[:80]}{digest}"
