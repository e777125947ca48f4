"""The last look at what the worker hands back, before any of it is written or published."""

import json
import re
from pathlib import Path

from ndx.adapters.git.origin import git_answer
from ndx.model.errors import NdxError
from ndx.model.secrets import Secrets
from ndx.publish.proposal import Proposal, decode_proposal

# The parts of a result that can quote a command or its output. The others come from the repository's own files.
_QUOTING = frozenset({"stopped", "notes", "checks", "verified", "reason"})


def concealed_proposal(data: bytes, secrets: Secrets) -> Proposal:
    decode_proposal(data)  # for its message, if this is no proposal
    return decode_proposal(json.dumps(_concealed(json.loads(data), secrets, quoting=False)).encode())


def require_no_secret(proposal: Proposal, secrets: Secrets, tokens: Secrets, repository: Path) -> None:
    """A formatter or an outside agent can write anything. What the base has already is no secret.

    The reasons in `.rex/` were concealed by the worker, which knows every value but the `tokens`.
    """
    for change in (change for changes in proposal.commits for change in changes):
        text = (change.content or b"").decode(errors="replace")
        found = tokens.found_in(text) | (set() if ".rex" in change.path.split("/") else secrets.found_in(text))
        for value in filter(_is_no_ordinary_word, found):
            if not git_answer(repository, "grep", "--fixed-strings", "-l", "-e", value, proposal.base_sha):
                cause = f"A fix would write the value of one of the job's variables into `{change.path}`."
                raise NdxError(cause, "Nothing was published. Look at what your formatter or agent does with it.")


def _is_no_ordinary_word(value: str) -> bool:
    """A variable may hold `billing` or `8080`, and so may a new line of code."""
    return not re.fullmatch(r"[A-Za-z][a-z]{,14}|\d{,6}", value)


def _concealed(value: object, secrets: Secrets, quoting: bool) -> object:
    if isinstance(value, dict):
        return {key: _concealed(each, secrets, key in _QUOTING) for key, each in value.items()}
    if isinstance(value, list):
        return [_concealed(each, secrets, quoting) for each in value]
    return secrets.conceal(value) if quoting and isinstance(value, str) else value
