"""Fetching and keeping a message's file, within the limit for its kind."""

from datetime import timedelta
from typing import IO, Literal

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.models import Kind, Media, Message
from channels_app.models.media import private_path
from channels_app.providers.base import MEGABYTE, ProviderError, TryLater
from channels_app.providers.registry import provider_for
from common import http
from common.errors import Refusal
from common.wakeups import wake
from tenants.scope import current_clinic

MAX_MEGABYTES = {Kind.STICKER: 1, Kind.IMAGE: 16, Kind.VIDEO: 64, Kind.AUDIO: 64, Kind.DOCUMENT: 100}
FETCHED_ON_ARRIVAL = {Kind.AUDIO, Kind.IMAGE, Kind.DOCUMENT, Kind.VIDEO}
# Anyone can write to a clinic, and each file costs disk and perhaps a transcription.
FILES_AN_HOUR = 40


class MediaTooLarge(Refusal):
    code = "media_too_large"
    status = 413

    def __init__(self, kind: Kind) -> None:
        super().__init__(f"The limit for type {kind} is {MAX_MEGABYTES[kind]} MB.", field="media")


class MediaUnavailable(Refusal):
    code = "media_unavailable"
    status = 410


def note_arrival(message: Message) -> None:
    """Have a contact's file fetched and read now: providers keep one only for some days."""
    media = getattr(message, "media", None) if message.kind in FETCHED_ON_ARRIVAL else None
    if media is None or not (media.file or media.locator):
        return
    # Read a bounded slice of the newest messages, so that the count never walks a long history.
    latest = message.chat.messages.order_by("-pk").values_list("kind", "created_at")[: FILES_AN_HOUR * 10]
    since = message.created_at - timedelta(hours=1)
    if sum(kind in FETCHED_ON_ARRIVAL and at > since for kind, at in latest) <= FILES_AN_HOUR:
        read_later(media, timedelta(0))
        return
    with translation.override(current_clinic().language):
        problem = _("Not opened: this conversation had more than %(limit)s files in an hour.")
        media.update(problem=problem % {"limit": FILES_AN_HOUR})


def read_later(media: Media, wait: timedelta, *, problem: str = "") -> None:
    media.update(due_at=timezone.now() + wait, problem=problem[:300], held_by=None)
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
        if isinstance(error.__cause__, http.AnswerTooLarge):  # the size that the sender declared was wrong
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
