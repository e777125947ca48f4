"""ndx, held to its own rules and to the layers in `.rex/config.yml`."""

from pathlib import Path

import pytest

from ndx.wiring.scanning import scan_directory

OUTSIDE_WORLD = {"git", "github", "subprocess", "anthropic", "openai"}


@pytest.fixture(scope="module")
def own():
    return scan_directory(Path(__file__).parent.parent, use_cache=False)


def parts(own):
    """Each Python file of the package, with the part that it is in."""
    paths = (path for path in own.code.paths if path.startswith("src/ndx/") and path.endswith(".py"))
    return {path: path.split("/")[2].removesuffix(".py") for path in paths}


def test_nothing_is_actionable(own):
    assert [finding.text for finding in own.findings if finding.actionable] == []


def test_every_part_is_a_layer(own):
    assert {f"ndx.{part}" for part in parts(own).values() if not part.startswith("__")} == set(own.code.config.layers)


def test_adapters_need_only_the_model(own):
    part_of = parts(own)
    edges = (edge for path in part_of if part_of[path] == "adapters" for edge in own.code.imports(path))
    assert {part_of[edge.target] for edge in edges} == {"adapters", "model"}


def test_only_adapters_touch_the_outside_world(own):
    imports = ((part, each) for path, part in parts(own).items() for each in own.code.facts[path].imports)
    assert {part for part, each in imports if each.specifier.partition(".")[0] in OUTSIDE_WORLD} == {"adapters"}
