"""The names that Python provides."""

import builtins


def _under(module: str, names: str) -> set[str]:
    return {f"{module}.{name}" if module else name for name in names.split()}


def canonical(name: str) -> str:
    return name.replace("typing_extensions.", "typing.", 1)


BUILTINS = frozenset(dir(builtins)) | _under(
    "",
    "__file__ __path__ __builtins__ __annotations__ __class__ __module__ __qualname__ __cached__ "
    "WindowsError PythonFinalizationError reveal_type",
)

# Names whose value depends on the module that the code stands in.
OWN_MODULE = frozenset(_under("", "__file__ __name__ __package__ __path__ __spec__ __doc__ globals eval exec"))
