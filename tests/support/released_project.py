"""The project and the outside findings for which ndx 0.1.0 wrote the files in `tests/adapters/state/samples/0.1.0/`.

It accepted both into the PRD, and then acknowledged `legacy_rate`, the lazy cycle and two of the outside findings. The
task for `spare` was deferred by hand, and one cycle of `ndx self-heal` fixed the other import cycle.
"""

PROJECT = {
    ".rex/config.yml": "kind: application\nentry-points: [main.py]\n",
    ".gitignore": "__pycache__/\n",
    "main.py": "from shop.cart import total\nfrom shop.orders import order\n\nprint(total(), order())\n",
    "shop/__init__.py": "",
    "shop/cart.py": "from shop.tax import rate\n\n\ndef total():\n    return rate()\n\n\ndef spare():\n    return 0\n",
    "shop/tax.py": "import shop.cart\n\n\ndef rate():\n    return 2\n\n\ndef legacy_rate():\n    return 3\n",
    "shop/orders.py": "from shop.stock import take\n\n\ndef order():\n    return take()\n\n\ndef old():\n    return\n",
    "shop/stock.py": "def take(again=False):\n    from shop.orders import order\n\n    return again and order()\n",
}
_INJECTION = {"type": "anti-pattern", "scope": "shop", "rule": "injection", "files": ["shop/orders.py"]}
FOREIGN = [
    _INJECTION | {"text": "SQL injection in function get_user"},
    {"type": "suggestion", "scope": "shop", "text": "The class Cart does too much"},
    {"type": "suggestion", "scope": "web", "text": "Too many arguments"},
]
