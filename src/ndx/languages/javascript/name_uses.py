"""Where a file uses its top-level and imported names, by the language's rules of scope."""

from ndx.languages.javascript.components import template_names
from ndx.languages.javascript.endings import COMPONENTS
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.syntax import ancestries, field, line, literal, parts, text
from ndx.languages.javascript.usage import IDENTIFIERS, Chain, is_use, is_written, members, position
from ndx.model.facts import Access, NameUse, When

_WHEN: dict[str, When] = {"load": "load", "call": "call", "type": "never"}
_CALLS = {"call_expression": "function", "new_expression": "constructor"}


def name_uses(module: JavaScriptModule) -> list[NameUse]:
    nested = {site.binder.id: site for site in module.sites if site.binder and not module.is_top(site.statement)}
    found = []
    for statement in module.statements:
        if statement.type == "import_statement" or field(statement, "source"):
            continue
        for chain in filter(is_use, ancestries(module.root, statement, IDENTIFIERS)):
            name, binder = text(chain[-1]), module.scopes.binder(chain)
            site = nested.get(binder.id) if binder else module.imported.get(name)
            if (site or not binder) and not module.is_export_item(chain[-1]):
                read, access = _access(chain)
                via = site.binding if site else None
                found.append(NameUse((name, *read), line(chain[-1]), access, _WHEN[position(chain)], via))
    if module.path.endswith(COMPONENTS):
        names = sorted(template_names(module.path, module.source).intersection(module.imported))
        found += [NameUse((name,), 1, "read", "load", module.imported[name].binding) for name in names]
    return found


def _access(chain: Chain) -> tuple[tuple[str, ...], Access]:
    read, at = members(chain)
    holder = chain[at - 1]
    if is_written(chain, at):
        return read, "write"
    if holder.type == "arguments" and text(field(field(chain[at - 2], "function"), "property")) == "spyOn":
        spied, *rest = parts(holder)
        if spied == chain[at] and rest and (key := literal(rest[0])):
            return (*read, key), "write"
    return read, "call" if holder.type in _CALLS and field(holder, _CALLS[holder.type]) == chain[at] else "read"
