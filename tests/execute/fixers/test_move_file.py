import subprocess
import sys

import pytest

from ndx.safety.file_moves import why_file_pinned
from tests.support.code import codebase, write
from tests.support.fixing import fix

VAT = "from ..till.rates import RATE\n\n\ndef vat(net):\n    return net * RATE\n"
SHOP = {
    "shop/__init__.py": "",
    "shop/till/__init__.py": "",
    "shop/till/rates.py": "RATE = 0.2\n",
    "shop/till/sale.py": "from ..maps.vat import vat\nfrom .rates import RATE\n\nA = vat, RATE\n",
    "shop/till/refund.py": "import shop.maps.vat\n\nB = shop.maps.vat.vat\n",
    "shop/till/quote.py": "def quote():\n    from shop.maps import vat as tax\n\n    return tax.vat(1)\n",
    "shop/maps/__init__.py": "",
    "shop/maps/tiles.py": "SIZE = 256\n",
    "shop/maps/vat.py": VAT,
}


def test_importers_mocks_and_config_follow_each_in_its_own_style():
    others = {
        "tests/test_sale.py": "patch('shop.maps.vat.vat')\npatch('shop.maps.vatican')\n",
        "jobs.ini": "call = shop.maps.vat:vat\nfile = ./shop/maps/vat.py\n",
        "CHANGELOG.md": "Added shop.maps.vat\n",
    }
    fix(SHOP | others, None).expect(
        {
            "shop/maps/vat.py": None,
            "shop/till/vat.py": VAT.replace("..till.", "."),
            "shop/till/sale.py": "from .rates import RATE\nfrom .vat import vat\n\nA = vat, RATE\n",
            "shop/till/refund.py": "import shop.till.vat\n\nB = shop.till.vat.vat\n",
            "shop/till/quote.py": "def quote():\n    from shop.till import vat as tax\n\n    return tax.vat(1)\n",
            "tests/test_sale.py": "patch('shop.till.vat.vat')\npatch('shop.maps.vatican')\n",
            "jobs.ini": "call = shop.till.vat:vat\nfile = ./shop/till/vat.py\n",
        }
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"shop/maps/vat.py": VAT + "DATA = __file__\n"},
        {"shop/maps/vat.py": VAT + "import inspect\ndef home(): return inspect.getfile(home)\n"},
        {"shop/maps/vat.py": VAT + "class Receipt: ...\n", "shop/keys.py": "def key(x): return type(x).__module__\n"},
        {"shop/rights.py": "NEEDED = 'shop.maps.vat.view'\n"},
        {"tests/test_vat.py": "MAPS = 'shop.maps'\nTARGET = f'{MAPS}.vat.vat'\n"},
        {"check.sh": "python -c 'from shop.maps import tiles, vat'\n"},
        {"shop/maps/vat.py": VAT + "import logging\nlog = logging.getLogger(__name__)\nlogging.basicConfig()\n"},
        {"shop/maps/vat.py": VAT + "from jobs import task\n@task\ndef report(): ...\n"},
        {"shop/maps/vat.py": VAT + "class Receipt: ...\n", "shop/till/saves.py": "import pickle\n"},
        {"shop/load.py": "import importlib\ndef load(n): return importlib.import_module(f'shop.maps.{n}')\n"},
    ],
)
def test_a_file_whose_place_is_part_of_its_behaviour_stays(changes):
    assert fix(SHOP | changes, "misplaced-file").changed == {}


def test_a_logger_that_nothing_sets_up_does_not_hold_a_file_back():
    text = VAT + "import logging\nlog = logging.getLogger(__name__)\n"
    assert fix(SHOP | {"shop/maps/vat.py": text}, "misplaced-file").changed["shop/maps/vat.py"] is None


def test_an_import_in_a_shell_script_follows():
    outcome = fix(SHOP | {"check.sh": "python -c 'from shop.maps import vat'\n"}, "misplaced-file")
    assert outcome.changed["check.sh"] == "python -c 'from shop.till import vat'\n"


def test_a_library_keeps_the_old_path_working(tmp_path):
    code = codebase(SHOP, kind="library")
    patch = code.language("shop/maps/vat.py").editor.move_file(code, "shop/maps/vat.py", "shop/till/vat.py")
    assert patch.files["shop/maps/vat.py"].decode() == (
        '"""Moved to ``shop.till.vat``. This path keeps working."""\n\n'
        'import sys\n\nfrom ..till.vat import vat\n\n__all__ = [\n    "vat",\n]\n\n'
        "# One module under two names, so that what is set or mocked here takes effect.\n"
        'sys.modules[__name__] = sys.modules["shop.till.vat"]\n'
    )
    after = code.after(patch).snapshot
    write(tmp_path, {path: after.read(path) for path in after.paths})
    probe = "import shop.maps.vat, shop.till.vat; shop.maps.vat.RATE = 7; assert shop.till.vat.RATE == 7"
    assert subprocess.run([sys.executable, "-B", "-c", probe], cwd=tmp_path, check=False).returncode == 0


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"shop/__init__.py": "import shop.maps.vat\n"}, "as an attribute of its package"),
        (
            {"shop/maps/vat.py": VAT + "from django.db import models\nclass Levy(models.Model): ...\n"},
            "may register",
        ),
        ({"shop/maps/__init__.py": "__all__ = ['vat']\n", "run.py": "from shop.maps import *\n"}, "star import"),
    ],
)
def test_a_file_that_is_known_by_its_old_path_alone_stays(changes, reason):
    code = codebase(SHOP | changes, kind="library")
    assert reason in why_file_pinned(code, "shop/maps/vat.py")
    assert why_file_pinned(codebase(SHOP, kind="library"), "shop/maps/vat.py") == ""


def test_a_file_does_not_take_the_name_of_something_in_its_new_package():
    files = {"shop/till/__init__.py": "from .rates import *\n", "shop/till/rates.py": "RATE = vat = 0.2\n"}
    fix(SHOP | files, "misplaced-file").expect_refusal("already has something called `vat`")
