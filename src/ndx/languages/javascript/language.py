"""JavaScript and TypeScript, as ndx sees a language. The rest is imported late, so other projects do not pay for it."""

from collections.abc import Mapping

from ndx.languages.codebase import Codebase
from ndx.languages.editor import Editor
from ndx.languages.interface import Survey
from ndx.languages.javascript.endings import COMPONENTS, JAVASCRIPT, TYPESCRIPT
from ndx.model.config import Config
from ndx.model.facts import Facts
from ndx.model.outline import Outline
from ndx.model.snapshot import Snapshot


class JavaScript:
    @property
    def endings(self) -> Mapping[str, str]:
        components = {ending: ending[1:] for ending in COMPONENTS}
        return dict.fromkeys(JAVASCRIPT, "javascript") | dict.fromkeys(TYPESCRIPT, "typescript") | components

    @property
    def editor(self) -> Editor:
        from ndx.languages.javascript.edits.editor import JavaScriptEditor

        return JavaScriptEditor()

    def facts(self, path: str, source: bytes) -> Facts:
        from ndx.languages.javascript.facts import javascript_facts

        return javascript_facts(path, source)

    def outline(self, code: Codebase, path: str) -> Outline:
        from ndx.languages.javascript.outline import outline_of

        return Outline(()) if code.facts[path].error else outline_of(code, path)

    def tokens(self, path: str, source: bytes, function: str) -> tuple[str, ...]:
        from ndx.languages.javascript.functions import function_tokens
        from ndx.languages.javascript.module import read_module

        return function_tokens(read_module(path, source), function)

    def survey(self, snapshot: Snapshot, facts: Mapping[str, Facts], config: Config) -> Survey:
        from ndx.languages.javascript.project.survey import JavaScriptSurvey

        return JavaScriptSurvey(snapshot, facts, config)
