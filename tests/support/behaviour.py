"""Heals a small program with no tests, and runs it before and after."""

import subprocess
import sys

from ndx.analyze.scanner import scan
from ndx.model.findings import ACTIONABLE_TYPES
from tests.support.code import codebase, write
from tests.support.fixing import fix

PYTHON = [sys.executable, "-S", "-B", "-c"]


def output(root, files, command):
    write(root, files)
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def open_findings(code):
    found = (each for each in scan(code).findings if each.type in ACTIONABLE_TYPES)
    return [each.text for each in found if each.confidence == "certain"]


def assert_kept(root, files, command):
    """Gives the outcome of healing."""
    before, outcome = codebase(files), fix(files, None)
    original = {path: before.snapshot.read(path) for path in before.snapshot.paths}
    assert output(root / "after", outcome.files, command) == output(root / "before", original, command), outcome.changed
    return outcome


def assert_fixed(root, files, command):
    outcome = assert_kept(root, files, command)
    assert outcome.patches, outcome.reasons
    assert open_findings(outcome.code) == [], outcome.reasons
