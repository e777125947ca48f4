"""With the real npm and uv, on packages that lie in the project: no registry is asked."""

import json
import subprocess
import tarfile
import zipfile

import pytest

from ndx.languages.javascript.edits.manifest import without_packages
from ndx.languages.python.requirements import without_requirements
from tests.support.code import write
from tests.support.command import ndx_json
from tests.support.installed import python_packages
from tests.support.repository import git, repository
from tests.support.scans import program

OFFLINE = {"npm_config_offline": "true", "npm_config_update_notifier": "false", "UV_OFFLINE": "1"}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)


def heal(root):
    return ndx_json("self-heal", "--rule", "unused-dependency", "--check", "true", cwd=root)


def added_lines(root, path):
    return [line for line in git(root, "show", "--format=", "--", path).splitlines()[4:] if line.startswith("+")]


@pytest.fixture
def npm_project(tmp_path):
    root = write(tmp_path / "shop", {"main.js": "require('used')\n", ".gitignore": "node_modules\n"})
    for name in ("spare", "used"):
        write(tmp_path, {"package/package.json": json.dumps({"name": name, "version": "1.0.0"})})
        with tarfile.open(root / f"{len(name)}.tgz", "w:gz") as archive:
            archive.add(tmp_path / "package", "package")
    manifest = {"name": "shop", "private": True, "dependencies": {"spare": "file:5.tgz", "used": "file:4.tgz"}}
    write(root, {"package.json": json.dumps(manifest, indent=2) + "\n"})
    subprocess.run(["npm", "install", "--package-lock-only", "--no-audit"], cwd=root, check=True, capture_output=True)
    return root


def test_npm_takes_the_package_out_of_its_lock_file(npm_project):
    (cycle,) = heal(repository(npm_project, {}))["cycles"]
    assert cycle["fixer"] == "remove-dependency"
    for path in ("package.json", "package-lock.json"):
        text = (npm_project / path).read_text()
        assert ("spare" in text, "used" in text, added_lines(npm_project, path)) == (False, True, [])


def test_a_lock_file_that_is_out_of_date_is_left_alone(npm_project):
    stale = (npm_project / "package-lock.json").read_text().replace('"shop"', '"old-name"')
    result = heal(repository(npm_project, {"package-lock.json": stale}))
    assert result["cycles"] == []
    assert "`npm` changes `package-lock.json` as it is" in result["rejected"][0]["reason"]


def test_uv_takes_the_package_out_of_its_lock_file(tmp_path):
    manifest = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\n'
    manifest += 'dependencies = [\n  "spare",  # for faxes\n  "used",\n]\n'
    manifest += '[tool.uv]\nno-index = true\nfind-links = ["wheels"]\n'
    installed = python_packages({"spare": {"spare.py": ""}, "used": {"used.py": ""}})
    write(tmp_path, {"pyproject.toml": manifest, "main.py": program("import used"), "wheels/.keep": ""})
    for name in ("spare", "used"):
        with zipfile.ZipFile(tmp_path / f"wheels/{name}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    subprocess.run(["uv", "lock"], cwd=tmp_path, check=True, capture_output=True)
    result = heal(repository(tmp_path, {".gitignore": ".venv\n", **installed}))
    assert len(result["cycles"]) == 1, result["rejected"]
    assert (tmp_path / "pyproject.toml").read_text() == manifest.replace('  "spare",  # for faxes\n', "")
    assert "spare" not in (tmp_path / "uv.lock").read_text()


def test_every_other_byte_of_a_manifest_stays():
    source = b'\xef\xbb\xbf{\r\n\t"dependencies": {\r\n\t\t"a": "1",\r\n\t\t"b": "1"\r\n\t},'
    source += b'\r\n\t"devDependencies": {"c": "1"}\r\n}'
    assert without_packages(source, ["b", "c"]) == b'\xef\xbb\xbf{\r\n\t"dependencies": {\r\n\t\t"a": "1"\r\n\t}\r\n}'
    poetry = b"[tool.poetry.dependencies]\r\n# ours\r\na  = '1'\r\nB_c = {version = '1'}\r\n"
    assert without_requirements(poetry, ["b-c"]) == b"[tool.poetry.dependencies]\r\n# ours\r\na  = '1'\r\n"
