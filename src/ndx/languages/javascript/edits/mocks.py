"""A mock replaces a file by its path, so it stops working when code is taken from elsewhere."""

import re

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.endings import stem
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.project.files import join
from ndx.model.paths import folder_of, name_of

_MOCK = re.compile(
    r"""\b(?:\w*[mM]ock(?:Module|Require)?|mock\.module|replace(?:Esm)?|proxyquire|rewire|esmock)"""
    r"""\s*(?:<[^(\n]*>)?\(\s*(?:import\(\s*)?["'`]([^"'`\n]+)"""
)
# These take a table of replacements whose keys are the specifiers inside the file under test.
_STUBBERS = re.compile(r"proxyquire|esmock|rewire|mockery|require\.cache")
_SPY = re.compile(r"""\b(?:spyOn|stub|spy|replace|replaceProperty|method)\(\s*([\w$]+)\s*,\s*["'`]""")


def refuse_if_mocked(code: Codebase, path: str) -> None:
    survey = survey_of(code, path)
    if manual := survey.resolver.module(join(folder_of(path), "__mocks__", stem(name_of(path)))):
        raise CannotEditError(f"`{manual[0]}` stands in for `{path}` in tests")
    tests = (each for each in code.paths if code.language(each) is code.language(path) and code.role(each) != "source")
    if test := next((each for each in tests if _replaces(code, each, path)), None):
        raise CannotEditError(f"`{test}` mocks `{path}`")


def _replaces(code: Codebase, test: str, path: str) -> bool:
    text, resolver = code.snapshot.text(test), survey_of(code, path).resolver
    if any(path in resolver.resolve(test, specifier).files for specifier in _MOCK.findall(text)):
        return True
    if _STUBBERS.search(text):
        users = {test, *(edge.source for edge in code.importers(path))}
        strings = [each for each in code.facts[test].strings if each.startswith(".")]
        if any(path in resolver.resolve(user, string).files for user in users for string in strings):
            return True
    modules = {edge.via.local for edge in code.imports(test) if edge.target == path and not edge.name}
    return bool(modules) and not modules.isdisjoint(_SPY.findall(text))
