"""The work on one received file: fetch it, make out what it holds, and let the chat's turn go on."""

import io
import logging
import wave
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from agents.media.decoding import CUT_SHORT, DAMAGED, Unreadable, decode
from agents.media.transcribers import Recording, service_for, transcribe
from agents.models import MediaSettings
from channels_app.contacts.language import recognise_language
from channels_app.conversations.chats import lock_chat
from channels_app.conversations.payloads import announce
from channels_app.inbound.turns_due import schedule_turn
from channels_app.media.storage import MAX_MEGABYTES, MediaTooLarge, fetch, keep, read_later
from channels_app.models import Chat, Kind, Media, Message
from channels_app.providers.base import ProviderError
from channels_app.safety.reflexes import react
from common.languages import LANGUAGES
from common.text import paragraphs, storable
from tenants.scope import current_clinic
from tenants.work.holders import this_process

logger = logging.getLogger(__name__)

# The lease outlasts a download, a decoding and a transcription together.
LEASE = timedelta(minutes=6)
# The waits between downloads. No turn waits for the last retries, which only save the file before it expires.
DOWNLOAD_WAITS = [timedelta(seconds=seconds) for seconds in (2, 10, 60, 600)]
READING_WAITS = DOWNLOAD_WAITS[:2]
MAX_ATTEMPTS = len(DOWNLOAD_WAITS) + 1
# Phones round a recording's length.
SECONDS_OF_SLACK = 2
# In a shorter note, such as a bare "sim", a service too often detects the wrong language.
SECONDS_TO_DETECT_LANGUAGE = 3
INTERNAL_ERROR = _("An internal error stopped the reading of this file.")


@dataclass
class Found:
    transcript: str = ""
    excerpt: str = ""
    problem: str | Promise = ""


def read_file(media_id: int) -> None:
    media = _claim(media_id)
    if media is None:
        return
    try:
        found = _read(media) if media.attempts <= MAX_ATTEMPTS else Found(problem=INTERNAL_ERROR)
    except Unreadable as error:
        waits = READING_WAITS if media.file else DOWNLOAD_WAITS
        if error.passing and media.attempts <= len(waits):
            read_later(media, waits[media.attempts - 1], problem=str(error.cause))
            return
        found = Found(problem=error.cause)
    except Exception:
        logger.exception("Reading file %s failed", media_id)
        found = Found(problem=INTERNAL_ERROR)
    _finish(media, found)


@transaction.atomic
def _claim(media_id: int) -> Media | None:
    now = timezone.now()
    due = Media.objects.select_for_update(of=["self"], no_key=True).filter(pk=media_id, due_at__lte=now)
    media = due.select_related("message__instance", "message__chat__contact").first()
    if media:
        media.update(due_at=now + LEASE, attempts=media.attempts + 1, held_by=this_process())
    return media


def _read(media: Media) -> Found:
    kind = media.message.kind
    if media.message.deleted_at:
        return Found()
    _download(media)
    if kind == Kind.VIDEO:
        return Found()
    with media.file.storage.open(media.file.name) as file:
        data = file.read()
    if kind == Kind.AUDIO:
        return Found(transcript=_listen(media, data))
    if kind == Kind.IMAGE or media.mime.startswith(("image/jpeg", "image/png", "image/webp")):
        keep(media, "preview", decode("picture", data))
    elif b"%PDF-" in data[:1024]:
        if MediaSettings.current().reads_pdfs:
            return Found(excerpt=storable(decode("pdf", data).decode()))
    elif media.mime.startswith("application/pdf"):
        raise Unreadable(DAMAGED)
    return Found()


def _download(media: Media) -> None:
    if media.file:
        return
    try:
        fetch(media)
    except MediaTooLarge as error:
        limit = MAX_MEGABYTES[Kind(media.message.kind)]
        raise Unreadable(format_lazy(_("The file is larger than {limit} MB."), limit=limit)) from error
    except ProviderError as error:  # even a refusal: gateways give one for a file that they hand over later
        cause = format_lazy(_("The file could not be downloaded. {why}"), why=str(error))
        raise Unreadable(cause, passing=True) from error
    media.update(attempts=1)  # reading the file gets attempts of its own


def _listen(media: Media, data: bytes) -> str:
    service = service_for(MediaSettings.current())
    wav = decode("audio", data)
    with wave.open(io.BytesIO(wav)) as sound:
        seconds = sound.getnframes() / sound.getframerate()
    if seconds + SECONDS_OF_SLACK < media.seconds:
        raise Unreadable(CUT_SHORT)
    media.update(seconds=media.seconds or round(seconds))
    others = current_clinic().offered_languages if seconds >= SECONDS_TO_DETECT_LANGUAGE else []
    codes = dict.fromkeys([media.message.chat.contact.spoken_language, *others])
    return transcribe(service, Recording(data, wav, [LANGUAGES[code] for code in codes]))


@transaction.atomic
def _finish(media: Media, found: Found) -> None:
    # Look the chat up again, since it may have been merged. If a merge is under way, the lease's end brings a retry.
    messages = Message.objects.filter(pk=media.message_id)
    chat = lock_chat(messages.values_list("chat", flat=True).first() or 0)
    ours = Media.objects.filter(pk=media.pk, due_at=media.due_at)
    if chat is None or not ours.update(due_at=None, excerpt=found.excerpt, problem=str(found.problem)[:300]):
        return
    message = messages.get()
    if found.transcript and not message.deleted_at:
        _record_transcript(chat, message, found.transcript)
    if chat.held_since:
        schedule_turn(chat)


def _record_transcript(chat: Chat, message: Message, transcript: str) -> None:
    """Store the transcript as the message's text, and treat it like a typed message, safety rules first."""
    message.update(text=paragraphs(message.text, transcript), details={**message.details, "transcribed": True})
    announce("message.transcribed", message)
    recognise_language(chat.contact, message)
    if react(chat, message):
        message.update(awaits_turn=False)
