"""What we tell the runner: the log, annotations, outputs and the job summary."""

import re
import secrets
import sys
from collections.abc import Mapping
from typing import Literal

from ndx.report.markdown import ZERO_WIDTH_SPACE

SUMMARY_BYTES = 1024 * 1024
_ANNOTATION_CHARACTERS = 4000
SHORTEST_SECRET = 8  # a stand-in such as "x" would blot out the log
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f]")


class Runner:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._secrets: list[str] = []

    def conceal(self, *values: str) -> None:
        self._secrets += [value for value in values if len(value) >= SHORTEST_SECRET]

    def mask(self, value: str) -> None:
        """For a secret that the runner does not know yet."""
        if value:
            self.conceal(value)
            _print(f"::add-mask::{_escaped(value)}")

    def log(self, text: str) -> None:
        """On stderr, which the runner also searches for commands."""
        for line in self._inert(text).splitlines():
            print(re.sub(r"^(\W*?):(?=:)", rf"\1:{ZERO_WIDTH_SPACE}", line), file=sys.stderr, flush=True)

    def annotate(self, level: Literal["notice", "warning", "error"], message: str, **properties: object) -> None:
        pairs = (
            f"{name}={_escaped(self._inert(str(value))).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in properties.items()
            if value
        )
        opening = f"{level} {','.join(pairs)}".strip()
        _print(f"::{opening}::{_escaped(self._inert(message)[:_ANNOTATION_CHARACTERS])}")

    def warn(self, message: str) -> None:
        self.annotate("warning", message)

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        lines = []
        for name, value in outputs.items():
            delimiter = secrets.token_hex(16)
            lines += [f"{name}<<{delimiter}", str(value), delimiter] if "\n" in str(value) else [f"{name}={value}"]
        self._append("GITHUB_OUTPUT", "".join(f"{line}\n" for line in lines))

    def summarize(self, markdown: str) -> None:
        """The runner drops a longer summary whole."""
        fitting = markdown.encode(errors="replace")[: SUMMARY_BYTES - 1].decode(errors="ignore")
        self._append("GITHUB_STEP_SUMMARY", fitting + "\n")

    def _append(self, variable: str, text: str) -> None:
        if path := self._env.get(variable):
            with open(path, "a", encoding="utf-8", errors="replace") as file:
                file.write(self._redacted(text))

    def _redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text

    def _inert(self, text: str) -> str:
        """The old form of a workflow command counts anywhere in a line."""
        return self._redacted(_CONTROLS.sub("", text)).replace("##[", f"##{ZERO_WIDTH_SPACE}[")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _print(line: str) -> None:
    print(line, flush=True)
