"""What people have written beside a piece of code about why it is there."""

import re
from typing import Literal

from ndx.languages.codebase import Codebase

# keep: it is to stay. hint: something that we cannot see may use it.
Mark = Literal["keep", "hint", ""]

_KEEP = re.compile(
    r"(?i)@(public|api|beta|alpha|alias|expose|keep|preserve|lintignore|knipignore|entry\w*)\b"
    r"|\b(do ?n[o']t|never|not to|must not|should not) (be )?(remove|delete|rename|touch|drop)"
    r"|\bnoqa\b(?!: ?(?![\w, ]*(F401|F841|F811|V\d|DC\d))\w)|ts-prune-ignore|ts-unused-exports|\bknip\b|\bvulture\b"
    r"|(disable|ignore)[^\n]*unused|\b(keep (this|these|it|me)|must (stay|remain)|kept (for|on purpose)|keep for)\b"
)
_HINT = re.compile(
    r"(?i)deprecat|backwards?[ -]compat|backcompat|for compat|\bextractor|\bpublic api|\bentry[ -]?point"
    r"|\b(externally|dynamically|by name|compile[ -]time|(other|another) repo)"
    r"|(?<!not )(?<!longer )(?<!never )(?<!was )(?<!once )\b(called|needed|required|loaded|referenced|invoked|used) "
    r"(by|from|via|through)\b"
)
_COMMENT_LINE = re.compile(r"\s*(#|//|/\*|\*)")
_REMARK = re.compile(r'''(?s)(?:^|\s)(?:#|//)[^\n]*|/\*.*?\*/|""".*?"""|Deprecat\w+|@deprecated''')
_HEAD_OF_BODY = 12  # lines; a remark further in is about a step, not about the whole
_HEAD_OF_FILE = 25


def mark_of(code: Codebase, path: str, line: int, end_line: int) -> Mark:
    """Of a definition or a member: by the comments above it and on its first lines, and its docstring."""
    lines, first = code.snapshot.lines(path), line - 1
    while first > 0 and _COMMENT_LINE.match(lines[first - 1]):
        first -= 1
    text = "\n".join(lines[first : min(end_line, line + _HEAD_OF_BODY)])
    has_doctest = any(each.lstrip().startswith(">>> ") for each in lines[first:end_line])
    return _mark(text + '"""' * (text.count('"""') % 2)) or ("hint" if has_doctest else "")


def mark_of_file(code: Codebase, path: str) -> Mark:
    """By the remarks before its first definition."""
    facts = code.facts[path]
    end = min([_HEAD_OF_FILE, *(each.line - 1 for each in facts.definitions[:1])])
    return _mark("\n".join(code.snapshot.lines(path)[:end]))


def _mark(text: str) -> Mark:
    remarks = "\n".join(_REMARK.findall(text))
    return "keep" if _KEEP.search(remarks) else "hint" if _HINT.search(remarks) else ""
