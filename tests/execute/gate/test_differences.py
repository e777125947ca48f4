"""What a fingerprint can tell apart. Each project drops the import of a plug-in, which did some work or none."""

import pytest

from ndx.adapters.process.shell import LocalShell
from ndx.execute.gate.changes import Changes
from ndx.execute.gate.differences import differences
from ndx.execute.gate.explained import Explained
from ndx.languages.toolchains import toolchains_for
from tests.support.code import codebase, write
from tests.support.healing import patch_of
from tests.support.javascript import app


@pytest.fixture
def dropping(tmp_path):
    def run(files, path, text):
        before, patch = codebase(files), patch_of({path: text})
        changes = Changes(before, before.after(patch), patch)
        with LocalShell(write(tmp_path, files)) as shell:
            (toolchain,) = toolchains_for(before, shell)
            old = toolchain.load(before, [path])[path]
            write(tmp_path, {path: text})
            new = toolchain.load(changes.after, [path])[path]
        assert (old.error, new.error) == ("", "")
        return "; ".join(map(str, differences(old, new, Explained(changes, rewritten=False))))

    return run


PYTHON_STATE = """
    import argparse, functools, os, uuid
    RATES, MODE, rows, parser = {"a": [1]}, "plain", iter([1, 2]), argparse.ArgumentParser()
    class Base:
        __slots__ = ("size",)
        kinds = set()
    box = Base()
    class Shelf:
        @functools.cached_property
        def width(self):
            return 2
    shelf = Shelf()
    def counter():
        seen = []
        return lambda: seen.append(1)
    count = counter()
    """


@pytest.mark.parametrize(
    ("work", "noticed"),
    [
        ("OWN = [state.RATES, state.shelf.width]; OWN.append(3)", ""),
        ("table = state.RATES; table['a'][0] = 7", "`RATES['a'][0]` in `app/state.py` would be different"),
        ("vars(state)['MO' + 'DE'] = 'fancy'", "`MODE` in `app/state.py`"),
        ("state.extra = 1", "`extra` in `app/state.py` would be missing"),
        ("next(state.rows)", "`rows.left`"),
        ("state.Base.kinds.add(int)", "`Base.kinds` in `app/state.py` would lose an entry"),
        ("state.box.size = 1", "`box`"),
        ("state.count()", "`count.seen`"),
        ("state.parser.add_argument('--fast')", "`parser."),
        ("print('ready')", "line 1 of what it prints"),
        ("state.os.environ['APP_MODE'] = 'x'", "the environment"),
        ("state.uuid.uuid5 = lambda *_: 1", "`uuid5` in `uuid`"),
        ("open('/dev/null', 'w')", "the list of files and programs that it opens"),
    ],
)
def test_python_work_that_a_dropped_import_no_longer_does(dropping, work, noticed):
    files = {
        "app/__init__.py": "",
        "app/state.py": PYTHON_STATE,
        "app/plugin.py": f"from app import state\n{work}\n",
        "app/core.py": "from app import state, plugin\n",
    }
    found = dropping(files, "app/core.py", "from app import state\n")
    assert noticed in found if noticed else not found


NODE_STATE = """
    class Store { #items = []; add(item) { this.#items.push(item) } }
    const table = { rates: new Map() };
    const store = new Store(), count = (() => { let seen = 0; return () => ++seen })();
    let mode = "plain";
    function setMode(value) { mode = value }
    """
SYSTEMS = {
    "js": ("const {{ {} }} = require('./{}');", "require('./{}');", "module.exports = {{ {} }};"),
    "mjs": ("import {{ {} }} from './{}.mjs';", "import './{}.mjs';", "export {{ {} }};"),
}


@pytest.mark.parametrize(
    ("system", "work", "noticed"),
    [
        *((system, "const own = [table]; own.push(1)", "") for system in SYSTEMS),
        ("js", "const alias = table.rates; alias.set('a', 7)", "`table.rates` in `state.js` would lose an entry"),
        ("mjs", "setMode('fancy')", "`mode` in `state.mjs` would be different"),
        ("mjs", "store.add(1)", "`store.#items`"),
        ("js", "count()", "`count.seen`"),
        ("mjs", "Array.prototype.last = () => 1", "`Array.prototype.last`"),
        ("js", "require('path').join = () => 1", "`path.join`"),
    ],
)
def test_node_work_that_a_dropped_import_no_longer_does(dropping, system, work, noticed):
    named, bare, export = SYSTEMS[system]
    names = "table, store, count, setMode"
    files = {
        f"state.{system}": NODE_STATE + export.format(names),
        f"plugin.{system}": f"{named.format(names, 'state')}\n{work}\n",
        f"core.{system}": f"{bare.format('state')}\n{bare.format('plugin')}\n",
    }
    found = dropping(app(files), f"core.{system}", bare.format("state"))
    assert noticed in found if noticed else not found
