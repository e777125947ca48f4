"""`ndx ack` and `ndx unack`: acknowledge by hand, and undo it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from ndx.acknowledge.prefixes import full_hash
from ndx.cli.plain_output import echo_json, echo_lines, format_option
from ndx.model.errors import NdxError
from ndx.model.findings import Finding
from ndx.recommend.state import State
from ndx.wiring.records import Desk, fresh_findings, repair, signed_by, user_name

_hashes_argument = click.argument("words", metavar="HASH... [DIR]", nargs=-1)
_findings_option = click.option(
    "--findings",
    "file",
    metavar="FILE",
    type=click.Path(path_type=Path, allow_dash=True),
    help="Look the hashes up in this JSON or SARIF file in place of a scan.",
)
_EXAMPLES = """\b
Examples:
  ndx ack 3fa2b1 --reason "Plugins load this by name"
  ndx ack --repair
"""


@click.command("ack", epilog=_EXAMPLES)
@_hashes_argument
@click.option("--reason", metavar="TEXT", default="", help="Why the findings may stay. Required with a hash.")
@click.option("--repair", "repairing", is_flag=True, help="Unite both sides of a merge conflict in .rex/.")
@_findings_option
@format_option
def command(words: tuple[str, ...], reason: str, repairing: bool, file: Path | None, output: str) -> None:
    """Acknowledge findings, so that they get no task. The start of a hash will do."""
    prefixes, directory = _split(words)
    if not prefixes and not repairing:
        raise NdxError("No hash was given.", "`ndx recommend` lists the findings with their hashes.")
    if prefixes and not reason.strip():
        raise NdxError("An acknowledgment needs a reason.", 'Add --reason "why the finding may stay".')
    repaired = repair(directory) if repairing else []
    findings = _acknowledge(directory, prefixes, reason.strip(), file) if prefixes else []
    if output == "json":
        echo_json({"acknowledged": [finding.hash for finding in findings], "repaired": repaired})
        return
    lines = [f"United both sides of {path}. Now `git add` it." for path in repaired]
    lines += [f"Acknowledged {finding.hash}: {finding.text}" for finding in findings]
    echo_lines(lines or ["No file in .rex/ has a conflict."])


@click.command("unack")
@_hashes_argument
@_findings_option
@format_option
def undo_command(words: tuple[str, ...], file: Path | None, output: str) -> None:
    """Remove acknowledgments, so that their findings count again."""
    prefixes, directory = _split(words)
    if not prefixes:
        raise NdxError("No hash was given.", "`ndx recommend` lists the suppressed findings with their hashes.")
    desk = Desk(directory)
    state = desk.state
    if state.backlog.past.reverts() or not all(_has_entry(prefix, state) for prefix in prefixes):
        fresh = fresh_findings(directory, file)
        seen = state.recommend(fresh.findings, fresh.paths, fresh.source)
        state = replace(seen, backlog=state.backlog)
    texts = {entry.hash: entry.text for entry in state.ledger.entries}
    hashes = list(dict.fromkeys(_entry_hash(prefix, texts, state) for prefix in prefixes))
    desk.keep(state.unacknowledge(frozenset(hashes)))
    if output == "json":
        echo_json({"unacknowledged": hashes})
    else:
        echo_lines(f"No longer acknowledged: {digest}  {texts[digest]}" for digest in hashes)


def _split(words: Sequence[str]) -> tuple[Sequence[str], Path]:
    """The last word is the folder if it is one, and cannot be a hash."""
    if words and not re.fullmatch(r"[0-9a-fA-F]*", words[-1]) and Path(words[-1]).is_dir():
        return words[:-1], Path(words[-1])
    return words, Path()


def _acknowledge(directory: Path, prefixes: Sequence[str], reason: str, file: Path | None) -> list[Finding]:
    desk = Desk(directory)
    imported = (task for task in desk.state.backlog.open if task.source == "file")
    known = {finding.hash: finding for task in imported for finding in task.findings}
    known |= {finding.hash: finding for finding in fresh_findings(directory, file).findings}
    texts = {digest: finding.text for digest, finding in known.items()}
    remedy = "`ndx recommend` lists the hashes. For a finding from a file, add --findings FILE."
    hashes = dict.fromkeys(full_hash(prefix, texts, "finding", remedy) for prefix in prefixes)
    findings = [known[digest] for digest in hashes]
    desk.keep(desk.state.acknowledge(findings, "accepted", signed_by(user_name(directory)), reason))
    return findings


def _has_entry(prefix: str, state: State) -> bool:
    return any(digest.startswith(prefix.strip().lower()) for digest in state.ledger.by_hash)


def _entry_hash(prefix: str, texts: dict[str, str], state: State) -> str:
    """The entry with this hash, or else the one that fuzzily suppresses the finding with it."""
    remedy = "`ndx recommend` lists the suppressed findings with their hashes."
    if _has_entry(prefix, state):
        return full_hash(prefix, texts, "acknowledgment", remedy)
    hidden = {each.finding.hash: each for each in state.suppressed if each.entry}
    finding_texts = {digest: each.finding.text for digest, each in hidden.items()}
    return hidden[full_hash(prefix, finding_texts, "acknowledgment", remedy)].entry
