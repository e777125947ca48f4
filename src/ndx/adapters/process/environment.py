"""The environment that the project's commands get."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

_SECRET_NAME = re.compile(
    r"""(^|_)(TOKEN|API_?KEY|ACCESS_KEY|PRIVATE_KEY|AUTHTOKEN|PAT)S?($|_)
      | ^(INPUT|ACTIONS|ANTHROPIC|OPENAI)_
      | ^GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$    # files through which a step steers the later ones
      | ^GIT_CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)$  # may hold an authorization header
      | ^(GIT|SSH)_ASKPASS$ | ^SSH_AUTH_SOCK$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CREDENTIAL_NAME = re.compile(r"(TOKEN|API[_-]?KEY)$", re.IGNORECASE)
_SHORTEST_CREDENTIAL = 12
# What models and coding agents read their keys and settings from. A token for GitHub is not among them.
_MODEL_SETTING = re.compile(
    r"(ANTHROPIC|CLAUDE|OPENAI|CODEX|AIDER)_\w+|(AZURE|AZURE_OPENAI|DEEPSEEK|GEMINI|GROQ|MISTRAL|OPENROUTER)_API_KEY"
)

PASSED = "NDX_PASS_ENV"  # lists, with spaces, the variables that are passed although they look secret

# Set when ndx is started from a git hook. They would aim every git call, the tests' too, at that hook's repository.
GIT_LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


def without_secrets(env: Mapping[str, str]) -> dict[str, str]:
    """Drops tokens and API keys by name, and their copies under any other name."""
    known = [*os.environ.items(), *env.items()]
    secrets = {value for name, value in known if _CREDENTIAL_NAME.search(name) and len(value) >= _SHORTEST_CREDENTIAL}
    passed = env.get(PASSED, "").split()
    return {
        name: value
        for name, value in env.items()
        if name not in GIT_LOCATION
        and (name in passed or not (_SECRET_NAME.search(name) or any(each in value for each in secrets)))
    }


def is_model_setting(name: str) -> bool:
    return bool(_MODEL_SETTING.fullmatch(name))


def project_environment(directory: Path, base: Mapping[str, str]) -> dict[str, str]:
    """`base` without secrets, and with the project's virtual environment active, unless one other than ndx's own is."""
    env = without_secrets(base)
    env.setdefault("PATH", os.defpath)
    if env.get("VIRTUAL_ENV", "") in ("", sys.prefix) and (venv := _virtual_environment(directory)):
        env |= {"VIRTUAL_ENV": str(venv), "PATH": f"{venv / 'bin'}{os.pathsep}{env['PATH']}"}
    # Bytecode is matched to its source by size and whole seconds, so that of a rejected patch could outlive it.
    return env | {"PYTHONDONTWRITEBYTECODE": "1", "NO_COLOR": "1"}


def _virtual_environment(directory: Path) -> Path | None:
    for folder in (directory, *directory.parents):
        for name in (".venv", "venv"):
            if os.access(folder / name / "bin" / "python", os.X_OK):
                return folder / name
        if (folder / ".git").exists():
            break
    return None
