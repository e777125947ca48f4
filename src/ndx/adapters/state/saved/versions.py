"""A file from a later release is never read, so that it is never overwritten."""

import re

from ndx.adapters.state.saved.text import SavedText, quoted


def refuse_newer(saved: SavedText, version: object, supported: int) -> None:
    number = re.fullmatch(r"v?([0-9]{1,9})(?:\.0)*", str(version).strip())
    if version is None or (number and int(number[1]) <= supported):
        return
    place = re.search(r"""(?:^|")version["']?\s*:""", saved.text, re.MULTILINE | re.IGNORECASE)
    cause = f"it has version {quoted(version)}, and this ndx reads version {supported}"
    raise saved.error(saved.line_at(place.start()) if place else 0, cause, "Upgrade ndx.")
