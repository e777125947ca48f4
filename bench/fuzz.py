"""Feeds mutated files to the readers of the config, the state, other analyzers' findings, manifests and source.

Usage: python bench/fuzz.py [SECONDS_EACH] [SEED] [READER...]

A reader may accept a file or raise NdxError. Any other exception, a second of processor time or a gigabyte of memory
is a fault, and so is an accepted state file that does not survive being written and read again.
"""

import json
import random
import re
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ndx.acknowledge.entry import Signature
from ndx.acknowledge.ledger import Ledger
from ndx.adapters.state.acknowledgments_format import AcknowledgmentsDocument
from ndx.adapters.state.config_file import parse_config
from ndx.adapters.state.findings_file import parse_findings
from ndx.adapters.state.prd_format import PrdDocument
from ndx.adapters.state.record_files import encode_like
from ndx.adapters.state.saved.text import SavedText
from ndx.analyze.scanner import scan
from ndx.languages.codebase import Codebase
from ndx.languages.registry import language_of
from ndx.model.config import Config
from ndx.model.errors import NdxError
from ndx.model.patterns import matcher
from ndx.model.records import Records
from ndx.model.snapshot import Snapshot
from ndx.recommend.state import State

ROOT = Path(__file__).parent.parent
PRD = (ROOT / "tests/adapters/state/samples/prd-1.yml").read_bytes()
ACKNOWLEDGMENTS = (ROOT / "tests/adapters/state/samples/acknowledged-findings-1.json").read_bytes()
CONFIG = re.findall(rb"```yaml\n(.*?)```", (ROOT / "docs/configuration.md").read_bytes(), re.DOTALL)[0]

FINDING = {"type": "suggestion", "scope": "shop", "text": "`legacy` is unused", "rule": "dead-symbol", "line": 3}
FINDING |= {"files": ["shop/tax.py"], "severity": "info", "symbols": [{"path": "a.py", "name": "b"}], "zones": ["z"]}
FINDINGS = json.dumps({"findings": [FINDING, FINDING | {"rule": "import-cycle", "files": ["a", "b"]}]}, indent=1)
PLACE = {"physicalLocation": {"artifactLocation": {"uri": "a%20b.py", "uriBaseId": "S"}, "region": {"startLine": 2}}}
RESULT = {"ruleIndex": 0, "message": {"text": "{0} is 'x'", "arguments": ["f"]}, "locations": [PLACE], "level": "note"}
RUN = {"tool": {"driver": {"rules": [{"id": "R"}]}}, "originalUriBaseIds": {"S": {"uri": "file:///p/"}}}
SARIF = json.dumps({"version": "2.1.0", "runs": [RUN | {"results": [RESULT]}]}, indent=1)

VALUES = [
    *b'null true -1 1e999 NaN [] {} [[]] [null] {"a":{}} "" "..." "\\ud800" "\\u0000" "/" "../x" "%00"'.split(),
    *b"~ = << *a &a !x !!set !!binary !!str 2026-13-45 0x_ 0b_ 1:2 ._ ? | >- [a,[b]] {[a]:b} {<<:1} {=:1}".split(),
    b'"\\U99999999"',
    b"9" * 5000,
]
PIECES = [
    *VALUES,
    *(b"\n", b"\t", b"\r", b"  ", b"- ", b": ", b",", b'"', b"'", b"#", b"//", b"/*", b"\\", b"\0", b"\xff", b"%YAML"),
    *(b"\n---\n", b"\n<<<<<<< a\n", b"&a ", b"<<: *a\n", "\ufeff".encode(), "\u2028".encode(), "\x85".encode()),
]
TOKEN = re.compile(rb"""'[^'\n]*'|"[^"\n]*"|\[[^][]*\]|[\w./*-]+""")


def mutated(data, chance):
    for _ in range(chance.choice([1, 1, 2, 3, 6])):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 0, 1, 5, 60])
        piece = chance.choice([b"", chance.choice(PIECES), chance.randbytes(1), data[start:end] * 2])
        if chance.random() < 0.6 and (token := TOKEN.search(data, data.rfind(b" ", 0, start) + 1)):
            (start, end), piece = token.span(), chance.choice(VALUES)
        elif chance.random() < 0.02:
            piece = (piece or b"[")[:8] * 20_000
        data = data[:start] + piece + data[end:]
    return data.decode(errors="replace").encode("utf-16") if chance.random() < 0.02 else data


def written_and_read(document, contents):
    try:
        return type(document).parse(SavedText.decode("again", encode_like(b"", document.render(contents))))
    except NdxError as error:
        raise AssertionError("cannot read what was written") from error


def read_config(data):
    config = parse_config(data)
    for patterns in (config.exclude, config.entry_points, *config.zones.values()):
        matcher(patterns)("shop/tax.py")


def read_prd(data):
    document = PrdDocument.parse(SavedText.decode("prd", data))
    again = written_and_read(document, document.tasks)
    assert repr(again) == repr(document)
    state = State.of(Records(tasks=document.tasks), Config()).acknowledge_completed([], Signature("", ""))
    written_and_read(document, state.recommend(KNOWN_FINDINGS).records.tasks)


def read_acknowledgments(data):
    document = AcknowledgmentsDocument.parse(SavedText.decode("acknowledgments", data))
    assert repr(written_and_read(document, document.entries).entries) == repr(document.entries)
    Ledger(document.entries).match(KNOWN_FINDINGS)


def read_findings(data):
    findings = parse_findings(data, "findings", ROOT / "src")
    state = State().recommend(findings, source="file")
    written_and_read(PrdDocument(), state.records.tasks)
    ledger = state.acknowledge(findings, "accepted", Signature("", ""), "why").ledger
    ledger.match([replace(finding, hash="other") for finding in findings], source="file")


def scanning(path):
    """A whole scan of a small project in which one file is mutated, and that file's outline."""

    def read(data):
        snapshot = Snapshot.of(PROJECT | {path: data})
        facts = {
            each: found.facts(each, snapshot.read(each)) for each in snapshot.paths if (found := language_of(each))
        }
        code = scan(Codebase(snapshot, Config(), facts, language_of)).code
        if path in facts and not facts[path].error:
            code.outline(path)

    return read, PROJECT[path]


PROJECT = {
    "pyproject.toml": (ROOT / "pyproject.toml").read_bytes(),
    "src/ndx/cli/main.py": (ROOT / "src/ndx/cli/main.py").read_bytes(),
    "package.json": b'{"name": "p", "main": "dist/a.js", "workspaces": ["w/*"], "imports": {"#b": {"node": "./b.js"}},'
    b' "exports": {".": "./dist/a.js", "./*": "./dist/*.js"}, "bin": {"p": "b.js"}, "scripts": {"x": "node b.js"}}',
    "tsconfig.json": b'{"extends": ["./base"], /* c */ "include": ["src"], "references": [{"path": "w"}],'
    b' "compilerOptions": {"baseUrl": ".", "outDir": "dist", "rootDir": "src", "paths": {"@/*": ["src/*"]},},}',
    "src/a.ts": b'import b, { type C, d as e } from "#b";\nexport * as n from "@/a";\nconst { f } = require("p/b");\n'
    b"@b export class A<T> extends e implements C { constructor(private c: C) { super(import(`./${f}`)); } }\n"
    b"export default function g<T>(x: typeof b): T { return f(x); }\ndeclare global { var v: 1 }\n",
    "b.js": (ROOT / "src/ndx/report/map/assets/arrows.js").read_bytes(),
}
KNOWN_FINDINGS = parse_findings(FINDINGS.encode(), "findings", ROOT)
READERS = {
    "config": (read_config, CONFIG + b"x-a: &a {tries: 2}\nagent:\n  <<: *a\n  env: A, B\n"),
    "prd": (read_prd, PRD),
    "acknowledgments": (read_acknowledgments, ACKNOWLEDGMENTS),
    "findings": (read_findings, FINDINGS.encode()),
    "sarif": (read_findings, SARIF.encode()),
    **{path.rpartition("/")[2]: scanning(path) for path in PROJECT},
}


def fuzz(name, seconds, seed):
    read, sample = READERS[name]
    read(sample)
    chance, tally, faults = random.Random(seed), Counter(), set()
    deadline = time.process_time() + seconds
    while time.process_time() < deadline:
        data = mutated(sample, chance)
        signal.setitimer(signal.ITIMER_VIRTUAL, 1)
        try:
            read(data)
            tally["accepted"] += 1
        except NdxError:
            tally["refused"] += 1
        except Exception as error:
            tally["faults"] += 1
            if (place := (type(error), traceback.extract_tb(error.__traceback__)[-1].lineno)) not in faults:
                faults.add(place)
                print(f"{traceback.format_exc(-3)}from {data[:2000]!r}\n")
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{name}: {tally['accepted']:,} accepted, {tally['refused']:,} refused, {tally['faults']:,} faults")
    return tally["faults"]


def too_slow(*_):
    raise RuntimeError("too slow")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    signal.signal(signal.SIGVTALRM, too_slow)
    seconds, seed = map(int, [*sys.argv[1:3], *[60, 1][len(sys.argv[1:3]) :]])
    sys.exit(bool(sum(fuzz(name, seconds, seed) for name in sys.argv[3:] or READERS)))
