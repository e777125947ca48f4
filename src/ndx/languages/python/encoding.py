"""A source file's bytes to plain UTF-8 text and back, so that an edit keeps its encoding and line ends."""

import io
import tokenize
from typing import NamedTuple


class Form(NamedTuple):
    """How a file was saved."""

    codec: str = "utf-8"
    crlf: bool = False
    final_newline: bool = True

    def encode(self, text: bytes) -> bytes:
        if not self.final_newline:
            text = text.removesuffix(b"\n")
        if self.crlf:
            text = text.replace(b"\n", b"\r\n")
        return text.decode().encode(self.codec)


def decode(source: bytes) -> tuple[bytes, Form]:
    """UTF-8 that ends in a line feed. Mixed line ends stay as they are. Raises ValueError or LookupError."""
    try:
        codec, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    except SyntaxError as error:
        raise ValueError(error.msg) from None
    text = source.decode(codec).encode()
    crlf = b"\r" in text and text.count(b"\r\n") == text.count(b"\n") > 0
    if crlf:
        text = text.replace(b"\r\n", b"\n")
    final_newline = not text or text.endswith(b"\n")
    return text if final_newline else text + b"\n", Form(codec, crlf, final_newline)
