"""What the files that are not code say: configs, scripts, templates, notebooks and docs."""

import codecs
import re
import string
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from ndx.languages.codebase import Codebase
from ndx.model.paths import ending, folder_of, name_of
from ndx.model.snapshot import Snapshot

_MEDIA = ".png .jpg .jpeg .gif .ico .webp .avif .pdf .mp3 .mp4 .wav .ogg .webm .woff .woff2 .ttf .otf .eot"
_PACKED = ".zip .gz .bz2 .xz .zst .tgz .whl .jar .pyc .map"
_TRANSLATIONS = ".po .pot .mo"  # they cite the files that their messages came from, and use none
_NAMES_NO_CODE = frozenset(f"{_MEDIA} {_PACKED} {_TRANSLATIONS} .lock .lockb".split())
# They record what was or is there, and use none of it.
_LOG = r"(change(s|log)(\.d|s)?|history|news(fragments)?|release[-_ ]?notes|releases|relnotes|whats-?new|\.changeset)"
_RECORD = re.compile(
    rf"(?i:(^|/)({_LOG}|authors|licen[sc]e|copying)(([-_./].*)?\.(md|rst|txt|adoc))?$)"
    r"|(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|PKG-INFO|\.gitignore|CODEOWNERS)$"
    r"|\.egg-info/(?!entry_points)|(^|/)(translations|locales?|i18n)/[a-z]{2,3}([-_][A-Za-z0-9]+)?\.json$"
)
# Their words are classes and shapes. They can name code only by its path.
_STYLES = frozenset({".css", ".scss", ".sass", ".less", ".styl", ".svg"})
_PATH_IN_STYLE = re.compile(
    rb"(?:@(?:import|use|forward|plugin|config|source|reference)\b|url\(|\bfrom |<script)[^;\n]*"
)
_DOCS = frozenset({".md", ".rst", ".adoc"})
# Code spans, and lines that are indented, fenced or directives.
_CODE_IN_DOCS = re.compile(
    rb"(?ms)^ {0,3}(?:```|~~~).*?^ {0,3}(?:```|~~~)|`[^`\n]+`|^(?:[ \t]|\.\. |:::|>>>|\$ |import |<)[^\n]*"
    rb"|\{[^\n]*\}|<[A-Z]\w+"
)
_IDENTIFIER_IN_PROSE = re.compile(rb"\b\w+?(?:_\w|(?<=[a-z])[A-Z]|(?=\())\w*")
_WHOLE_MODULE_IN_DOCS = re.compile(rb"(?m)(?:automodule::|automodapi::|^:::) +([\w.]+)")
_IN_A_PHRASE = (string.ascii_letters + string.digits + "_$./-*").encode()
_KEEP_PHRASES = bytes(byte if byte in _IN_A_PHRASE else ord(" ") for byte in range(256))
_KEEP_WORDS = str.maketrans("./*", "   ")
_ESCAPED_SPACE = re.compile(rb"\\[nrt]")
_BYTES_AT_ONCE = 1 << 20


class OutsideFiles:
    """Each file is boiled down to its phrases: names, dotted names, paths and globs."""

    def __init__(self, snapshot: Snapshot, paths: Iterable[str]) -> None:
        self.phrases: dict[str, str] = {}  # by file, with a space on either side of each
        self.documented_modules: set[str] = set()  # dotted names whose members a doc generator lists
        for path in sorted(paths):
            if ending(path) not in _NAMES_NO_CODE and not is_record(path):
                # Read past the snapshot, which would keep them all in memory.
                is_held = path in snapshot.edits or path in snapshot.loaded
                content = snapshot.read(path) if is_held else snapshot.load(path)
                if is_doc(path):
                    self.documented_modules.update(map(bytes.decode, _WHOLE_MODULE_IN_DOCS.findall(content)))
                    content = b" ".join([*_CODE_IN_DOCS.findall(content), *_IDENTIFIER_IN_PROSE.findall(content)])
                elif ending(path) in _STYLES:
                    content = b" ".join(_PATH_IN_STYLE.findall(content))
                self.phrases[path] = f" {b' '.join(_phrases(content)).decode()} "

    @classmethod
    @lru_cache(maxsize=2)
    def of(cls, code: Codebase) -> "OutsideFiles":
        """Reads every such file, but only once for all the patches that leave them alone."""
        snapshot = code.snapshot
        paths = snapshot.paths.difference(code.facts)
        key = "outside files", paths, frozenset(edit for edit in snapshot.edits.items() if edit[0] in paths)
        if key not in snapshot.memo:
            snapshot.memo[key] = cls(snapshot, [*paths, *snapshot.skipped, *_neighbours(code)])
        found: OutsideFiles = snapshot.memo[key]
        return found

    @cached_property
    def config_words(self) -> frozenset[str]:
        """The names in files that a program may read."""
        return _words(text for path, text in self.phrases.items() if not is_doc(path))

    @cached_property
    def doc_words(self) -> frozenset[str]:
        """The names that the docs present as code."""
        return _words(text for path, text in self.phrases.items() if is_doc(path))

    @cached_property
    def globs(self) -> list[tuple[str, str]]:
        """The patterns that could match source files, each after its file."""
        holders = ((path, text) for path, text in self.phrases.items() if "*" in text and not is_doc(path))
        return [(path, each) for path, text in holders for each in text.split() if "*" in each and _is_glob(each)]

    def is_ignored(self, name: str) -> bool:
        """Whether the list of names that a dead-code finder is to leave alone has a pattern for it."""
        return any(fnmatchcase(name, pattern) for pattern in self._name_patterns)

    @cached_property
    def _name_patterns(self) -> list[str]:
        lists = (
            text for path, text in self.phrases.items() if re.search("vulture|knip", path + text) and not is_doc(path)
        )
        return [each for text in lists for each in text.split() if "*" in each and re.fullmatch(r"\*?\w{2,}\*?", each)]

    def with_word(self, word: str) -> Iterator[tuple[str, str]]:
        """The phrases that have this word, each after its file."""
        if word in self.config_words or word in self.doc_words:
            pattern = re.compile(rf"(?<![\w$]){re.escape(word)}(?![\w$])")
            for path, text in self.phrases.items():
                for match in pattern.finditer(text) if word in text else ():
                    yield path, text[text.rfind(" ", 0, match.start()) + 1 : text.index(" ", match.end())]


def _neighbours(code: Codebase) -> Iterator[str]:
    """The rest of the repository, but for the files of other packages that never mention this one."""
    snapshot = code.snapshot
    manifests = (path for path in snapshot.surroundings if name_of(path) in ("package.json", "pyproject.toml"))
    others = tuple(f"{folder_of(path)}/" for path in manifests if folder_of(path).strip("./"))
    manifest = snapshot.text("package.json") if "package.json" in snapshot else ""
    names = {snapshot.name, *re.findall(r'"name"\s*:\s*"([^"]+)', manifest)[:1]}
    modules = (code.survey(path).spellings(path) for path in code.paths if others and path.endswith(".py"))
    ours = [
        name.encode(errors="replace") for name in {*names, *(each[0].partition(".")[0] for each in modules if each)}
    ]
    for path in snapshot.surroundings:
        if not path.startswith(others) or any(map(snapshot.load(path).__contains__, ours)):
            yield path


def is_record(path: str) -> bool:
    return _RECORD.search(path) is not None


def is_doc(path: str) -> bool:
    is_text = path.endswith(".txt") and path.lstrip("./").startswith(("docs/", "doc/"))
    return is_text or ending(path) in _DOCS or name_of(path) in ("README", "README.txt")


def _is_glob(phrase: str) -> bool:
    return len(phrase) < 200 and re.search(r"(?:\.(?:py|[cm]?[jt]sx?|vue|svelte)|\w/[\w*/]*\*)$", phrase) is not None


def _words(texts: Iterable[str]) -> frozenset[str]:
    names = " ".join(texts).translate(_KEEP_WORDS)
    return frozenset(names.split()).union(names.replace("-", " ").replace("$", " ").split())


def _phrases(content: bytes) -> set[bytes]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    phrases: set[bytes] = set()
    # In JSON, as in a notebook, `\nload` is a line break and a name; in a Windows path it is a name as it stands.
    for text in (content.replace(b"\\", b"/"), _ESCAPED_SPACE.sub(b" ", content)) if b"\\" in content else (content,):
        text, start = text.translate(_KEEP_PHRASES) + b" ", 0
        while start < len(text):
            end = text.index(b" ", min(start + _BYTES_AT_ONCE, len(text) - 1)) + 1
            phrases.update(text[start:end].split())
            start = end
    return phrases
