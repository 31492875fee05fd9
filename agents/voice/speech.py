"""How a call is heard and voiced in each language."""

from dataclasses import dataclass
from typing import Any

from agents.voice.models import Voice
from tenants.scope import current_clinic


@dataclass(frozen=True)
class Speech:
    # Deepgram's code.
    transcriber: str
    # Azure's voices: one for this language alone, and one that can go on in the others.
    voice: str
    multilingual_voice: str
    # Vapi's own lists are English, and hold "no", which in Portuguese only means "in the".
    acknowledgements: tuple[str, ...]
    interruptions: tuple[str, ...]


SPEECH = {
    "pt-br": Speech(
        transcriber="pt-BR",
        voice="pt-BR-FranciscaNeural",
        multilingual_voice="pt-BR-ThalitaMultilingualNeural",
        acknowledgements=("sim", "tá", "certo", "aham", "uhum", "ok", "entendi"),
        interruptions=("não", "espera", "peraí", "calma", "errado"),
    ),
    "en": Speech(
        transcriber="en-US",
        voice="en-US-JennyNeural",
        multilingual_voice="en-US-AvaMultilingualNeural",
        acknowledgements=("yes", "okay", "right", "uh-huh", "sure", "got it"),
        interruptions=("no", "wait", "stop", "hold on", "actually"),
    ),
    "es": Speech(
        transcriber="es-419",
        voice="es-MX-DaliaNeural",
        multilingual_voice="en-US-AvaMultilingualNeural",
        acknowledgements=("sí", "ajá", "claro", "ok", "bueno", "entiendo"),
        interruptions=("no", "espere", "espera", "un momento", "perdón"),
    ),
}


def voice_for(voice: Voice, language: str, *, may_switch: bool) -> dict[str, Any]:
    # Vapi's formatter spells out numbers, times and amounts in English, whatever the call's language.
    unformatted = {"chunkPlan": {"formatPlan": {"enabled": False}}} if may_switch or language != "en" else {}
    return {**_speaker(voice, language, may_switch=may_switch), **unformatted}


def _speaker(voice: Voice, language: str, *, may_switch: bool) -> dict[str, Any]:
    """The clinic's own voice, unless it is one of Azure's that speaks only the clinic's language and another is due."""
    if voice.voice_provider == "11labs":
        return {"provider": "11labs", "voiceId": voice.voice_id, "model": "eleven_flash_v2_5"}
    suits = "Multilingual" in voice.voice_id or (language == current_clinic().language and not may_switch)
    ours = SPEECH[language].multilingual_voice if may_switch else SPEECH[language].voice
    return {"provider": voice.voice_provider, "voiceId": voice.voice_id if suits and voice.voice_id else ours}
