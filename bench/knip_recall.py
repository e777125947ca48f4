"""How much of what knip reports in published applications does ndx report too?

Usage: python3 bench/knip_recall.py [--list] [NAME...]

Each package is scanned as it was published, with its dependencies installed and no config. It is marked private, so
that both tools take it for an application, and loses its development dependencies, whose users are mostly not
published. --list prints what only one of the two reports. NDX names the command (.venv/bin/ndx).
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from subjects import CHECKOUT, HOME, KNIP

NDX = os.environ.get("NDX") or CHECKOUT / ".venv" / "bin" / "ndx"
FOLDER = HOME / "knip"
APPLICATIONS = {
    "@wordpress/env": "11.16.0",
    "pm2": "7.0.4",
    "react-email": "4.3.2",
    "serverless": "3.40.0",
    "ungit": "1.5.30",
}
KINDS = ("file", "export", "dependency")
_NEEDS_DEVELOPMENT_TOOLS = ("vitest.config.*", "npm-shrinkwrap.json")
_INSTALL = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-package-lock", "--force"]

Report = tuple[str, str, str]  # its kind, a file and a name


def install(name: str) -> Path:
    root = FOLDER / name.replace("/", "+")
    if not (root / "node_modules").exists():
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir(parents=True)
        archive = subprocess.check_output(["npm", "pack", "--silent", f"{name}@{APPLICATIONS[name]}"], cwd=FOLDER)
        subprocess.run(["tar", "-xof", FOLDER / archive.decode().strip(), "--strip-components=1"], cwd=root, check=True)
        manifest = json.loads((root / "package.json").read_text())
        (root / "package.json").write_text(json.dumps(manifest | {"devDependencies": {}, "private": True}, indent=2))
        for path in (each for pattern in _NEEDS_DEVELOPMENT_TOOLS for each in root.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        subprocess.run(_INSTALL, cwd=root, check=True)
    return root


def knip_reports(root: Path) -> set[Report]:
    command = [FOLDER / "tools" / "node_modules" / ".bin" / "knip", "--reporter", "json", "--no-exit-code"]
    result = json.loads(subprocess.check_output(command, cwd=root).splitlines()[-1])
    kinds = {"exports": "export", "types": "export", "dependencies": "dependency", "devDependencies": "dependency"}
    named = ((kind, each["file"], each.get(key, ())) for each in result["issues"] for key, kind in kinds.items())
    reports = {(kind, path, item["name"]) for kind, path, items in named for item in items}
    return reports | {("file", path, "") for path in result["files"]}


def ndx_reports(root: Path) -> set[Report]:
    kinds = {"dead-symbol": "export", "unused-export": "export", "unused-dependency": "dependency"}
    reports = set()
    for each in json.loads(subprocess.check_output([NDX, "analyze", root, "--format", "json"]))["findings"]:
        if each["rule"] == "dead-module":
            reports.update(("file", path, "") for path in each["files"])
        elif each["rule"] in kinds:
            reports.update((kinds[each["rule"]], symbol["path"], symbol["name"]) for symbol in each["symbols"])
    return reports


def is_found(report: Report, ours: set[Report]) -> bool:
    """knip lists a name again in each barrel that passes it on, where ndx reports it once."""
    kind, path, name = report
    if report in ours or (kind == "export" and ("file", path, "") in ours):
        return True
    folder = path.rpartition("index.")[0] if "index." in path else None
    in_barrel = folder is not None and any(each[::2] == (kind, name) and each[1].startswith(folder) for each in ours)
    return in_barrel or (name == "default" and any(each[:2] == (kind, path) for each in ours))


def main(names: list[str], is_listed: bool) -> None:
    if not (FOLDER / "tools").exists():
        subprocess.run([*_INSTALL, "--prefix", FOLDER / "tools", *KNIP], check=True)
    print("| Application | Files | Exports | Dependencies | Only ndx |\n" + "|---" * 5 + "|")
    for name in names:
        root = install(name)
        theirs, ours = knip_reports(root), ndx_reports(root)
        missed = {each for each in theirs if not is_found(each, ours)}
        counts = ([sum(each[0] == kind for each in some) for some in (theirs - missed, theirs)] for kind in KINDS)
        print(f"| {name} {APPLICATIONS[name]} |", *(f"{a} of {b} |" for a, b in counts), f"{len(ours - theirs)} |")
        for tool, reports in {"knip": missed, "ndx": ours - theirs}.items() if is_listed else ():
            print(*(f"  only {tool}: {' '.join(each)}\n" for each in sorted(reports)), sep="", end="", flush=True)


if __name__ == "__main__":
    main([each for each in sys.argv[1:] if each != "--list"] or list(APPLICATIONS), "--list" in sys.argv)
