import pytest

from ndx.index.table import index_of
from tests.support.code import codebase
from tests.support.javascript import library

MANIFEST = '[project]\nname = "tidy"\ndescription = "Tidies up"\n[project.scripts]\ntidy = "tidy.cli:main"\n'
PROGRAM = {
    "pyproject.toml": MANIFEST,
    "README.md": "Run `tidy .`",
    "tidy/__init__.py": "from tidy.rules import Rule\n",
    "tidy/cli.py": "def main(): pass\n",
    "tidy/rules.py": "__all__ = ['Rule']\nclass Rule: pass\ndef sweep(): pass\ndef polish(): pass\n",
}


@pytest.mark.parametrize(
    ("change", "kind", "reason"),
    [
        ({}, "application", "to be run"),
        ({"docs/plugins.md": "    from tidy import Rule"}, "application", "to be run"),
        ({"pyproject.toml": ""}, "application", "no packaging metadata"),
        ({"pyproject.toml": '[project]\nname = "site"', "manage.py": ""}, "application", "no packaging metadata"),
        ({"README.md": "```\nimport tidy\n```"}, "library", "`README.md` shows how to import it"),
        ({"pyproject.toml": MANIFEST.replace("Tidies up", "A library for tidying")}, "library", "description"),
        ({"pyproject.toml": MANIFEST.partition("[project.scripts]")[0]}, "library", "has no command"),
    ],
)
def test_a_published_program_is_an_application(change, kind, reason):
    found = index_of(codebase(PROGRAM | change)).kind("tidy/cli.py")
    assert found.kind == kind
    assert reason in found.reason


@pytest.mark.parametrize(
    ("manifest", "readme", "kind"),
    [
        ({"main": "cli.js"}, "", "application"),
        ({"main": "api.js"}, "Run `tidy`.", "application"),
        ({"main": "api.js"}, "const tidy = require('tidy')", "library"),
        ({"exports": "./api.js"}, "Run `tidy`.", "library"),
    ],
)
def test_a_package_that_offers_more_than_its_command_is_a_library(manifest, readme, kind):
    files = library({"cli.js": "", "api.js": "", "README.md": readme}, name="tidy", bin="./cli.js", **manifest)
    assert index_of(codebase(files)).kind("cli.js").kind == kind


def test_a_published_application_keeps_the_surface_that_it_declares():
    index = index_of(codebase(PROGRAM | {"docs/hacking.md": "Call `polish()`. We sweep weekly."}))
    assert index.public_names("tidy/rules.py") == {"Rule", "polish"}
    assert index.public_names("tidy/__init__.py") == {"Rule"}
