"""Python, as ndx sees a language. What a scan from the cache does not need is imported late."""

from collections.abc import Mapping

from ndx.languages.codebase import Codebase
from ndx.languages.editor import Editor
from ndx.languages.interface import Survey
from ndx.languages.python.encoding import decode
from ndx.languages.python.survey import PythonSurvey
from ndx.model.config import Config
from ndx.model.facts import Facts
from ndx.model.outline import Outline
from ndx.model.snapshot import Snapshot


class Python:
    @property
    def endings(self) -> Mapping[str, str]:
        return {".py": "python", ".pyi": "python"}

    @property
    def editor(self) -> Editor:
        from ndx.languages.python.edits.editor import PythonEditor

        return PythonEditor()

    def facts(self, path: str, source: bytes) -> Facts:
        from ndx.languages.python.facts import python_facts

        return python_facts(path, source)

    def outline(self, code: Codebase, path: str) -> Outline:
        from ndx.languages.python.module import module_at
        from ndx.languages.python.outline import outline_of

        if code.facts[path].error:
            return Outline(())
        return outline_of(code, path, module_at(code, path))

    def tokens(self, path: str, source: bytes, function: str) -> tuple[str, ...]:
        from ndx.languages.python.module import module_of
        from ndx.languages.python.tokens import function_tokens

        return function_tokens(module_of(decode(source)[0]), function)

    def survey(self, snapshot: Snapshot, facts: Mapping[str, Facts], config: Config) -> Survey:
        return PythonSurvey(snapshot, facts, config)
