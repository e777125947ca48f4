"""Imports that are calls: `require`, `import()`, and the bundlers' globs."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from ndx.languages.javascript.builtins import IS_MAIN
from ndx.languages.javascript.sites import Form, JavaScriptImportSite, inside_quotes
from ndx.languages.javascript.syntax import (
    WRAPPERS,
    ancestry,
    arguments,
    dotted,
    field,
    key_name,
    line,
    literal,
    parts,
    text,
    unwrapped,
)
from ndx.languages.javascript.usage import Chain, position
from ndx.languages.searching import matches
from ndx.model.facts import EVERYTHING, Import, ImportKind

_CALL = re.compile(rb"(?:require|import)(?:\.context|\.meta\.glob\w*(?:<[^(\n]*>)?)?\s*\(")
_BRIDGED_TYPE = re.compile(rb"""import\(\s*["']([^"'\n]*)["']\s*,?\s*\)(?:\.([\w$]+))?""")
_MAIN_CONDITION = re.compile(rf"\(\s*(?:{IS_MAIN})\s*\)")
_GLOB_START = re.compile(r"[*?{\[(!].*")
_ENDS_IN_DATA = re.compile(r"""\.(?:json|s?css|svg|png|jpe?g|md|ya?ml)["'`][\s,)]*$""")
# `.demo` of `*.demo.js`: the ending itself may be that of a compiled file, or left out.
_FIXED_ENDING = re.compile(r"""[*}]((?:[./-][\w-]+)*?)(?:\.[cm]?[jt]sx?)?["'`]$""")
_KINDS: dict[str, ImportKind] = {"load": "eager", "call": "lazy", "type": "type"}
_JOINS = ("path.join", "path.resolve", "join", "resolve")
_OWN_FOLDER = ("__dirname", "import.meta.dirname")


def call_sites(root: Node, source: bytes) -> Iterator[JavaScriptImportSite]:
    for match in matches(_CALL, source, b"require", b"import"):
        node = root.descendant_for_byte_range(*match.span())
        if node is None or node.type == "comment":
            continue
        if node.type == "call_expression" and (node.start_byte == match.start() or _is_module_require(node)):
            yield from _sites(ancestry(root, node))
        elif node.type.endswith("identifier") and (bridged := _BRIDGED_TYPE.match(source, match.start())):
            # `import("./a").B<C>`, which the parser was shown as a plain name.
            name = (bridged[2] or b"").decode()
            binding = Import(bridged[1].decode(errors="replace"), name, "", "type", line(node), dynamic=not name)
            yield JavaScriptImportSite(binding, bridged.span(1), node)


def _is_module_require(call: Node) -> bool:
    return dotted(field(call, "function")) == "module.require"


def _is_main_branch(parent: Node, node: Node) -> bool:
    is_branch = parent.type == "if_statement" and field(parent, "consequence") == node
    return is_branch and bool(_MAIN_CONDITION.fullmatch(text(field(parent, "condition"))))


def _sites(chain: Chain) -> Iterator[JavaScriptImportSite]:
    call = chain[-1]
    callee, given = text(field(call, "function")), arguments(call)
    if not given:
        return
    kind = _KINDS[position(chain)]
    main_only = any(map(_is_main_branch, chain, chain[1:]))
    if (callee == "import" or main_only) and kind == "eager":
        kind = "lazy"
    first = unwrapped(given[0])
    specifier = literal(first)
    if specifier is not None and callee in ("import", "require", "module.require"):
        binding = Import(specifier, "", "", kind, line(call), main_only=main_only, dynamic=callee == "import")
        yield from _bound(JavaScriptImportSite(binding, inside_quotes(first), chain[1]), chain)
        return
    for each in parts(first) if first.type == "array" else [first]:
        prefix, whole = _fixed_prefix(each)
        if not whole and _ENDS_IN_DATA.search(text(each)):
            continue
        if "." in callee and not _is_module_require(call):
            prefix, whole = (
                f"{prefix.rstrip('/')}/" if callee == "require.context" else _GLOB_START.sub("", prefix),
                False,
            )
        binding = Import(prefix, "", "", kind, line(call), dynamic=True, computed=not whole)
        ending = _FIXED_ENDING.search(text(each)) if not whole and callee != "require.context" else None
        binding = replace(binding, suffix=ending[1] if ending else "")
        yield JavaScriptImportSite(binding, (0, 0), chain[1])


def _fixed_prefix(node: Node) -> tuple[str, bool]:
    """As much of a path as is known before the program runs, and whether that is all of it."""
    node = unwrapped(node)
    if (whole := literal(node)) is not None:
        return whole, True
    if dotted(node) in _OWN_FOLDER:
        return ".", True
    if node.type == "string_fragment":
        return text(node), True
    if node.type == "call_expression" and dotted(field(node, "function")) in _JOINS:
        return _joined(arguments(node), "/")
    if node.type == "binary_expression" and text(field(node, "operator")) != "+":
        return "", False
    if node.type in ("template_string", "template_substitution", "binary_expression"):
        return _joined(parts(node), "")
    return "", False


def _joined(pieces: list[Node], separator: str) -> tuple[str, bool]:
    known = []
    for piece in pieces:
        prefix, whole = _fixed_prefix(piece)
        known.append(prefix)
        if not whole:
            return separator.join(known), False
    return separator.join(known), True


def _bound(site: JavaScriptImportSite, chain: Chain) -> list[JavaScriptImportSite]:
    """The names that the result of the call is given."""
    at, name = _past_wrappers(chain, len(chain) - 1), ""
    awaited = any(node.type == "await_expression" for node in chain[at:])
    if site.binding.dynamic and site.binding.kind != "type" and not awaited:
        return [site]
    if chain[at - 1].type == "member_expression":
        at, name = _past_wrappers(chain, at - 1), text(field(chain[at - 1], "property"))
    holder, binding = chain[at - 1], replace(site.binding, name=name)
    if holder.type == "variable_declarator" and chain[at - 3].type != "export_statement":
        if declared := _declared(binding, site.span, chain[at - 2], holder):
            return declared
    elif passed_on := _passed_on(binding, site.span, chain[:at]):
        return [passed_on]
    elif holder.type == "expression_statement" and not name:
        return [site]
    return [JavaScriptImportSite(replace(binding, dynamic=binding.dynamic or not name), site.span, site.statement)]


def _past_wrappers(chain: Chain, at: int) -> int:
    while chain[at - 1].type in WRAPPERS or chain[at - 1].type == "await_expression":
        at -= 1
    return at


def _declared(
    binding: Import, span: tuple[int, int], declaration: Node, declarator: Node
) -> list[JavaScriptImportSite]:
    target = field(declarator, "name")
    form: Form = "" if binding.dynamic else "require"
    if target and target.type == "identifier":
        return [JavaScriptImportSite(replace(binding, local=text(target)), span, declaration, form, declarator, target)]
    if target is None or target.type != "object_pattern" or binding.name:
        return []
    sites = []
    for item in parts(target):
        key, local = (field(item, "key"), field(item, "value")) if item.type == "pair_pattern" else (item, item)
        if not local or local.type not in ("identifier", "shorthand_property_identifier_pattern") or not key_name(key):
            return []
        sites.append(
            JavaScriptImportSite(
                replace(binding, name=key_name(key), local=text(local)), span, declaration, form, item, local
            )
        )
    return sites


def _passed_on(binding: Import, span: tuple[int, int], chain: Chain) -> JavaScriptImportSite | None:
    """`exports.a = require(...)`, or a `require` in the object that is assigned to `module.exports`."""
    kinds = [node.type for node in chain[1:]]
    if kinds[:2] != ["expression_statement", "assignment_expression"] or binding.dynamic:
        return None
    target, holder = dotted(field(chain[2], "left")).removeprefix("module."), chain[-1]
    binding = replace(binding, reexported=True)
    if kinds[2:] == [] and target.startswith("exports.") and target.count(".") == 1:
        return JavaScriptImportSite(
            replace(binding, local=target.removeprefix("exports.")), span, chain[1], "assign", chain[1]
        )
    if target != "exports":
        return None
    if kinds[2:] == ["object", "pair"] and (key := key_name(field(holder, "key"))):
        return JavaScriptImportSite(replace(binding, local=key), span, chain[1], "assign", holder)
    if kinds[2:] in ([], ["object", "spread_element"]) and not binding.name:
        return JavaScriptImportSite(replace(binding, name=EVERYTHING), span, chain[1])
    return None
