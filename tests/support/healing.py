"""A small project with two import cycles, and hand-written fixers for it."""

from ndx.model.patch import Patch
from ndx.wiring.healing import heal
from ndx.wiring.options import HealOptions
from tests.support.code import tidy

# In each pair, the second file has a leftover import of the first.
SHOP = tidy(
    {
        "shop/__init__.py": "",
        "shop/orders.py": """
            import shop.prices


            def total(items):
                return sum(map(shop.prices.price, items))
            """,
        "shop/prices.py": """
            import shop.orders

            PRICES = {"tea": 3}


            def price(item):
                return PRICES[item]
            """,
        "shop/stock.py": """
            import shop.units


            def on_hand():
                return 2 * shop.units.DOZEN
            """,
        "shop/units.py": """
            import shop.stock

            DOZEN = 12
            """,
        "tests/__init__.py": "",
        "tests/test_shop.py": """
            import unittest

            from shop.orders import total
            from shop.stock import on_hand


            class ShopTest(unittest.TestCase):
                def test_total(self):
                    self.assertEqual(total(["tea", "tea"]), 6)

                def test_stock(self):
                    self.assertEqual(on_hand(), 24)
            """,
    }
)
HEALED = {
    "shop/prices.py": SHOP["shop/prices.py"].removeprefix("import shop.orders\n\n"),
    "shop/units.py": SHOP["shop/units.py"].removeprefix("import shop.stock\n\n"),
}
UNITTEST = "python -m unittest"


def patch_of(files, **claims):
    return Patch(
        {path: body.encode() if isinstance(body, str) else body for path, body in tidy(files).items()}, **claims
    )


def good_fix(path="shop/prices.py", also=None):
    return patch_of({path: HEALED[path], **(also or {})}, title=f"Drop an unused import in {path}")


# Ends the cycle, and changes a price as well.
BAD_FIX = patch_of({"shop/prices.py": HEALED["shop/prices.py"].replace("[item]", "[item] + 1")})


class Scripted:
    """Proposes, for a finding that is about a given file, what it was given for that file."""

    def __init__(self, script, name="scripted"):
        self.name = name
        self.script = script
        self.asked = []

    def handles(self, rule):
        return True

    def propose(self, assignment):
        for path in self.script.keys() & {path for finding in assignment.findings for path in finding.files}:
            self.asked.append(path)
            yield from self.script[path]


def fixing_both():
    return Scripted({path: [good_fix(path)] for path in HEALED})


def heal_with(root, *fixers, progress=lambda line: None, **options):
    return heal(root, HealOptions(**{"cycles": 5, "checks": ("true",), **options}), progress, fixers)
