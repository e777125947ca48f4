from collections.abc import Iterator

from ndx.analyze.project import Project
from ndx.analyze.rules.unused_code import UnusedCode
from ndx.analyze.wording import listed
from ndx.index.table import index_of
from ndx.model.findings import Finding, Location
from ndx.model.patch import Symbol


class DeadModule(UnusedCode):
    """A file that no live code imports or names. Its stub and its platform variants go with it."""

    name = "dead-module"
    why = "Code that nothing runs is still read, searched, upgraded and built, and it misleads whoever finds it."
    example = """
        @@ main.py
         print("sent")
        @@ fax.py
        -def send(): ...
    """

    def check(self, project: Project) -> Iterator[Finding | str]:
        code, unused = project.code, project.unused
        yield from unused.notes
        covered: set[str] = set()
        for path, _ in sorted(unused.files, key=lambda each: code.facts[each.path].ambient):
            if path in covered:
                continue
            files = tuple(dict.fromkeys((path, *code.survey(path).companions(path))))
            covered.update(files)
            importers = sorted({edge.source for edge in code.importers(path)}.difference(files))
            users = "tests import" if all(code.role(each) == "test" for each in importers) else "dead code imports"
            reason = f"only {users} it ({listed(importers)})" if importers else "nothing imports or names it"
            yield self.finding(
                [path],
                project.zone(path),
                text=f"{path} is unused: {reason}",
                files=files,
                locations=(Location(path, 1),),
                symbols=(Symbol(path, ""),),
                size=code.facts[path].lines,
                **self.certainty(max(unused.files.get(Symbol(each, ""), "") for each in files)),
            )


class DeadSymbol(UnusedCode):
    """A top-level function, class, variable or type that no live code refers to."""

    name = "dead-symbol"
    why = "An unused definition has to be read and kept working like any other, and suggests a use that is not there."
    example = """
        @@ main.py
         from rates import hourly
         hourly()
        @@ rates.py
         def hourly(): ...
        -def weekend(): ...
    """

    def check(self, project: Project) -> Iterator[Finding | str]:
        yield from project.unused.notes
        for symbol, doubt in project.unused.definitions.items():
            definitions = project.code.definitions(symbol)
            if self.stands_alone(project, symbol, doubt):
                text = f"The {definitions[0].kind} {symbol.name} in {symbol.path} is {self.use(project, symbol, doubt)}"
                yield self.about(project, symbol, text, doubt, definitions)


class DeadMember(UnusedCode):
    """A method, property, constant or field whose name no live code reads from anything; in JavaScript and TypeScript,
    also a member of an enum or an exported object.

    Overrides, abstract methods and the members of a class with a base from another package are left alone, as are a
    library's public members. Fields are never `certain`.
    """

    name = "dead-member"
    why = "An unused method makes its class look larger than its job, and has to follow every change to that class."
    example = """
        @@ main.py
         class Till:
             def open(self): ...
        -    def refund(self): ...
         Till().open()
    """

    def check(self, project: Project) -> Iterator[Finding | str]:
        yield from project.unused.notes
        for symbol, doubt in project.unused.members.items():
            owner = Symbol(symbol.path, symbol.name.partition(".")[0])
            members = [each for each in index_of(project.code).members(owner) if each.full_name == symbol.name]
            if self.stands_alone(project, symbol, doubt):
                text = f"The {members[0].kind} {symbol.name} in {symbol.path} is {self.use(project, symbol, doubt)}"
                yield self.about(project, symbol, text, doubt, members)
