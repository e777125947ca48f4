import itertools

import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from ndx.analyze.cut import feedback_arcs
from ndx.report.cut import cut_document, cut_imports
from tests.support.code import write
from tests.support.command import ndx_json
from tests.support.layered import LAYERED
from tests.support.scans import LIBRARY, of_rule, scanned

FORMS = {
    "eager": "import m{}",
    "lazy": "def f(): import m{}",
    "type": "if TYPE_CHECKING: import m{}",
    "two": "import m{}, m0",
}
MODULES = st.lists(st.lists(st.tuples(st.sampled_from(sorted(FORMS)), st.integers(0, 6)), max_size=5), max_size=7)


def has_cycle(imports):
    return not networkx.is_directed_acyclic_graph(networkx.DiGraph([(source, target) for source, target, _ in imports]))


@given(MODULES)
@settings(deadline=None, max_examples=60, derandomize=True)
def test_removing_the_cuts_leaves_no_cycle_and_none_of_their_imports_is_needless(modules):
    files, imports = dict(LIBRARY), set()
    for number, lines in enumerate(modules):
        statements = (FORMS[form].format(target) for form, target in lines)
        files[f"m{number}.py"] = "\n".join(["from typing import TYPE_CHECKING", *statements])
        for line, (form, target) in enumerate(lines, 2):
            targets = {"type": set(), "two": {target, 0}}.get(form, {target}) - {number}
            imports |= {(f"m{number}.py", f"m{each}.py", line) for each in targets}
    scan = scanned(files)
    cuts = [cut_document(scan.code, finding)["cut"] for finding in of_rule("import-cycle", scan)]
    cut = {(each["from"], each["to"], each["line"]) for one in cuts for each in one}
    assert cut <= imports and not has_cycle(imports - cut)
    assert all(has_cycle(imports - cut | {each}) for each in cut)


@given(st.dictionaries(st.permutations("abcdef").map(lambda nodes: tuple(nodes[:2])), st.integers(1, 3), min_size=8))
@settings(deadline=None, max_examples=40, derandomize=True)
def test_in_a_small_graph_the_cut_is_within_one_of_the_cheapest(costs):
    orders = itertools.permutations("abcdef")
    least = min(sum(cost for (a, b), cost in costs.items() if order.index(a) > order.index(b)) for order in orders)
    assert sum(costs[pair] for pair in feedback_arcs(costs)) <= least + 1


def test_the_scan_and_explain_give_the_same_cut(tmp_path):
    (finding,) = (each for each in ndx_json("analyze", cwd=write(tmp_path, LAYERED))["findings"] if "cut" in each)
    assert finding["cut"] == [{"from": "shop/db/pool.py", "to": "shop/orders/cart.py", "line": 2}]
    assert ndx_json("explain", finding["hash"], cwd=tmp_path)["finding"]["cut"] == [finding["cut"][0] | {"names": []}]


def test_the_one_import_that_closes_many_loops_is_cut_and_has_the_names_that_cross_it():
    users = {f"{name}.py": "from base import X\n" for name in "abc"}
    top = {"top.py": "import a, b, c\nLIMIT = 1\ndef run(): pass\n"}
    scan = scanned(LIBRARY | users | top | {"base.py": "X = 1\nimport top\ndef f(): return top.run(top.LIMIT)\n"})
    ((source, line, target, names),) = cut_imports(scan.code, *of_rule("import-cycle", scan))
    assert (source, line, target, sorted(names)) == ("base.py", 2, "top.py", ["LIMIT", "run"])
