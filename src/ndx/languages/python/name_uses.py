"""Where a module uses its top-level and imported names, by the language's rules of scope."""

import re

from ndx.languages.python.encoding import decode
from ndx.languages.python.module import module_of
from ndx.languages.python.usage import FIXED_NAME
from ndx.languages.python.uses import Use
from ndx.model.facts import Access, NameUse, When

_CALLED = re.compile(rb"\s*\(")


def name_uses(source: bytes) -> list[NameUse]:
    module = module_of(decode(source)[0])
    text, top = module.text, module.scopes.module
    by_key = {match.end(2): match for match in FIXED_NAME.finditer(text)}
    found = []
    for use, site in module.global_uses:
        chain = use.chain
        access: Access = "write" if use.written else "call" if _CALLED.match(text, use.ends[-1]) else "read"
        if (fixed := by_key.get(use.ends[-1])) and fixed.start(2) == use.start:
            chain, access = (*chain, fixed[3].decode()), "read" if fixed[1] in (b"getattr", b"hasattr") else "write"
        found.append(NameUse(chain, use.line, access, _when(use), site.binding if site else None))
    for node, scope in module.scopes.bindings:
        if scope is not top and (name := (node.text or b"").decode(errors="replace")) in scope.globals:
            found.append(NameUse((name,), node.start_point[0] + 1, "write", "call", None))
    return found


def _when(use: Use) -> When:
    context = use.context
    if context.unreachable or (context.hint and not context.hint.evaluated):
        return "never"
    return "call" if context.deferred else "load"
