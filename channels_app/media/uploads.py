"""Reading a file that staff or another system want to send."""

import base64
import mimetypes
import string
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import httpx2
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from channels_app.media.storage import MAX_MEGABYTES, MEGABYTE, MediaTooLarge
from channels_app.models import Kind, Media
from common import http
from common.errors import Refusal
from common.text import storable

MAX_ATTACHED_MEGABYTES = 16
# What WhatsApp shows or plays in the chat. Any other file goes as a document.
KIND_OF_TYPE = {
    **dict.fromkeys(["image/jpeg", "image/png"], Kind.IMAGE),
    **dict.fromkeys(["audio/ogg", "audio/mpeg", "audio/mp4", "audio/aac"], Kind.AUDIO),
    "video/mp4": Kind.VIDEO,
}
NO_SPACES = str.maketrans("", "", string.whitespace)
FETCH_TIMEOUT = 45


class MediaFetchFailed(Refusal):
    code = "media_fetch_failed"
    status = 422


@dataclass(frozen=True)
class Upload:
    data: bytes
    mime: str
    file_name: str
    ptt: bool

    @property
    def usual_kind(self) -> Kind:
        return KIND_OF_TYPE.get(self.mime, Kind.DOCUMENT)

    def as_media(self) -> Media:
        file = ContentFile(self.data, name="upload")
        return Media(file=file, size=len(self.data), mime=self.mime, file_name=self.file_name, ptt=self.ptt)


def attached(file: UploadedFile) -> Upload:
    """Read a file that was chosen in the admin."""
    if (file.size or 0) > MAX_ATTACHED_MEGABYTES * MEGABYTE:
        raise Refusal(_("The file is larger than {limit} MB.").format(limit=MAX_ATTACHED_MEGABYTES))
    return Upload(file.read(), storable(file.content_type or "")[:100], storable(file.name or "")[-200:], ptt=False)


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
            data = base64.b64decode(given["base64"].rpartition(",")[2].translate(NO_SPACES), validate=True)
        except ValueError as error:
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
