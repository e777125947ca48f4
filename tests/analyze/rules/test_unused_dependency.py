import json

import pytest

from ndx.wiring.scanning import scan_directory
from tests.support.code import write
from tests.support.installed import node_packages, python_packages
from tests.support.javascript import package
from tests.support.scans import of_rule, program


def unused(root, files):
    findings = of_rule("unused-dependency", scan_directory(write(root, files), use_cache=False))
    return {each.symbols[0].name: each.doubt for each in findings}


def node_project(spare, metadata=None, host=None, **fields):
    return {
        "package.json": package(dependencies={"host": "1", spare: "1"}, **fields),
        "main.js": "require('host/start')\n",
        **node_packages({"host": host or {}, spare: metadata or {}}),
    }


def test_a_package_that_only_prose_and_comments_name_is_certain(tmp_path):
    files = {"README.md": "Uses `left-pad`.", "renovate.json": '["left-pad"]', "bin/a.js": "// require('left-pad')"}
    assert unused(tmp_path, node_project("left-pad") | files) == {"left-pad": ""}


@pytest.mark.parametrize(
    "files",
    [
        node_project("spare-cli", {"bin": {"tidy": "a.js"}}, scripts={"lint": "tidy ."}),
        node_project("spare-cli", {"bin": {"tidy": "a.js"}}) | {".github/workflows/ci.yml": "run: npx tidy"},
        node_project("spare", host={"peerDependenciesMeta": {"spare": {"optional": True}}}),
        node_project("eslint-plugin-spare") | {".eslintrc.json": '{"extends": "plugin:spare/all"}'},
        node_project("@kit/eslint-plugin", eslintConfig={"plugins": ["@kit"]}),
        node_project("spare") | {"spare.config.js": ""},
        node_project("spare") | {"main.js": "require('host')({ transport: 'spare' })"},
        node_project("spare") | {"site.css": "@import '~spare/reset.css';"},
        node_project("spare") | {"postcss.config.js": "module.exports = { plugins: { spare: {} } }"},
        node_project("sass") | {"site.scss": ""},
        node_project("@types/host"),
        node_project("spare") | {"tools/package.json": package(name="tools"), "tools/main.js": "require('spare')"},
    ],
)
def test_a_package_is_used_without_an_import(tmp_path, files):
    assert unused(tmp_path, files) == {}


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        (node_project("spare", {"bin": "a.js"}), "has a command"),
        (node_project("spare", host={"dependencies": {"spare": "1"}}), "`host` needs it too"),
        (node_project("host-plugin-spare"), "may load it"),
        (node_project("spare") | {"node_modules/host/package.json": ""}, "`host` is not installed"),
        (node_project("spare") | {"main.js": "require('host'); require(process.argv[2])"}, "at run time"),
        (
            node_project("spare", {"dependencies": {"inner": "1"}})
            | node_packages({"inner": {}})
            | {"main.js": "require('host'); require('inner')"},
            "`inner` is imported but not listed",
        ),
    ],
)
def test_a_package_that_something_unseen_may_need_is_likely(tmp_path, files, doubt):
    (found,) = unused(tmp_path, files).values()
    assert doubt in found


def test_the_lock_file_stands_in_for_an_install(tmp_path):
    locked = {"node_modules/host": {"peerDependencies": {"peer": "1"}}, "node_modules/peer": {"version": "1"}}
    files = {
        "package.json": package(dependencies={"host": "1", "peer": "1", "spare": "1"}),
        "package-lock.json": json.dumps({"packages": {**locked, "node_modules/spare": {"version": "1"}}}),
        "main.js": "require('host')",
    }
    assert unused(tmp_path, files) == {"spare": ""}


def python_project(spare=None, host=None, main="import hostlib"):
    return {
        "pyproject.toml": '[project]\nname = "a"\ndependencies = ["Host>=1", "Spare_Kit"]\n',
        "main.py": program(main),
        **python_packages({"host": {"hostlib.py": "", **(host or {})}, "spare-kit": {"odd.py": "", **(spare or {})}}),
    }


def test_a_python_package_is_known_by_its_import_name(tmp_path):
    assert unused(tmp_path, python_project()) == {"Spare_Kit": ""}
    assert unused(tmp_path, python_project(main="import hostlib, odd")) == {}


@pytest.mark.parametrize(
    "files",
    [
        python_project(host={"hostlib.py": "try:\n    import odd\nexcept ImportError: ..."}),
        python_project(spare={"entry_points.txt": "[host.plugins]\na = odd"}),
        python_project(spare={"entry_points.txt": "[console_scripts]\nserve = odd:a"}) | {"Procfile": "web: serve"},
        python_project(main="import hostlib\nAPPS = ['odd.apps.Config']"),
        python_project(spare={"METADATA": "Requires-Dist: inner"}, main="import hostlib, inner")
        | python_packages({"inner": {"inner.py": ""}}),
    ],
)
def test_a_python_package_is_used_without_an_import(tmp_path, files):
    assert unused(tmp_path, files) == {}


def test_a_python_package_that_another_requires_may_be_a_pin(tmp_path):
    files = python_project(host={"METADATA": "Requires-Dist: spare-kit"})
    assert "fix its version" in unused(tmp_path, files)["Spare_Kit"]


def test_without_an_environment_import_names_are_guessed_and_nothing_is_certain(tmp_path):
    listed = '["PyYAML", "pillow", "beautifulsoup4", "python-dateutil", "requests"]'
    files = {"pyproject.toml": f"[project]\ndependencies = {listed}", "main.py": "import yaml, PIL, bs4, dateutil"}
    assert {name: "not installed" in doubt for name, doubt in unused(tmp_path, files).items()} == {"requests": True}
