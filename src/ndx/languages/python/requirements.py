"""The packages that a Python project asks for."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from ndx.languages.editor import CannotEditError
from ndx.model.snapshot import Snapshot

_AT_RUN_TIME = ("project.dependencies", "tool.poetry.dependencies")
_FOR_DEVELOPMENT = (
    "dependency-groups.*",
    "tool.uv.dev-dependencies",
    "tool.pdm.dev-dependencies.*",
    "tool.poetry.dev-dependencies",
    "tool.poetry.group.*.dependencies",
)
_DECLARES = re.compile(r"(^|/)(pyproject\.toml|setup\.(py|cfg)|Pipfile)$|requirements.*\.(txt|in)$")
_DECLARED = re.compile(r"""(?m)(?:^[ \t]*|["'])([A-Za-z][\w.-]*)[ \t]*(?=$|[\r\[(<>=~!;@#"'])""")


def requirement_name(requirement: str) -> str:
    """Empty for an option such as `-e .`."""
    found = re.match(r"\s*(\w[\w.-]*)", requirement)
    return found[1] if found else ""


def declared_names(snapshot: Snapshot) -> set[str]:
    """In any manifest or requirements file, as written and as they would be imported. It errs towards too many."""
    texts = map(snapshot.text, filter(_DECLARES.search, snapshot.paths))
    names = {name for text in texts for name in _DECLARED.findall(text)}
    return names | {normalized(name).replace("-", separator) for name in names for separator in "-_"}


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def requirement_lists(settings: Any) -> Iterator[tuple[list[Any] | dict[str, Any], bool]]:
    """Each with whether it is only for development. Poetry's are tables, with the names as keys."""
    for keys in (*_AT_RUN_TIME, *_FOR_DEVELOPMENT):
        found = [settings]
        for key in keys.split("."):
            tables = (each for each in found if isinstance(each, dict))
            found = [value for each in tables for name, value in each.items() if key in ("*", name)]
        yield from ((each, keys in _FOR_DEVELOPMENT) for each in found if isinstance(each, list | dict))


def without_requirements(source: bytes, names: Collection[str]) -> bytes:
    import tomlkit  # slow to import

    def is_going(item: object) -> bool:
        return isinstance(item, str) and normalized(requirement_name(item)) in map(normalized, names)

    try:
        document = tomlkit.parse(source.decode())
    except ValueError:
        raise CannotEditError("the manifest is not plain TOML in UTF-8") from None
    for listed, _ in requirement_lists(document):
        if isinstance(listed, dict):
            for name in list(filter(is_going, listed)):
                del listed[name]
        else:
            for at in reversed([at for at, item in enumerate(listed) if is_going(item)]):
                del listed[at]
    return tomlkit.dumps(document).encode()
