from collections.abc import Iterator

from ndx.analyze.project import Project
from ndx.analyze.rules.unused_code import UnusedCode
from ndx.analyze.wording import listed
from ndx.model.findings import Finding, Location
from ndx.model.patch import Symbol
from ndx.model.paths import name_of


class DeadModule(UnusedCode):
    """A file that nothing live imports or names.

    Life starts at a library's public API, at entry points and framework conventions, and at tests, scripts and every
    file that is generated, vendored, excluded or untracked. A file that only dead files import is dead too. A stub or
    a platform variant goes with its file.

    A file is spared if another file of the repository names it or one of its exports (notebooks, docs and skipped
    files too; not `.rex/`, images, archives or translation catalogs), if a computed import or a symbolic link may
    reach it, if it does work on load, if it looks like an example or a tool's config, if it only passes names on or
    says that it is deprecated, or if it lies in a folder that is named but never imported from.

    Nothing is reported for a workspace with no entry point, with an import that looks local but reaches no file, or
    most of whose files seem dead; nor anywhere while a sparse checkout or Git LFS hides code. The scan's notes say so.
    """

    name = "dead-module"
    type = "suggestion"
    why = "Code that nothing runs is still read, searched, upgraded and built, and it misleads whoever finds it."

    def check(self, project: Project) -> Iterator[Finding | str]:
        code = project.code
        yield from project.remains.notes
        covered: set[str] = set()
        for path in sorted(project.remains.modules, key=lambda path: code.facts[path].ambient):
            if path in covered:
                continue
            files = tuple(dict.fromkeys((path, *code.survey(path).companions(path))))
            covered.update(files)
            importers = sorted({edge.source for edge in code.importers(path)}.difference(files))
            reason = f"only dead code imports it ({listed(importers)})" if importers else "nothing imports or names it"
            yield self.finding(
                [path],
                project.zone(path),
                "warning",
                f"{path} is unused: {reason}",
                files=files,
                locations=(Location(path, 1),),
                size=code.facts[path].lines,
            )


class DeadSymbol(UnusedCode):
    """A top-level function, class, variable or type in a live file that nothing live names.

    Its name is in no live code, string or comment, and in no other file of the repository; a definition that only dead
    ones use is dead too. Methods are never reported.

    A class is spared in a project that pickles, since saved data may name it.

    A definition is spared if it is public API or an entry point's export, if making it may do work (an unknown
    decorator, call or base class), if it says that it is deprecated, or if its module is handed around whole, named in
    a string or a config file, or read by computed key. The limits of `dead-module` apply as well.
    """

    name = "dead-symbol"
    type = "suggestion"
    why = "An unused definition has to be read and kept working like any other, and suggests a use that is not there."

    def check(self, project: Project) -> Iterator[Finding | str]:
        yield from project.remains.notes
        for symbol in project.remains.symbols:
            yield self._report(project, symbol)

    def _report(self, project: Project, symbol: Symbol) -> Finding:
        path, name = symbol
        definitions = project.code.definitions(symbol)
        neighbours = project.code.facts[path].definitions
        users = [each.name for each in neighbours if each.name != name and f" {name} " in f" {each.words} "]
        is_needed = users or any(edge.name == name for edge in project.code.importers(path))
        use = "used only by dead code" if is_needed else "never used"
        return self.finding(
            [f"{path}:{name}"],
            project.zone(path),
            "warning",
            f"The {definitions[0].kind} {name} in {path} is {use}",
            files=(path,),
            subjects=(f"{name_of(path)}:{name}",),
            locations=tuple(Location(path, each.line, name) for each in definitions),
            symbols=(symbol,),
            size=sum(each.end_line - each.line + 1 for each in definitions),
        )
