"""`ndx doctor`: each thing that a run depends on, looked at in the way that a run would."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from ndx.adapters.git.checkout.checkout import GitCheckout, open_checkout
from ndx.adapters.llm.endpoint import find_endpoint
from ndx.adapters.process.shell import LocalShell
from ndx.adapters.state.config_file import CONFIG_PATH, read_config
from ndx.adapters.state.saved.rex_folder import repository_of, yaml_path
from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted, listed
from ndx.execute.fixers.catalog import FIXER_NAMES
from ndx.execute.gate.checks import check_commands, run_check
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.toolchains import toolchains_for
from ndx.model.config import AgentSettings
from ndx.model.errors import NdxError
from ndx.model.patch import Patch
from ndx.model.progress import Progress
from ndx.model.setup import Checkup, Diagnosis
from ndx.report.setup_text import languages_of
from ndx.report.starter_files import UNNAMED_ACTION
from ndx.wiring import readiness
from ndx.wiring.options import DEFAULT_BRANCH, AgentChoice
from ndx.wiring.scanning import scan_directory
from ndx.wiring.starting import WORKFLOWS, languages_in
from ndx.wiring.triage import recommended

_USES_NDX = re.compile(r"^[\s-]*uses:\s*['\"]?([\w.-]+/ndx[\w./-]*@[\w./-]+)", re.MULTILINE)


def diagnose(directory: Path, checks: Sequence[str], run_checks: bool, progress: Progress) -> Checkup:
    if not directory.is_dir():
        raise NdxError(f"`{directory}` is not a folder.", "Name the folder that holds the project.")
    directory = directory.resolve()
    with ExitStack() as stack:
        git, checkout = _git(directory, stack, progress)
        try:
            read_config(directory)
        except NdxError as error:
            return Checkup((git, _problem("config", error)))
        progress("Scanning")
        scan = scan_directory(directory)
        found = [git, _config(directory), *_code(scan), *_records(directory, scan, progress)]
        found += [Diagnosis("ok", "codemods", ", ".join(FIXER_NAMES)), _agent(scan.code.config.agent)]
        shell = stack.enter_context(LocalShell(directory))
        found += readiness.dependencies(scan.code, shell)
        if checkout and run_checks:
            found += _tried_checks(scan.code, checks, checkout, progress)
        else:
            commands = check_commands(scan.code, toolchains_for(scan.code, shell), checks)
            found += [Diagnosis("note", "check", f"`{each.line}` was not run.") for each in commands]
            found += [] if commands else [readiness.evidence(())]
        return Checkup((*found, _workflow(directory)))


def _problem(topic: str, error: NdxError) -> Diagnosis:
    first, *rest = error.cause.splitlines()
    return Diagnosis("problem", topic, first, tuple(rest), error.remedy)


def _git(directory: Path, stack: ExitStack, progress: Progress) -> tuple[Diagnosis, GitCheckout | None]:
    try:
        checkout = stack.enter_context(open_checkout(directory, None, None, progress))
    except NdxError as error:
        return _problem("git", error), None
    try:
        checkout.require_usable(DEFAULT_BRANCH)
    except NdxError as error:
        return _problem("git", error), checkout
    return Diagnosis("ok", "git", f"The checkout is clean. Fixes would go on `{DEFAULT_BRANCH}`."), checkout


def _config(directory: Path) -> Diagnosis:
    path = yaml_path(directory, CONFIG_PATH)
    return Diagnosis("ok", "config", path if (directory / path).exists() else "None, so the defaults apply.")


def _code(scan: Scan) -> Iterator[Diagnosis]:
    code = scan.code
    if not code.paths:
        yield Diagnosis("note", "code", "There is no source in a language that ndx reads.")
        return
    yield Diagnosis("ok", "code", f"{languages_of(languages_in(code))}, in {counted(len(scan.zones), 'zone')}")
    index = index_of(code)
    kinds = dict.fromkeys(index.kind(path) for path in code.paths if code.role(path) == "source")
    yield from (Diagnosis("ok", "kind", f"{each.kind}, because {each.reason}.") for each in kinds)
    if entry_points := [path for path in index.entry_points if code.role(path) != "test"]:
        yield Diagnosis("ok", "entry", listed(entry_points))
    yield from (Diagnosis("note", "scan", note) for note in scan.notes)
    if scan.skipped:
        yield Diagnosis("note", "scan", f"Skipped {counted(len(scan.skipped), 'file')}: {listed(list(scan.skipped))}")


def _records(directory: Path, scan: Scan, progress: Progress) -> list[Diagnosis]:
    try:
        state = recommended(directory, scan)
    except NdxError as error:
        return [_problem("backlog", error)]
    tasks, hidden = counted(len(state.backlog.open), "open task"), counted(len(state.suppressed), "finding")
    return [Diagnosis("ok", "backlog", f"{tasks}; {hidden} suppressed"), readiness.fixes(scan, state, progress)]


def _agent(settings: AgentSettings) -> Diagnosis:
    """No request is made: that would cost money."""
    try:
        preset, command, model, base_url = AgentChoice("", "", "", "").over(settings)
        if preset:
            return Diagnosis("ok", "agent", f"`{preset}`, which ndx installs from npm.")
        if not model:
            return Diagnosis("ok", "agent", f"`{command}`" if command else "None: codemods only.")
        endpoint = find_endpoint(model, base_url, "", os.environ)
    except NdxError as error:
        return _problem("agent", error)
    return Diagnosis("ok", "agent", f"{endpoint.name}. {endpoint.server} was not contacted.")


def _tried_checks(code: Codebase, given: Sequence[str], checkout: GitCheckout, progress: Progress) -> list[Diagnosis]:
    """In the private checkout, so that what they write does not reach the user's files."""
    shell = checkout.shell()
    toolchains, runs = toolchains_for(code, shell), []
    with checkout.trial(Patch()):
        for command in check_commands(code, toolchains, given):
            progress(f"Running `{command.line}`")
            runs.append((str(command.line), run_check(command, shell, toolchains)))
    is_named = bool(given or code.config.checks)
    return [*(readiness.outcome(line, run, is_named) for line, run in runs), readiness.evidence(runs)]


def _workflow(directory: Path) -> Diagnosis:
    root = repository_of(directory)
    files = (file for file in sorted((root / WORKFLOWS).glob("*.y*ml")) if file.is_file())
    uses = {file.name: _USES_NDX.findall(file.read_text("utf-8", "replace")) for file in files}
    if unnamed := [name for name, actions in uses.items() if UNNAMED_ACTION in actions]:
        remedy = "Replace OWNER with the account that hosts your copy of ndx."
        return Diagnosis("note", "workflow", f"{WORKFLOWS}/{unnamed[0]} still says `{UNNAMED_ACTION}`.", (remedy,))
    if names := [f"{WORKFLOWS}/{name}" for name, actions in uses.items() if actions]:
        return Diagnosis("ok", "workflow", listed(names))
    return Diagnosis("note", "workflow", "None uses ndx. `ndx init` writes one.")
