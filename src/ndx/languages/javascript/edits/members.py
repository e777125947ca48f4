"""Uses of a module's members, as in `shop.total`."""

from collections.abc import Sequence

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.import_lists import has_import
from ndx.languages.javascript.edits.style import WantedBinding
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.usage import MEMBER_ACCESS, Chain, is_written, members


def member_uses(draft: FileDraft, site: JavaScriptImportSite, member: str) -> list[Chain]:
    uses = [chain for chain in draft.module.uses_of(site) if members(chain)[0][:1] == (member,)]
    for chain in uses:
        is_tag = chain[-3].type.startswith("jsx") and chain[-3].type != "jsx_expression" and member[:1].islower()
        if chain[-2].type not in MEMBER_ACCESS or is_written(chain, len(chain) - 2) or is_tag:
            raise CannotEditError(f"`{draft.path}` does not simply read `{site.binding.local}.{member}`")
    return uses


def is_free(module: JavaScriptModule, wanted: WantedBinding, uses: Sequence[Chain]) -> bool:
    """Whether the import's name would mean that import at each of these places."""
    if any(module.scopes.declares(chain, wanted.local) for chain in uses):
        return False
    return has_import(module, wanted) or not module.is_taken(wanted.local)


def rename_members(draft: FileDraft, uses: Sequence[Chain], spelling: str) -> None:
    draft.change((*chain[-2].byte_range, spans.encoded(spelling)) for chain in uses)
