"""OpenAI's transcriptions, Deepgram and whisper.cpp in one server, each refusing what the real one would."""

import io
import wave
from collections import deque

from tests.fakes.server import FakeServer

KEY = "speech-key-for-tests"


class FakeSpeech(FakeServer):
    """A line of the script is what was heard, a raw `(status, body)`, or a function that gives one."""

    def __init__(self, key=KEY):
        super().__init__()
        self.key = key
        self.script = deque()
        self.languages = []

    def will(self, *lines):
        self.script.extend(lines)

    def handle(self, request):
        assert request.method == "POST"
        route = {"/v1/audio/transcriptions": self._openai, "/v1/listen": self._deepgram, "/inference": self._whisper}
        wrap = route[request.path](request)
        if wrap is None:
            return 401, {"error": {"code": "invalid_api_key"}}
        assert self.script, "More was transcribed than the test expected"
        line = self.script.popleft()
        line = line() if callable(line) else line
        return line if isinstance(line, tuple) else (200, wrap(line))

    def _openai(self, request):
        if request.headers["Authorization"] != f"Bearer {self.key}":
            return None
        form = request.form
        name, data = form["file"]
        assert data.startswith({"voice.ogg": b"OggS", "voice.wav": b"RIFF"}[name])
        field = "languages[]" if form["model"] == "gpt-transcribe" else "language"
        assert set(form) == {"file", "model", "response_format", field}
        assert len(form[field]) == 2
        self.languages.append(form[field])
        return lambda text: {"text": text}

    def _deepgram(self, request):
        if request.headers["Authorization"] != f"Token {self.key}":
            return None
        assert request.raw.startswith({"audio/ogg": b"OggS", "audio/wav": b"RIFF"}[request.headers["Content-Type"]])
        assert (request.query["model"], request.query["mip_opt_out"]) == ("nova-3", "true")
        self.languages.append(request.query["language"])
        return deepgram_answer

    def _whisper(self, request):
        with wave.open(io.BytesIO(request.form["file"][1])) as sound:
            assert (sound.getframerate(), sound.getnchannels(), sound.getsampwidth()) == (16_000, 1, 2)
        assert request.form["language"] in ("pt", "en", "es", "auto")
        self.languages.append(request.form["language"])
        return lambda text: {"text": f" {text}\n"}


def deepgram_answer(text, confidence=0.98):
    return {"results": {"channels": [{"alternatives": [{"transcript": text, "confidence": confidence}]}]}}
