"""The config and the workflow that `ndx init` writes."""

import json
import re
from collections.abc import Sequence
from string import Template

from ndx.model.setup import Profile

UNNAMED_ACTION = "OWNER/ndx@v1"

_CONFIG = Template("""\
# The settings of ndx. Every key is optional; `ndx doctor` shows what a run would use.

# A library's public API is never dead, and stays importable. In an application, the entry points decide what is used.
$kind

# Commands that a fix must not make worse. $checks

# Files that are never reported or edited, as in .gitignore.
# exclude:
#   - generated/

# Files that are used although nothing imports them.
# entry-points:
#   - jobs/

# Folders or zones, highest first. Imports may only point down.
# layers:
#   - web
#   - core

# rules:
#   oversized-module: off

# limits:
#   changed-lines: 300
""")

_WORKFLOW = Template("""\
# Needs "Allow GitHub Actions to create and approve pull requests", under Settings, Actions, General.
name: $name

on:
  schedule:
    - cron: "23 5 * * 1" # Mondays
  workflow_dispatch:
    inputs:
      cycles:
        description: How many fixes to make at most
        default: "3"
  pull_request:
  issue_comment: # zizmor: ignore[dangerous-triggers] ndx obeys only people who can write
    types: [created]
  issues:
    types: [edited]

permissions: {}

jobs:
  # Keeps one pull request of verified fixes, and obeys /ndx drop, /ndx rebase and /ndx recreate on it.
  heal:
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' ||
      (github.event.issue.pull_request && startsWith(github.event.comment.body, '/ndx')) ||
      (github.event_name == 'issues' && contains(github.event.issue.body, 'ndx-dashboard'))
    runs-on: ubuntu-latest
    concurrency: $name
    permissions:
      contents: write # to push its branch
      issues: write # to keep its dashboard
      pull-requests: write # to open its pull request
    steps:
      - uses: $action
        with:$path
          cycles: $${{ inputs.cycles || 3 }}

  # Reports the findings that a pull request adds and removes. Runs none of its code.
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    concurrency:
      group: $name-review-$${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
      pull-requests: write # to keep its one comment up to date
    steps:
      - uses: $action
        with:$path
          fail-on: never # or critical, warning or info
""")


def starter_config(profile: Profile) -> str:
    # Stated, `application` would also take away the API that a published program declares.
    kind = "# " * (profile.kinds != ("library",)) + f"kind: {max(profile.kinds, default='library')}"
    return _CONFIG.substitute(kind=kind, checks=_checks(profile.checks))


def starter_workflow(name: str, folder: str, action: str) -> str:
    path = "" if folder == "." else f"\n          path: {_scalar(folder)}"
    return _WORKFLOW.substitute(name=name, action=action, path=path)


def _checks(detected: Sequence[str]) -> str:
    """As a comment, since a runner may not have the tools that this machine has."""
    lead = "Each run detects them; today it finds these." if detected else "ndx finds none here, so do name yours."
    return "\n".join([lead, "# checks:", *(f"#   - {_scalar(line)}" for line in detected or ["make test"])])


def _scalar(text: str) -> str:
    """Without quotes where YAML cannot take it for anything but text. JSON's strings are YAML's too."""
    is_plain = re.fullmatch(r"[A-Za-z][\w./=-]*([ /][\w./=-]+)+", text, re.ASCII)
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
