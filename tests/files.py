"""Real files, made on the spot, and a patient who sends them."""

import io
import math
import wave
from array import array
from functools import cache

import av
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def tone(seconds=1, loudness=8000, rate=8000):
    """A steady tone, as WAV."""
    second = array("h", (round(loudness * math.sin(sample / 4)) for sample in range(rate)))
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(second * seconds)
    return output.getvalue()


def as_opus(wav):
    """As a phone records a voice note: mono Opus in Ogg."""
    output = io.BytesIO()
    with av.open(io.BytesIO(wav)) as source, av.open(output, "w", format="ogg") as target:
        stream = target.add_stream("libopus", rate=48_000, layout="mono")
        stream.bit_rate = 24_000
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return output.getvalue()


@cache
def voice_note(seconds=1, loudness=8000):
    return as_opus(tone(seconds, loudness))


def picture(size=(2560, 1600), kind="JPEG", mode="RGB", **options):
    output = io.BytesIO()
    Image.new(mode, size, "teal").save(output, kind, **options)
    return output.getvalue()


def _names(**values):
    pairs = ((f"/{key}", NameObject(value) if isinstance(value, str) else value) for key, value in values.items())
    return DictionaryObject({NameObject(key): value for key, value in pairs})


def pdf(text, password=None):
    writer, output = PdfWriter(), io.BytesIO()
    page = writer.add_blank_page(595, 842)
    font = _names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    page[NameObject("/Resources")] = _names(Font=_names(F1=font))
    drawing = ContentStream(None, writer)
    drawing.set_data(f"BT /F1 12 Tf 50 800 Td ({text}) Tj ET".encode("cp1252"))
    page.replace_contents(drawing)
    if password:
        writer.encrypt(password)
    writer.write(output)
    return output.getvalue()


def send_file(whatsapp, kind, data, **content):
    """Deliver a patient's file, with no time passing. Return its id."""
    usual = {"audio": "audio/ogg; codecs=opus", "image": "image/jpeg", "document": "application/pdf"}[kind]
    content = {"mediaKey": "a2V5", "mimetype": usual, "fileLength": len(data), **content}
    message_id = whatsapp.write("", messageType=f"{kind}Message", content=content)
    whatsapp.gateway.files[message_id] = data
    return message_id


def answer_to(whatsapp, kind, data, **content):
    before = len(whatsapp.sent)
    send_file(whatsapp, kind, data, **content)
    whatsapp.clock.run(seconds=30)
    return "\n".join(whatsapp.sent[before:])
