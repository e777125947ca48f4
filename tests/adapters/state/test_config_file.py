import json
import re
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import yaml

from ndx.adapters.state.config_file import parse_config, read_config
from ndx.analyze.rules.catalog import RULES
from ndx.model.config import RULE_NAMES, AgentSettings, Config, Limits, RuleSettings
from ndx.model.errors import NdxError
from tests.support.code import write
from tests.support.config_schema import config_schema

CLEAN = """\
# Café
kind: application
checks:
  - pytest -q
entry-points:
  - bin/*.py
layers:
  - web
  - [orders, billing]
rules:
  dead-symbol:
    enabled: false
limits:
  changed-lines: 1200
"""
EXPECTED = Config(
    kind="application",
    checks=("pytest -q",),
    entry_points=("bin/*.py",),
    layers=("web", ("orders", "billing")),
    rules={"dead-symbol": RuleSettings(enabled=False)},
    limits=Limits(changed_lines=1200),
)
MANUAL = Path(__file__).parents[3] / "docs" / "configuration.md"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(encoding, newline):
    assert parse_config(CLEAN.replace("\n", newline).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  ", "\t"),
        ("    ", "\t"),
        ("  ", "\xa0\xa0"),
        (": ", ":\xa0"),
        ("- ", "-\t"),
        ("\n", " \t\n\t\n"),
        ("entry-points", "entry_points"),
        ("entry-points", "entryPoints"),
        ("entry-points", "Entry Points"),
        ("checks", "check"),
        ("dead-symbol", "DEAD_SYMBOL"),
        ("application", "App"),
        ("false", "no"),
        ("false", "'False'"),
        ("\n    enabled: false", " off"),
        ("\n  - pytest -q", " pytest -q"),
        ("\n  - pytest -q", " |\n  # ours\n  pytest -q\n"),
        ("  - pytest -q", "  - pytest -q\n  -"),
        ("  dead-symbol:\n    enabled", "  - dead-symbol:\n      enabled"),
        ("1200", "'1200'"),
        ("1200", "1,200"),
        ("1200", "1_200"),
        ("1200", "1200.0"),
        ("# Café", "---\nversion: 1\nexclude:\nagent:\n$schema: ndx.json"),
        ("limits:\n  changed-lines: 1200", "x-big: &big {changed-lines: 1200}\nlimits:\n  <<: *big\n---"),
    ],
)
def test_other_spellings_mean_the_same(old, new):
    assert parse_config(CLEAN.replace(old, new).encode()) == EXPECTED


def test_text_stays_as_it_was_typed():
    config = parse_config(b"checks: [true, 'a, b']\nzones: {no: [1.10], on: x}\nagent: {analyzers: 'ruff -s E,F'}")
    assert (config.checks, config.zones) == (("true", "a, b"), {"no": ("1.10",), "on": ("x",)})
    assert config.agent == AgentSettings(analyzers=("ruff -s E,F",))


def test_commas_part_patterns():
    assert parse_config(b"exclude: build/, vendor/").exclude == ("build/", "vendor/")


def test_windows_separators_in_patterns_are_slashes():
    assert parse_config(rb"exclude: [.\src\gen\, '\#draft']").exclude == ("./src/gen/", r"\#draft")


@pytest.mark.parametrize("text", ["", "\n", "# nothing\n", "---\n", "\ufeff", "{}"])
def test_an_empty_file_gives_the_defaults(text):
    assert parse_config(text.encode()) == Config()


def laughs(levels):
    lines = [f"x-{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, levels)]
    return "\n".join(["x-0: &a0 [ha]", *lines])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind: app\nchekcs: a", "line 2: the config has no key `chekcs`. Did you mean `checks`?"),
        (
            "limits:\n  changed-line-s: 3\n  open-taks: 3",
            "line 3: `limits` has no key `open-taks`. Did you mean `open-",
        ),
        ("rules:\n  dead-symbols: off", "line 2: a name under `rules` cannot be `dead-symbols`. Did you mean `dead-sy"),
        ("rules:\n  hub: off\n  HUB: on", "line 3: `hub` is given twice"),
        ("colour: red", "Use one of: kind, checks"),
        ("kind: libary", "Did you mean `library`?"),
        ("kind: app\nkind: lib", "line 2: `kind` is given twice"),
        ("entry-points: a\nentry_points: b", "line 2: `entry-points` is given twice"),
        ("limits: {open-tasks: 0}", "`limits.open-tasks` cannot be `0`. Write a whole number, 1 or more."),
        ("limits: {open-tasks: 1.000}", "cannot be `1.000`"),
        ("rules: {hub: maybe}", "Write true or false."),
        ("exclude:\n  - *.py", "line 2: a value that starts with `*` is read as a YAML alias. If it is text, put it"),
        ("exclude:\n  - *generated", "line 2: `*generated` is read as a YAML alias"),
        ("exclude:\n  - !keep.py", "line 2: `!keep.py` is read as a YAML tag"),
        ("checks: !!python/object/apply:os.getcwd []", "is read as a YAML tag"),
        ("checks:\n  - echo a: b", "line 2: `checks` must be one piece of text"),
        ("exclude:\n  build/\n  vendor/", "line 2: YAML joins the lines under `exclude` into one"),
        ("zones:\n  web: '!'", "line 2: `!` is not a valid pattern"),
        ("exclude: ['[z-a].py']", "is not a valid pattern"),
        ('checks: "a\\0"', "`checks` has a control character"),
        ("kind: app\nversion: 2\nnew-key: 1", "line 2: it has version `2`, and this ndx reads version 1"),
        ("kind:app", "line 1: the config must be `key: value` lines"),
        ("rules:\n    hub:\n\tbarrel: no", "line 3: this line is indented with a tab, and others with spaces"),
        ("kind: app\n<<<<<<< HEAD\nchecks: a\n=======\n>>>>>>> b\n", "line 2: it has merge conflict markers"),
        ("kind: app\nchecks: ['a', 'b\n", "line 2: this is not valid YAML"),
        ("kind: app\n---\nchecks: a", "line 3: a second YAML document"),
        ("kind: app\nchecks: a\x07", "line 2: it has a control character"),
        ("layers: &a [*a]", "no value above has that anchor"),
        pytest.param("layers: " + "[" * 60 + "]" * 60, "line 1: it is nested more than 50 deep", id="deep"),
        pytest.param(laughs(30), "line 6: its aliases stand for more than 100,000 values", id="aliases"),
    ],
)
def test_what_is_in_doubt_is_refused_with_the_line_and_the_cause(text, message):
    with pytest.raises(NdxError, match=r"^\.rex/config\.yml, ") as caught:
        parse_config(text.encode())
    assert message in str(caught.value)


def test_another_encoding_is_refused_with_the_line():
    with pytest.raises(NdxError, match="line 2: this is not UTF-8 text"):
        parse_config("kind: app\nexclude: café".encode("latin-1"))


def test_either_ending_will_do_but_not_both(tmp_path):
    assert read_config(tmp_path) == Config()
    assert read_config(write(tmp_path, {".rex/config.yaml": CLEAN})) == EXPECTED
    with pytest.raises(NdxError, match=r"Both \.rex/config\.yml and \.rex/config\.yaml exist"):
        read_config(write(tmp_path, {".rex/config.yml": ""}))


def test_a_link_is_followed_inside_the_repository_only(tmp_path):
    write(tmp_path, {"repo/.git/HEAD": "", "repo/shared.yml": CLEAN, "repo/api/.rex/x": "", "private.yml": CLEAN})
    link = tmp_path / "repo/api/.rex/config.yml"
    link.symlink_to("../../shared.yml")
    assert read_config(tmp_path / "repo/api") == EXPECTED
    link.unlink()
    link.symlink_to(tmp_path / "private.yml")
    with pytest.raises(NdxError, match="leads out of the repository"):
        read_config(tmp_path / "repo/api")


def test_a_huge_file_is_refused(tmp_path):
    with pytest.raises(NdxError, match="limit of 1 MB"):
        read_config(write(tmp_path, {".rex/config.yml": b"#" * (2**20 + 1)}))


def test_the_config_knows_every_rule():
    assert set(RULE_NAMES) == set(RULES)


def properties(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {}).items()
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from properties(inner)


def test_the_shipped_schema_is_current_and_describes_every_key():
    shipped = json.loads(files("ndx").joinpath("config.schema.json").read_text())
    assert shipped == config_schema(), "Run `make schema`."
    jsonschema.Draft7Validator.check_schema(shipped)
    assert [key for key, schema in properties(shipped) if not schema.get("description")] == []


@pytest.mark.parametrize("text", ["chekcs: a", "rules: {dead: off}", "limits: {open-tasks: 0}", "kind: tool"])
def test_the_schema_refuses_what_the_reader_refuses(text):
    assert not jsonschema.Draft7Validator(config_schema()).is_valid(yaml.safe_load(text))


def test_the_manual_names_every_key_and_its_examples_are_valid():
    manual, agents = MANUAL.read_text(), MANUAL.with_name("agents.md").read_text()
    assert [key for key, _ in properties(config_schema()) if f"`{key}`" not in manual + agents] == []
    examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        parse_config(example.encode())
        jsonschema.validate(yaml.safe_load(example), config_schema())
