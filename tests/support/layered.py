"""A project whose zones lie in layers, but for one import that runs the wrong way and closes a cycle."""

from tests.support.scans import LIBRARY, long_function

LAYERED = LIBRARY | {
    **{f"shop/{folder}__init__.py": "" for folder in ("", "web/", "orders/", "db/")},
    "shop/web/pages.py": "import shop.orders.cart\nimport shop.db.rows\n",
    "shop/web/forms.py": "import shop.orders.tax\n",
    "shop/orders/cart.py": "import shop.db.rows\nimport shop.db.pool\n",
    "shop/orders/tax.py": "import shop.db.rows\n",
    "shop/db/rows.py": "ROWS = []\n",
    "shop/db/pool.py": "SIZE = 4\nimport shop.orders.cart\n",
}

# A program with a cycle and a function that ndx can remove, and long functions that it cannot shorten.
TROUBLED = {
    "main.py": "import shop.orders\nimport shop.long\n"
    "if __name__ == '__main__':\n    print(shop.orders.total([]), shop.long)\n",
    "shop/__init__.py": "",
    "shop/orders.py": "import shop.prices\n\n\ndef total(items):\n    return sum(map(shop.prices.price, items))\n",
    "shop/prices.py": "from shop.orders import total\n\n\ndef price(item):\n    return café(item)\n"
    "\n\ndef café(item):\n    return 3\n\n\ndef forgotten():\n    return 1\n",
    "shop/long.py": "\n\n".join(long_function(f"step_{number}", 130 + number, 30) for number in range(12)),
    ".rex/config.yml": "rules:\n  duplicate-function: off\n  oversized-module: off\n",
}


def plugins(count):
    """With one zone for each, all in one folder."""
    files = LIBRARY | {"app/__init__.py": "", **{f"app/core/{name}.py": "" for name in ("__init__", "api", "base")}}
    for number in range(count):
        files |= {f"app/plugins/p{number}/{name}.py": "import app.core.api\n" for name in ("__init__", "one", "two")}
    return files
