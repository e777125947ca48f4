"""Cycles that go by editing imports alone."""

import pytest

from tests.support.fixing import fix

OWNER = {
    "zoo/__init__.py": "",
    "zoo/keeper.py": """
        class Keeper:
            def round(self):
                from zoo.pen import feed

                return feed(self), Keeper
        """,
}
NO_MOVES = ("unused-import", "type-only-import", "direct-import")
POSTPONED = "from __future__ import annotations\n"


def pen(text, tested=False, **others):
    """`pen.py` imports `Keeper`, and `keeper.py` needs `feed` from it."""
    return fix(
        {**OWNER, "zoo/pen.py": text, **{f"{name}.py": body for name, body in others.items()}},
        fixers=NO_MOVES,
        tested=tested,
    )


def test_only_the_annotations_concerned_are_quoted_and_the_lazy_import_comes_up():
    outcome = pen('''
        """Pens."""

        import os
        from dataclasses import dataclass

        from zoo.keeper import Keeper


        @dataclass
        class Meal:
            grams: int


        def feed(keeper: Keeper | None, meal: Meal = None) -> Keeper:
            last: Keeper = keeper
            return os.sep
        ''')
    outcome.expect(
        {
            "zoo/pen.py": '''
                """Pens."""

                import os
                from dataclasses import dataclass
                from typing import TYPE_CHECKING

                if TYPE_CHECKING:
                    from zoo.keeper import Keeper


                @dataclass
                class Meal:
                    grams: int


                def feed(keeper: "Keeper | None", meal: Meal = None) -> "Keeper":
                    last: Keeper = keeper
                    return os.sep
                ''',
            "zoo/keeper.py": """
                from zoo.pen import feed


                class Keeper:
                    def round(self):
                        return feed(self), Keeper
                """,
        }
    )
    assert outcome.patches[0].technique == "type-only-import"


def test_a_type_import_joins_the_block_that_is_there():
    head = f"{POSTPONED}\nimport typing as t\n\n"
    tail = "\n\ndef feed(keeper: Keeper, a: Ant, z: Zebra): ...\n"
    block = "if t.TYPE_CHECKING:\n    from .ant import Ant\n{}    from .zebra import Zebra\n"
    outcome = pen(f"{head}from .keeper import Keeper\n\n{block.format('')}{tail}")
    assert outcome.changed["zoo/pen.py"] == head + block.format("    from .keeper import Keeper\n") + tail


@pytest.mark.parametrize(
    "use",
    [
        "import pydantic\nclass Base(pydantic.BaseModel): ...\nclass Visit(Base):\n    by: Keeper",
        "import functools\n@functools.singledispatch\ndef show(keeper: Keeper): ...",
        "from web import route\n@route\ndef show() -> Keeper: ...",
        "from di import inject\n@inject\nclass Round:\n    def __init__(self, keeper: Keeper): ...",
        "from dataclasses import InitVar, dataclass\n@dataclass\nclass Visit:\n    by: InitVar[Keeper]",
        "from sqlalchemy.orm import Mapped\nclass Staffed:\n    by: Mapped[Keeper]",
        "from orm import Model\nclass Staffed:\n    by: Keeper\nclass Visit(Staffed, Model): ...",
        "Staff = list[Keeper]",
        "class Vet(Keeper): ...",
        "import typing\ndef show(keeper: Keeper): ...\ndef wire(): return typing.get_type_hints(show)",
        "import typer\ndef show(keeper: Keeper): ...\ndef main(): typer.run(show)",
    ],
)
def test_annotations_that_may_be_evaluated_keep_their_import(use):
    assert pen(f"{POSTPONED}from zoo.keeper import Keeper\n{use}\ndef feed(keeper): ...\n").changed == {}


def test_a_dataclass_field_is_turned_into_a_string_only_where_nobody_can_look():
    text = "from dataclasses import dataclass\nfrom zoo.keeper import Keeper\n@dataclass\nclass Visit:\n"
    text += "    by: Keeper\ndef feed(keeper): ...\n"
    reader = "from dataclasses import fields\ndef kinds(cls): return [each.type for each in fields(cls)]\n"
    assert '    by: "Keeper"\n' in pen(text).changed["zoo/pen.py"]
    assert pen(text, forms=reader).changed == {}
    assert pen(text, setup="from setuptools import setup\nsetup(name='zoo')\n").changed == {}


@pytest.mark.parametrize(
    ("annotation", "quoted"),
    [("list[Keeper]", '"list[Keeper]"'), ("dict[\n    str,\n    Keeper,\n]", 'dict[\n    str,\n    "Keeper",\n]')],
)
def test_an_annotation_that_holds_the_class_in_a_builtin_is_quoted(annotation, quoted):
    outcome = pen(f"from zoo.keeper import Keeper\ndef feed(keepers: {annotation}): ...\n")
    assert f"def feed(keepers: {quoted}): ..." in outcome.changed["zoo/pen.py"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from . import a, keeper, z\n", "from . import a, z\n"),
        ("from . import keeper, a, z\n", "from . import a, z\n"),
        ("from . import (a, z,\n    keeper)\n", "from . import (a, z)\n"),
        (
            "from . import (\n    a,  # first\n    keeper,  # staff\n    z,\n)\n",
            "from . import (\n    a,  # first\n    z,\n)\n",
        ),
        ("from . import a, z\nimport zoo.keeper as k\n", "from . import a, z\n"),
    ],
)
def test_an_unused_name_leaves_its_list(before, after):
    body = "\n\ndef feed(keeper):\n    return keeper, a.ONE, z.ONE\n"
    outcome = fix({**OWNER, "zoo/a.py": "ONE = 1", "zoo/z.py": "ONE = 1", "zoo/pen.py": before + body})
    assert outcome.changed["zoo/pen.py"] == after + body


@pytest.mark.parametrize(
    ("imports", "reason"),
    [
        ("import zoo.keeper  # noqa: F401", "kept on purpose"),
        ("try:\n    from zoo.keeper import Keeper\nexcept ImportError:\n    Keeper = None", "conditional"),
        ("from zoo.keeper import *", "star import"),
        ("import os; import zoo.keeper", "more than one statement"),
    ],
)
def test_special_imports_stay(imports, reason):
    pen(f"{imports}\ndef feed(keeper): ...\n").expect_refusal(reason)


@pytest.mark.parametrize(
    "user",
    [
        "from zoo.pen import Keeper",
        "from zoo.pen import *\nKeeper()",
        "import zoo.pen\nzoo.pen.Keeper()",
        "from unittest.mock import patch\npatch('zoo.pen.Keeper')",
        "from zoo import pen\ndef get(name): return getattr(pen, name)",
    ],
)
def test_an_import_that_another_file_counts_on_stays(user):
    assert pen("from zoo.keeper import Keeper\ndef feed(keeper): ...\n", other=user).changed == {}


def test_an_import_stays_if_its_target_registers_something():
    files = {
        "main.py": "import codec\nif __name__ == '__main__':\n    print(codec.CODECS)\n",
        "codec.py": "CODECS = {}\nimport morse\n",
        "morse.py": "import codec\ncodec.CODECS['morse'] = 1\n",
    }
    fix(files).expect_refusal("changes `CODECS` on load")


def test_an_import_stays_if_dotted_access_elsewhere_relies_on_it():
    files = {
        "main.py": "import zoo.pen\nif __name__ == '__main__':\n    zoo.keeper.Keeper()\n",
        "zoo/pen.py": "import zoo.keeper\ndef feed(keeper): ...\n",
    }
    fix(OWNER | files, fixers=NO_MOVES).expect_refusal("having been loaded")


KIT = {
    "pyproject.toml": "[project]\nname = 'kit'",
    "kit/__init__.py": "from .saw import cut\nfrom .units import INCH as UNIT\nfrom .units import to_mm\n",
    "kit/units.py": "INCH = 25.4\n\n\ndef to_mm(inches):\n    return inches * INCH\n",
}


def test_names_come_from_their_module_not_through_the_package():
    body = "\n\ndef cut(length):\n    return to_mm(length) - UNIT\n"
    outcome = fix(KIT | {"kit/saw.py": "from . import UNIT, to_mm\n" + body})
    outcome.expect({"kit/saw.py": "from .units import INCH as UNIT\nfrom .units import to_mm\n" + body})
    assert outcome.patches[0].technique == "direct-import"


def test_attributes_of_the_package_become_names():
    outcome = fix(
        KIT | {"kit/saw.py": "import math\n\nimport kit\n\n\ndef cut(n):\n    return math.ceil(kit.to_mm(n))\n"}
    )
    outcome.expect(
        {"kit/saw.py": "import math\n\nfrom kit.units import to_mm\n\n\ndef cut(n):\n    return math.ceil(to_mm(n))\n"}
    )


def test_a_name_that_is_taken_is_reached_through_its_module():
    outcome = fix(KIT | {"kit/saw.py": "import kit\n\n\ndef cut(to_mm):\n    return kit.to_mm(to_mm)\n"})
    outcome.expect({"kit/saw.py": "from kit import units\n\n\ndef cut(to_mm):\n    return units.to_mm(to_mm)\n"})


@pytest.mark.parametrize("mock", ["patch('kit.to_mm')", "patch.object(kit, 'to_mm')", "kit.to_mm = None"])
def test_a_mock_on_the_package_keeps_its_effect(mock):
    files = {
        "kit/saw.py": "import kit\ndef cut(n):\n    return kit.to_mm(n)\n",
        "tests/test_saw.py": f"import kit\n{mock}",
    }
    assert fix(KIT | files).changed == {}


def test_a_lazy_import_of_something_heavy_stays_in_its_function():
    files = {
        "kit/units.py": "import numpy\n\nINCH = 1\n\n\ndef to_mm(n):\n    return numpy.array(n)\n",
        "kit/__init__.py": "from .saw import cut\n\n\ndef mm(n):\n    return n\n",
        "kit/api.py": "from .saw import cut\nfrom .units import to_mm as to_mm\n\n\ndef go():\n    return cut(1)\n",
        "kit/saw.py": "def cut(n):\n    from .api import to_mm\n\n    return to_mm(n)\n",
    }
    fix(KIT | files).expect({"kit/saw.py": "def cut(n):\n    from .units import to_mm\n\n    return to_mm(n)\n"})


def test_only_the_named_fixers_are_used():
    fix({**OWNER, "zoo/pen.py": "import zoo.keeper\ndef feed(k): ...\n"}, fixers=["type-only-import"]).expect_refusal(
        "`unused-import`"
    )


def test_a_name_that_a_module_only_borrows_is_taken_from_its_source():
    files = {
        "trip/__init__.py": "",
        "trip/plan.py": "from math import ceil\n\nfrom trip.fuel import litres\n\nPLAN = ceil(litres(9))\n",
        "trip/fuel.py": "from trip.plan import ceil\n\n\ndef litres(km):\n    return ceil(km / 4)\n",
    }
    fix(files, fixers=NO_MOVES).expect({"trip/fuel.py": files["trip/fuel.py"].replace("trip.plan", "math")})


@pytest.mark.parametrize(("rest", "is_plain"), [("", True), ("def dump(): ...\n", False), ("eval('NUMBER')\n", False)])
def test_a_star_import_is_spelled_out_where_it_only_brings_in_names(rest, is_plain):
    files = {
        "calc/__init__.py": "",
        "calc/kinds.py": "NUMBER = 1\n",
        "calc/lexer.py": "from calc.kinds import NUMBER\n"
        "def dump():\n    from calc.show import show\n    show(NUMBER)\n",
        "calc/show.py": f"from calc.lexer import *\ndef show(kind):\n    return kind == NUMBER\n{rest}",
    }
    changed = fix(files, fixers=NO_MOVES).changed
    assert changed["calc/show.py"].startswith("from calc.kinds import NUMBER\n") if is_plain else not changed


def test_a_name_for_annotations_is_taken_directly_along_with_its_neighbours():
    pen = "from zoo import Animal, Diet\n\n\nclass Pen(Animal):\n    def feed(self, diet: Diet): ...\n"
    files = {
        "zoo/__init__.py": "from zoo.base import Animal, Diet\nfrom zoo.pen import Pen\n",
        "zoo/base.py": "class Animal: ...\nclass Diet: ...\n",
        "zoo/pen.py": pen,
    }
    fix(files, kind="library").expect({"zoo/pen.py": pen.replace("from zoo ", "from zoo.base ")})


def starring(show, **others):
    lexer = "from calc.kinds import DEBUG, Kind\ndef dump():\n    from calc.show import show\n    show(__file__)\n"
    files = {"calc/__init__.py": "", "calc/kinds.py": "DEBUG = 1\nclass Kind: ...\n", "calc/lexer.py": lexer}
    return fix(files | {"calc/show.py": f"from calc.lexer import *\n{show}"} | others, fixers=NO_MOVES)


def test_a_starred_name_in_a_quoted_annotation_is_kept():
    assert "DEBUG, Kind" in starring("def show(kind: 'Kind'):\n    return DEBUG\n").changed["calc/show.py"]


@pytest.mark.parametrize("imported", ["*", "DEBUG"])
def test_a_module_of_settings_keeps_the_names_that_it_only_imports(imported):
    files = {
        "conf/__init__.py": "",
        "conf/base.py": "DEBUG = NAME = 1\ndef check():\n    from conf.live import PORT\n    return PORT, __file__\n",
        "conf/live.py": f"from conf.base import {imported}\nPORT = {'NAME' if imported == '*' else 1}\n",
        "Procfile": "web: SETTINGS=conf.live serve",
    }
    assert fix(files, fixers=NO_MOVES).changed == {}


def test_what_a_package_takes_by_a_star_from_a_private_module_stays_there():
    files = {
        "net/__init__.py": "from net._core import *\n",
        "net/_core.py": "from net._errors import Timeout\ndef get(): ...\n",
        "net/_errors.py": "class Timeout(Exception):\n    def retry(self):\n        from net._core import get\n"
        "        return get()\n",
    }
    assert fix(files, fixers=NO_MOVES, kind="library").changed == {}


@pytest.mark.parametrize(
    ("supply", "name"), [("import xml\nimport xml.dom", "xml"), ("from math import sqrt\nfrom cmath import *", "sqrt")]
)
def test_a_borrowed_name_that_its_module_adds_to_is_still_taken_from_there(supply, name):
    files = {
        "trip/__init__.py": "",
        "trip/plan.py": f"{supply}\nfrom trip.fuel import litres\nPLAN = litres\n",
        "trip/fuel.py": f"def litres():\n    from trip.plan import {name}\n    return {name}\n",
    }
    assert fix(files, fixers=NO_MOVES).changed == {}


@pytest.mark.parametrize(
    "use",
    [
        "from django.db import transaction\n@transaction.atomic\ndef hire(by: Keeper): ...",
        "class Shift:\n    by: Keeper",
    ],
)
def test_annotations_that_no_framework_in_use_can_reach_are_erased(use):
    outcome = pen(
        f"from zoo.keeper import Keeper\n{use}\ndef feed(keeper): ...\n", tested=True, forms="import pydantic"
    )
    assert 'by: "Keeper"' in outcome.changed["zoo/pen.py"]


@pytest.mark.parametrize(
    ("on_load", "comes_up"),
    [
        ("SIZE = 1", True),
        ("import os.path\nHOME = os.path.abspath('pens')", False),
        ("import sys\ndef show(out=sys.stdout): ...", False),
        ("from zoo import state\nREGION = state.region", False),
    ],
)
def test_a_lazy_import_stays_lazy_if_its_module_reads_what_may_change(on_load, comes_up):
    outcome = pen(
        f"from zoo.keeper import Keeper\n{on_load}\ndef feed(keeper: Keeper): ...\n",
        **{"zoo/state": "region = 1\ndef move(to):\n    global region\n    region = to"},
    )
    assert "zoo/pen.py" in outcome.changed
    assert ("zoo/keeper.py" in outcome.changed) == comes_up


@pytest.mark.parametrize(("comment", "comes_up"), [("  # circular import", True), ("  # slow", False)])
def test_a_conditional_import_comes_up_if_its_comment_blames_the_cycle(comment, comes_up):
    lazy = f"    def round(self):\n        if self:\n            from zoo.pen import feed{comment}\n\n"
    keeper = {"zoo/keeper": f"class Keeper:\n{lazy}            return feed(self), Keeper\n"}
    outcome = pen("from zoo.keeper import Keeper\ndef feed(keeper: Keeper): ...\n", **keeper)
    assert "zoo/pen.py" in outcome.changed
    assert outcome.files["zoo/keeper.py"].startswith(b"from zoo.pen import feed\n") == comes_up


@pytest.mark.parametrize("indent", ["  ", "\t"])
def test_a_new_block_is_indented_like_its_file(indent):
    outcome = pen(f"from zoo.keeper import Keeper\ndef feed(keeper: Keeper):\n{indent}return 1\n")
    assert f"if TYPE_CHECKING:\n{indent}from zoo.keeper" in outcome.changed["zoo/pen.py"]


@pytest.mark.parametrize(("value", "is_fixed"), [('TypeVar("K", bound="Keeper")', True), ('Optional["Keeper"]', False)])
def test_a_reader_of_annotations_resolves_an_alias_but_not_the_bound_of_a_type_variable(value, is_fixed):
    text = f"from typing import Optional, TypeVar\nfrom zoo.keeper import Keeper\nK = {value}\ndef feed(k: K): ...\n"
    outcome = pen(text, tested=True, **{"zoo/forms": "from typing import get_type_hints\n"})
    assert ("zoo/pen.py" in outcome.changed) == is_fixed


@pytest.mark.parametrize(("users", "is_fixed"), [(["cat"], False), (["cat", "dog"], True)])
def test_freeing_a_single_file_is_not_proposed_if_the_same_modules_would_load(users, is_fixed):
    imports = "".join(f"from zoo.{name} import {name}\n" for name in ("rate", "knot", *users))
    files = {
        "zoo/__init__.py": f"{imports}def tie(): return knot(), __file__\n",
        "zoo/rate.py": "def rate(): return 1\n",
        "zoo/knot.py": "def knot():\n    from zoo import tie\n    return tie(), __file__\n",
    }
    files |= {f"zoo/{name}.py": f"from zoo import rate\ndef {name}(): return rate()\n" for name in users}
    assert bool(fix(files, fixers=["direct-import"]).changed) == is_fixed


@pytest.mark.parametrize(("own", "other", "comes_up"), [("vars()", "1", False), ("1", "vars()", True)])
def test_a_lazy_import_stays_in_a_function_that_reads_its_locals(own, other, comes_up):
    lazy = f"    def round(self):\n        from zoo.pen import feed\n\n        return feed(self), Keeper, {own}\n"
    keeper = {"zoo/keeper": f"class Keeper:\n{lazy}\n    def show(self):\n        return {other}\n"}
    outcome = pen("from zoo.keeper import Keeper\ndef feed(keeper: Keeper): ...\n", **keeper)
    assert "zoo/pen.py" in outcome.changed
    assert ("zoo/keeper.py" in outcome.changed) == comes_up
