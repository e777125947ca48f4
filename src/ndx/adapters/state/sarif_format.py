"""Reads the part of SARIF 2.1.0 that makes a finding."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import msgspec
from msgspec import Struct, field

from ndx.adapters.state.foreign_findings import foreign_finding, names_in, relative_path, without_numbers
from ndx.adapters.state.saved.text import SavedText, quoted
from ndx.model.findings import Finding, Location, Severity
from ndx.model.patch import Symbol

_SEVERITIES: dict[str, Severity] = {"error": "critical", "warning": "warning", "note": "info", "none": "info"}
_REMEDY = "Make the file again, as SARIF 2.1.0."


class _Part(Struct, rename="camel", frozen=True):
    pass


class _SarifMessage(_Part, frozen=True):
    text: str = ""
    id: str = ""
    arguments: tuple[str, ...] = ()


class _Address(_Part, frozen=True):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class _Artifact(_Part, frozen=True):
    location: _Address = _Address()


class _Region(_Part, frozen=True):
    start_line: int = 1


class _Physical(_Part, frozen=True):
    artifact_location: _Address = _Address()
    region: _Region = _Region()


class _Logical(_Part, frozen=True):
    name: str = ""
    fully_qualified_name: str = ""


class _SarifPlace(_Part, frozen=True):
    physical_location: _Physical = _Physical()
    logical_locations: tuple[_Logical, ...] = ()


class _Configuration(_Part, frozen=True):
    level: str = "warning"


class _Rule(_Part, frozen=True):
    id: str = ""
    index: int = -1
    default_configuration: _Configuration = _Configuration()
    message_strings: dict[str, _SarifMessage] = field(default_factory=dict)


class _Suppression(_Part, frozen=True):
    status: str = "accepted"


class _Result(_Part, frozen=True):
    message: _SarifMessage
    rule_id: str | None = None
    rule_index: int = -1
    rule: _Rule | None = None
    level: str = ""
    kind: str = "fail"
    baseline_state: str = ""
    locations: tuple[_SarifPlace, ...] = ()
    suppressions: tuple[_Suppression, ...] | None = None
    partial_fingerprints: dict[str, str] = field(default_factory=dict)
    properties: dict[str, object] = field(default_factory=dict)

    @property
    def is_problem(self) -> bool:
        waived = any(suppression.status == "accepted" for suppression in self.suppressions or ())
        return self.kind in ("fail", "open", "review") and self.baseline_state != "absent" and not waived


class _Component(_Part, frozen=True):
    rules: tuple[_Rule, ...] = ()


class _Tool(_Part, frozen=True):
    driver: _Component = _Component()
    extensions: tuple[_Component, ...] = ()


class _SarifRun(_Part, frozen=True):
    results: tuple[_Result, ...]  # without them, the tool did not run
    tool: _Tool = _Tool()
    artifacts: tuple[_Artifact, ...] = ()
    original_uri_base_ids: dict[str, _Address] = field(default_factory=dict)


class _Log(_Part, frozen=True):
    runs: tuple[_SarifRun, ...]
    version: str = "2.1.0"


def sarif_findings(saved: SavedText, document: object, directory: Path) -> tuple[Finding, ...]:
    """Results that say the same about the same code are one finding, with all their places."""
    try:
        log = msgspec.convert(document, _Log, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise saved.error(0, f"this is not valid SARIF ({error})", _REMEDY) from None
    if not log.version.startswith("2."):
        raise saved.error(0, f"it is SARIF {quoted(log.version)}", _REMEDY)
    groups: dict[str, list[Finding]] = {}
    for finding in (finding for run in log.runs for finding in _findings(run, directory)):
        groups.setdefault(finding.hash, []).append(finding)
    return tuple(
        replace(group[0], locations=tuple(place for each in group for place in each.locations), size=len(group))
        for group in groups.values()
    )


def _findings(run: _SarifRun, directory: Path) -> Iterator[Finding]:
    rules = {rule.id: rule for component in (*run.tool.extensions, run.tool.driver) for rule in component.rules}
    numbered = dict(enumerate(run.tool.driver.rules))
    for result in run.results:
        reference = result.rule or _Rule(index=result.rule_index)
        name = result.rule_id or reference.id or numbered.get(reference.index, reference).id
        if result.is_problem:
            yield _finding(result, rules.get(name, _Rule(name)), tuple(_locations(run, result, directory)))


def _finding(result: _Result, rule: _Rule, locations: tuple[Location, ...]) -> Finding:
    text = _text(result.message, rule)
    severity = _SEVERITIES.get((result.level or rule.default_configuration.level).lower(), "warning")
    files = tuple(dict.fromkeys(location.path for location in locations))
    home = files[0] if files else ""
    logical = [each.fully_qualified_name or each.name for place in result.locations for each in place.logical_locations]
    symbols = tuple(Symbol(home, name) for name in dict.fromkeys([*logical, *names_in(text)]) if name)
    own = {key: value for key, value in result.properties.items() if isinstance(value, str)}  # as ndx writes them
    kind = own.get("type") if "scope" in own else None
    finding = Finding(
        hash=next((value for key, value in result.partial_fingerprints.items() if key.startswith("ndx")), ""),
        rule=rule.id,
        type=kind or ("suggestion" if severity == "info" else "anti-pattern"),
        scope=own.get("scope") or posixpath.dirname(home) or ".",
        text=text,
        severity=severity,
        files=files,
        locations=locations,
        # A linter reports one rule many times in a file. Where it names no code, its words tell them apart.
        symbols=symbols or (Symbol(home, without_numbers(text)),),
    )
    return replace(foreign_finding(finding, names_its_code=any(logical) or not symbols), symbols=symbols)


def _text(message: _SarifMessage, rule: _Rule) -> str:
    template = message.text or rule.message_strings.get(message.id, message).text or rule.id
    arguments = {f"{{{number}}}": argument for number, argument in enumerate(message.arguments)}
    return re.sub(r"\{[0-9]+\}", lambda slot: arguments.get(slot[0], slot[0]), template).strip()


def _locations(run: _SarifRun, result: _Result, directory: Path) -> Iterator[Location]:
    for place in result.locations:
        address = place.physical_location.artifact_location
        if not address.uri and 0 <= address.index < len(run.artifacts):
            address = run.artifacts[address.index].location
        if address.uri:
            base = run.original_uri_base_ids.get(address.uri_base_id, _Address())
            choices = (relative_path(_path(uri), directory) for uri in (base.uri + address.uri, address.uri))
            # The base may be a folder of another machine.
            path = min(choices, key=lambda choice: posixpath.isabs(choice) or ":/" in choice)
            yield Location(path, place.physical_location.region.start_line)


def _path(uri: str) -> str:
    return unquote(re.sub(r"^file:(//[^/]*)?", "", uri))
