"""Refusing a small xlsx file that would fill the memory once opened."""

from contextlib import suppress
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from django.utils.translation import gettext as _

from common.errors import Refusal

MEGABYTE = 2**20
# Limits on the unpacked sizes. Sheets are streamed, while openpyxl holds the other parts whole.
MAX_UNPACKED = 100 * MEGABYTE
MAX_STRINGS = 30 * MEGABYTE
MAX_OTHER_PART = 5 * MEGABYTE
MAX_PACKING_RATIO = 100
# The XML elements that openpyxl holds one at a time: a row, a shared text and an entry of the calculation chain.
STREAMED = {"row", "si", "c"}
MAX_STREAMED = 2_000_000
MAX_STREAMED_BYTES = 4 * MEGABYTE
MAX_HELD = 500_000


def check_packing(archive: ZipFile) -> None:
    """zipfile never unpacks more than a part's stated size, so the stated sizes are enough."""
    total = 0
    for part in archive.infolist():
        name, size, total = part.filename, part.file_size, total + part.file_size
        is_streamed_or_unread = name.startswith(("xl/worksheets/sheet", "xl/media/", "xl/calcChain"))
        limit = MAX_UNPACKED if is_streamed_or_unread else MAX_STRINGS if "sharedStrings" in name else MAX_OTHER_PART
        if size > limit or total > MAX_UNPACKED or size > max(MEGABYTE, part.compress_size * MAX_PACKING_RATIO):
            raise _too_large()
        with archive.open(part) as file, suppress(expat.ExpatError):  # an image, or damage that openpyxl will report
            _Shape().check(file)


class _Shape:
    """Counts what openpyxl would hold of one part."""

    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._open, self._close
        self.streamed = self.held = self.depth = self.began_at = 0

    def check(self, file: IO[bytes]) -> None:
        while chunk := file.read(MEGABYTE // 4):
            self.parser.Parse(chunk)
            is_too_long = self.depth and file.tell() - self.began_at > MAX_STREAMED_BYTES
            if is_too_long or self.streamed > MAX_STREAMED or self.held > MAX_HELD:
                raise _too_large()

    def _open(self, name: str, attributes: object) -> None:
        if self.depth:
            self.depth += 1
        elif name.rpartition(":")[2] in STREAMED:
            self.streamed, self.depth, self.began_at = self.streamed + 1, 1, self.parser.CurrentByteIndex
        else:
            self.held += 1

    def _close(self, name: str) -> None:
        if self.depth:
            self.depth -= 1


def _too_large() -> Refusal:
    return Refusal(_("The file is too large once unpacked. Save it as CSV, or split it in parts."))
