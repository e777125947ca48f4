"""Which of the job's variables the project's commands get. The rest stay with the job."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ndx.action.workflows import Workflows
from ndx.adapters.process.environment import PASSED, is_model_setting
from ndx.model.secrets import Secrets, passwords_in

_USUAL = re.compile(
    r"""PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LANGUAGE|LC_[A-Z]+|XDG_\w+|DISPLAY|CI
      | (?i:(https?|all|no)_proxy) | SSL_CERT_(FILE|DIR) | (REQUESTS|CURL)_CA_BUNDLE
      | GIT_(CONFIG_(GLOBAL|NOSYSTEM)|SSL_CAINFO|(AUTHOR|COMMITTER)_(NAME|EMAIL))
      | CC|CXX|(C|CXX|CPP|LD)FLAGS|(LD_|DYLD_)?LIBRARY_PATH|PKG_CONFIG_PATH
      | (JAVA|CARGO|RUSTUP|PNPM|VOLTA)_HOME | GO(ROOT|PATH) | NVM_DIR | PYENV_(ROOT|VERSION)
      | PYTHON[A-Z]+|pythonLocation|VIRTUAL_ENV|CONDA(_(PREFIX|DEFAULT_ENV|EXE))?|PYTEST_ADDOPTS|OPENBLAS_\w+
      | NODE_(ENV|OPTIONS|PATH|EXTRA_CA_CERTS) | PLAYWRIGHT_BROWSERS_PATH
      | (PIP|PIPX|PIPENV|UV|POETRY|PDM|YARN|COREPACK|(?i:p?npm_config))_\w+
      | RUNNER_(OS|ARCH|TEMP|TOOL_CACHE|ENVIRONMENT)
      | GITHUB_(ACTIONS|ACTOR|WORKSPACE|REPOSITORY(_OWNER)?|SHA|(BASE_|HEAD_)?REF|REF_(NAME|TYPE)|EVENT_NAME|JOB
               |WORKFLOW|RUN_(ID|NUMBER|ATTEMPT)|(SERVER|API|GRAPHQL)_URL)
    """,
    re.VERBOSE,
)
_CREDENTIAL = re.compile(r"TOKEN|KEY($|_)|SECRET|PASSW|PASSPHRASE|AUTH($|_)|CREDENTIAL|HTTP_BASIC", re.IGNORECASE)
# Ours, or the files through which a step steers the later ones. Not even `pass-env` passes these.
_NEVER = re.compile(r"(INPUT|ACTIONS)_.*|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)")
_OF_THE_RUNNER = re.compile(r"(GITHUB|RUNNER|NDX)_.*|_|PWD|OLDPWD|SHLVL|HOSTNAME")
_MOST_NAMED = 100


@dataclass(frozen=True)
class JobEnvironment:
    project: dict[str, str]
    agent: dict[str, str]  # besides the project's
    secrets: Secrets
    withheld: tuple[str, ...]  # names, first those that a workflow mentions
    refused: tuple[str, ...]  # named in `pass-env`, but never passed

    @property
    def hint(self) -> str:
        """For a command that fails before ndx has changed anything."""
        if not self.withheld:
            return ""
        names = ", ".join(self.withheld[:_MOST_NAMED]) + (", and more" if self.withheld[_MOST_NAMED:] else "")
        return f"These variables of the job were withheld: {names}. If a command needs one, name it in `pass-env`."


def divide(
    env: Mapping[str, str], workflows: Workflows, asked: Collection[str], for_agent: Collection[str], tokens: list[str]
) -> JobEnvironment:
    """No variable that holds one of the `tokens` is passed to anything."""
    free = {
        name: value
        for name, value in env.items()
        if not _NEVER.fullmatch(name) and not any(token in value for token in tokens)
    }
    stated = {name for name, value in free.items() if workflows.states(name, value)}
    usual = {name for name in free if _USUAL.fullmatch(name) and not _CREDENTIAL.search(name)}
    private = (free.keys() & asked) - stated
    project = {name: free[name] for name in usual | stated | private}
    agent = {name: value for name, value in free.items() if is_model_setting(name) or name in for_agent}
    withheld = {name: value for name, value in free.items() if name not in project}
    known = [free[name] for name in private] + [word for name in usual for word in passwords_in(free[name])]
    known += [value for name, value in agent.items() if _CREDENTIAL.search(name) and name not in stated]
    named = [name for name in withheld if workflows.mentions(name) or not _OF_THE_RUNNER.fullmatch(name)]
    return JobEnvironment(
        project=project | {PASSED: " ".join(sorted(stated | private))},
        agent=agent,
        secrets=Secrets(tuple(known), tuple(filter(_could_be_secret, withheld.values()))),
        withheld=tuple(sorted(named, key=lambda name: (not workflows.mentions(name), name))),
        refused=tuple(sorted((env.keys() & asked) - free.keys())),
    )


def _could_be_secret(value: str) -> bool:
    """A runner has dozens of variables for its switches and folders, which a traceback may well repeat."""
    return value.lower() not in ("true", "false") and not (os.path.isabs(value) and os.path.isdir(value))
