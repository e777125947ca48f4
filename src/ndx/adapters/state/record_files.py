"""The acknowledgments and the PRD of one folder, on disk."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ndx.adapters.state.acknowledgments_format import AcknowledgmentsDocument
from ndx.adapters.state.prd_format import PrdDocument
from ndx.adapters.state.saved.rex_folder import read_file, refuse_links, write_atomically, yaml_path
from ndx.adapters.state.saved.text import SavedText
from ndx.model.records import ACKNOWLEDGMENTS_PATH, GITATTRIBUTES, GITATTRIBUTES_PATH, PRD_PATH, Records

MAX_MEGABYTES = 32


class RecordFiles:
    """It reads the files once, when it is first asked; make another to read them again."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    @cached_property
    def prd_path(self) -> str:
        return yaml_path(self.directory, PRD_PATH)

    def load(self) -> Records:
        return Records(self._acknowledgments.entries, self._prd.tasks)

    def render(self, records: Records, for_commit: bool = False) -> dict[str, bytes]:
        """What has not changed keeps its bytes; what has keeps its line ends. No empty file is made.

        A commit's reviewer is there for the code: tasks take one line each, and GitHub folds the files.
        """
        files, loaded = dict(self.originals), self.load()
        if records.acknowledgments != loaded.acknowledgments:
            text = self._acknowledgments.render(records.acknowledgments)
            files[ACKNOWLEDGMENTS_PATH] = encode_like(files.get(ACKNOWLEDGMENTS_PATH, b""), text)
        if records.tasks != loaded.tasks:
            files[self.prd_path] = encode_like(
                files.get(self.prd_path, b""), self._prd.render(records.tasks, for_commit)
            )
        if for_commit and files and not os.path.lexists(self.directory / GITATTRIBUTES_PATH):
            files[GITATTRIBUTES_PATH] = GITATTRIBUTES
        return files

    def save(self, records: Records) -> None:
        for path, data in sorted(self.render(records).items()):
            if data != read_file(self.directory, path, MAX_MEGABYTES):
                write_atomically(self.directory, path, data)

    def saved_text(self, path: str) -> SavedText:
        saved = SavedText.decode(path, self.originals.get(path, b""))
        return replace(saved, conflict_remedy="Run `ndx ack --repair` to unite both sides.")

    @cached_property
    def originals(self) -> dict[str, bytes]:
        files = {}
        for path in (ACKNOWLEDGMENTS_PATH, self.prd_path):
            refuse_links(self.directory, path)
            if (data := read_file(self.directory, path, MAX_MEGABYTES)) is not None:
                files[path] = data
        return files

    @cached_property
    def _acknowledgments(self) -> AcknowledgmentsDocument:
        return AcknowledgmentsDocument.parse(self.saved_text(ACKNOWLEDGMENTS_PATH))

    @cached_property
    def _prd(self) -> PrdDocument:
        return PrdDocument.parse(self.saved_text(self.prd_path))


def encode_like(original: bytes, text: str) -> bytes:
    return text.replace("\n", "\r\n" if b"\r\n" in original else "\n").encode()
