"""Measurements that need ndx or grimp in the process. `speed.py` runs this with the benchmark's own interpreter."""

import json
import statistics
import sys
import time
from pathlib import Path


def rescan(folder: str, path: str) -> float:
    """Seconds for what the gate does with each candidate patch: a new scan, and the comparison with the old one."""
    from ndx.analyze.compare import compare
    from ndx.analyze.scanner import scan
    from ndx.model.patch import Patch
    from ndx.wiring.scanning import scan_directory

    before, times = scan_directory(Path(folder), use_cache=False), []
    for number in range(9):
        patch = Patch({path: before.code.snapshot.read(path) + f"\nimport os as os{number}\n".encode()})
        start = time.perf_counter()
        compare(before, scan(before.code.after(patch)), patch)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def planning(folder: str) -> dict[str, object]:
    """How long the planner takes over its first answer for the largest component, against its budget."""
    from ndx.execute.fixers.catalog import codemods
    from ndx.execute.fixers.interface import Assignment
    from ndx.wiring.scanning import scan_directory

    scan = scan_directory(Path(folder), use_cache=False)
    component = max((each for each in scan.findings if each.rule == "import-cycle"), key=lambda each: each.size)
    start = time.perf_counter()
    answer = next(codemods()[0].propose(Assignment(scan, (component,), lambda patch: None, [])))
    return {
        "files": component.size,
        "seconds": time.perf_counter() - start,
        "budget": scan.code.config.limits.planning_seconds,
        "answer": getattr(answer, "title", None) or answer.reason,
    }


def edges(folder: str, package: str) -> dict[str, object]:
    """grimp's imports, and those of them that ndx lacks."""
    import grimp

    from ndx.wiring.scanning import read_codebase

    sys.path.insert(0, folder)
    graph = grimp.build_graph(package, cache_dir=None)
    theirs = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a) if a != b}
    code = read_codebase(Path(folder), use_cache=False)

    def module(path: str) -> str:
        return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    ours = {(module(path), module(edge.target)) for path in code.paths for edge in code.imports(path)}
    # grimp reads `from pkg import run` as the submodule `run`, also where `__init__.py` binds a function over it.
    named = (edge for path in code.paths for edge in code.imports(path) if edge.target.endswith("/__init__.py"))
    shadowed = (theirs - ours) & {(module(edge.source), f"{module(edge.target)}.{edge.name}") for edge in named}
    return {"total": len(theirs), "shadowed": len(shadowed), "missing": sorted(theirs - ours - shadowed)}


if __name__ == "__main__":
    print(json.dumps({"rescan": rescan, "planning": planning, "edges": edges}[sys.argv[1]](*sys.argv[2:])))
