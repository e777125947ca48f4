"""Values as JSON, for another process, job or run. msgspec's own JSON refuses a file name that is not UTF-8."""

import json
import zlib
from base64 import b64decode, b64encode
from typing import TypeVar

import msgspec

T = TypeVar("T")
_LARGEST_UNPACKED = 10_000_000


def pack(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


def unpack(data: bytes, kind: type[T]) -> T:
    """Raises `ValueError` for anything else."""
    try:
        return msgspec.convert(json.loads(data), kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(error) from error


def compressed(value: object) -> str:
    """For a hidden comment: short, and without a word that GitHub acts on."""
    return b64encode(zlib.compress(pack(value), 9)).decode()


def decompressed(text: str, kind: type[T]) -> T | None:
    """None if an edit has damaged it."""
    try:
        return unpack(zlib.decompressobj().decompress(b64decode(text), _LARGEST_UNPACKED), kind)
    except (ValueError, zlib.error):
        return None
