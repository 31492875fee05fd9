"""A program that reads a stranger's file on stdin and writes a plain form of it on stdout. It needs no Django.

Each decoder imports its own library, as the program is started once for each file.
"""

import io
import re
import sys
import wave
from array import array
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any
from zipfile import ZipFile

LONGEST_AUDIO_MINUTES = 10
SAMPLE_RATE = 16_000
# With no playlist format among them, a file cannot name other files or addresses to open.
AUDIO_FORMATS = "ogg,mp3,mov,aac,amr,wav,flac,matroska"
# Audio that peaks below this, out of 32,768, is silence, for which Whisper would invent words.
QUIETEST_PEAK = 100
MAX_MEGAPIXELS = 50
PICTURE_SIDE = 1280
PDF_PAGES = 5
PDF_CHARACTERS = 4000
DOCUMENT_CHARACTERS = 5_000_000
MAX_UNPACKED = 60 * 2**20
MAX_PACKING_RATIO = 200
# Word names a style in the language that it was installed in.
HEADING_STYLE = re.compile(r"(?:heading|t.?tulo)([1-6])", re.IGNORECASE)
MAX_MEMORY = 2 * 1024**3


class Exit(IntEnum):
    CUT_SHORT = 10
    TOO_LONG = 11
    SILENT = 12
    TOO_MANY_PIXELS = 13
    LOCKED = 14
    TOO_LARGE_UNPACKED = 15


def audio(data: bytes) -> bytes:
    """Decode audio to 16 kHz mono WAV."""
    import av

    if data.startswith(b"OggS") and not _ends_with_a_whole_page(data):
        sys.exit(Exit.CUT_SHORT)
    samples, resampler = array("h"), av.AudioResampler("s16", "mono", SAMPLE_RATE)
    with av.open(io.BytesIO(data), "r", options={"format_whitelist": AUDIO_FORMATS}) as container:
        for frame in container.decode(audio=0):
            for part in resampler.resample(frame):
                samples.frombytes(bytes(part.planes[0])[: part.samples * samples.itemsize])
            if len(samples) > LONGEST_AUDIO_MINUTES * 60 * SAMPLE_RATE:
                sys.exit(Exit.TOO_LONG)
    if not any(abs(sample) >= QUIETEST_PEAK for sample in samples):
        sys.exit(Exit.SILENT)
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, samples.itemsize, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(samples)
    return output.getvalue()


def _ends_with_a_whole_page(ogg: bytes) -> bool:
    """Detect a truncated file, which FFmpeg would decode anyway: half of "sim, mas na sexta" is a yes."""
    page = ogg[ogg.rfind(b"OggS") :]
    segments = page[26] if len(page) > 26 else 0
    return len(page) >= 27 + segments + sum(page[27 : 27 + segments])


def picture(data: bytes) -> bytes:
    """Encode an image again as an upright, downscaled JPEG with none of the original's metadata."""
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = None  # we check the size ourselves, before any pixel is read
    image = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP", "GIF"])
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        sys.exit(Exit.TOO_MANY_PIXELS)
    image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    paper, output = Image.new("RGB", upright.size, "white"), io.BytesIO()
    paper.paste(upright, mask=upright)
    paper.save(output, "JPEG", quality=85)
    return output.getvalue()


def pdf(data: bytes) -> bytes:
    """The text of a PDF's first pages."""
    text = "\n".join(page.extract_text() for page in _pages(data)[:PDF_PAGES])
    return text.strip()[:PDF_CHARACTERS].encode(errors="replace")


def _pages(data: bytes) -> Any:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        sys.exit(Exit.LOCKED)
    return reader.pages


def whole_pdf(data: bytes) -> bytes:
    return _until_too_long(page.extract_text() for page in _pages(data))


def docx(data: bytes) -> bytes:
    """A line for each paragraph or table row, with headings marked as in Markdown."""
    archive = ZipFile(io.BytesIO(data))
    body = archive.getinfo("word/document.xml")
    # zipfile never unpacks more than the stated size.
    if body.file_size > min(MAX_UNPACKED, max(2**20, body.compress_size * MAX_PACKING_RATIO)):
        sys.exit(Exit.TOO_LARGE_UNPACKED)
    return _until_too_long(_lines_of(archive.open(body)))


def _lines_of(body: Any) -> Iterator[str]:
    from defusedxml.ElementTree import iterparse

    line: list[str] = []
    rows_open = 0
    for event, element in iterparse(body, ("start", "end")):
        name = element.tag.rpartition("}")[2]
        if name == "tr":
            rows_open += 1 if event == "start" else -1
        if event == "start":
            continue
        if name == "pStyle" and (heading := HEADING_STYLE.match("".join(element.attrib.values()))) and not rows_open:
            line.append("#" * int(heading[1]) + " ")
        elif name in ("p", "tr") and not rows_open:
            yield "".join(line).strip(" |")
            line.clear()
        else:
            line.append({"t": element.text or "", "tab": " ", "br": "\n", "p": " ", "tc": "| "}.get(name, ""))
        element.clear()


def _until_too_long(lines: Iterable[str]) -> bytes:
    """It stops just past the limit, for the caller to refuse."""
    text = io.StringIO()
    for line in lines:
        if text.write(f"{line}\n") and text.tell() > DOCUMENT_CHARACTERS:
            break
    return text.getvalue().encode(errors="replace")


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    decoder = {"audio": audio, "picture": picture, "pdf": pdf, "whole_pdf": whole_pdf, "docx": docx}[sys.argv[1]]
    sys.stdout.buffer.write(decoder(sys.stdin.buffer.read()))
