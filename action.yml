name: ndx self-heal
description: Finds architectural problems, fixes them, verifies each fix with your tests, and opens a pull request.
branding:
  icon: git-pull-request
  color: green

inputs:
  cycles:
    description: How many fixes to make at most. Each is one commit.
    default: "1"
  token:
    description: Pushes the branch and opens the pull request. Your project's commands never get it.
    default: ${{ github.token }}
  path:
    description: The project's folder in the repository.
    default: .
  base:
    description: The branch that the fixes are for. By default the checked-out one.
  branch:
    description: The branch that holds the fixes. With a `path`, the default gets that as a suffix.
    default: ndx/self-heal
  setup:
    description: Commands that install the project, one a line, or `none`. Detected by default.
  checks:
    description: Commands that must be no worse after a fix, one a line. From the config, or detected, by default.
  pass-env:
    description: Names of the job's variables that the set-up and the checks need, besides the usual ones and those in plain text.
  mode:
    description: One of auto, heal, review, prepare, publish and projects.
    default: auto
  labels:
    description: Labels for a new pull request, separated by commas or lines.
  reviewers:
    description: People, and teams as `org/team`, to ask for a review of a new pull request.
  draft:
    description: Open the pull request as a draft.
    default: "false"
  dry-run:
    description: Make and verify the fixes, show them in the job summary, and change nothing on GitHub.
    default: "false"
  sign-commits:
    description: Have GitHub sign the commits. Works with the default token and with App tokens.
    default: "false"
  dashboard:
    description: Keep a dashboard issue. By default, where the token may write issues.
  time-budget:
    description: Minutes after which the run stops and publishes what is verified so far.
    default: "240"
  fail-on:
    description: In a review, fail on an added finding of this severity or above. One of never, info, warning and critical.
    default: never
  output-dir:
    description: Where the report, the map and prepared fixes are written, and where `publish` reads them.
  agent:
    description: A coding agent that ndx installs, for what codemods cannot fix. One of copilot, claude and codex.
  model:
    description: A model for what codemods cannot fix, as `anthropic:NAME` or `openai:NAME`.
  base-url:
    description: The address of a compatible model server.
  api-key:
    description: The key for the model or the agent command.
  agent-command:
    description: A coding agent to run for what codemods cannot fix.

outputs:
  result:
    description: One of created, updated, unchanged, nothing-to-fix, skipped, prepared and reviewed.
  pull-request-number:
    description: The pull request's number, if there is one.
  pull-request-url:
    description: The pull request's address, if there is one.
  branch:
    description: The branch that holds the fixes.
  fixed:
    description: The number of verified fixes.
  report:
    description: The path of the JSON report.
  projects:
    description: In `projects` mode, the repository's project folders as a JSON list.

runs:
  using: docker
  image: Dockerfile
