"""What a backup's zip holds, and the check that it is whole."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.management.base import CommandError
from pydantic import BaseModel, Field, ValidationError

ROWS, MANIFEST, FILES = "rows.jsonl", "manifest.json", "files/"
# What zipfile raises, depending on which bytes are wrong.
UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Manifest(BaseModel):
    # Each as "app.name". They describe the tables that the rows were read from.
    migrations: list[str] = Field(min_length=1)
    last_ids: dict[str, int]
    # The first backups did not list their files.
    files: list[str] = []


class Damaged(CommandError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"This is not a backup, or it is damaged: {cause}.")


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            corrupt = archive.testzip()
        except UNREADABLE as error:
            raise Damaged("it cannot be read as a zip, and may have been cut short") from error
        if corrupt:
            raise Damaged(f"{corrupt} does not match its checksum")
        _expect(archive, [MANIFEST, ROWS])
        try:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        except ValidationError as error:
            raise Damaged(f"{MANIFEST} cannot be understood") from error
        _expect(archive, [FILES + name for name in manifest.files])
        yield archive, manifest


def _expect(archive: ZipFile, members: list[str]) -> None:
    if absent := set(members).difference(archive.namelist()):
        raise Damaged(f"it has no {min(absent)}")
