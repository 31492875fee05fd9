import pytest

from agents.models import MediaSettings
from tests.dashboard.staff import Staff
from tests.fakes.speech import FakeSpeech
from tests.files import answer_to, voice_note


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def speech(aurora):
    """The clinic's own whisper.cpp server."""
    with FakeSpeech() as fake:
        MediaSettings.objects.create(transcriber="whisper_cpp", base_url=fake.url)
        yield fake


@pytest.fixture
def speak(whatsapp, speech):
    def speak(*heard):
        speech.will(*heard)
        return answer_to(whatsapp, "audio", voice_note(), ptt=True)

    return speak
