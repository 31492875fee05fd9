"""The text of an uploaded document."""

from pathlib import PurePath

import charset_normalizer
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from agents.knowledge.records import check_length
from agents.media.decoding import DAMAGED, Form, Unreadable, decode
from common.errors import Refusal
from scheduling.imports.reading.packing import MEGABYTE
from scheduling.imports.reading.sheets import ENCODINGS

MAX_MEGABYTES = 20
SECONDS = 45
DECODERS: dict[str, Form] = {".pdf": "whole_pdf", ".docx": "docx"}
PLAIN = (".txt", ".md")


def titled_text(file: UploadedFile) -> tuple[str, str]:
    """A refusal names the file."""
    name = PurePath(file.name or "")
    try:
        text = _text_of(file, name.suffix.lower())
        check_length(len(text))
    except Unreadable as error:
        raise Refusal(f"{name}: {error.cause}", field="files") from error
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}", field="files") from refusal
    return name.stem[:200], text


def _text_of(file: UploadedFile, suffix: str) -> str:
    if (file.size or 0) > MAX_MEGABYTES * MEGABYTE:
        raise Refusal(_("The file is larger than %(size)s MB. Split it in parts.") % {"size": MAX_MEGABYTES})
    if suffix not in (*DECODERS, *PLAIN):
        raise Refusal(_("Only PDF, docx and plain text can be read. Save it as one of those, or paste its text."))
    data = file.read()
    text = plain_text(data) if suffix in PLAIN else decode(DECODERS[suffix], data, SECONDS).decode()
    if not any(map(str.isalpha, text)):
        raise Refusal(_("It has no text. If it is a scan or a photo, send the original file, or paste its text."))
    return text


def plain_text(data: bytes) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None or "\0" in (text := str(match)):
        raise Refusal(DAMAGED)
    return text
