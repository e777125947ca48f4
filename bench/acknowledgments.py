"""Times 900 and 10,000 findings against as many acknowledgments, none of which matches by hash.

Usage: python bench/acknowledgments.py [PROJECT]. With a project, such as Django, its cold scan is timed too.
"""

import json
import random
import resource
import string
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from ndx.acknowledge.ledger import Ledger
from ndx.adapters.state.findings_file import read_findings
from ndx.analyze.scanner import collector_paused

COUNTS = (900, 10_000)
ROUNDS = 3
NDX = str(Path(sys.executable).with_name("ndx"))

chance = random.Random(7)
WORDS = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 10))) for _ in range(3000)]


def coupling(scope):
    zones = ["-".join(chance.sample(WORDS, 2)) for _ in range(2)]
    return {"type": "anti-pattern", "scope": scope, "text": f"bidirectional coupling between {' and '.join(zones)}"}


def many_scopes(count):
    return ([coupling(f"zone-{number % 100}") for number in range(count)] for _ in range(2))


def one_scope(count):
    return ([coupling("core") for _ in range(count)] for _ in range(2))


def one_scope_unrelated_texts(count):
    return ([coupling("core") | {"text": " ".join(chance.sample(WORDS, 9))} for _ in range(count)] for _ in range(2))


def one_scope_renamed_folder(count):
    def dead(folder, file, name):
        text = f"The function {name} in {folder}/{file} is never used"
        evidence = {"rule": "dead-symbol", "files": [f"{folder}/{file}"], "subjects": [f"{file}:{name}"]}
        return {"type": "suggestion", "scope": "core", "text": text, "symbols": [name], **evidence}

    places = [(f"{chance.choice(WORDS)}.py", "_".join(chance.sample(WORDS, 2))) for _ in range(count)]
    return ([dead(folder, *place) for place in places] for folder in ("core/new", "core/old"))


def best_time(work):
    """Wall and processor seconds of the quickest round."""

    def clocks():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    def timed():
        before = clocks()
        work()
        return [end - start for start, end in zip(before, clocks(), strict=True)]

    return "{:.2f} s ({:.2f} s CPU)".format(*min(timed() for _ in range(ROUNDS)))


def run(*arguments):
    subprocess.run([NDX, *arguments, "--format", "json"], check=True, stdout=subprocess.DEVNULL)


def measure(case, count, folder):
    findings, entries = case(count)
    entries = [{"hash": f"{number:012x}", **entry} for number, entry in enumerate(entries)]
    (folder / ".rex").mkdir()
    (folder / ".rex/acknowledged-findings.json").write_text(json.dumps({"version": 1, "findings": entries}))
    (file := folder / "findings.json").write_text(json.dumps({"findings": findings}))
    read = read_findings(file, folder)
    with collector_paused():
        suppressed = len(Ledger(tuple(entries)).match(read, source="file").suppressed)
        matching = best_time(lambda: Ledger(tuple(entries)).match(read, source="file"))
    command = best_time(lambda: run("recommend", folder, "--findings", file))
    print(f"{case.__name__:28}{suppressed:>6} of {count:<6} suppressed   matching {matching}   command {command}")


if __name__ == "__main__":
    for count, each in product(COUNTS, (many_scopes, one_scope, one_scope_unrelated_texts, one_scope_renamed_folder)):
        with tempfile.TemporaryDirectory() as scratch:
            measure(each, count, Path(scratch))
    for project in sys.argv[1:]:
        print(f"cold scan of {project}: {best_time(lambda project=project: run('analyze', project, '--no-cache'))}")
