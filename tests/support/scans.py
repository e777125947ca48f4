"""Scans of small projects, written in place."""

from ndx.analyze.scanner import scan
from tests.support.code import codebase

LIBRARY = {"pyproject.toml": '[project]\nname = "sample"\nversion = "1.0"\n'}


def scanned(files, **config):
    return scan(codebase(files, **config))


def found(rule, files, **config):
    return of_rule(rule, scanned(files, **config))


def of_rule(rule, result):
    return [finding for finding in result.findings if finding.rule == rule]


def program(*lines):
    return "\n".join([*lines, 'if __name__ == "__main__":', "    pass", ""])


def doubts(result, rules=("dead-module", "dead-symbol")):
    """Dead files by path, and dead definitions as `path:name`, each with its doubt."""
    return {
        key: finding.doubt
        for finding in result.findings
        if finding.rule in rules
        for key in (finding.files if finding.rule == "dead-module" else map(":".join, finding.symbols))
    }


def dead(result):
    """Those that are certain."""
    return {key for key, doubt in doubts(result).items() if not doubt}


def long_function(name, lines, branches):
    """With exactly that many lines of code and decision points."""
    steps = [f"    if total > {number}: total -= 1" for number in range(branches)]
    steps += ["    total += 1"] * (lines - branches - 2)
    return "\n".join([f"def {name}(total):", *steps, "    return total", ""])
