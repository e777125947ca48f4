"""Runs `ndx analyze`, with every rule on, beside grimp, vulture, madge and knip. Prints ratios and peak memory.

Usage: python3 bench/speed.py [django] [homeassistant] [webpack] [edges] [planning]

Everything is installed under NDX_BENCH_HOME (~/.cache/ndx-bench). Run it on an idle machine.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from measure import ENV, ROUNDS, Cost, Job, measure
from subjects import BIN, HOME, NODE_MODULES, install_tools, python_project, webpack

ANALYZE = [BIN / "ndx", "analyze", "--format", "json"]
EDITED = "django/utils/text.py"

Row = tuple[str, str, str, str, bool]  # the work, ndx, what it is held against, the target, and whether it is met


def cold(folder: Path) -> Job:
    """With an empty cache, which the run fills."""
    cache_folder = HOME / "cold-cache"
    return Job(ANALYZE, folder, cache_folder, lambda: shutil.rmtree(cache_folder, ignore_errors=True))


def grimp(folder: Path, package: str) -> Job:
    return Job([BIN / "python", "-c", f"import grimp; grimp.build_graph({package!r}, cache_dir=None)"], folder, HOME)


def inside(*arguments: object) -> Any:
    command = [BIN / "python", Path(__file__).with_name("inside.py"), *arguments]
    return json.loads(subprocess.run(list(map(str, command)), env=ENV, check=True, stdout=subprocess.PIPE).stdout)


def show(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s" + (f", {cost.megabytes:.0f} MB" if cost.megabytes else "")


def ratio(work: str, ours: Cost, name: str, theirs: Cost, most: float) -> Row:
    factor = ours.times(theirs)
    return work, show(ours), f"{name}: {show(theirs)}", f"{factor:.2f} times (at most {most})", factor <= most


@cache
def django_costs() -> list[Cost]:
    folder = python_project("django")
    original = (folder / EDITED).read_bytes()

    def edit() -> None:
        (folder / EDITED).write_bytes(original + f"# {time.time_ns()}\n".encode())

    changed = Job(ANALYZE, folder, HOME / "warm-cache", edit)
    try:
        changed.start().wait()
        vulture = Job([BIN / "vulture", "django"], folder, HOME, status=3)
        return measure([grimp(folder, "django"), cold(folder), changed, vulture])
    finally:
        (folder / EDITED).write_bytes(original)


def django_rows() -> Iterator[Row]:
    folder, (peer, first, again, vulture) = python_project("django"), django_costs()
    yield ratio("Django, cold", first, "grimp", peer, 6)
    yield ratio("Django, cold", first, "vulture", vulture, 1)
    yield ratio("Django, one file changed", again, "grimp", peer, 2)
    rescan = Cost([inside("rescan", folder, EDITED)] * ROUNDS)
    yield ratio("Django, a new scan inside the loop", rescan, "cold", first, 0.1)


def homeassistant_rows() -> Iterator[Row]:
    (ours,) = measure([cold(python_project("homeassistant"))])
    yield ratio("Home Assistant, cold", ours, "Django, cold", django_costs()[1], 14)
    yield "Home Assistant, memory", show(ours), "", "under 1024 MB", ours.megabytes < 1024


def webpack_rows() -> Iterator[Row]:
    folder = webpack()
    madge = Job([NODE_MODULES / ".bin" / "madge", "--json", "lib"], folder, HOME)
    knip = Job([NODE_MODULES / ".bin" / "knip", "--no-exit-code", "--no-progress", "--no-config-hints"], folder, HOME)
    ours, peer, unused = measure([cold(folder), madge, knip])
    yield ratio("webpack, cold", ours, "madge", peer, 0.4)
    yield ratio("webpack, cold", ours, "knip", unused, 1)
    yield "webpack, memory", show(ours), f"madge: {show(peer)}", "less", ours.megabytes < peer.megabytes


def edge_rows() -> Iterator[Row]:
    for package in ("django", "sympy"):
        found = inside("edges", python_project(package), package)
        for source, target in found["missing"]:
            print(f"only grimp has {source} -> {target}", file=sys.stderr)
        have = str(found["total"] - found["shadowed"] - len(found["missing"]))
        target = f"all but the {found['shadowed']} of a name that hides a submodule"
        yield f"grimp's imports in {package}", have, f"grimp: {found['total']}", target, not found["missing"]


def planning_rows() -> Iterator[Row]:
    found = inside("planning", python_project("sympy"))
    work, budget = f"SymPy, planning for a cycle of {found['files']} files", found["budget"]
    target = f"{budget} s of search, and as long again for the edits"
    yield work, f"{found['seconds']:.0f} s", found["answer"], target, found["seconds"] <= 2 * budget


PARTS = {
    "django": django_rows,
    "homeassistant": homeassistant_rows,
    "webpack": webpack_rows,
    "edges": edge_rows,
    "planning": planning_rows,
}


def main(names: list[str]) -> None:
    if not set(names) <= PARTS.keys():
        sys.exit(__doc__)
    install_tools()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}; medians of five runs\n")
    print("| Work | ndx | Against | Target | Met |\n|---|---|---|---|---|")
    for name in names or PARTS:
        for *cells, is_met in PARTS[name]():
            print(f"| {' | '.join(cells)} | {'yes' if is_met else 'no'} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
