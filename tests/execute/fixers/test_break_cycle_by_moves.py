"""Cycles that go only if definitions move."""

import pytest

from tests.support.fixing import fix

LIBRARY = {"pyproject.toml": "[project]\nname = 'post'", "post/__init__.py": ""}
ROUTE = "def route(parcel):\n    from .depot import weigh\n\n    return weigh(parcel)\n"


def depot(text, tested=False, **others):
    """`route.py` needs `weigh` from `depot.py`, which needs `route`."""
    text = f"from .route import route\n\n\n{text}\n\n\ndef send(parcel):\n    return route(parcel), weigh(parcel)\n"
    route = ROUTE.replace("return weigh", "print(__file__)\n    return weigh")
    return fix(
        {**LIBRARY, "post/depot.py": text, "post/route.py": route, **{f"{k}.py": v for k, v in others.items()}},
        tested=tested,
    )


def test_exceptions_move_as_a_family_with_comments_and_licence_and_stay_importable():
    outcome = fix(
        {
            **LIBRARY,
            "post/depot.py": '''
                # Copyright the post authors.

                """The depot."""

                from __future__ import annotations

                from http import HTTPStatus

                from .route import route

                # ---- errors ----


                # Callers catch this one.
                class PostError(Exception):
                    status = HTTPStatus.GONE


                class Lost(PostError):
                    """Never arrived."""


                class Late(PostError):
                    pass


                def send():
                    return route()
                ''',
            "post/route.py": """
                def route():
                    # Imported here because of the cycle.
                    from .depot import Lost

                    raise Lost
                """,
        }
    )
    outcome.expect(
        {
            "post/_errors.py": '''
                # Copyright the post authors.

                """Shared errors."""

                from __future__ import annotations

                from http import HTTPStatus


                # Callers catch this one.
                class PostError(Exception):
                    status = HTTPStatus.GONE


                class Lost(PostError):
                    """Never arrived."""


                class Late(PostError):
                    pass
                ''',
            "post/depot.py": '''
                # Copyright the post authors.

                """The depot."""

                from __future__ import annotations

                from ._errors import Late as Late
                from ._errors import Lost as Lost
                from ._errors import PostError as PostError
                from .route import route

                # ---- errors ----


                def send():
                    return route()
                ''',
            "post/route.py": """
                from ._errors import Lost


                def route():
                    raise Lost
                """,
        }
    )


def test_an_existing_home_is_preferred_and_an_alias_that_others_need_stays():
    outcome = fix(
        {
            "app/__init__.py": "",
            "app/utils.py": "import os\n\n\ndef here():\n    return os.curdir\n",
            "app/a.py": """
                import json as j

                from app.b import show


                def dump(x):
                    return j.dumps(x)


                def run():
                    return show(j.loads(dump(1)))
                """,
            "app/b.py": "import app.a\n\n\ndef show(x):\n    print(__file__)\n    return app.a.dump(x)\n",
        }
    )
    outcome.expect(
        {
            "app/utils.py": "import json as j\nimport os\n\n\ndef here():\n    return os.curdir\n\n\n"
            "def dump(x):\n    return j.dumps(x)\n",
            "app/a.py": "import json as j\n\nfrom app.b import show\nfrom app.utils import dump\n\n\n"
            "def run():\n    return show(j.loads(dump(1)))\n",
            "app/b.py": "from app.utils import dump\n\n\ndef show(x):\n    print(__file__)\n    return dump(x)\n",
        }
    )


def test_a_constant_goes_to_its_only_user_not_into_a_file_of_its_own():
    files = {
        "a.py": "from b import area\n\n#: Close enough.\nPI = 3.14\nE = 2.7\n\n\ndef run():\n    return area(E)\n",
        "b.py": "import a\n\n\ndef area(r):\n    return a.PI * r * r\n",
    }
    fix(files).expect(
        {
            "a.py": "from b import area\n\nE = 2.7\n\n\ndef run():\n    return area(E)\n",
            "b.py": "#: Close enough.\nPI = 3.14\n\n\ndef area(r):\n    return PI * r * r\n",
        }
    )


def test_decorators_and_overloads_travel_and_types_left_behind_are_imported_type_only():
    moved = (
        "@overload\ndef weigh(p: int) -> int: ...\n@overload\ndef weigh(p: {0}) -> int: ...\n"
        "@cache\ndef weigh(p):\n    return 1\n"
    )
    head = "from functools import cache\nfrom typing import overload\n"
    outcome = depot(f"{head}\n\nclass Parcel:\n    at = route\n\n\n{moved.format('Parcel')}")
    assert outcome.changed["post/route.py"].startswith(
        "from functools import cache\nfrom typing import TYPE_CHECKING, overload\n\n"
        "if TYPE_CHECKING:\n    from .depot import Parcel\n\n\n" + moved.format('"Parcel"')
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("COUNT = 0\ndef weigh(p):\n    return COUNT\ndef bump():\n    global COUNT\n    COUNT += 1", "bound again"),
        ("def weigh(p):\n    return __file__", "uses `__file__`"),
        ("from queue_app import app\n@app.task\ndef weigh(p): ...", "may register it"),
        ("RATES = {}\nRATES['a'] = 1\ndef weigh(p):\n    return RATES", "line 5 changes it"),
        (
            "import os, dotenv\ndotenv.load_dotenv()\nUNIT = os.getenv('U')\ndef weigh(p):\n    return UNIT",
            "would run in the other order",
        ),
        ("from orm import Model\nclass Scale(Model): ...\ndef weigh(p):\n    return Scale", "may register it"),
        (
            "try:\n    import fast as m\nexcept ImportError:\n    import slow as m\ndef weigh(p):\n    return m",
            "conditional",
        ),
    ],
)
def test_definitions_that_would_behave_differently_elsewhere_stay(text, reason):
    depot(text).expect_refusal(reason)


@pytest.mark.parametrize(
    "mock", ["patch('post.depot.tare')", "monkeypatch.setattr(\n    depot,\n    'tare',\n    None)"]
)
def test_a_function_stays_with_the_globals_that_tests_patch(mock):
    outcome = depot("def tare(): ...\ndef weigh(p):\n    return tare()", conftest=f"from post import depot\n{mock}")
    outcome.expect_refusal("may replace `tare`")


def test_definitions_that_need_each_other_are_named():
    files = {
        "a.py": "import b\ndef even(n): return b.odd(n)\nX = 1",
        "b.py": "import a\ndef odd(n): return a.even(n)\nY = 1",
    }
    fix(files).expect_refusal("`even` in `a.py` and `odd` in `b.py` need each other")


VERSIONED = {
    "post/__init__.py": 'from .depot import agent\n\n__version__ = "1.0"\n',
    "post/depot.py": "import post\n\n\ndef agent():\n    return post.__version__, __file__\n",
    "post/route.py": "",
}


def test_the_version_leaves_the_package_for_a_module_of_its_own():
    fix(LIBRARY | VERSIONED).expect(
        {
            "post/__init__.py": "from ._version import __version__ as __version__\nfrom .depot import agent\n",
            "post/_version.py": '__version__ = "1.0"\n',
            "post/depot.py": "from post._version import __version__\n\n\n"
            "def agent():\n    return __version__, __file__\n",
        }
    )


def test_the_version_stays_where_a_build_tool_reads_it():
    manifest = {"pyproject.toml": "[project]\nname = 'post'\ndynamic = ['version']"}
    fix(VERSIONED | manifest).expect_refusal("`pyproject.toml` may read it")


def test_a_base_class_parts_from_the_factory_of_its_subclasses():
    files = {
        "shape.py": "class Shape: ...\n\n\ndef make():\n    from circle import Circle\n\n    return Circle()\n",
        "circle.py": "from shape import Shape\n\n\nclass Circle(Shape): ...\n",
    }
    assert fix(files).changed["base_shape.py"] == "class Shape: ...\n"


def test_a_move_must_be_worth_its_size():
    depot("def weigh(p):\n" + "    p += 1\n" * 250 + "\n" * 400).expect_refusal("more than it is worth")


def test_one_patch_combines_edits_when_no_single_cut_frees_a_file():
    files = {
        "a.py": "import b\nimport c\n\n\ndef f(x: 'b.B'):\n    return __file__\n",
        "b.py": "import a\nimport c\n\n\nclass B:\n    def m(self):\n        return a.f, c.g\n",
        "c.py": "import a\nimport b\n\n\ndef g():\n    return a.f, b.B\n",
    }
    outcome = fix(files)
    assert [patch.technique for patch in outcome.patches] == ["unused-import+type-only-import"]
    assert set(outcome.changed) == {"a.py"}


def shapes(name="Shape", **others):
    """`kinds.py` makes a `Circle`, which derives from a class of its own."""
    kinds = f"class {name}: ...\ndef make():\n    from art.circle import Circle\n    return Circle()\n"
    circle = f"from art.kinds import {name}\nclass Circle({name}): ...\n"
    return fix({"art/__init__.py": "", "art/kinds.py": kinds, "art/circle.py": circle, **others})


@pytest.mark.parametrize(
    ("name", "package", "home"),
    [("Shape", "", "shape"), ("Shape", "shape = 1\n", "kinds_shape"), ("Import", "", "import_")],
)
def test_a_base_class_gets_a_module_of_its_own_under_a_name_that_is_free(name, package, home):
    assert shapes(name, **{"art/__init__.py": package}).changed[f"art/{home}.py"] == f"class {name}: ...\n"


def test_no_module_is_added_that_the_manifest_would_not_ship():
    files = {
        "setup.py": "from setuptools import setup\nsetup(py_modules=['kinds', 'circle'])\n",
        "kinds.py": "class Shape: ...\ndef make():\n    from circle import Circle\n    return Circle()\n",
        "circle.py": "from kinds import Shape\nclass Circle(Shape): ...\n",
    }
    fix(files).expect_refusal("lists the modules that ship")


def test_a_function_that_logs_keeps_the_name_of_its_logger():
    function = "def weigh(parcel):\n    log.debug(parcel)\n"
    outcome = depot(f"import logging\n\nlog = logging.getLogger(__name__)\n\n\n{function}")
    assert f'import logging\n\nlog = logging.getLogger("post.depot")\n\n\n{function}' in outcome.changed.values()
    assert "log = logging.getLogger(__name__)" in outcome.changed["post/depot.py"]


def test_a_constant_that_users_are_told_to_set_stays_with_its_readers():
    text = '"""Set ``post.depot.UNIT = 2`` for pounds."""\nUNIT = 1\ndef weigh(parcel):\n    return UNIT'
    depot(text).expect_refusal("a user may replace `UNIT`")


def test_imports_close_up_where_a_definition_stood_between_them():
    init = "import os\n\n\nclass LostError(Exception):\n    pass\n\n\nfrom post.route import route\n\nSEP = os.sep\n"
    route = "from post import LostError\n\n\ndef route():\n    raise LostError\n"
    outcome = fix({**LIBRARY, "post/__init__.py": init, "post/route.py": route})
    imports = "import os\n\nfrom post._errors import LostError as LostError\nfrom post.route import route\n"
    assert outcome.changed["post/__init__.py"] == imports + "\nSEP = os.sep\n"


def helpers_of(source, *names):
    """Each is too long to be tucked into `route.py`, which needs them all."""
    helpers = "".join(f"def {name}(parcel):\n" + "    parcel += 1\n" * 24 + "\n\n" for name in names)
    calls = ", ".join(f"{name}(1)" for name in names)
    text = f"from .route import route\n\n\n{helpers}def send():\n    return route(), {calls}\n"
    route = f"def route():\n    from .{source} import {', '.join(names)}\n\n    print(__file__, {calls})\n"
    return fix({**LIBRARY, f"post/{source}.py": text, "post/route.py": route})


@pytest.mark.parametrize(("source", "home"), [("depot", "_depot_helpers"), ("utils", "_base_utils")])
def test_helpers_that_leave_one_file_share_a_new_one(source, home):
    outcome = helpers_of(source, "label", "weigh")
    assert outcome.changed.keys() == {f"post/{source}.py", "post/route.py", f"post/{home}.py"}
    assert outcome.patches[0].title == f"Move label and weigh to {home}.py to break an import cycle"


def test_a_new_module_is_named_for_the_subject_and_not_for_the_whole_phrase():
    assert "post/_parcel.py" in helpers_of("depot", "parcel_to_label").changed


@pytest.mark.parametrize(("knot", "is_worth_it"), [(0, True), (2, False)])
def test_one_small_definition_gets_a_module_only_to_end_the_cycle(knot, is_worth_it):
    calling = "def f{0}():\n    from .n{1} import f{1}\n    f{1}()\n"
    ring = {"post/n0.py": ""} | {f"post/n{n}.py": calling.format(n, (n + 1) % knot) for n in range(knot)}
    ring["post/n0.py"] += "class Tiny: ...\ndef other():\n    from .side import g\n    g(Tiny())\n"
    side = "def g(x):\n    from .n0 import Tiny\n    print(__file__, Tiny())\n"
    assert ("post/_tiny.py" in fix({**LIBRARY, **ring, "post/side.py": side}).changed) == is_worth_it


KEYS = "def key(function):\n    return function.__module__\n\n\ndef enqueue(job):\n    return key(job)\n"


@pytest.mark.parametrize(
    ("use", "moves"),
    [
        ("ORDER = dict(by=weigh)", True),
        ("def later():\n    from .keys import key\n    return key(weigh)", False),
        ("def later():\n    from .keys import enqueue\n    return enqueue(weigh)", False),
        ("def find(name):\n    return globals()[name]", True),
    ],
)
def test_a_librarys_function_stays_only_where_its_module_could_be_asked_about(use, moves):
    text, keys = f"def weigh(parcel):\n    return 1\n\n\n{use}", {"post/keys": KEYS}
    assert bool(depot(text, tested=True, **keys).patches) == moves
    assert not depot(text, **keys).patches


@pytest.mark.parametrize(
    ("name", "definition", "readme", "is_option"),
    [
        ("api_key", "api_key = None", "", True),
        ("PADDING", "#: Set this to pad every label.\nPADDING = 1", "", True),
        ("now", "def now():\n    return 0", "Freeze time with `post.now = lambda: 5`.", True),
        ("now", "def now():\n    return 0", "Call `post.now()`.", False),
        ("PADDING", "# In columns.\nPADDING = 1", "", False),
    ],
)
def test_what_users_may_assign_on_a_package_is_still_read_from_it(name, definition, readme, is_option):
    files = {
        "post/__init__.py": f"from .label import label\n\n{definition}\n",
        "post/label.py": f"import post\n\n\ndef label():\n    return __file__, post.{name}\n",
    }
    assert (fix({**LIBRARY, **files, "README.md": readme}).changed == {}) == is_option


def needed_back(definitions, name, tested=False):
    """In an application, `route.py` needs this name from `depot.py`."""
    route = f"def route():\n    from .depot import {name}\n\n    print(__file__, {name})\n"
    text = f"from .route import route\n{definitions}\ndef send():\n    return route(), {name}\n"
    return fix({"post/__init__.py": "", "post/route.py": route, "post/depot.py": text}, tested=tested)


SETTINGS = "from pydantic_settings import BaseSettings\nclass Settings(BaseSettings):\n    rate: int = 1\n"


@pytest.mark.parametrize(
    ("definitions", "name", "home"),
    [
        ("from pydantic import BaseModel\nclass Parcel(BaseModel):\n    grams: int", "Parcel", "parcel"),
        (SETTINGS + "settings = Settings()", "settings", "settings"),
        (
            "from dataclasses import dataclass, field\n@dataclass\nclass Config:\n"
            "    tags: list = field(default_factory=list)\nconfig = Config()",
            "config",
            "config",
        ),
        ("from pathlib import Path\nFORMS = Path(__file__).parent / 'forms'", "FORMS", "route"),
        ("from django.db import models\nclass Status(models.TextChoices):\n    PAID = 'p'", "Status", "status"),
        ("from flask_sqlalchemy import SQLAlchemy\ndb = SQLAlchemy()", "db", "db"),
        ("import queue\njobs = queue.Queue()", "jobs", "jobs"),
        ("import logging\nlogger = logging.getLogger('post')", "logger", "logger"),
        ("def to_int(text):\n" + "    text += '0'\n" * 24, "to_int", "depot_helpers"),
        ("bags = []\ndef bag(item):\n    bags.append(item)\ndef count():\n    return len(bags)", "count", "bags"),
    ],
)
def test_everyday_definitions_move_to_a_fitting_home(definitions, name, home):
    outcome = needed_back(definitions, name, tested=True)
    assert {new.path for patch in outcome.patches for new in patch.moved_symbols.values()} == {f"post/{home}.py"}


@pytest.mark.parametrize(
    ("definitions", "name"),
    [
        (f"from dotenv import load_dotenv\nload_dotenv()\n{SETTINGS}settings = Settings()", "settings"),
        ("from pathlib import Path\nOWN = Path(__file__).stem", "OWN"),
    ],
)
def test_what_depends_on_its_moment_or_its_file_stays(definitions, name):
    needed_back(definitions, name, tested=True).expect_refusal("has to stay" if name == "OWN" else "the other order")


@pytest.mark.parametrize(
    ("settings", "comment"),
    [
        ({}, ""),
        ({".flake8": "[flake8]\nmax-line-length = 100"}, "  # noqa: F401"),
        ({".github/workflows/ci.yml": "steps:\n  - run: flake8 post"}, "  # noqa: F401"),
        ({"ruff.toml": "# From flake8\n[lint.flake8-quotes]"}, ""),
        ({"ruff.toml": "lint.select = ['PL']"}, "  # noqa: PLC0414"),
        ({"ruff.toml": "lint.select = ['ALL']\nlint.ignore = ['PLC']", ".flake8": ""}, ""),
        (
            {"tox.ini": "max-line-length = 100", ".pylintrc": ""},
            "  # pylint: disable=unused-import,useless-import-alias",
        ),
    ],
)
def test_a_name_that_is_only_passed_on_is_excused_to_the_linters_that_would_object(settings, comment):
    depot = "from .route import route\n\n\nclass Lost(Exception):\n    pass\n\n\ndef send():\n    return route()\n"
    route = "def route():\n    from .depot import Lost\n\n    raise Lost(__file__)\n"
    outcome = fix({**LIBRARY, **settings, "post/depot.py": depot, "post/route.py": route})
    assert outcome.changed["post/depot.py"].startswith(f"from ._errors import Lost as Lost{comment}\n")


@pytest.mark.parametrize(
    ("version", "moves"),
    [
        ("post.__version__", True),
        ("0)\nfrom post import __version__\nprint(__version__", True),
        ("re.search('__version__ = (.*)', open('post/__init__.py').read())[1]", False),
    ],
)
def test_the_version_stays_only_where_the_build_reads_it_as_text(version, moves):
    files = {
        "setup.py": f"import re\nfrom setuptools import setup\nimport post\nsetup(version={version})\n",
        "post/__init__.py": "from .route import route\n__version__ = '1'\n",
        "post/route.py": "def route():\n    from . import __version__\n    return __version__\n",
    }
    assert ("post/_version.py" in fix(files).changed) == moves


@pytest.mark.parametrize(
    ("command", "moves"),
    [("python -c 'import post; print(post.__version__)'", True), ("grep __version__ post/*.py", False)],
)
def test_so_it_is_with_a_release_script(command, moves):
    files = {
        "setup.py": "from setuptools import setup\nsetup()\n",
        "release.sh": f"git tag $({command})\n",
        "post/__init__.py": "from .route import route\n__version__ = '1'\n",
        "post/route.py": "def route():\n    from . import __version__\n    return __version__\n",
    }
    assert ("post/_version.py" in fix(files).changed) == moves


@pytest.mark.parametrize(
    "definition",
    [
        "from sqlalchemy.orm import DeclarativeBase\nclass Base(DeclarativeBase): ...",
        "from werkzeug.exceptions import HTTPException\nclass Base(HTTPException): ...",
        "from pydantic import BaseModel\nclass Base(BaseModel):\n    size: int",
    ],
)
def test_a_class_that_its_outside_base_does_not_register_moves(definition):
    files = {
        "post/depot.py": f"{definition}\ndef start(size: int):\n    from .parcel import Parcel\n    return Parcel\n",
        "post/parcel.py": "from .depot import Base\ndef Parcel():\n    return Base(__file__)\n",
    }
    assert [old.name for old in fix(LIBRARY | files).patches[0].moved_symbols] == ["Base"]


def test_a_function_whose_warnings_a_filter_picks_by_module_stays():
    warns = "import warnings\ndef weigh(parcel):\n    warnings.warn('heavy')"
    assert depot(warns).patches
    depot(warns, quiet="import warnings\nwarnings.filterwarnings('ignore', module='post.depot')").expect_refusal(
        "`quiet.py` may show or store which file"
    )


@pytest.mark.parametrize(("copied", "moves"), [("app.py store.py", False), ("*.py", True), ("--chown=app .", True)])
def test_no_file_is_made_that_the_image_would_lack(copied, moves):
    files = {
        "Dockerfile": f"FROM python\nCOPY {copied} \\\n  /srv/\n",
        "app.py": "class Lost(Exception): ...\ndef main():\n    from store import get\n    get(__file__)\n",
        "store.py": "from app import Lost\ndef get(key):\n    raise Lost(__file__)\n",
    }
    outcome = fix(files)
    assert ("errors.py" in outcome.changed) == moves
    assert moves or "which `Dockerfile` leaves out" in outcome.reasons[0]
