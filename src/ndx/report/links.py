"""Links into a repository on GitHub."""

from dataclasses import dataclass
from posixpath import basename, join, normpath
from urllib.parse import quote

from ndx.model.findings import Location
from ndx.report.markdown import code


@dataclass(frozen=True)
class WebLinks:
    """Without a `repository`, commits and lines are named but not linked."""

    repository: str = ""  # its web address
    base: str = ""  # the commit that the first cycle started from
    folder: str = "."  # what the paths of findings are relative to

    def commit(self, sha: str) -> str:
        return f"[`{sha[:7]}`]({self.repository}/commit/{sha})" if self.repository else f"`{sha[:7]}`"

    def line(self, location: Location, sha: str, short: bool = False) -> str:
        name = basename(location.path) if short else location.path
        label = code(f"{name}:{location.line}" if location.line else name)
        if not (self.repository and sha):
            return label
        path = quote(normpath(join(self.folder, location.path)), errors="surrogateescape")
        anchor = f"#L{location.line}" if location.line else ""
        return f"[{label}]({self.repository}/blob/{sha}/{path}{anchor})"
