"""One request to the clinic's speech-to-text service."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2
from django.conf import settings
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel, Field, ValidationError

from agents.llm.apis import sdk
from agents.llm.endpoints import OPENAI, Account, endpoints_for
from agents.llm.errors import PASSING, EndpointError
from agents.media.decoding import Unreadable
from agents.models import Assistant, MediaSettings, Transcriber, Trouble
from common import http
from common.languages import Language
from common.text import storable

DEEPGRAM = "https://api.deepgram.com/v1"
TIMEOUT = 120
LONGEST_TRANSCRIPT = 16_000
LEAST_CONFIDENCE = 0.5
FAILED = _("The transcription service failed. {why}")
ACCOUNT_TROUBLE = {
    Trouble.KEY: _("The transcription service refused its key."),
    Trouble.CREDIT: _("The transcription account has no credit left."),
}
# What Whisper writes for sounds, such as [BLANK_AUDIO], and the subtitle credit that it invents for noise.
NOT_SPEECH = re.compile(r"\[[^\]]{0,40}\]|\([^)]{0,40}\)|\*[^*]{0,40}\*|[♪♫]|^.{0,60}amara\.org.{0,20}$", re.IGNORECASE)


@dataclass(frozen=True)
class SpeechService:
    kind: str
    base_url: str
    api_key: str = field(repr=False)
    model: str
    is_operators: bool = False


@dataclass(frozen=True)
class Recording:
    original: bytes
    wav: bytes
    # What it may be in. With several, the service is asked to detect which.
    languages: list[Language]

    @property
    def file(self) -> tuple[str, bytes, str]:
        """The file to upload: the original Ogg where possible, which is a tenth of the WAV's size."""
        is_compact = self.original.startswith(b"OggS") and len(self.original) < len(self.wav)
        return ("voice.ogg", self.original, "audio/ogg") if is_compact else ("voice.wav", self.wav, "audio/wav")


def service_for(chosen: MediaSettings) -> SpeechService:
    kind, url, key = chosen.transcriber, chosen.base_url.rstrip("/"), chosen.api_key
    if kind == Transcriber.OFF:
        raise Unreadable(_("Transcription is turned off."))
    if kind == Transcriber.WHISPER_CPP:
        return SpeechService(kind, url.removesuffix("/inference"), key, "")
    if kind == Transcriber.DEEPGRAM:
        return SpeechService(kind, url or DEEPGRAM, key, chosen.model or "nova-3")
    model = chosen.model or settings.DEFAULT_TRANSCRIPTION_MODEL
    if url or key:
        return SpeechService(kind, url or OPENAI, key, model)
    # The audio goes only where the clinic's texts already go.
    shared = next((endpoint.account for endpoint in endpoints_for(Assistant.current())), None)
    if shared is None:
        raise Unreadable(_("Transcription is not set up: there is no OpenAI key."))
    model = settings.OPENAI_TRANSCRIPTION_MODEL if shared.is_operators else model
    return SpeechService(kind, shared.base_url, shared.api_key, model, shared.is_operators)


def transcribe(service: SpeechService, recording: Recording) -> str:
    try:
        heard = REQUESTS[service.kind](service, recording)
    except ValidationError as error:
        raise Unreadable(_("The transcription service's answer could not be read.")) from error
    text = " ".join(NOT_SPEECH.sub(" ", " ".join(storable(heard[:LONGEST_TRANSCRIPT]).split())).split())
    if not any(character.isalnum() for character in text):
        raise Unreadable(_("No words could be made out."))
    return text


class Heard(BaseModel):
    text: str


def _openai(service: SpeechService, recording: Recording) -> str:
    codes = [language.short_code for language in recording.languages]
    spoken: Any = {"language": codes[0]} if len(codes) == 1 else {}
    if service.model.startswith("gpt-transcribe"):
        spoken = {"languages": codes}
    account = Account(service.base_url, service.api_key, service.is_operators)
    try:
        answer = sdk.transcribe(
            account, model=service.model, file=recording.file, response_format="json", timeout=TIMEOUT, **spoken
        )
    except EndpointError as error:
        cause = ACCOUNT_TROUBLE.get(error.trouble) or format_lazy(FAILED, why=error.cause)
        raise Unreadable(cause, passing=error.trouble in PASSING) from error
    return Heard.model_validate_json(answer).text


def _whisper_cpp(service: SpeechService, recording: Recording) -> str:
    first, *others = recording.languages
    fields = {"language": "auto" if others else first.short_code, "response_format": "json"}
    answer = _post(service, "inference", data=fields, files={"file": ("voice.wav", recording.wav, "audio/wav")})
    return Heard.model_validate_json(answer).text


class Alternative(BaseModel):
    transcript: str | None = None
    confidence: float | None = None


class Channel(BaseModel):
    alternatives: list[Alternative] = []


class Results(BaseModel):
    channels: list[Channel] = Field(min_length=1)


class Listened(BaseModel):
    results: Results


def _deepgram(service: SpeechService, recording: Recording) -> str:
    _name, data, mime = recording.file
    first, *others = recording.languages
    codes = [language.short_code for language in recording.languages]
    spoken: Any = {"detect_language": codes} if others else {"language": first.speech_tag}
    query = {"model": service.model, **spoken, "smart_format": "true", "mip_opt_out": "true"}
    answer = _post(service, "listen", scheme="Token", headers={"Content-Type": mime}, params=query, content=data)
    best = next(iter(Listened.model_validate_json(answer).results.channels[0].alternatives), Alternative())
    if best.transcript and best.confidence is not None and best.confidence < LEAST_CONFIDENCE:
        raise Unreadable(_("The speech was too unclear to rely on."))
    return best.transcript or ""


REQUESTS: dict[str, Callable[[SpeechService, Recording], str]] = {
    Transcriber.OPENAI: _openai,
    Transcriber.DEEPGRAM: _deepgram,
    Transcriber.WHISPER_CPP: _whisper_cpp,
}


def _post(service: SpeechService, route: str, *, scheme: str = "Bearer", **request: Any) -> bytes:
    if service.api_key:
        request.setdefault("headers", {})["Authorization"] = f"{scheme} {service.api_key}"
    client = http.client(trusted=service.is_operators)
    try:
        response = client.post(f"{service.base_url}/{route}", timeout=TIMEOUT, **request)
    except httpx2.HTTPError as error:
        cause = format_lazy(FAILED, why=http.explain(error))
        raise Unreadable(cause, passing=not isinstance(error, http.PrivateAddress)) from error
    status = response.status_code
    if status in (401, 403):
        raise Unreadable(ACCOUNT_TROUBLE[Trouble.KEY])
    if status == 402 or (status == 429 and "insufficient_quota" in response.text):
        raise Unreadable(ACCOUNT_TROUBLE[Trouble.CREDIT])
    if not response.is_success:
        cause = format_lazy(_("The transcription service answered with error {status}."), status=status)
        raise Unreadable(cause, passing=status in (408, 429) or status >= 500)
    return response.content
