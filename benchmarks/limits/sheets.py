"""Spreadsheets to import, up to their preview."""

import io
import random
import re
import time
from collections.abc import Iterator
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.imports import as_xlsx
from benchmarks.limits.target import BACKGROUND_SECONDS, MEGABYTE, Target, Trial, finding
from tests.running import wait_for

READY = "Nothing is saved yet"
TOO_LARGE = "too large once unpacked"
MOST_ROWS_SECONDS = 120


def workbook(part: str, before: bytes, insert: bytes) -> bytes:
    """A real workbook, with something put into one of its parts."""
    output = io.BytesIO()
    with ZipFile(io.BytesIO(as_xlsx(1))) as source, ZipFile(output, "w", ZIP_DEFLATED, compresslevel=3) as copy:
        for name in source.namelist():
            data = source.read(name)
            copy.writestr(name, data.replace(before, insert + before, 1) if part in name else data)
    return output.getvalue()


def filler(piece: bytes, megabytes: int) -> bytes:
    """Padding with enough noise to stay within the packing ratio."""
    noise = random.Random(1)
    return b"".join(
        piece * (4000 // len(piece)) + noise.randbytes(48).hex().encode() for _ in range(megabytes * MEGABYTE // 4096)
    )


def names(count: int) -> bytes:
    return b"Nome\n" + b"Ana Lima\n" * count


def trials(target: Target) -> Iterator[Trial]:
    def upload(data: bytes, words: str, seconds: float) -> str:
        page = target.submit("scheduling/import/add/", {}, files={"file": ("rows", data)})

        def has_ended() -> bool:
            time.sleep(0.2)
            return "HX-Refresh" in target.http.get(re.sub("change/$", "progress/", page.url.path)).headers

        if page.url.path.endswith("/add/"):
            return finding(words, page.text)
        wait_for(has_ended, seconds)
        return finding(words, target.page(page.url.path))

    def trial(name: str, words: str, data: bytes, seconds: float = BACKGROUND_SECONDS) -> Trial:
        return Trial(f"import of {name}", words, partial(upload, data, words, seconds), seconds)

    def sheet(insert: bytes) -> bytes:
        return workbook("sheet1", b"</sheetData>", insert)

    yield trial("a CSV of 10 MB", READY, b"Nome;Outro\n" + (b"Ana Lima;" + b"a" * 10_000 + b"\n") * 1040)
    yield trial("a CSV of 40 MB", "larger than 10 MB", bytes(40 * MEGABYTE))
    yield trial("a CSV with a cell of 9 MB", "cell that is too long", names(1) + b"a" * 9 * MEGABYTE)
    yield trial("a CSV with 2 million columns", READY, b"Nome" + b";,\t|" * 2_000_000 + b"\nAna Lima\n")
    yield trial("a CSV with 9 million empty rows", READY, names(1) + b"\n" * 9_000_000)
    yield trial("a million rows", "more than 100,000 rows", names(10**6))
    yield trial("an xlsx that unpacks to 500 MB", TOO_LARGE, sheet(b" " * 500 * MEGABYTE))
    cell = b'<row><c t="inlineStr"><is><t>%s</t></is></c></row>' % filler(b"ab ", 90)
    yield trial("an xlsx with a cell of 90 MB", TOO_LARGE, sheet(cell))
    yield trial("an xlsx with 20 million cells in a row", TOO_LARGE, sheet(b"<row>%s</row>" % filler(b"<c/>", 80)))
    yield trial("an xlsx nested 20 million deep", TOO_LARGE, sheet(filler(b"<a>", 60)))
    yield trial("an xlsx with 800,000 styles", TOO_LARGE, workbook("styles", b"</cellXfs>", filler(b"<xf/>", 4)))
    yield trial("100,000 rows", READY, names(100_000), MOST_ROWS_SECONDS)
