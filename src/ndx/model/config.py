"""`.rex/config.yml`, after it has been read and checked. The JSON Schema is made from these types."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Kind = Literal["library", "application"]
Count = Annotated[int, Meta(ge=1)]

RULE_NAMES = (
    *("import-cycle", "layer-violation", "imports-test-code", "bidirectional-coupling", "god-function"),
    *("dead-module", "dead-symbol", "dead-member", "unused-export", "unused-dependency"),
    *("duplicate-function", "oversized-module", "misplaced-file"),
    *("zone-cohesion", "zone-dependency", "hub", "barrel", "entry-point"),
)
RuleName = Annotated[str, Meta(extra_json_schema={"enum": list(RULE_NAMES)})]


class Limits(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """How much a run may do."""

    changed_lines: Annotated[Count, Meta(description="The most lines that one fix may change.")] = 300
    open_tasks: Annotated[Count, Meta(description="The most pending tasks that the PRD lists.")] = 50
    check_seconds: Annotated[Count, Meta(description="How long one check may run.")] = 1800
    planning_seconds: Annotated[Count, Meta(description="How long the search for one cycle's fix may take.")] = 20
    copied_megabytes: Annotated[
        Count, Meta(description="How much of the files that git does not track is copied for the checks.")
    ] = 2048


class RuleSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """The settings of one rule."""

    enabled: Annotated[bool, Meta(description="Whether the rule reports anything.")] = True
    max_lines: Annotated[Count | None, Meta(description="The size limit of god-function or oversized-module.")] = None
    max_branches: Annotated[Count | None, Meta(description="The limit on decision points of god-function.")] = None


class AgentSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """Who gets the tasks that the codemods decline."""

    model: Annotated[str, Meta(description="The built-in agent's model: anthropic:NAME or openai:NAME.")] = ""
    base_url: Annotated[str, Meta(description="The address of a server that speaks the provider's API.")] = ""
    preset: Annotated[
        Literal["", "copilot", "claude", "codex"], Meta(description="A coding agent that ndx installs and runs.")
    ] = ""
    command: Annotated[str, Meta(description="A coding agent to run in the checkout, with the brief on stdin.")] = ""
    env: Annotated[
        tuple[str, ...], Meta(description="Names of secret variables that the command needs, besides well-known keys.")
    ] = ()
    analyzers: Annotated[tuple[str, ...], Meta(description="Commands that print findings as SARIF or JSON.")] = ()
    tries: Annotated[Count, Meta(description="How many patches the agent may offer for one task.")] = 3
    reply_tokens: Annotated[Count, Meta(description="The most tokens in one reply of the model.")] = 16_000
    task_turns: Annotated[Count, Meta(description="The most calls to the model for one task.")] = 40
    task_tokens: Annotated[Count, Meta(description="The most tokens, in and out, for one task.")] = 1_000_000
    task_seconds: Annotated[Count, Meta(description="How long the agent may work on one task.")] = 900
    run_turns: Annotated[Count, Meta(description="The most calls to the model in one run.")] = 200
    run_tokens: Annotated[Count, Meta(description="The most tokens, in and out, in one run.")] = 4_000_000
    run_seconds: Annotated[Count, Meta(description="How long the agent may work in one run.")] = 3600


class Config(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """The settings of ndx for one project. Every key is optional."""

    kind: Annotated[
        Kind | None, Meta(description="A library's public API is never dead. Detected from the packaging metadata.")
    ] = None
    checks: Annotated[
        tuple[str, ...], Meta(description="Shell commands that a fix must not make worse. Detected if there are none.")
    ] = ()
    exclude: Annotated[
        tuple[str, ...], Meta(description="Gitignore patterns of files never reported or edited. Their uses count.")
    ] = ()
    entry_points: Annotated[
        tuple[str, ...], Meta(description="Gitignore patterns of files that are live although nothing imports them.")
    ] = ()
    zones: Annotated[
        dict[str, tuple[str, ...]], Meta(description="Pinned zones: a name, and the gitignore patterns of its files.")
    ] = {}
    layers: Annotated[
        tuple[str | tuple[str, ...], ...],
        Meta(description="Paths, zones or dotted names, highest first. Imports point down. An inner list is peers."),
    ] = ()
    rules: Annotated[dict[RuleName, RuleSettings], Meta(description="Settings by the rule's name.")] = {}
    limits: Limits = Limits()
    agent: AgentSettings = AgentSettings()
    pass_env: Annotated[
        tuple[str, ...], Meta(description="Variables of the Action's job that installs and checks may see.")
    ] = ()

    def rule(self, name: str) -> RuleSettings:
        return self.rules.get(name, RuleSettings())
