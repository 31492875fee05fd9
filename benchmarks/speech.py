"""A booking by voice alone, in each language: espeak-ng speaks, and the whisper.cpp server at WHISPER_URL listens.

The product runs in its own process with no model. Only the WhatsApp gateway is a stand-in.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.parse import urlsplit

from tests.fakes.codechat import GLOBAL_KEY, FakeCodeChat, upsert
from tests.files import as_opus
from tests.running import Product, own_servers, wait_for

# Model-written. A greeting, "book" in the menu, the second time on offer, and the yes.
# Whisper mishears much of espeak-ng's Portuguese, so those three answers were picked among wordings that it gets right.
SCRIPTS = {
    "pt-BR": [
        "Olá, bom dia. Eu quero marcar uma consulta.",
        "A primeira opção, por favor.",
        "A segunda opção, por favor.",
        "Sim, está certo. Obrigada.",
    ],
    "en": [
        "Hello, good morning. I would like to book an appointment.",
        "Option number one, please.",
        "Option number two, please.",
        "Yes, go ahead, thank you.",
    ],
}
VOICES = {"pt-BR": "pt-br", "en": "en-us"}
WORDS_A_MINUTE = 140
PHONES = {"pt-BR": "5511955550101", "en": "5511955550102"}
CONFIGURE = """
from agents.assistant import save_media_settings
from agents.models import MediaSettings
from channels_app.models import Contact
from tenants.models import Clinic
from tenants.scope import clinic_scope
with clinic_scope(Clinic.objects.latest("pk")):
    save_media_settings(MediaSettings(transcriber="whisper_cpp", base_url={url!r}))
    Contact.objects.filter(phone="+{english}").update(language="en")
"""


def record(text: str, language: str) -> tuple[bytes, float]:
    """A voice note, and its length in seconds."""
    command = ["espeak-ng", "-v", VOICES[language], "-s", str(WORDS_A_MINUTE), "--stdout", text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    return as_opus(wav), len(wav) / int.from_bytes(wav[28:32], "little")


class Clinic:
    def __init__(self, product: Product, gateway: FakeCodeChat, whisper_url: str) -> None:
        self.product, self.gateway = product, gateway
        self.api = api = product.new_clinic("Clínica Aurora")
        service = api("POST", "services", {"name": "Consulta", "duration_minutes": 30})["id"]
        hours = [{"weekday": day, "start": "09:00", "end": "18:00"} for day in range(5)]
        api("POST", "professionals", {"name": "Dra. Helena", "services": [service], "hours": hours})
        for name, phone in zip(["Marina Teles", "Alice Moore"], PHONES.values(), strict=True):
            api("POST", "patients", {"name": name, "phone": f"+{phone}"})
        gateway.add_instance("aurora", state="open")
        self.number = api("POST", "instances", {"name": "aurora", "base_url": gateway.url, "api_key": GLOBAL_KEY})
        self.path = f"instances/{self.number['id']}"
        api("POST", f"{self.path}/connect")
        api("PUT", f"{self.path}/agent-hook", {"enabled": True, "target": "builtin"})
        api("PUT", f"{self.path}/settings", {"debounce_ms": 50, "typing_simulation": False})
        product.manage("shell", "-c", CONFIGURE.format(url=whisper_url, english=PHONES["en"]))

    def book(self, language: str) -> dict[str, Any]:
        before = len(self.api("GET", "appointments")["results"])
        notes = [self._say(text, language) for text in SCRIPTS[language]]
        return {"booked": len(self.api("GET", "appointments")["results"]) == before + 1, "notes": notes}

    def _say(self, text: str, language: str) -> dict[str, Any]:
        jid, (note, seconds) = f"{PHONES[language]}@s.whatsapp.net", record(text, language)
        content = {"mediaKey": "a2V5", "mimetype": "audio/ogg; codecs=opus", "ptt": True, "seconds": round(seconds)}
        body = upsert("aurora", jid, "", messageType="audioMessage", content=content)
        self.gateway.files[body["data"]["keyId"]] = note
        before, started = len(self.gateway.sent), perf_counter()
        self.product.http.post(self.number["webhook_url"], json=body).raise_for_status()
        reply = wait_for(lambda: self.gateway.texts()[before:], 150)[0]
        waited = perf_counter() - started
        messages = self.api("GET", f"{self.path}/chats/{jid}/messages")["results"]
        return {
            "said": text,
            "heard": next(message.get("text", "") for message in messages if message["type"] == "audio"),
            "reply": re.sub(r"\s+", " ", reply)[:100],
            "audio_seconds": round(seconds, 1),
            "seconds_to_reply": round(waited, 1),
        }


def run() -> dict[str, Any]:
    url = os.environ.get("WHISPER_URL")
    if not url or not shutil.which("espeak-ng"):
        sys.exit("This needs espeak-ng, and a whisper.cpp server at WHISPER_URL. See docs/contributor/performance.md.")
    allowed = f"127.0.0.1,{urlsplit(url).hostname}"
    environment = {"PRIVATE_HOSTS_ALLOWED": allowed, "OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
    with (
        TemporaryDirectory() as folder,
        FakeCodeChat() as gateway,
        own_servers() as servers,
        Product(Path(folder), **environment, **servers) as product,
    ):
        clinic = Clinic(product, gateway, url)
        return {language: clinic.book(language) for language in SCRIPTS}
