from ndx.model.backlog import Suppression
from ndx.model.config import RuleSettings
from ndx.report.map.boxes import MOST_BOXES, project_box
from ndx.report.map.layers import TALLEST, lay_out, wrong_way_links
from ndx.report.map.mermaid import MOST_NODES, mermaid_map
from tests.support.layered import LAYERED, plugins
from tests.support.scans import scanned


def laid_out(scan, level):
    layout = lay_out(level, scan.code, wrong_way_links(scan.findings))
    names = [box.name for box in level.children]
    arrows = {(names[source], names[target]): (count, kind) for source, target, count, kind in layout.arrows}
    return [[names[box] for box in layer] for layer in layout.layers], [names[box] for box in layout.apart], arrows


def test_zones_lie_in_layers_and_the_blamed_import_points_up():
    scan = scanned(LAYERED)
    layers, apart, arrows = laid_out(scan, project_box(scan))
    assert (layers, apart) == ([["web"], ["orders"], ["db"]], ["shop"])
    assert arrows == {
        ("web", "orders"): (2, "down"),
        ("web", "db"): (1, "implied"),
        ("orders", "db"): (3, "down"),
        ("db", "orders"): (1, "wrong"),
    }


def test_configured_layers_outweigh_the_number_of_imports():
    scan = scanned(LAYERED, layers=("db", "orders"), rules={"bidirectional-coupling": RuleSettings(enabled=False)})
    layers, _, arrows = laid_out(scan, project_box(scan))
    assert layers == [["web"], ["db"], ["orders"]]
    assert arrows["orders", "db"] == (3, "wrong")


def test_the_lazy_import_is_the_one_that_closes_a_loop_and_a_type_import_is_no_arrow():
    for_types = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import a\n"
    scan = scanned({"a.py": "import z\n", "z.py": "def f():\n    import a\n", "t.py": for_types})
    layers, apart, arrows = laid_out(scan, project_box(scan).children[0])
    assert (layers, apart) == ([["a.py"], ["z.py"]], ["t.py"])
    assert arrows["z.py", "a.py"] == (1, "up")


def test_a_long_chain_is_folded_and_keeps_its_order():
    scan = scanned({f"m{number:02}.py": f"import m{number + 1:02}\n" for number in range(16)})
    layers, _, _ = laid_out(scan, project_box(scan).children[0])
    assert len(layers) == TALLEST
    assert [name for layer in layers for name in sorted(layer)] == list(scan.code.paths)


def test_many_zones_are_gathered_by_folder_and_no_file_is_lost():
    scan = scanned(plugins(MOST_BOXES + 1))
    project = project_box(scan)
    assert {box.label(project): box.kind for box in project.children}["plugins/"] == "folder"
    assert len(project.children) <= 3
    assert sorted(box.name for box in project.walk() if box.kind == "file") == list(scan.code.paths)


def test_mermaid_marks_cycles_and_the_wrong_way():
    assert mermaid_map(scanned(LAYERED)).splitlines() == [
        "flowchart TD",
        '  n3["web<br>3 files"]',
        '  n1["orders<br>3 files, 1 in cycles"]:::cyclic',
        '  n0["db<br>3 files, 1 in cycles"]:::cyclic',
        '  n2["shop<br>1 file"]',
        '  n0 ==>|"wrong way"| n1',
        '  n1 -->|"3"| n0',
        '  n3 -->|"2"| n1',
        "  linkStyle 0 stroke:#d1242f",
        "  classDef cyclic stroke:#8250df,stroke-width:2px",
    ]


def test_mermaid_does_not_mark_what_is_acknowledged():
    scan = scanned(LAYERED)
    text = mermaid_map(scan, [Suppression(finding, "exact", 1, finding.hash) for finding in scan.findings])
    assert "wrong way" not in text and ":::cyclic" not in text and "1 in cycles" in text


def test_mermaid_keeps_names_as_text_and_says_what_it_leaves_out():
    files = {f"m{number}.py": "" for number in range(MOST_NODES + 2)} | {'a"]-->x[<b>.py': ""}
    text = mermaid_map(scanned(files))
    assert 'n0["a#34;#93;--#62;x#91;#60;b#62;.py"]' in text
    assert "Left out: 3 smaller parts" in text
