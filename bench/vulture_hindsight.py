"""Do ndx and vulture find the Python code that a project's maintainers went on to delete?

Usage: python3 bench/vulture_hindsight.py [NAME...]

Both scan an old release as it was published, with no config. The answer key is each function, class, constant and
method whose name the old release has only once, and a later release has nowhere, though it still has the file. Hooks
with names such as `on_load` are left out. NDX names the command (.venv/bin/ndx).
"""

import ast
import io
import json
import os
import re
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

from subjects import CHECKOUT, HOME, VULTURE

NDX = os.environ.get("NDX") or CHECKOUT / ".venv" / "bin" / "ndx"
FOLDER = HOME / "hindsight"
RELEASES = {
    "beets": ("2.6.2", "2.14.1"),
    "black": ("26.3.0", "26.12.0"),
    "glances": ("4.0.5", "4.5.8"),
    "locust": ("2.29.1", "2.48.0"),
    "meson": ("1.2.2", "1.12.1"),
    "spyder": ("5.3.3", "6.1.8"),
}
_NOT_SHIPPED = re.compile(r"test|(^|/)(docs?|examples?|scripts?|benchmarks?|_?vendor|contrib|extras?|tools)/|setup\.py")
_HOOK = re.compile(r"__|_*(visit|do|on|cmd|action|handle|watch)_")

Place = tuple[str, str]  # a file and a name in it, which is empty for the whole file


def release(name: str, version: str) -> Path:
    """Its source distribution, unpacked by hand: `pip download` would run the build."""
    from pip._internal.models.index import PyPI

    folder = FOLDER / f"{name}-{version}"
    if not folder.exists():
        page = f"{os.environ.get('PIP_INDEX_URL', PyPI.simple_url).rstrip('/')}/{name}/"
        link = re.search(rf'href="([^"]*-{re.escape(version)}\.tar\.gz[^"]*)"', urlopen(page).read().decode())
        with tarfile.open(fileobj=io.BytesIO(urlopen(urljoin(page, link[1])).read())) as archive:
            archive.extractall(FOLDER / "unpacked", filter="data")
            (FOLDER / "unpacked" / archive.getnames()[0].partition("/")[0]).rename(folder)
    return folder


def words_in(root: Path) -> Counter[str]:
    files = (path for path in root.rglob("*") if path.is_file() and path.stat().st_size < 2_000_000)
    read = (path for path in files if path.suffix == ".py" or not re.search("(?i)change|history|news", path.name))
    return Counter(word for path in read for word in re.findall(r"\w+", path.read_text("latin-1")))


def definitions(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, str]]:
    """Each with its class. A decorator may register one, so only those that make a method are allowed."""
    for node in body:
        decorators = {ast.unparse(each) for each in getattr(node, "decorator_list", ())}
        if hasattr(node, "decorator_list") and decorators <= {"property", "staticmethod", "classmethod"}:
            yield owner, node.name
        if isinstance(node, ast.ClassDef) and not owner:
            yield from definitions(node.body, node.name)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name) and not owner:
            yield owner, node.targets[0].id


def answer_key(old: Path, new: Path) -> Iterator[tuple[str, str, str]]:
    before, after = words_in(old), words_in(new)
    for file in sorted(old.rglob("*.py")):
        path = file.relative_to(old).as_posix()
        if not _NOT_SHIPPED.search(path) and (new / path).exists():
            for owner, name in definitions(ast.parse(file.read_bytes()).body):
                if before[name] == 1 and not after[name] and not _HOOK.match(name) and (after[owner] or not owner):
                    yield path, owner, name


def ndx_reports(root: Path) -> list[Place]:
    scan = json.loads(subprocess.check_output([NDX, "analyze", root, "--format", "json"]))
    dead = [each for each in scan["findings"] if each["rule"].startswith("dead-")]
    names = ((each["files"][0], each["symbols"][0]["name"] if each.get("symbols") else "") for each in dead)
    return [(path, name.rpartition(".")[2]) for path, name in names]


def vulture_reports(root: Path) -> list[Place]:
    """Without its imports, attributes and unreachable code, which ndx has no rule for."""
    env = os.environ | {"PYTHONPATH": str(FOLDER / "tools")}
    command = [sys.executable, "-m", "vulture", "--config", os.devnull, "."]
    output = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True).stdout
    return re.findall(r"(?m)^(.*?):\d+: unused (?:function|class|method|property|variable) '(\w+)'", output)


def main(names: list[str]) -> None:
    if not (FOLDER / "tools").exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--target", FOLDER / "tools", VULTURE], check=True
        )
    print("| Project | Deleted later | ndx finds | of its reports | vulture finds | of its reports |")
    print("|---" * 6 + "|")
    totals = [0] * 5
    for name in names:
        old, new = (release(name, version) for version in RELEASES[name])
        key = list(answer_key(old, new))
        row = [len(key)]
        for reports in (ndx_reports(old), vulture_reports(old)):
            row += [sum(any((path, each) in reports for each in ("", *names)) for path, *names in key), len(reports)]
        totals = [total + figure for total, figure in zip(totals, row, strict=True)]
        print(f"| {name} {RELEASES[name][0]} |", *(f"{figure:,} |" for figure in row), flush=True)
    print("| All |", *(f"{figure:,} |" for figure in totals))


if __name__ == "__main__":
    main(sys.argv[1:] or list(RELEASES))
