"""Compares the import edges of `ndx analyze` with madge's, and sorts the differences by their cause.

Usage: python3 bench/madge_edges.py [rxjs] [three] [webpack]

Everything is installed under NDX_BENCH_HOME (~/.cache/ndx-bench). NDX names the command (.venv/bin/ndx).
"""

import json
import os
import posixpath
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from subjects import CHECKOUT, HOME

NDX = os.environ.get("NDX") or CHECKOUT / ".venv" / "bin" / "ndx"
TOOLS = ["madge@8.0.0", "typescript@5.9.3"]
PROJECTS = {"rxjs": ("7.8.2", "src"), "three": ("0.188.0", "src"), "webpack": ("5.114.2", "lib")}
FOLDER = HOME / "madge-edges"

Link = tuple[str, str]


def output(*command: object) -> bytes:
    with tempfile.TemporaryFile() as file:  # madge exits before a pipe has taken everything
        subprocess.run(list(map(str, command)), cwd=FOLDER, check=True, stdout=file)
        file.seek(0)
        return file.read()


def unpacked(name: str) -> Path:
    version, source = PROJECTS[name]
    if not (FOLDER / name).exists():
        archive = output("npm", "pack", "--silent", f"{name}@{version}").decode().strip()
        (FOLDER / name).mkdir()
        output("tar", "-xof", archive, "-C", name, "--strip-components", 1)
    return FOLDER / name / source


def why_only_ours(root: Path, link: Link, imports: list[dict]) -> str:
    lines = (root / link[0]).read_text().splitlines()
    written = [lines[each["line"] - 1] for each in imports]
    if all(each["kind"] == "type" for each in imports) and all(
        re.search(r"^\s*/?\*|/\*\*|///", row) for row in written
    ):
        return "a type import in a comment, which madge does not read"
    return "UNEXPLAINED"


def why_only_theirs(root: Path, link: Link) -> str:
    bare = re.escape(posixpath.splitext(link[1])[0])
    if re.search(rf"""(require\(|from )[^"'\n]*["']{bare}["']""", (root / link[0]).read_text()):
        return "a package's name, which madge takes for a file of that name"
    if link[1].startswith("../"):
        return "a file outside the scanned folder"
    return "UNEXPLAINED" if re.search(r"\.[cm]?[jt]sx?$", link[1]) else "not a source file"


def compare(name: str) -> bool:
    root = unpacked(name)
    scan = json.loads(output(NDX, "analyze", root, "--format", "json"))
    ours: dict[Link, list[dict]] = defaultdict(list)
    for each in scan["imports"]:
        ours[each["from"], each["to"]].append(each)
    madge = FOLDER / "node_modules" / ".bin" / "madge"
    graph = json.loads(output(madge, "--json", "--extensions", "js,ts", "--basedir", root, root))
    theirs = {(a, posixpath.normpath(b)) for a, targets in graph.items() for b in targets if not a.startswith("../")}
    differences = defaultdict(list)
    for link in sorted(ours.keys() - theirs):
        differences[f"only ndx: {why_only_ours(root, link, ours[link])}"].append(link)
    for link in sorted(theirs - ours.keys()):
        differences[f"only madge: {why_only_theirs(root, link)}"].append(link)
    cycles = sum(each["rule"] == "import-cycle" for each in scan["findings"])
    print(f"{name}: {len(theirs & ours.keys())} edges in common; ndx reports {cycles} components")
    print(f"  {len(scan['unresolved'])} unresolved imports, {len(scan['skipped'])} skipped files")
    for reason, links in differences.items():
        shown = links if "UNEXPLAINED" in reason else links[:1]
        print(f"  {len(links)} {reason}: {', '.join(' -> '.join(link) for link in shown)}", flush=True)
    return not any("UNEXPLAINED" in reason for reason in differences)


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= PROJECTS.keys():
        sys.exit(__doc__)
    if not (FOLDER / "node_modules").exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        output("npm", "install", "--silent", "--ignore-scripts", "--prefix", FOLDER, *TOOLS)
    verdicts = [compare(name) for name in sys.argv[1:] or PROJECTS]
    sys.exit(not all(verdicts))
