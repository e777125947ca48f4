"""What vouches for a fix, in one sentence for the terminal, the commit and the pull request."""

from ndx.model.results import Cycle

_SENTENCES = {
    "proven": "Proven: every use of the changed code is accounted for, and no import-time side effect changes.",
    "tested": "Tested: the source alone cannot prove it safe, but the checks ran the code in doubt, and passed.",
}


def evidence_sentence(cycle: Cycle) -> str:
    return _SENTENCES[cycle.evidence]
