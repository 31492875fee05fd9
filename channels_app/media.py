"""Getting the bytes of a file, within the limit for its kind."""

import base64
import binascii
import mimetypes
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

import httpx2
from django.core.files.base import ContentFile
from django.http import FileResponse

from channels_app.models import Kind, Media
from channels_app.providers import provider_for
from channels_app.providers.base import ProviderError, TryLater
from common import http
from common.errors import Refusal
from common.text import storable

MEGABYTE = 1024 * 1024
MAX_MEGABYTES = {Kind.STICKER: 1, Kind.IMAGE: 16, Kind.VIDEO: 64, Kind.AUDIO: 64, Kind.DOCUMENT: 100}
FETCH_TIMEOUT = 45
OPAQUE = "application/octet-stream"


class MediaTooLarge(Refusal):
    code = "media_too_large"
    status = 413

    def __init__(self, kind: Kind) -> None:
        super().__init__(f"The limit for type {kind} is {MAX_MEGABYTES[kind]} MB.", field="media")


class MediaFetchFailed(Refusal):
    code = "media_fetch_failed"
    status = 422


class MediaUnavailable(Refusal):
    code = "media_unavailable"
    status = 410


@dataclass(frozen=True)
class Upload:
    data: bytes
    mime: str
    file_name: str
    ptt: bool

    def as_media(self) -> Media:
        file = ContentFile(self.data, name="upload")
        return Media(file=file, size=len(self.data), mime=self.mime, file_name=self.file_name, ptt=self.ptt)


def load_upload(kind: Kind, given: dict[str, Any]) -> Upload:
    """Read a file that was given by `url` or in `base64`. We fetch it, so that no gateway is sent to a private host."""
    mime, name = given.get("mime", ""), given.get("file_name", "")
    if "url" in given:
        response = _fetch(given["url"], kind)
        data = response.content
        mime = mime or response.headers.get("Content-Type", "")
        name = name or PurePosixPath(response.url.path).name
    else:
        try:
            data = base64.b64decode("".join(given["base64"].rpartition(",")[2].split()), validate=True)
        except (binascii.Error, ValueError) as error:
            raise Refusal("This is not base64.", field="media.base64") from error
    if len(data) > MAX_MEGABYTES[kind] * MEGABYTE:
        raise MediaTooLarge(kind)
    if not data:
        raise Refusal("The file is empty.", field="media")
    mime = mime or mimetypes.guess_type(name)[0] or ""
    return Upload(data, storable(mime)[:100], storable(name)[-200:], given.get("ptt", False))


def _fetch(url: str, kind: Kind) -> httpx2.Response:
    http.check_url(url, field="media.url")
    try:
        limit = {"max_bytes": MAX_MEGABYTES[kind] * MEGABYTE}
        response = http.client(trusted=False).get(url, timeout=FETCH_TIMEOUT, extensions=limit)
    except http.AnswerTooLarge as error:
        raise MediaTooLarge(kind) from error
    except httpx2.HTTPError as error:
        raise MediaFetchFailed(http.explain(error), field="media.url") from error
    if response.status_code != 200:
        raise MediaFetchFailed(f"It answered with HTTP {response.status_code}.", field="media.url")
    return response


def open_media(media: Media) -> IO[bytes]:
    """The file's bytes, fetched from the provider and kept if this is the first time."""
    message, kind = media.message, Kind(media.message.kind)
    if message.deleted_at or not (media.file or media.locator):
        raise MediaUnavailable("The file was deleted, or could be viewed only once.")
    if not media.file:
        try:
            data = provider_for(message.instance).download(media.locator, MAX_MEGABYTES[kind] * MEGABYTE)
        except TryLater:
            raise
        except ProviderError as error:
            raise MediaUnavailable(str(error)) from error
        media.update(file=ContentFile(data, name="download"), size=len(data))
    return media.file.storage.open(media.file.name)


def media_response(media: Media) -> FileResponse:
    """The sender chose the type and the name, so a browser is told to save the file and to run nothing in it."""
    mime = media.mime if re.fullmatch(r"[\w.+-]+/[\w.+-]+(; ?[\w=-]+)?", media.mime, re.ASCII) else OPAQUE
    name = re.sub(r"[^\w. -]", "_", media.file_name) or media.message.kind
    response = FileResponse(open_media(media), content_type=mime, as_attachment=True, filename=name)
    response["Content-Security-Policy"] = "sandbox"
    return response
