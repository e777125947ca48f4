"""The `.git` that commands find in the private checkout.

It reads the user's history and tags, and has no remote, hook or credential. What is committed there stays there.
"""

import os
import re
import shutil
from pathlib import Path

from ndx.adapters.git.checkout.private.tree import delete
from ndx.adapters.git.checkout.repository import Head, Repository

_HARMLESS_SETTING = re.compile(r"user\.(name|email)|core\.(autocrlf|eol|excludesfile|attributesfile)")
_COPIED = ("shallow", "info/exclude", "info/attributes")


class StandIn:
    def __init__(self, original: Repository, *more_objects: Path) -> None:
        common, algorithm = original.run("rev-parse", "--git-common-dir", "--show-object-format").splitlines()
        folder = original.root / common
        self.objects = (folder / "objects").resolve()
        refs = original.run("for-each-ref", "--format=%(objectname) %(refname)")
        self._files = {name: (folder / name).read_bytes() for name in _COPIED if (folder / name).is_file()} | {
            "config": os.fsencode(_config(original, algorithm)),
            "packed-refs": os.fsencode(refs + "\n" if refs else ""),
            "objects/info/alternates": b"".join(os.fsencode(each) + b"\n" for each in (self.objects, *more_objects)),
        }

    def put(self, root: Path, head: Head, index: Path | None = None) -> None:
        """In place of whatever is there."""
        folder = root / ".git"
        delete(folder)
        (folder / "refs").mkdir(parents=True)
        position = {"HEAD": f"ref: {head.ref}\n"} | {head.ref: f"{head.commit}\n"}
        for name, body in (self._files | {name: os.fsencode(text) for name, text in position.items()}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(body)
        if index:
            shutil.copy2(index, folder / "index")
        else:
            Repository(root, folder, env={"GIT_DIR": str(folder)}).attempt("read-tree", "HEAD")


def _config(original: Repository, algorithm: str) -> str:
    settings = [("core.repositoryformatversion", "0")]
    if algorithm != "sha1":
        settings = [("core.repositoryformatversion", "1"), ("extensions.objectformat", algorithm)]
    listed = (line.partition("\n") for line in original.listing("config", "--list"))
    settings += [(key, value) for key, _, value in listed if _HARMLESS_SETTING.fullmatch(key)]
    return "".join('[{}]\n{} = "{}"\n'.format(*key.split("."), _escaped(value)) for key, value in settings)


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
