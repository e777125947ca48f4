name: Self-heal

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:
    inputs:
      cycles:
        description: How many fixes to make at most
        default: "3"
  issue_comment: # zizmor: ignore[dangerous-triggers] ndx obeys only people who can write
    types: [created]
  issues:
    types: [edited]

permissions: {}

jobs:
  heal:
    if: >-
      !github.event.issue || startsWith(github.event.comment.body, '/ndx') ||
      (github.event_name == 'issues' && contains(github.event.issue.body, 'ndx-dashboard'))
    runs-on: ubuntu-latest
    concurrency: ndx-self-heal
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint does not know that syntax yet
        with:
          cycles: ${{ inputs.cycles || 3 }}
          setup: uv pip install --requirement requirements-dev.txt --editable .
          checks: |
            ruff check .
            mypy
            pytest -q -n auto --ignore tests/packaging
