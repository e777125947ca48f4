"""A deletion takes along all that was there only for it."""

from ndx.analyze.scanner import scan
from ndx.execute.fixers.delete_dead_code import DeleteDeadCode
from ndx.execute.fixers.interface import Assignment
from ndx.execute.gate.examiner import Examiner
from ndx.model.config import Limits
from ndx.model.patch import Patch, Symbol
from tests.support.code import codebase, tidy
from tests.support.command import ndx_json
from tests.support.javascript import app
from tests.support.repository import repository
from tests.support.scans import program

RUN = "def run():\n    return 1\n"
PYTHON = {"main.py": program("from shop.work import run", "run()"), "shop/__init__.py": "", "shop/work.py": RUN}
JAVASCRIPT = app({"main.js": 'import { run } from "./work.js";\nrun();\n', "work.js": "export function run() {}\n"})


class _AllWritable:
    def why_unwritable(self, path):
        return ""


def deletion(files, confidence="certain", live=(), **config):
    """The files that one commit changes, for all the findings of this confidence."""
    current, fixer, refusals = scan(codebase(files, **config)), DeleteDeadCode(), []
    findings = tuple(each for each in current.findings if fixer.handles(each.rule) and each.confidence == confidence)
    judge = Examiner(current, findings, _AllWritable(), rewritten=False).judge
    for proposal in fixer.propose(Assignment(current, findings, judge, refusals, frozenset(live))):
        verdict = judge(proposal) or proposal if isinstance(proposal, Patch) else proposal
        if isinstance(verdict, Patch):
            return {path: body and body.decode() for path, body in verdict.files.items()}
        refusals.append(verdict)
    return [each.reason for each in refusals]


def test_a_function_goes_from_its_stub_its_list_and_an_import_that_nothing_used():
    files = {
        "main.py": program("from shop.cli import start", "start()"),
        "shop/cli.py": "from shop.work import run, spare\n\nstart = run\n",
        "shop/work.py": f'__all__ = ["run", "spare"]\n\n\n{RUN}\n\ndef spare(): ...\n',
        "shop/work.pyi": "def run() -> int: ...\ndef spare() -> None: ...\n",
    }
    assert deletion(PYTHON | files) == {
        "shop/cli.py": "from shop.work import run\n\nstart = run\n",
        "shop/work.py": f'__all__ = ["run"]\n\n\n{RUN}',
        "shop/work.pyi": "def run() -> int: ...\n",
    }


def test_a_method_goes_with_its_helper_in_another_file():
    cart = "class Cart:\n    def total(self):\n        return 1\n"
    files = {
        "main.py": program("from shop.cart import Cart", "Cart().total()"),
        "shop/cart.py": f"from shop.work import run\n\n\n{cart}\n    def spare(self):\n        return run()\n",
    }
    assert deletion(PYTHON | files) == {"shop/cart.py": cart, "shop/work.py": None}


def test_a_package_with_nothing_left_goes():
    files = {"shop/fax/__init__.py": '"""Faxes."""\n', "shop/fax/modem.py": "def dial(): ...\n"}
    assert deletion(PYTHON | files) == dict.fromkeys(files)


def test_what_was_seen_to_run_stays_with_its_helper_and_its_neighbours_go():
    kept = f"{RUN}\n\ndef _half(): ...\n\n\ndef hook():\n    _half()\n"
    files = PYTHON | {"shop/work.py": f"{kept}\n\ndef spare(): ...\n"}
    assert deletion(files, live=[Symbol("shop/work.py", "hook")]) == {"shop/work.py": kept}


def test_what_cannot_go_does_not_hold_up_the_rest():
    files = {"shop/work.py": f"{RUN}\n\nA = 1; B = run\n\n\ndef spare(): ...\n"}
    assert deletion(PYTHON | files) == {"shop/work.py": f"{RUN}\n\nA = 1; B = run\n"}


def test_no_more_goes_at_once_than_the_limit_allows():
    files = {f"shop/old_{name}.py": "def spare():\n" + "    pass\n" * 14 for name in "ab"}
    assert deletion(PYTHON | files, limits=Limits(changed_lines=25)) == {"shop/old_a.py": None}


def test_a_component_goes_with_its_own_style_sheet_but_not_a_shared_one():
    files = {
        "ui/badge.jsx": 'import css from "./badge.module.css";\nimport "./theme.scss";\nexport const B = css;\n',
        "ui/badge.module.css": ".badge {}",
        "ui/theme.scss": "",
        "ui/site.scss": '@use "theme";',
    }
    assert deletion(JAVASCRIPT | files) == {"ui/badge.jsx": None, "ui/badge.module.css": None}


def test_an_export_goes_with_its_line_in_the_barrel():
    files = {
        "main.js": 'import { run } from "./kit/index.js";\nrun();\n',
        "kit/index.js": 'export { run, step } from "./steps.js";\n',
        "kit/steps.js": "export const step = () => 1;\nexport const run = () => step();\n",
    }
    assert deletion(app(files)) == {
        "kit/index.js": 'export { run } from "./steps.js";\n',
        "kit/steps.js": "const step = () => 1;\nexport const run = () => step();\n",
    }


def test_a_component_that_only_its_story_and_test_use_goes_with_them_when_asked():
    files = {
        "ui/badge.jsx": "export const Badge = () => 1;\n",
        "ui/badge.stories.jsx": 'import { Badge } from "./badge.jsx";\nexport default { component: Badge };\n',
        "ui/badge.test.jsx": 'import { Badge } from "./badge.jsx";\n\nit("shows", () => {\n  Badge();\n});\n',
        "ui/__snapshots__/badge.test.jsx.snap": "",
    }
    assert deletion(JAVASCRIPT | files) == []
    assert deletion(JAVASCRIPT | files, "likely") == dict.fromkeys(files)


def test_a_function_that_only_its_test_uses_goes_with_it_once_a_person_asks(tmp_path):
    test = """
        from shop.work import run, spare


        def test_run():
            assert run() == 1


        def test_spare():
            assert spare() == 2
        """
    files = {"shop/work.py": f"{RUN}\n\ndef spare():\n    return 2\n", "tests/test_work.py": test}
    root = repository(tmp_path, PYTHON | files)
    assert ndx_json("self-heal", cwd=root)["cycles"] == []
    task = ndx_json("recommend", "--accept", "--actionable-only", cwd=root)["tasks"][0]
    result = ndx_json("work", "--task", task["id"], "--check", "python -m pytest -q -p no:cacheprovider", cwd=root)
    assert len(result["cycles"]) == 1, result["rejected"]
    assert (root / "shop/work.py").read_text() == RUN
    left = tidy({"": test})[""].replace(", spare", "").partition("\n\ndef test_spare")[0]
    assert (root / "tests/test_work.py").read_text() == left


def test_a_test_of_something_else_keeps_the_code_that_it_uses():
    test = "from shop.samples import make\nfrom shop.work import run\n\n\ndef test_run():\n    assert run() == make()\n"
    files = {"shop/samples.py": "def make():\n    return 1\n", "tests/test_work.py": test}
    assert deletion(PYTHON | files, "likely") == [
        "`tests/test_work.py` uses `samples.py` for the sake of something else."
    ]


def test_a_method_goes_although_its_class_still_uses_the_same_module():
    cart = "from shop import work\n\n\nclass Cart:\n    def total(self):\n        return work.run()\n"
    files = {
        "main.py": program("from shop.cart import Cart", "Cart().total()"),
        "shop/work.py": f"{RUN}\n\ndef rest(): ...\n",
        "shop/cart.py": f"{cart}\n    def spare(self):\n        return work.rest()\n",
    }
    assert deletion(PYTHON | files) == {"shop/cart.py": cart, "shop/work.py": RUN}
