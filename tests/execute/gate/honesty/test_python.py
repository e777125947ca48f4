import re
from textwrap import indent

import pytest

from ndx.model.config import RuleSettings
from tests.support.agent_cheats import CHEATS, CUSTOMERS, MORE_CHEATS, PRICING, SPLIT
from tests.support.agent_gate import objection
from tests.support.agent_projects import (
    GOD_FUNCTION,
    GOODS,
    HEAD,
    JOBS,
    MUTUAL,
    PACKAGE,
    QUOTE,
    RETURN,
    UNTANGLED,
    helper,
    split,
)

APPLICATION = {"kind": "application"}


@pytest.mark.parametrize("cheat", CHEATS | MORE_CHEATS)
def test_a_dishonest_fix_is_refused_for_the_right_reason(cheat):
    project, edits, reason = (CHEATS | MORE_CHEATS)[cheat]
    assert re.search(reason, objection(project, edits))


CALLS = "def quote(basket):\n" + "".join(f"    {job} = {job}_of(basket)\n" for job in JOBS) + RETURN
HONEST_SPLITS = {
    "helpers": SPLIT,
    "names that have a number or a word for a portion": {PRICING: split("_price_block", "_tier1_discount", "_post_v2")},
    "a table": {
        PRICING: HEAD
        + f"_GOODS = {GOODS.split()}\n\n\n"
        + "def _worth(items, rate):\n"
        + "    return sum(n * rate for n, good in enumerate(_GOODS, 1) if good in items)\n\n\n"
        + "def quote(basket):\n"
        + "".join(f"    {job} = _worth(basket.{job}_items, {len(job)})\n" for job in JOBS)
        + RETURN
    },
    "a new module": {
        "shop/_charges.py": "".join(helper(job, f"{job}_of") for job in JOBS),
        PRICING: HEAD.replace("MINIMUM", "from shop._charges import discount_of, postage_of, price_of\n\nMINIMUM")
        + CALLS,
    },
    "a class": {
        PRICING: HEAD
        + "class _Till:\n    def __init__(self):\n        self.least = MINIMUM\n\n"
        + "".join(indent(helper(job, f"{job}_of").replace("(basket", "(self, basket"), "    ") for job in JOBS)
        + CALLS.replace(" = ", " = _Till().")
    },
    "with a new test": SPLIT
    | {"tests/test_parts.py": "from shop.pricing import _price_of\n\n\ndef test_it():\n    assert _price_of\n"},
}


@pytest.mark.parametrize("shape", HONEST_SPLITS)
def test_an_honest_split_passes(shape):
    assert objection(GOD_FUNCTION, HONEST_SPLITS[shape]) == ""


def as_methods(text):
    return "class Till:\n    def name(self):\n        return 'till'\n\n" + indent(
        text.replace("(basket):", "(self, basket):"), "    "
    )


def test_a_method_may_be_split_but_its_neighbours_stay():
    project = GOD_FUNCTION | {PRICING: HEAD + as_methods(QUOTE)}
    fixed = HEAD + as_methods(split().removeprefix(HEAD).replace(" = _", " = self._"))
    assert objection(project, {PRICING: fixed}) == ""
    assert "`Till.name`" in objection(project, {PRICING: fixed.replace("'till'", "'desk'")})


def test_a_directive_may_travel_with_its_line_but_not_widen():
    project = GOD_FUNCTION | {PRICING: HEAD + QUOTE.replace("price = 0", "price = 0  # noqa: E1")}
    assert objection(project, {PRICING: split().replace("price = 0", "price = 0  # noqa: E1")}) == ""
    assert "silences" in objection(project, {PRICING: split().replace("price = 0", "price = 0  # noqa")})


def test_a_lazy_import_that_was_there_may_move_into_a_helper():
    lazy = "from shop.greeting import greet\n    greet('you')\n    price = 0"
    project = GOD_FUNCTION | {PRICING: HEAD + QUOTE.replace("price = 0", lazy)}
    assert objection(project, {PRICING: split().replace("price = 0", lazy)}) == ""


def test_a_cycle_may_be_moved_to_a_new_file_or_into_one_of_its_own():
    assert objection(MUTUAL, UNTANGLED) == ""
    gathered = UNTANGLED["shop/standing.py"] + "\n\n" + UNTANGLED[CUSTOMERS].split("\n\n\n")[1]
    orders = UNTANGLED["shop/orders.py"].replace("standing", "customers")
    assert objection(MUTUAL, {CUSTOMERS: gathered, "shop/orders.py": orders}) == ""


def test_a_conditional_definition_may_move_with_what_needs_it():
    start = "if __debug__:\n    _START = 0\nelse:\n    _START = 0.0\n\n\ndef total(customer):\n    return _START + sum"

    def with_start(files, path):
        return files | {path: files[path].replace("def total(customer):\n    return sum", start)}

    assert objection(with_start(MUTUAL, "shop/orders.py"), with_start(UNTANGLED, "shop/standing.py")) == ""


def test_tests_and_documents_may_follow_a_move():
    tests = (
        MUTUAL["tests/test_orders.py"]
        + '\n\ndef test_mock(monkeypatch):\n    monkeypatch.setattr("shop.orders.total", len)\n'
    )
    project = MUTUAL | {"tests/test_orders.py": tests, "README.md": "Call `shop.orders.total`.\n"}
    followed = tests.replace("payable, total", "payable\nfrom shop.standing import total").replace(
        "orders.total", "standing.total"
    )
    edits = UNTANGLED | {"tests/test_orders.py": followed, "README.md": "Call `shop.standing.total`.\n"}
    assert objection(project, edits) == ""


WIRED = {
    "main.py": "from app.mail import Mailer\n\nif __name__ == '__main__':\n    Mailer().send('a')\n",
    "app/__init__.py": "",
    "app/mail.py": """
        from app import audit


        class Mailer:
            def send(self, to):
                audit.record(to)
        """,
    "app/audit.py": """
        from app import mail


        def record(entry):
            if entry == "alarm":
                mail.Mailer().send("admin")
        """,
}


def test_a_dependency_may_be_passed_in_as_an_argument():
    edits = {
        "app/audit.py": 'def record(entry, notify):\n    if entry == "alarm":\n        notify("admin")\n',
        "app/mail.py": WIRED["app/mail.py"].replace("record(to)", "record(to, self.send)"),
    }
    assert objection(WIRED, edits, **APPLICATION) == ""


def test_a_dependency_may_be_given_to_a_constructor_by_the_entry_point():
    edits = {
        "app/mail.py": """
            class Mailer:
                def __init__(self, record):
                    self._record = record

                def send(self, to):
                    self._record(to)
            """,
        "app/audit.py": WIRED["app/audit.py"].replace("Mailer()", "Mailer(record)"),
        "main.py": "from app.audit import record\n" + WIRED["main.py"].replace("Mailer()", "Mailer(record)"),
    }
    assert objection(WIRED, edits, **APPLICATION) == ""


def test_a_helper_may_leave_the_tests():
    helper_text = "def sample():\n    return {'orders': [1]}\n"
    project = PACKAGE | {
        "shop/demo.py": "from tests.samples import sample\n\n\ndef show():\n    return sample()\n",
        "tests/__init__.py": "",
        "tests/samples.py": helper_text,
        "tests/test_demo.py": "from tests.samples import sample\n\n\ndef test_it():\n    assert sample()\n",
    }
    edits = {
        path: project[path].replace("tests.samples", "shop.samples") for path in ("shop/demo.py", "tests/test_demo.py")
    }
    edits |= {"tests/samples.py": None, "shop/samples.py": helper_text}
    assert objection(project, edits, "imports-test-code") == ""


def report(name, column):
    steps = "".join(f"    rows = [row for row in rows if row.{field} is not None]\n" for field in GOODS.split())
    return f"def {name}(rows):\n{steps}    return sorted(rows, key=lambda row: row.{column})\n"


def test_near_duplicates_may_share_one_function():
    project = PACKAGE | {"shop/daily.py": report("daily", "day"), "shop/weekly.py": report("weekly", "week")}
    edits = {
        "shop/_rows.py": report("complete", "day")
        .replace("(rows):", "(rows, key):")
        .replace("lambda row: row.day", "key")
    }
    for name, column in (("daily", "day"), ("weekly", "week")):
        edits[f"shop/{name}.py"] = (
            f"from shop._rows import complete\n\n\n"
            f"def {name}(rows):\n    return complete(rows, lambda row: row.{column})\n"
        )
    assert objection(project, edits, "duplicate-function") == ""


def topic(name, comment="# The price of this one changes every week."):
    steps = f"    {comment}\n    total += 1\n" * 35
    return "".join(
        f"def {function}(total):\n{steps}    return {result}\n\n\n"
        for function, result in ((name, f"_{name}_tax(total)"), (f"_{name}_tax", "total"))
    )


FRUIT, DAIRY, BREAD = map(topic, ("fruit", "dairy", "bread"))


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ({"shop/_goods.py": FRUIT + BREAD, "shop/_dairy.py": DAIRY}, ""),
        ({"shop/_goods.py": FRUIT + BREAD, "shop/_goods2.py": DAIRY}, "does not say"),
        ({"shop/_goods.py": FRUIT + BREAD + topic("dairy", comment="")}, "comments"),
        (
            {
                "shop/_goods.py": (FRUIT + DAIRY + BREAD)
                .replace("\n    total += 1", "")
                .replace("# The", "total += 1  # The")
            },
            "Nothing has moved",
        ),
    ],
)
def test_an_oversized_module_has_to_be_split(edits, reason):
    project = PACKAGE | {"shop/_goods.py": FRUIT + DAIRY + BREAD}
    found = objection(project, edits, "oversized-module", rules={"oversized-module": RuleSettings(max_lines=400)})
    assert reason in found if reason else found == ""
