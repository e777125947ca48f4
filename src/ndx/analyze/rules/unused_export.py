from collections.abc import Iterator, Sequence

from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, symbol_names
from ndx.analyze.rules.unused_code import Span, UnusedCode
from ndx.model.findings import Finding
from ndx.model.patch import Symbol


class UnusedExport(UnusedCode):
    """A JavaScript or TypeScript export, or a barrel's re-export, that no other file takes, although the code is in
    use.
    """

    name = "unused-export"
    why = "An export promises that other files need the name. Without it, the compiler can tell when the last use goes."
    example = """
        @@ index.js
         import { pad } from "./pad.js";
         pad("a");
        @@ pad.js
        -export const WIDTH = 8;
        +const WIDTH = 8;
         export const pad = (text) => text.padEnd(WIDTH);
    """

    def check(self, project: Project) -> Iterator[Finding | str]:
        yield from project.unused.notes
        for symbol, doubt in project.unused.exports.items():
            path, name = symbol
            facts = project.code.facts[path]
            inner = dict(facts.exports or ())[name]
            lines = [each.line for each in project.code.definitions(Symbol(path, inner))]
            text = f"The export {name} of {path} is " + (
                "used only in its own file" if lines else "imported by no file"
            )
            line = (lines or [each.line for each in facts.imports if each.local == inner] or [1])[0]
            yield self.about(project, symbol, text, doubt, [Span(line, line)])

    def title(self, findings: Sequence[Finding]) -> str:
        paths = {each.files[0] for each in findings}
        if len(paths) > 1 or any(each.rule != self.name for each in findings):
            return super().title(findings)
        return f"Stop exporting {symbol_names(findings)} from {findings[0].files[0]}"

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=0.25, minutes=0.1)
