from tests.support.scans import found

RULE = "bidirectional-coupling"


def zones(lower, upper, along, against, size=4):
    """File 0 of the lower zone has the imports that run against, and the first files of the upper zone the others."""
    files = {f"{upper}/u{n}.py": f"import {lower}.l1\n" if n < along else "X = 1\n" for n in range(size)}
    files |= {f"{lower}/l{n}.py": "X = 1\n" for n in range(size)}
    return files | {f"{lower}/l0.py": "".join(f"import {upper}.u{n}\n" for n in range(against))}


def test_it_names_the_imports_that_run_against_the_main_direction():
    (finding,) = found(RULE, zones("game_engine", "world_ui", along=3, against=1))
    assert finding.text == "Bidirectional coupling between game-engine and world-ui: 1 import runs against 3"
    assert (finding.scope, finding.size, finding.severity) == ("game-engine", 1, "warning")
    assert finding.links == (("game_engine/l0.py", "world_ui/u0.py"),)


def test_large_zones_need_a_clear_majority():
    assert found(RULE, zones("store", "view", along=2, against=1, size=9)) == []
    assert len(found(RULE, zones("store", "view", along=3, against=1, size=9))) == 1
    assert len(found(RULE, zones("store", "view", along=2, against=1, size=3))) == 1


def test_in_a_tie_the_more_used_zone_is_the_lower_one():
    files = zones("store", "board", along=1, against=1) | {"jobs/nightly.py": "import store.l2\n"}
    (finding,) = found(RULE, files)
    assert (finding.scope, finding.severity) == ("store", "info")


def test_an_import_into_shared_helpers_is_not_the_wrong_way():
    assert found(RULE, zones("store", "utils", along=3, against=1)) == []


def test_a_folder_and_one_inside_it_are_not_coupled():
    files = {"shop/__init__.py": "import shop.pay.card\n", "shop/money.py": "import shop.pay.cash\n"}
    files |= {f"shop/pay/{name}.py": "import shop.money\n" for name in ("card", "cash", "gift")}
    assert found(RULE, files) == []


def test_an_index_file_importing_its_children_is_not_coupling_between_pinned_zones_either():
    files = {"shop/__init__.py": "import shop.card\n", "shop/money.py": "X = 1\n"}
    files |= {f"shop/{name}.py": "import shop.money\n" for name in ("card", "cash", "gift")}
    pinned = {"base": ("shop/__init__.py", "shop/money.py"), "pay": ("shop/",)}
    assert found(RULE, files, zones=pinned) == []
    assert len(found(RULE, files | {"shop/money.py": "import shop.card\n"}, zones=pinned)) == 1


def test_type_only_imports_do_not_count():
    guarded = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import view.u0\n"
    assert found(RULE, zones("store", "view", along=3, against=1) | {"store/l0.py": guarded}) == []
