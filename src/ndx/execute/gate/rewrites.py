"""What has to be seen of a patch that an agent wrote: nothing about it can be proven."""

from collections.abc import Collection, Sequence

from ndx.execute.gate.changes import Changes
from ndx.model.findings import Finding
from ndx.model.patch import Refusal, Symbol
from ndx.safety.verdict import Doubt

_REASON = "An agent's edit can only be tested"


def rewrite_doubt(changes: Changes, tested: Collection[Symbol]) -> Doubt:
    """Each function that it edits has to run. Each file has to load, in the tests or alone, and one in the tests."""
    code = changes.before
    sources = [path for path in sorted(changes.patch.files) if path in code.facts and code.role(path) != "test"]
    in_tests = [Symbol(path, "") for path in sources if Symbol(path, "") in tested]
    kept = [path for path in sources if path in changes.after.facts and code.facts[path].definitions]
    functions = [symbol for symbol in changes.edited_functions if symbol.path in sources]
    alone = tuple(path for path in kept if Symbol(path, "") not in tested)
    return Doubt(_REASON, alone, (*functions, *(in_tests[:1] or [Symbol(path, "") for path in sources[:1]])))


def untestable(findings: Sequence[Finding], tested: Collection[Symbol]) -> Refusal | None:
    """Why no patch for these findings could pass, which is worth knowing before an agent is paid for one."""
    if not tested:
        return Refusal(f"{_REASON}, and the checks were not seen to run any of the project's code.")
    rewritten = [symbol for finding in findings if finding.rule == "god-function" for symbol in finding.symbols]
    if rewritten and not any(symbol in tested for symbol in rewritten):
        return Refusal(f"{_REASON}, and no test runs `{rewritten[0].name}` in `{rewritten[0].path}`.")
    return None


def untested_addition(changes: Changes, tested: Collection[Symbol]) -> Refusal | None:
    added = (symbol for symbol in changes.new_functions if changes.after.role(symbol.path) != "test")
    if symbol := next((symbol for symbol in added if symbol not in tested), None):
        return Refusal(f"{_REASON}, and no test runs its new `{symbol.name}` in `{symbol.path}`.")
    return None
