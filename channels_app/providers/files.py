"""Handing one of our files to a provider."""

import mimetypes
import re
import unicodedata
from datetime import timedelta
from pathlib import PurePosixPath

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils.text import slugify

from channels_app.models import Kind, Message

USUAL_EXTENSIONS = {Kind.IMAGE: "jpg", Kind.VIDEO: "mp4", Kind.AUDIO: "ogg", Kind.STICKER: "webp", Kind.DOCUMENT: "bin"}
UNSAFE = re.compile(r"[^\w-]+")
LINK_LIFETIME = timedelta(hours=1)
LINK_SALT = "outgoing file"


def shown_name(message: Message) -> str:
    """The name that the file was given, with an extension, since a gateway may take the file's type from it."""
    media, given = message.media, PurePosixPath(message.media.safe_name)
    extension = slugify(given.suffix or mimetypes.guess_extension(media.mime.partition(";")[0]) or "")[:8]
    return f"{given.stem[:100]}.{extension or USUAL_EXTENSIONS[Kind(message.kind)]}"


def safe_name(message: Message, suffix: str = "") -> str:
    """That name in ASCII, for an upload or a link: a gateway may write it to disk, and garbles its accents."""
    name = PurePosixPath(shown_name(message))
    stem = unicodedata.normalize("NFKD", name.stem).encode("ascii", "ignore").decode()
    return f"{UNSAFE.sub('_', stem).strip('_-') or message.kind}{suffix}{name.suffix}"


def file_of(message: Message, suffix: str = "") -> tuple[str, bytes, str]:
    """The name, bytes and MIME type of the message's file."""
    name, mime = safe_name(message, suffix), message.media.mime
    if not (mime and mime.isascii() and mime.isprintable()):
        mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
    with message.media.file.open("rb") as file:
        return name, file.read(), mime


def link_to_file(message: Message) -> str:
    """For a provider that takes no upload. Whoever has the link can fetch this one file for an hour."""
    token = signing.dumps(message.media.pk, salt=LINK_SALT)
    return settings.PUBLIC_BASE_URL + reverse("outgoing_file", args=[token, safe_name(message)])
