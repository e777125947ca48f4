"""Loading is observed before and after a patch. The gate's static steps are left out, so this step is on its own."""

import pytest

from ndx.adapters.git.checkout.checkout import open_checkout
from ndx.execute.gate.changes import Changes
from ndx.execute.gate.loading import Loading
from ndx.languages.toolchains import toolchains_for
from ndx.model.patch import Symbol
from tests.support.code import codebase, write
from tests.support.healing import patch_of
from tests.support.javascript import NODE_MODULES, app, tsconfig
from tests.support.repository import repository


@pytest.fixture
def observe(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(NODE_MODULES / ".bin"), prepend=":")

    def run(files, edits, wanted=(), **claims):
        code, patch = codebase(files), patch_of(edits, **claims)
        root = repository(tmp_path / "project", files)
        with open_checkout(root, None, None, print) as checkout, checkout.shell() as shell:
            loading = Loading(checkout, toolchains_for(code, shell))
            return loading.check(Changes(code, code.after(patch), patch), wanted, rewritten=False)

    return run


def reason(loaded):
    assert loaded.refusal or loaded.same, loaded.claims
    return loaded.refusal.reason if loaded.refusal else ""


@pytest.mark.parametrize(("work", "noticed"), [("OWN = [TABLE]", ""), ("TABLE['rate'] = 7", "`TABLE['rate']`")])
def test_what_differs_in_every_run_is_discounted_and_hides_nothing(observe, work, noticed):
    files = {
        "state.py": "import os\nTABLE = {'id': os.urandom(8), os.urandom(8): 1, 'rate': 1}\nprint(TABLE['id'])\n",
        "plugin.py": f"from state import TABLE\n{work}\n",
        "core.py": "import state, plugin\n",
    }
    found = reason(observe(files, {"core.py": "import state\n"}))
    assert noticed in found if noticed else not found


@pytest.mark.parametrize(("second", "noticed"), [("TABLE['b'] = 1", "would be filled in another order"), ("B = 1", "")])
def test_imports_may_change_places_only_where_that_leaves_no_trace(observe, second, noticed):
    files = {
        "state.py": "TABLE = {}\n",
        "a.py": "from state import TABLE\nTABLE['a'] = 1\n",
        "b.py": f"from state import TABLE\n{second}\n",
        "core.py": "import a\nimport b\n",
    }
    found = reason(observe(files, {"core.py": "import b\nimport a\n"}))
    assert noticed in found if noticed else not found


def test_a_module_that_no_import_accounts_for_must_still_load(observe):
    files = {"core.py": "_old = __import__('nigulp'[::-1])\n", "plugin.py": "", "main.py": "import core\n"}
    loaded = observe(files, {"core.py": "\n"}, removed_symbols=frozenset({Symbol("core.py", "_old")}))
    assert "`plugin.py` would no longer load" in reason(loaded)


JOB = "def job(): ...\n"


@pytest.mark.parametrize(("key", "noticed"), [("job.__name__", False), ("job.__module__", True)])
def test_a_moved_function_is_the_same_unless_its_home_is_used(observe, key, noticed):
    table = f"JOBS = {{{key}: job}}\n"
    loaded = observe(
        {"core.py": JOB + table, "main.py": "import core\n"},
        {"core.py": "from jobs import job\n" + table, "jobs.py": JOB},
        moved_symbols={Symbol("core.py", "job"): Symbol("jobs.py", "job")},
    )
    assert ("`JOBS` in `core.py`" in reason(loaded)) == noticed


def test_a_moved_file_takes_its_name_along(observe):
    body = "import logging\nlog = logging.getLogger(__name__)\nclass Tax: ...\n"
    loaded = observe(
        {"shop/__init__.py": "", "shop/tax.py": body, "main.py": "from shop.tax import Tax\n"},
        {"shop/tax.py": None, "shop/duty.py": body, "main.py": "from shop.duty import Tax\n"},
        moved_files={"shop/tax.py": "shop/duty.py"},
    )
    assert loaded.same == {"shop/tax.py", "main.py"}


@pytest.mark.parametrize(
    ("script", "is_seen"), [("import core\nopen('ran', 'w')\n", True), ("open('ran', 'w')\nimport core\n", False)]
)
def test_a_script_counts_as_loaded_only_if_its_imports_come_first(observe, script, is_seen):
    loaded = observe({"core.py": "import os\n", "main.py": script}, {"core.py": "\n"}, ["main.py"])
    assert ("main.py" in loaded.same) == is_seen


@pytest.mark.parametrize("module", ["commonjs", "esnext"])
def test_typescript_loads_as_its_own_build_would_have_it(observe, module):
    files = {
        "tsconfig.json": tsconfig(module=module),
        "shapes.ts": "export interface Shape { size: number }\nexport enum Kind { Round }\nexport const old = 1\n",
        "main.ts": 'export { Shape, Kind } from "./shapes"\n',
    }
    edits = {"shapes.ts": files["shapes.ts"].replace("export const old = 1\n", "")}
    loaded = observe(app(files), edits, removed_symbols=frozenset({Symbol("shapes.ts", "old")}))
    assert loaded.same == {"shapes.ts", "main.ts"}, loaded


def test_what_loads_only_for_a_const_enum_may_stop_loading(observe):
    files = {
        "kinds.ts": "export const enum Kind { Round }\n",
        "shapes.ts": 'import { Kind } from "./kinds"\nexport const round = () => Kind.Round\n',
        "main.ts": 'import "./shapes"\n',
    }
    assert reason(observe(app(files), {"main.ts": "export {}\n"})) == ""


def test_a_django_app_is_set_up_before_its_modules_load(observe, tmp_path, monkeypatch):
    django = "import os\ndef setup():\n    global settings\n    settings = os.environ['DJANGO_SETTINGS_MODULE']\n"
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "site", {"django.py": django})))
    manage = 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n'
    models = "from django import settings\n"
    assert observe({"manage.py": manage, "models.py": f"import os\n{models}"}, {"models.py": models}).same


def test_a_file_that_cannot_be_loaded_is_named(observe):
    loaded = observe({"core.py": "import os\nimport not_installed\n"}, {"core.py": "import not_installed\n"})
    assert loaded.claims[0].startswith("`core.py` could not be loaded alone") and not loaded.same
