"""The Analyze step, joined to the disk, the config and the cache."""

import functools
import hashlib
import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from ndx.adapters.disk.cache import Cache
from ndx.adapters.disk.files import read_snapshot
from ndx.adapters.state.config_file import read_config
from ndx.analyze.extraction import content_keys, extract
from ndx.analyze.scan import Scan
from ndx.analyze.scanner import collector_paused, scan
from ndx.analyze.tokens import Tokens
from ndx.languages.codebase import Codebase
from ndx.languages.registry import language_of
from ndx.model.config import Config
from ndx.model.facts import Facts
from ndx.model.snapshot import Snapshot

_UNSAVED_SHARE = 0.005  # of the source's bytes
_PARSERS = ("tree_sitter", "tree_sitter_python", "tree_sitter_javascript", "tree_sitter_typescript")


def scan_directory(directory: Path, use_cache: bool = True, cached_as: Path | None = None) -> Scan:
    """A copy of a folder can share that folder's cache, through `cached_as`."""
    with collector_paused():
        code = read_codebase(directory, use_cache=use_cache, cached_as=cached_as)
        cache = Cache.of(cached_as or directory, _extractor_stamp(), "tokens", tuple[str, ...]) if use_cache else None
        tokens = code.snapshot.memo[Tokens] = Tokens(cache.load() if cache else {})
        result = scan(code)
    if cache and tokens.used.keys() != tokens.known.keys():
        cache.save(tokens.used)
    return result


def read_codebase(
    directory: Path, config: Config | None = None, use_cache: bool = True, cached_as: Path | None = None
) -> Codebase:
    """With the folder's own config, unless one is given."""
    snapshot = read_snapshot(directory, (cached_as or directory) if use_cache else None)
    config = read_config(directory) if config is None else config
    cache = Cache.of(cached_as or directory, _extractor_stamp(), "facts", Facts) if use_cache else None
    known = cache.load() if cache else {}
    keys = content_keys(snapshot)
    facts = extract(snapshot, keys, known)
    if cache and _is_worth_saving(snapshot, [path for path, key in keys.items() if key not in known], keys):
        cache.save(facts)
    return Codebase(snapshot, config, {path: facts[key] for path, key in keys.items()}, language_of)


def _is_worth_saving(snapshot: Snapshot, parsed: Iterable[str], sources: Iterable[str]) -> bool:
    """Writing the whole cache again takes longer than parsing a few files again."""
    new, total = (sum(map(len, map(snapshot.read, paths))) for paths in (parsed, sources))
    return new > total * _UNSAVED_SHARE


@functools.cache
def _extractor_stamp() -> bytes:
    """Changes with our own code for it and with the installed parsers, so that no version needs bumping by hand."""
    package = Path(__file__).parent.parent
    stamp = hashlib.sha256()
    for file in (package / "model" / "facts.py", *sorted((package / "languages").rglob("*.py"))):
        stamp.update(file.read_bytes())
    for spec in map(find_spec, _PARSERS):
        stamp.update(str(spec and spec.origin and os.stat(spec.origin).st_mtime_ns).encode())
    return stamp.digest()
