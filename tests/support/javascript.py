"""Small JavaScript and TypeScript projects, and the Node tools that they may use."""

import json
from pathlib import Path

import pytest

from ndx.languages.editor import CannotEditError
from ndx.languages.registry import language_of
from tests.support.code import codebase, tidy

NODE_MODULES = Path(__file__).resolve().parent.parent / "node" / "node_modules"


def package(**fields):
    """The manifest of a private package that starts at `main.*`, unless the fields say otherwise."""
    manifest = {"name": "sample", "private": True, "main": "main.js", **fields}
    return json.dumps({key: value for key, value in manifest.items() if value is not None})


def app(files, /, **fields):
    return {"package.json": package(**fields), **files}


def library(files, /, **fields):
    return app(files, private=None, **fields)


def tsconfig(**options):
    return json.dumps({"compilerOptions": options})


def facts(source, path="a.ts"):
    source = tidy({path: source})[path]
    return language_of(path).facts(path, source.encode() if isinstance(source, str) else source)


def edges(files, path):
    """The file's targets, each with the kinds of its imports joined by `+`."""
    code = files if hasattr(files, "imports") else codebase(files)
    found = {}
    for edge in code.imports(path):
        found.setdefault(edge.target, set()).add(edge.kind)
    return {target: "+".join(sorted(kinds)) for target, kinds in found.items()}


class Editing:
    """One edit of a project, by the names that a test can read."""

    def __init__(self, files):
        self.code = codebase(files)
        self.editor = language_of("a.js").editor

    def imports(self, path, *names):
        return [each for each in self.code.facts[path].imports if each.local in names]

    def apply(self, edit, *arguments):
        patch = getattr(self.editor, edit)(self.code, *arguments)
        return {path: body if body is None else body.decode(errors="replace") for path, body in patch.files.items()}

    def refuses(self, reason, edit, *arguments):
        with pytest.raises(CannotEditError, match=reason):
            self.apply(edit, *arguments)
