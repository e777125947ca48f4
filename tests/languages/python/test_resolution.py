from dataclasses import replace

import pytest

from ndx.languages.codebase import Codebase
from ndx.languages.registry import language_of
from ndx.model.patch import Symbol
from tests.support.code import codebase


def edges(files, path):
    return {(edge.target, edge.kind) for edge in codebase(files).imports(path)}


def targets(files, path):
    return {target for target, _ in edges(files, path)}


def test_folders_without_an_init_file_are_importable():
    files = {"run.py": "import farm.pens.sheep", "farm/pens/sheep.py": "from ..feed import hay", "farm/feed/hay.py": ""}
    assert targets(files, "run.py") == {"farm/pens/sheep.py"}
    assert targets(files, "farm/pens/sheep.py") == {"farm/feed/hay.py"}


@pytest.mark.parametrize("init", [None, "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"])
def test_one_namespace_spans_distributions(init):
    files = {
        "core/pyproject.toml": "[project]\nname = 'core'",
        "core/src/acme/engine.py": "from acme.extras import turbo",
        "extras/pyproject.toml": "[project]\nname = 'extras'",
        "extras/src/acme/extras/turbo.py": "import acme.engine",
    } | ({"core/src/acme/__init__.py": init} if init else {})
    assert targets(files, "core/src/acme/engine.py") == {"extras/src/acme/extras/turbo.py"}
    assert targets(files, "extras/src/acme/extras/turbo.py") == {"core/src/acme/engine.py"}


def test_each_service_has_its_own_package_of_one_name():
    files = {
        f"{service}/{path}": text
        for service in "ab"
        for path, text in {
            "setup.py": "",
            "app/__init__.py": "",
            "app/x.py": "import app.y, app.only_b",
            "app/y.py": "",
        }.items()
    }
    code = codebase(files | {"b/app/only_b.py": ""})
    assert [edge.target for edge in code.imports("a/app/x.py")] == ["a/app/y.py"]
    assert [each.specifier for each in code.links("a/app/x.py").unresolved] == ["app.only_b"]


@pytest.mark.parametrize(
    "manifest",
    [
        {"pyproject.toml": "[tool.setuptools.packages.find]\nwhere = ['code']"},
        {"pyproject.toml": "[tool.poetry]\npackages = [{include = 'ns', from = 'code'}]"},
        {"setup.py": "setup(package_dir={'': 'code'})"},
        {"setup.cfg": "[options]\npackage_dir =\n    =code"},
    ],
)
def test_declared_roots(manifest):
    assert targets({**manifest, "code/ns/a.py": "", "tests/test_a.py": "import ns.a"}, "tests/test_a.py") == {
        "code/ns/a.py"
    }


def test_a_scanned_folder_may_be_the_package_itself():
    code = codebase({"__init__.py": "", "a.py": "import kit.b", "b.py": "from . import a"})
    code = Codebase(replace(code.snapshot, name="kit"), code.config, code.facts, language_of)
    assert [edge.target for path in ("a.py", "b.py") for edge in code.imports(path)] == ["b.py", "a.py"]


def test_a_parent_package_is_no_edge_but_loads_first():
    code = codebase({"run.py": "import p.q.r", "p/__init__.py": "", "p/q/__init__.py": "", "p/q/r.py": ""})
    assert [edge.target for edge in code.imports("run.py")] == ["p/q/r.py"]
    assert code.survey("run.py").loads_first("p/q/r.py") == ("p/__init__.py", "p/q/__init__.py")


@pytest.mark.parametrize(
    ("init", "target"),
    [
        ("", "p/run.py"),
        ("from . import run", "p/run.py"),
        ("run = 1", "p/__init__.py"),
        ("from .run import run", "p/__init__.py"),
    ],
)
def test_a_name_in_a_package_is_its_submodule_unless_the_package_binds_it(init, target):
    assert targets({"p/__init__.py": init, "p/run.py": "def run(): ...", "p/a.py": "from . import run"}, "p/a.py") == {
        target
    }


def test_an_import_of_a_submodule_that_a_function_hides_is_left_alone():
    code = codebase(
        {"p/__init__.py": "from .run import run", "p/run.py": "def run(): ...", "a.py": "import p.run as r"}
    )
    assert list(code.outline("a.py").pinned_imports) == list(code.facts["a.py"].imports)


def test_the_standard_library_wins_inside_a_package_and_loses_beside_a_program():
    files = {"p/__init__.py": "", "p/a.py": "import csv", "p/csv.py": "", "bin/csv.py": ""}
    files["bin/go.py"] = "import csv\nif __name__ == '__main__':\n    pass"
    assert targets(files, "p/a.py") == set()
    assert targets(files, "bin/go.py") == {"bin/csv.py"}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("import b", "eager"),
        ("try:\n    import b\nexcept ImportError:\n    pass", "eager"),
        ("class A:\n    import b", "eager"),
        ("def f():\n    import b", "lazy"),
        ("if __name__ == '__main__':\n    import b", "lazy"),
        ("import typing as t\nif t.TYPE_CHECKING:\n    import b", "type"),
        ("from typing import TYPE_CHECKING as TC\nif TC and x:\n    import b", "type"),
        ("from typing import TYPE_CHECKING as TC\nif TC or x:\n    import b", "eager"),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    pass\nelse:\n    import b", "eager"),
        ("from typing import TYPE_CHECKING\nif not TYPE_CHECKING:\n    pass\nelse:\n    import b", "type"),
        ("from typing import TYPE_CHECKING\nif x:\n    pass\nelif TYPE_CHECKING:\n    import b", "type"),
        ("from typing import *\nif TYPE_CHECKING:\n    import b", "type"),
        ("import typing\n_checking = typing.TYPE_CHECKING\nif _checking:\n    import b", "type"),
        ("from compat import MYPY\nif MYPY:\n    import b", "type"),
        ("if 0:\n    import b", "type"),
        ("MYPY = False\nif MYPY:\n    import b", "type"),
        ("TYPE_CHECKING = True\nif TYPE_CHECKING:\n    import b", "eager"),
        ("DEBUG = False\ndef f():\n    if DEBUG:\n        import b", "lazy"),
        ("from importlib import import_module as get\nget('b')", "lazy"),
        ("__import__('b')", "lazy"),
        ("def f[T = int](x: T): ...\nimport b", "eager"),
    ],
)
def test_kinds_of_import(text, kind):
    assert edges({"a.py": text, "b.py": ""}, "a.py") == {("b.py", kind)}


@pytest.mark.parametrize("text", ["# import b", "'''\nimport b\n'''", "course.import_module('b')"])
def test_what_only_looks_like_an_import(text):
    assert edges({"a.py": text, "b.py": ""}, "a.py") == set()


@pytest.mark.parametrize(
    "call",
    ['f"p.kinds.{x}"', '"p.kinds." + x', '"p.kinds.%s" % x', '"p.kinds.{}".format(x)', 'f".kinds.{x}", __package__'],
)
def test_a_computed_name_reaches_everything_under_its_prefix(call):
    files = {"p/__init__.py": "", "p/a.py": f"import importlib\nimportlib.import_module({call})", "p/kinds/one.py": ""}
    assert codebase(files).links("p/a.py").reached == ("p/kinds/one.py",)


def test_a_stub_only_has_type_imports():
    assert edges({"a.pyi": "import b", "a.py": "", "b.py": "", "b.pyi": ""}, "a.pyi") == {("b.py", "type")}


def test_unpacking_in_a_bare_tuple_is_no_error():
    assert codebase({"a.py": "def f(x):\n    return x, *(each for each in x)\n"}).facts["a.py"].error == ""


def test_a_broken_file_keeps_its_imports_and_gives_the_line():
    code = codebase({"a.py": "x = 1\ndef f(:\n    import b\n", "b.py": ""})
    assert code.facts["a.py"].error == "syntax error on line 2"
    assert [edge.target for edge in code.imports("a.py")] == ["b.py"]


def test_names_are_followed_through_stars_and_aliases():
    code = codebase({"a.py": "from b import *", "b.py": "from c import one as uno", "c.py": "one = 1"})
    assert code.origin(Symbol("a.py", "uno")) == Symbol("c.py", "one")
    assert code.origin(Symbol("a.py", "one")) is None


def test_a_star_import_loads_the_submodules_that_its_package_lists():
    package = {"shapes/__init__.py": "__all__ = ['circle']", "shapes/circle.py": "", "shapes/blob.py": ""}
    code = codebase(package | {"main.py": "from shapes import *"})
    assert [edge.target for edge in code.imports("main.py")] == ["shapes/__init__.py", "shapes/circle.py"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"app/main.py": "import vents\nif __name__ == '__main__': ..."}, ["app/vents.py"]),
        ({"app/main.py": "import vents, fans", "app/fans.py": ""}, ["app/vents.py", "app/fans.py"]),
        # Here `vents` is an installed package, which the module of that name wraps.
        ({"app/main.py": "import vents"}, []),
        ({"app/main.py": "import vents\nif __name__ == '__main__': ...", "app/fans.py": "from . import main"}, []),
    ],
)
def test_a_folder_with_an_init_may_be_an_import_root(files, expected):
    code = codebase({"app/__init__.py": "", "app/vents.py": "", **files})
    assert [edge.target for edge in code.imports("app/main.py")] == expected


def test_src_is_an_import_root_despite_its_init():
    code = codebase({"src/__init__.py": "", "src/shop/__init__.py": "", "tests/test_shop.py": "import shop"})
    assert [edge.target for edge in code.imports("tests/test_shop.py")] == ["src/shop/__init__.py"]
