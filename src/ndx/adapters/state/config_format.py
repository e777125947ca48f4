"""The config's YAML to a `Config`, led by the types of its fields: a new key needs nothing here."""

import re

import msgspec
import yaml
from msgspec import inspect as types

from ndx.adapters.state.saved.text import SavedText, did_you_mean, quoted
from ndx.adapters.state.saved.versions import refuse_newer
from ndx.adapters.state.saved.yaml_tree import is_null, parse_yaml
from ndx.adapters.state.saved.yaml_values import YamlValues
from ndx.model.config import Config, RuleSettings
from ndx.model.patterns import matcher

VERSION = 1

_SYNONYMS = {"app": "application", "lib": "library"}
_PATTERN_KEYS = ("exclude", "entry-points", "zones", "layers")
_COMMAND_LISTS = ("checks", "agent.analyzers")


def config_from(saved: SavedText) -> Config:
    root, _ = parse_yaml(saved)
    if root is None:
        return Config()
    return msgspec.convert(_ConfigValues(saved).value(root, types.type_info(Config), ""), Config)


class _ConfigValues(YamlValues):
    def value(self, node: yaml.Node, kind: types.Type, key: str) -> object:
        what = quoted(key) if key else "the config"
        match kind:
            case types.Metadata(extra_json_schema={"enum": names}):
                return self.choice(node, f"a name under {what}", names)
            case types.Metadata():
                return self.value(node, kind.type, key)
            case types.UnionType():
                return self.value(node, _fitting(kind, node), key)
            case types.StructType():
                return self._section(node, kind, key, what)
            case types.DictType():
                return self._named(node, kind, key)
            case types.VarTupleType():
                return [self.value(item, kind.item_type, key) for item in self._list(node, key)]
            case types.StrType() if key.partition(".")[0] in _PATTERN_KEYS:
                return self._pattern(node, what)
        return self._scalar(node, kind, what)

    def _scalar(self, node: yaml.Node, kind: types.Type, what: str) -> object:
        match kind:
            case types.LiteralType():
                return self.choice(node, what, [str(choice) for choice in kind.values], _SYNONYMS)
            case types.BoolType():
                return self.boolean(node, what)
            case types.IntType():
                return self.number(node, what, kind.ge or 0)
        if "\0" in (text := self.text(node, what).strip()):
            raise self.error(node, f"{what} has a control character", "Put it in single quotes, not double ones.")
        return text

    def _pattern(self, node: yaml.Node, what: str) -> str:
        # A backslash that escapes nothing is a Windows separator.
        pattern = re.sub(r"\\(?=[\w.]|$)", "/", self.text(node, what).strip())
        try:
            if not re.fullmatch(r"[\w./* -]*", pattern):  # most are plain, and pathspec is slow to import
                matcher([pattern])
        except (ValueError, re.error):
            raise self.error(node, f"{quoted(pattern)} is not a valid pattern", "Write it as in .gitignore.") from None
        return pattern

    def _section(self, node: yaml.Node, kind: types.StructType, key: str, what: str) -> dict[str, object]:
        if kind.cls is RuleSettings and isinstance(node, yaml.ScalarNode) and not is_null(node):
            return {"enabled": self.boolean(node, what)}
        fields = {field.encode_name: field.type for field in kind.fields}
        known, unknown = self.fields(node, what, fields)
        for name, item in unknown:
            if not key and name.value == "version":
                refuse_newer(self.saved, self.text(item, "`version`"), VERSION)
            elif not name.value.startswith(("$", "x-")):  # `$schema`, and a place for anchors
                raise self.error(name, f"{what} has no key {quoted(name.value)}", did_you_mean(name.value, fields))
        return {name: self.value(item, fields[name], f"{key}.{name}".lstrip(".")) for name, item in known.items()}

    def _named(self, node: yaml.Node, kind: types.DictType, key: str) -> dict[object, object]:
        found = {}
        for name_node, item in self.pairs(node, quoted(key)):
            name = self.value(name_node, kind.key_type, key)
            if name in found:
                raise self.error(name_node, f"{quoted(name)} is given twice", "Keep one.")
            found[name] = self.value(item, kind.value_type, f"{key}.{name}")
        return found

    def _list(self, node: yaml.Node, key: str) -> list[yaml.Node]:
        """Text in place of a list has an item a line, and also between commas unless its items are commands."""
        if not isinstance(node, yaml.ScalarNode) or is_null(node):
            return [item for item in self.items(node) if str(item.value).strip()]
        if not node.style and node.start_mark and node.end_mark and node.end_mark.line > node.start_mark.line:
            raise self.error(node, f"YAML joins the lines under {quoted(key)} into one", "Put `- ` before each item.")
        parts = re.split(r"\n" if key in _COMMAND_LISTS else r"[\n,]", node.value.replace("\\\n", ""))
        texts = [part for part in map(str.strip, parts) if part and not part.startswith("#")]
        return [yaml.ScalarNode(node.tag, text, node.start_mark) for text in texts]


def _fitting(union: types.UnionType, node: yaml.Node) -> types.Type:
    options = [option for option in union.types if not isinstance(option, types.NoneType)]
    is_list = isinstance(node, yaml.SequenceNode)
    return next((option for option in options if isinstance(option, types.VarTupleType) == is_list), options[0])
