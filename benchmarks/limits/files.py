"""Files that patients, other systems and staff send."""

import base64
import io
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import repeat
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import NameObject, StreamObject

from benchmarks.limits.bodies import padded
from benchmarks.limits.target import BACKGROUND_SECONDS, MEGABYTE, Target, Trial, finding
from tests.fakes.server import FakeServer
from tests.files import pdf, tone

HEARD = "bom dia, tudo bem"
READ_PDFS = """
from agents.models import MediaSettings
from tenants.scope import all_clinics
with all_clinics():
    MediaSettings.objects.update(model_reads=MediaSettings._meta.get_field("model_reads").choices[-1][0])
"""


class FileHost(FakeServer):
    """Serves /N as N megabytes, without saying beforehand how many."""

    def handle(self, request: Any) -> tuple[int, Iterator[bytes]]:
        return 200, repeat(bytes(MEGABYTE), int(request.path[1:]))


def _deflated(chunk: bytes, times: int) -> bytes:
    packer = zlib.compressobj()
    return b"".join(map(packer.compress, repeat(chunk, times))) + packer.flush()


def black_png(side: int) -> bytes:
    header, pixels = struct.pack(">2I5B", side, side, 1, 0, 0, 0, 0), _deflated(bytes(1 + side // 8), side)
    chunks = [b"IHDR" + header, b"IDAT" + pixels, b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def pdf_bomb() -> bytes:
    """A PDF whose page unpacks to a gigabyte."""
    writer, drawing, output = PdfWriter(clone_from=io.BytesIO(pdf("Oi"))), StreamObject(), io.BytesIO()
    drawing.set_data(_deflated(b"q Q " * (MEGABYTE // 4), 1024))
    drawing[NameObject("/Filter")] = NameObject("/FlateDecode")
    writer.pages[0][NameObject("/Contents")] = writer._add_object(drawing)
    writer.write(output)
    return output.getvalue()


def trials(target: Target) -> Iterator[Trial]:
    yield from _received(target)
    yield from _sent_by_staff(target)
    yield from _sent_by_api(target)


def _received(target: Target) -> Iterator[Trial]:
    def send(kind: str, mime: str, data: bytes, words: str) -> str:
        content = {"mediaKey": "a2V5", "mimetype": mime, "fileLength": 1000, "caption": "Segue"}  # a false length
        chat = target.hear("", data, messageType=f"{kind}Message", content=content)
        return finding(words, target.page(f"{chat}change/"))

    target.product.manage("shell", "-c", READ_PDFS)
    target.speech.will(HEARD)
    for name, kind, mime, make, words in [
        ("image of 49 megapixels", "image", "image/png", lambda: black_png(7000), "&preview"),
        ("image of 1,600 megapixels", "image", "image/png", lambda: black_png(40_000), "more than 50 megapixels"),
        ("image of 100 MB", "image", "image/png", lambda: bytes(100 * MEGABYTE), "larger than 16 MB"),
        ("recording of 599 s", "audio", "audio/wav", lambda: tone(599), HEARD),
        ("recording of an hour", "audio", "audio/wav", lambda: tone(3600), "longer than 10 minutes"),
        ("document of 100 MB", "document", "text/plain", lambda: bytes(100 * MEGABYTE), "100.0\xa0MB"),
        ("document of 400 MB", "document", "text/plain", lambda: bytes(400 * MEGABYTE), "larger than 100 MB"),
        ("PDF that unpacks to 1 GB", "document", "application/pdf", pdf_bomb, "The file is damaged"),
    ]:
        yield Trial(f"patient's {name}", words, partial(send, kind, mime, make(), words), BACKGROUND_SECONDS)


def _sent_by_staff(target: Target) -> Iterator[Trial]:
    chat = target.hear("oi")

    def reply(words: str, text: str, size: int) -> str:
        files = {"file": ("exame.txt", bytes(size))} if size else None
        answer = target.submit(re.sub("^/admin/", "", f"{chat}reply/"), {"text": text, "mode": "reply"}, files=files)
        return finding(words, answer.text + target.page(f"{chat}change/"))

    for name, words, text, size in [
        ("reply of 4,096 characters", "last words", "last words".rjust(4096, "a"), 0),
        ("reply of 500,000 characters", "4096", "a" * 500_000, 0),
        ("attachment of 16 MB", "exame.txt", "", 16 * MEGABYTE),
        ("attachment of 40 MB", "larger than 16 MB", "", 40 * MEGABYTE),
    ]:
        yield Trial(f"staff's {name}", words, partial(reply, words, text, size))


def _sent_by_api(target: Target) -> Iterator[Trial]:
    with FileHost() as host:
        for name, expected, kind, media in [
            ("image of 16 MB in base64", 202, "image", {"base64": base64.b64encode(bytes(16 * MEGABYTE)).decode()}),
            ("sticker of 16 MB in base64", 413, "sticker", {"base64": base64.b64encode(bytes(16 * MEGABYTE)).decode()}),
            ("base64 of 7 million words", 400, "image", {"base64": "a! " * 7_000_000}),
            ("document of 100 GB by URL", 413, "document", {"url": f"{host.url}/100000"}),
            ("document of 100 MB by URL", 202, "document", {"url": f"{host.url}/100"}),
        ]:
            body = padded(0, to=str(next(target.phones)), type=kind, media=media)
            yield Trial(f"API {name}", expected, partial(target.request, "POST", f"/v1/{target.path}/messages", body))
