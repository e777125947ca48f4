"""Each framework has a fixture beside this file: what it uses, and a neighbour that it does not."""

import tomllib
from pathlib import Path

import pytest

from ndx.index.frameworks.catalog import catalog
from tests.support.javascript import app
from tests.support.scans import doubts, program, scanned

RULES = ("dead-module", "dead-symbol", "dead-member")


def project(name, enabled):
    fixture = tomllib.loads((Path(__file__).parent / "frameworks" / f"{name}.toml").read_text())
    framework = catalog()[name]
    packages = framework.enabled_by[:1] if enabled else ()
    paths = [each.partition(":")[0] for each in (*fixture["used"], *fixture["unused"])]
    files = {path: body(path, number) for number, path in enumerate(paths)}
    if framework.language == "python":
        start = {"main.py": program(), "tools.py": program(*(f"import {each}" for each in packages))}
        return fixture, files | start | fixture.get("files", {})
    return fixture, app(files | {"main.js": ""} | fixture.get("files", {}), dependencies=dict.fromkeys(packages, "1"))


def body(path, number):
    if path.endswith((".vue", ".astro")):
        return "<p>Hello</p>\n"
    return f"def work{number}(): pass\n" if path.endswith(".py") else f"export function work{number}() {{}}\n"


@pytest.mark.parametrize("name", catalog())
def test_a_framework_keeps_what_it_uses_and_no_more(name):
    fixture, files = project(name, enabled=True)
    assert set(doubts(scanned(files), RULES)) == set(fixture["unused"])


@pytest.mark.parametrize(
    ("manifest", "is_enabled"),
    [
        ({"requirements/base.txt": "Django>=5  # the site\r\n"}, True),
        ({"pyproject.toml": '[project]\ndependencies = ["django[argon2]"]\n'}, True),
        ({"Pipfile": '[packages]\ndjango = "*"\n'}, True),
        ({"requirements.txt": "# not django\nflask\n"}, False),
    ],
)
def test_a_framework_that_is_declared_need_not_be_imported(manifest, is_enabled):
    fixture, files = project("django", enabled=False)
    files[".rex/config.yml"] = "kind: application\n"
    assert (fixture["used"][0] not in doubts(scanned(files | manifest), RULES)) == is_enabled


@pytest.mark.parametrize("name", ["next", "astro", "django", "unplugin"])
def test_a_framework_that_is_not_in_use_keeps_nothing(name):
    fixture, files = project(name, enabled=False)
    assert fixture["used"][0] in doubts(scanned(files), RULES)
