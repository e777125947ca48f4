"""Turns paths that lead into the user's checkout into their private twins."""

import os
import re
import shutil
from pathlib import Path

LARGEST_TEXT = 1024 * 1024

_START = r"(?:(?<![\w.~/-])|(?<=file://)|(?<=sqlite:///))"
_END = r"""(?![^/\\\s'"`:;,&|<>)\]}])"""
_ANY_PATH = re.compile(rf"""{_START}(?:/[^/\\\s'"`:;,&|<>)\]}}]+)+""")


class Relocation:
    def __init__(self, user_root: Path, root: Path) -> None:
        self.user_root = user_root
        self.root = root
        self._moves = {str(user_root): str(root), str(root): str(root)}

    def add(self, old: Path, new: Path) -> None:
        """The longest path that fits decides, so adding one as its own twin exempts it."""
        self._moves[str(old)] = str(new)

    def path(self, path: str) -> str:
        """Also one that gets there by way of a link, as all of `/tmp` does on macOS."""
        if (moved := self._literal(path)) != path:
            return moved
        for start in reversed((Path(path), *Path(path).parents)):
            if not os.path.exists(start):
                break
            if os.path.islink(start) and self._literal(real := os.path.realpath(start)) != real:
                return self._literal(real + path.removeprefix(str(start)))
        return path

    def text(self, text: str, through_links: bool = True) -> str:
        text = self._literal(text)  # first, since only this finds a path with a space in it
        return _ANY_PATH.sub(lambda found: self.path(found[0]), text) if through_links else text

    def copy_link(self, source: Path, copy: Path) -> None:
        copy.symlink_to(self.target_of(source, copy))

    def target_of(self, source: Path, copy: Path) -> str:
        """What the copy of a link has to say, to lead to the twin of what the link leads to."""
        target = os.readlink(source)
        wanted = self.path(os.path.normpath(source.parent / target))
        return target if os.path.normpath(copy.parent / target) == wanted else wanted

    def copy_file(self, source: Path, copy: Path) -> None:
        shutil.copy2(source, copy)
        self.rewrite(copy)

    def rewrite(self, copy: Path) -> None:
        """A small text file, such as a script, generated settings or an `.env` that names a database."""
        found = copy.stat()
        body = copy.read_bytes() if found.st_size <= LARGEST_TEXT else b"\0"
        if b"\0" in body:
            return
        new = os.fsencode(self.text(os.fsdecode(body), through_links=body.startswith(b"#!")))
        if new != body:
            copy.unlink()  # it may be read-only
            copy.write_bytes(new)
            copy.chmod(found.st_mode)
            os.utime(copy, ns=(found.st_atime_ns, found.st_mtime_ns))

    def _literal(self, text: str) -> str:
        known = sorted((old for old in self._moves if old in text), key=len, reverse=True)
        if not known:
            return text
        return re.sub(f"{_START}(?:{'|'.join(map(re.escape, known))}){_END}", lambda found: self._moves[found[0]], text)
