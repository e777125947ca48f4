"""Commands that install a Python project into the active virtual environment, with the tool that it uses."""

import posixpath
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from ndx.action.setup.needs import Needs, needs_of_tests
from ndx.action.setup.pins import FOR_TESTS, requirements_files
from ndx.action.setup.python_version import python_requests
from ndx.action.setup.site import ProjectFolder, Step, each, line, step
from ndx.languages.python.toolchain.settings import settings_of
from ndx.languages.tasks.manifests import section, strings

_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_TOOLS = {
    "poetry": "poetry>=2,<3",
    "pdm": "pdm[locked]>=2,<3",
    "pipenv": "pipenv",
    "hatch": "hatch",
    "tox": "tox",
    "nox": "nox",
}
_PYTEST_PLUGINS = {
    "django": r"DJANGO_SETTINGS_MODULE|--ds\b",
    "asyncio": r"asyncio_mode",
    "cov": r"--cov\b",
    "xdist": r"--numprocesses|-n[ =]?(auto|\d)",
}
_TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$")
_RUFF_HOOK = re.compile(r"""ruff-pre-commit\S*\s+(?:#.*\s+)*rev: ["']?(?:\w{40} +# *(?:frozen: )?)?v?(\d+\.\d+\.\d+)""")


def make_environment(site: ProjectFolder, with_pip: bool) -> list[Step]:
    """uv downloads a Python that the machine does not have."""
    start = shlex.join(site.uv("venv", "--no-project", "--clear", *["--seed"] * with_pip, str(site.tools / "venv")))
    return [step(*(line(start, "--python", request) for request in python_requests(site, _lock(site))))]


def provide_tools(site: ProjectFolder, steps: Iterable[Step]) -> list[Step]:
    """Those that the steps or the user's commands call, and the uv that the project insists on."""
    called = {attempt.partition(" ")[0] for each_step in steps for attempt in each_step.attempts}
    wanted = [_TOOLS[name] for name in _TOOLS if (name in called or site.mentions(name)) and not site.shell.find(name)]
    settings = (site.toml(path) for path in site.upwards("uv.toml", "pyproject.toml"))
    required = [
        text for table in settings for text in strings((section(table, "tool", "uv") or table).get("required-version"))
    ]
    wanted += [f"uv{'==' * version[:1].isdigit()}{version}" for version in required[:1]]
    return [step(shlex.join(site.uv("tool", "install", "--python", sys.executable, tool))) for tool in wanted]


def install_dependencies(site: ProjectFolder) -> list[Step]:
    lock, needs = _lock(site), needs_of_tests(site)
    manifest = site.toml(site.nearest("pyproject.toml"))
    tool = _LOCKS.get(posixpath.basename(lock)) or ("poetry" if _has_poetry_dependencies(manifest) else "")
    if tool == "uv":
        steps = [_with_uv(site, lock, needs)]
    elif tool == "poetry":
        steps = _with_poetry(manifest, needs)
    elif tool == "pdm":
        steps = [_with_pdm(site, lock, manifest, needs)]
    elif tool == "pipenv":
        steps = [step("pipenv sync --dev" * site.has(f"{lock}.lock"), "pipenv install --dev --skip-lock")]
    else:
        steps = list(_with_pip(site, manifest, needs))
    # What is locked stays as it is, so these are added by name alone.
    packages = [re.split(r"[<>=!~ ]", name)[0] if tool and ";" not in name else name for name in needs.packages]
    more = [*each("--requirement", [] if tool else needs.files), *packages]
    is_new = any(word not in ("--requirement", *requirements_files(site)) for word in more)
    return steps + [step(line("uv pip install", *more), optional=True)] * is_new


def install_checkers(site: ProjectFolder) -> Iterator[Step]:
    """Many projects use pytest and its plug-ins without declaring them, and ruff only through pre-commit."""
    has_tests = any(map(_TEST_FILE.search, site.snapshot.paths))
    settings = re.sub("#.*", "", settings_of(site.snapshot, "pytest"))
    if site.mentions("pytest") or (has_tests and (not site.has("manage.py") or settings_of(site.snapshot, "pytest"))):
        plugins = [f"pytest-{name}" for name, sign in _PYTEST_PLUGINS.items() if re.search(sign, settings)]
        yield from (step(f"uv pip show --quiet {name} || uv pip install {name}") for name in ("pytest", *plugins))
    if hook := _RUFF_HOOK.search(site.text(site.nearest(".pre-commit-config.yaml"))):
        yield step(f"uv pip show --quiet ruff || uv pip install ruff=={hook[1]}", optional=True)


def _lock(site: ProjectFolder) -> str:
    """A folder with pip's files and no `pyproject.toml` is no member of a workspace above it."""
    lock = site.nearest(*_LOCKS)
    is_apart = not site.has("pyproject.toml") and (site.has("setup.py") or requirements_files(site))
    return "" if lock.startswith("../") and is_apart else lock


def _has_poetry_dependencies(manifest: dict[str, Any]) -> bool:
    return bool(section(manifest, "tool", "poetry").keys() & {"dependencies", "dev-dependencies", "group"})


def _with_uv(site: ProjectFolder, lock: str, needs: Needs) -> Step:
    own = site.toml(site.nearest("pyproject.toml"))
    is_root = not lock.startswith("../") and "workspace" in section(own, "tool", "uv")
    sources = re.findall(r'(?m)^source = \{ (?:editable|virtual) = "([^"]+)"', site.text(lock)) if is_root else []
    members = [own, *(site.toml(posixpath.normpath(f"{folder}/pyproject.toml")) for folder in sources)]
    extras = _wanted((name for m in members for name in section(m, "project", "optional-dependencies")), needs.extras)
    groups = _wanted((name for member in members for name in section(member, "dependency-groups")), needs.groups)
    start = 'uv sync --frozen --inexact --python "$VIRTUAL_ENV"' + " --all-packages" * is_root
    # Groups may conflict with each other.
    return step(line(start, *each("--extra", extras), *each("--group", groups)), start, start.replace(" --frozen", ""))


def _with_poetry(manifest: dict[str, Any], needs: Needs) -> list[Step]:
    poetry = section(manifest, "tool", "poetry")
    groups = _wanted(section(poetry, "group"), needs.groups)
    extras = _wanted(section(manifest, "project", "optional-dependencies") or section(poetry, "extras"), needs.extras)
    install = line("poetry install --no-interaction --no-root", *each("--with", groups), *each("--extras", extras))
    return [
        # The newest Poetry cannot build packages for an old Python, as one that runs on that Python can.
        step(install, f'uv tool run --python "$VIRTUAL_ENV" {install}', f"poetry lock --no-interaction && {install}"),
        # An application often has no package of its own, which Poetry takes for an error.
        step("poetry install --no-interaction --only-root || true"),
    ]


def _with_pdm(site: ProjectFolder, lock: str, manifest: dict[str, Any], needs: Needs) -> Step:
    locked = strings(section(site.toml(lock), "metadata").get("groups"))
    groups = _wanted(locked or section(manifest, "project", "optional-dependencies"), needs.extras + needs.groups)
    return step(line("pdm sync", *each("--group", groups)), "pdm install --frozen-lockfile", "pdm install")


def _with_pip(site: ProjectFolder, manifest: dict[str, Any], needs: Needs) -> Iterator[Step]:
    pyproject, legacy = site.nearest("pyproject.toml"), site.text("setup.py") + site.text("setup.cfg")
    if not site.has("pyproject.toml") and (legacy or requirements_files(site)):
        manifest = {}
    stated = re.findall(r"""(?m)^([\w-]+) *=|["']([\w-]+)["']:""", legacy.partition("extras")[2])
    names = section(manifest, "project", "optional-dependencies") or ["".join(found) for found in stated]
    extras = _wanted(names, [name for name in needs.extras if name != "*" or manifest])
    root = "." if site.has("setup.py") else posixpath.dirname(pyproject) or "."
    editable = line("uv pip install --editable", root + (f"[{','.join(extras)}]" if extras else ""))
    plain = line("uv pip install --requirement", pyproject, *each("--extra", extras)) * ("project" in manifest)
    if site.has("setup.py") or "build-system" in manifest or plain:
        # setuptools no longer has `pkg_resources`.
        older = f"echo 'setuptools<81' | {editable} --build-constraint -" * ("pkg_resources" in legacy)
        yield step(older or editable, plain, optional=not plain and bool(requirements_files(site)))
    if groups := _wanted(section(manifest, "dependency-groups"), needs.groups):
        yield step(line("uv pip install", *each("--group", [f"{pyproject}:{group}" for group in groups])))
    if listed := _development_requirements(manifest, needs):
        yield step(line("uv pip install --", *listed), optional=True)
    # Last, so that their pinned versions win.
    files = requirements_files(site) or ([] if manifest or legacy else site.upwards("requirements.txt")[:1])
    yield from (step(line("uv pip install --requirement", path), optional=path != files[0]) for path in files)


def _development_requirements(manifest: dict[str, Any], needs: Needs) -> list[str]:
    """From the tables that tools had before there were dependency groups."""
    pdm = section(manifest, "tool", "pdm", "dev-dependencies")
    lists = [pdm[name] for name in _wanted(pdm, needs.groups)]
    lists += [section(manifest, "tool", tool).get("dev-dependencies") for tool in ("uv", "rye")]
    return [text for listed in lists for text in strings(listed) if not text.startswith("-")]


def _wanted(names: Iterable[str], needed: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name in FOR_TESTS or name in needed or "*" in needed]
