"""Getting the bytes of a file, within the limit for its kind."""

import base64
import binascii
import mimetypes
import re
import string
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import IO, Any, Literal

import httpx2
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.models import Kind, Media, Message
from channels_app.models.media import private_path
from channels_app.providers import provider_for
from channels_app.providers.base import ProviderError, TryLater
from common import http
from common.errors import Refusal
from common.text import storable
from common.wakeups import wake
from tenants.scope import current_clinic

MEGABYTE = 1024 * 1024
MAX_MEGABYTES = {Kind.STICKER: 1, Kind.IMAGE: 16, Kind.VIDEO: 64, Kind.AUDIO: 64, Kind.DOCUMENT: 100}
FETCHED_ON_ARRIVAL = {Kind.AUDIO, Kind.IMAGE, Kind.DOCUMENT, Kind.VIDEO}
# Anyone can write to a clinic, and each file costs disk and perhaps a transcription.
FILES_AN_HOUR = 40
MAX_ATTACHED_MEGABYTES = 16
# What WhatsApp shows or plays in the chat. Any other file goes as a document.
KIND_OF_TYPE = {
    **dict.fromkeys(["image/jpeg", "image/png"], Kind.IMAGE),
    **dict.fromkeys(["audio/ogg", "audio/mpeg", "audio/mp4", "audio/aac"], Kind.AUDIO),
    "video/mp4": Kind.VIDEO,
}
NO_SPACES = str.maketrans("", "", string.whitespace)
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


def note_arrival(message: Message) -> None:
    """Have a contact's file fetched and read now: providers keep one only for some days."""
    media = getattr(message, "media", None) if message.kind in FETCHED_ON_ARRIVAL else None
    if media is None or not (media.file or media.locator):
        return
    # By id, so that the count never walks a long history.
    latest = message.chat.messages.order_by("-pk").values_list("kind", "created_at")[: FILES_AN_HOUR * 10]
    since = message.created_at - timedelta(hours=1)
    if sum(kind in FETCHED_ON_ARRIVAL and at > since for kind, at in latest) <= FILES_AN_HOUR:
        read_later(media, timedelta(0))
        return
    with translation.override(current_clinic().language):
        problem = _("Not opened: this conversation had more than %(limit)s files in an hour.")
        media.update(problem=problem % {"limit": FILES_AN_HOUR})


def read_later(media: Media, wait: timedelta, *, problem: str = "") -> None:
    media.update(due_at=timezone.now() + wait, problem=problem[:300])
    wake(settings.MEDIA_TASK, media.clinic_id, media.pk, at=media.due_at if wait else None)


def fetch(media: Media) -> None:
    """Get the file from the provider, and keep it."""
    kind = Kind(media.message.kind)
    limit = MAX_MEGABYTES[kind] * MEGABYTE
    if media.size > limit:
        raise MediaTooLarge(kind)
    try:
        data = provider_for(media.message.instance).download(media.locator, limit)
    except ProviderError as error:
        if isinstance(error.__cause__, http.AnswerTooLarge):  # the sender's own figure was wrong
            raise MediaTooLarge(kind) from error
        raise
    if not data:
        raise TryLater(_("It came empty."))
    keep(media, "file", data)
    media.update(size=len(data))


def keep(media: Media, field: Literal["file", "preview"], data: bytes) -> None:
    """Store a file once, even if staff ask for it while a task is fetching it."""
    name = default_storage.save(private_path(media, field), ContentFile(data))
    if not Media.objects.filter(pk=media.pk, **{field: ""}).update(**{field: name}):
        default_storage.delete(name)
    media.refresh_from_db(fields=[field])


def open_media(media: Media) -> IO[bytes]:
    """The file's bytes, fetched from the provider and kept if this is the first time."""
    if media.message.deleted_at or not (media.file or media.locator):
        raise MediaUnavailable("The file was deleted, or could be viewed only once.")
    if not media.file:
        try:
            fetch(media)
        except TryLater:
            raise
        except ProviderError as error:
            raise MediaUnavailable(str(error)) from error
    return media.file.storage.open(media.file.name)


def media_response(media: Media, byte_range: str = "") -> FileResponse:
    """The sender chose the type and the name, so a browser is told to save the file and to run nothing in it."""
    mime = media.mime if re.fullmatch(r"[\w.+-]+/[\w.+-]+(; ?[\w=-]+)?", media.mime, re.ASCII) else OPAQUE
    file = open_media(media)
    response = FileResponse(file, content_type=mime, as_attachment=True, filename=media.safe_name)
    response["Content-Security-Policy"] = "sandbox"
    # A browser's player asks for "from here to the end", and without it can neither seek nor show the length.
    size = int(response["Content-Length"])
    if (asked := re.fullmatch(r"bytes=([0-9]{1,10})-", byte_range)) and (start := int(asked[1])) < size:
        file.seek(start)
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Length"], response["Content-Range"] = size - start, f"bytes {start}-{size - 1}/{size}"
    return response


def preview_response(media: Media) -> FileResponse:
    if media.message.deleted_at or not media.preview:
        raise MediaUnavailable("The file was deleted, or is not an image.")
    return FileResponse(media.preview.storage.open(media.preview.name), content_type="image/jpeg")
