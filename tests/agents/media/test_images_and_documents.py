import base64
import io
import itertools

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from agents.media import decoding
from agents.models import MediaSettings
from channels_app.media import storage
from channels_app.models import Chat, Kind, Media, Message
from tenants.attention import open_items
from tests.dashboard.staff import Staff
from tests.fakes.model import call, patient_said
from tests.files import answer_to, pdf, picture, send_file, voice_note
from tests.helpers import attention, booked

ORDER = "Solicito ultrassom de abdome total"


@pytest.fixture
def vision(aurora):
    MediaSettings.objects.create(model_reads="images")


def chat_page(whatsapp):
    return f"channels_app/chat/{whatsapp.chat().pk}/"


def test_by_default_a_photo_is_kept_for_staff_and_the_model_gets_only_its_caption(whatsapp, model, owner):
    assert "equipe" in answer_to(whatsapp, "image", picture())
    model.will("Recebido.")
    answer_to(whatsapp, "document", pdf(ORDER), caption="meu pedido")
    assert "meu pedido" in patient_said(model.prompts[-1])[-1]
    assert "ultrassom" not in str(model.prompts)
    assert "image_url" not in str(model.prompts)
    assert attention() == ["attachment"]
    whatsapp.gateway.files.clear()
    photo = f"{chat_page(whatsapp)}files/{Media.objects.earliest('pk').pk}/"
    assert owner.get(photo).getvalue() == picture()
    assert Image.open(io.BytesIO(owner.get(photo, preview="").getvalue())).size == (1280, 800)


def test_another_clinic_and_a_stranger_get_no_file(whatsapp, rival, client):
    answer_to(whatsapp, "image", picture())
    path = f"{chat_page(whatsapp)}files/{Media.objects.get().pk}/"
    assert [Staff(rival.owner).get(path, **query).status_code for query in ({}, {"preview": ""})] == [404, 404]
    assert client.get(f"/admin/{path}?preview").url.startswith("/admin/login/")


def test_a_model_with_vision_gets_the_photo_upright_small_and_without_its_metadata(whatsapp, model, owner):
    owner.save("agents/mediasettings/", model_reads="images")
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Marina's phone"})
    model.will("Atendemos esse plano.")
    assert answer_to(whatsapp, "image", picture(exif=exif)) == "Atendemos esse plano."
    _caption, image, _situation = model.prompts[-1][-1]["content"]
    sent = base64.b64decode(image["image_url"]["url"].removeprefix("data:image/jpeg;base64,"))
    assert Image.open(io.BytesIO(sent)).size == (800, 1280)
    assert b"Marina" not in sent
    assert attention() == ["attachment"]


def test_a_model_without_vision_gets_a_pdfs_text_and_no_image(whatsapp, model):
    MediaSettings.objects.create(model_reads="pdfs")
    model.will("Fazemos esse exame.")
    send_file(whatsapp, "image", picture())
    answer_to(whatsapp, "document", pdf(ORDER), caption="fazem esse?")
    photo, order = patient_said(model.prompts[-1])
    assert photo == "[image that you cannot open; staff can]"
    assert ORDER in order
    assert "fazem esse?" in order


def test_a_lab_result_is_withheld_from_the_model(whatsapp, model, vision):
    model.will(call("hand_off", summary="Pergunta sobre um resultado"))
    answer_to(whatsapp, "document", pdf("Glicose 180 mg/dL. Valores de referência: 70 a 99"), caption="está normal?")
    assert "Glicose" not in str(model.prompts)


def test_a_yes_inside_a_file_books_nothing(whatsapp, model, vision):
    model.will(call("find_times", date_from="2026-03-12"), call("accept_proposal"))
    whatsapp.say("quinta")
    whatsapp.say("1")
    assert "Posso marcar" in answer_to(whatsapp, "document", pdf("sim"))
    assert booked() == []


def test_only_the_latest_files_are_sent_to_the_model(whatsapp, model, vision):
    model.will("Recebi.")
    for _ in range(3):
        send_file(whatsapp, "document", pdf(ORDER))
    answer_to(whatsapp, "document", pdf(ORDER))
    assert [ORDER in content for content in patient_said(model.prompts[-1])] == [False, True, True, True]


@pytest.mark.parametrize(
    ("kind", "make", "content", "cause"),
    [
        ("image", lambda: picture()[:3000], {}, "danificado"),
        ("image", lambda: b"<svg onload='alert(1)'/>", {}, "danificado"),
        ("image", lambda: picture((20_000, 20_000), "PNG", "1"), {}, "50 megapixels"),
        ("image", picture, {"fileLength": 17 * 2**20}, "16 MB"),
        ("image", lambda: b"x" * (16 * 2**20 + 1), {"fileLength": 10}, "16 MB"),
        ("document", lambda: b"MZ a program", {}, "danificado"),
        ("document", lambda: pdf(ORDER)[:200], {}, "danificado"),
        ("document", lambda: pdf(ORDER, password="1234"), {}, "senha"),
    ],
)
def test_a_bad_file_ends_in_a_placeholder_with_its_cause(whatsapp, model, vision, owner, kind, make, content, cause):
    assert "equipe" in answer_to(whatsapp, kind, make(), **content)
    assert cause in open_items().get().detail
    assert cause in owner.read(f"{chat_page(whatsapp)}change/")
    assert model.requests == []


def test_a_file_that_is_slow_to_open_is_stopped(whatsapp, vision, monkeypatch):
    monkeypatch.setattr(decoding, "SECONDS", 0.001)
    assert "equipe" in answer_to(whatsapp, "document", pdf(ORDER))
    assert "demorou demais" in open_items().get().detail


def test_a_hostile_name_reaches_neither_the_disk_nor_the_page_nor_the_model(whatsapp, model, vision, owner):
    model.will("Recebi.")
    answer_to(whatsapp, "document", pdf(ORDER), fileName='../../<img src=x>"\r\n\u202efdp.exe')
    file = Media.objects.get()
    assert file.file.name.removeprefix(f"{file.clinic_id}/").isalnum()
    assert "_img src_x_____fdp.exe" in owner.read(f"{chat_page(whatsapp)}change/")
    disposition = owner.get(f"{chat_page(whatsapp)}files/{file.pk}/")["Content-Disposition"]
    assert disposition == 'attachment; filename="_img src_x_____fdp.exe"'
    assert "fdp" not in str(model.prompts)


def test_a_failed_download_is_retried(whatsapp, gateway, model, vision):
    gateway.download_faults.extend([(400, {}), (200, b"")])
    model.will("Recebi.")
    assert answer_to(whatsapp, "document", pdf(ORDER)) == "Recebi."
    assert ORDER in patient_said(model.prompts[-1])[0]
    assert Media.objects.get().problem == ""


def test_a_download_that_keeps_failing_is_given_up_and_staff_can_try_again(whatsapp, gateway, clock, owner):
    gateway.download_faults.extend(itertools.repeat((500, {}), 5))
    assert "equipe" in answer_to(whatsapp, "image", picture())
    assert "· Trying again" in owner.read(f"{chat_page(whatsapp)}change/")
    clock.run(hours=1)
    page = owner.read(f"{chat_page(whatsapp)}change/")
    assert "erro 500" in page
    assert "· Trying again" not in page
    assert owner.get(f"{chat_page(whatsapp)}files/{Media.objects.get().pk}/").getvalue() == picture()


def test_a_flood_of_files_is_not_all_downloaded(whatsapp, clock, monkeypatch):
    monkeypatch.setattr(storage, "FILES_AN_HOUR", 2)
    for _ in range(3):
        send_file(whatsapp, "document", pdf(ORDER))
    clock.run(minutes=61)
    answer_to(whatsapp, "document", pdf(ORDER))
    assert [bool(row.file) for row in Media.objects.order_by("pk")] == [True, True, False, True]


def test_an_unknown_type_never_reaches_the_model_as_empty_text(whatsapp, model):
    assert "equipe" in whatsapp.say("", messageType="somethingNewMessage", content={})
    model.will("Pois não?")
    whatsapp.say("viu?")
    assert patient_said(model.prompts[-1]) == ["[unknown that you cannot open; staff can]", "viu?"]


def test_files_go_with_their_conversation(whatsapp):
    answer_to(whatsapp, "image", picture())
    names = Media.objects.values_list("file", "preview").get()
    assert all(map(default_storage.exists, names))
    Chat.objects.all().delete()
    assert not any(map(default_storage.exists, names))


@pytest.fixture
def attach(whatsapp, owner, clock):
    whatsapp.say("oi")
    whatsapp.gateway.sent.clear()

    def attach(name, data, mime, text=""):
        response = owner.press(f"{chat_page(whatsapp)}reply/", text=text, file=SimpleUploadedFile(name, data, mime))
        clock.run()
        return response

    return attach


def test_staff_send_a_file_and_take_the_chat(whatsapp, gateway, attach):
    attach("preparo.pdf", pdf(ORDER), "application/pdf", "O preparo")
    attach("mapa.jpg", picture(), "image/jpeg")
    document, image = (sent.body for sent in gateway.sent)
    assert (document["mediatype"], document["caption"], document["attachment"][1]) == (
        "document",
        "O preparo",
        pdf(ORDER),
    )
    assert (image["mediatype"], image["attachment"][1]) == ("image", picture())
    assert whatsapp.say("obrigada") == ""


def test_the_text_with_an_audio_file_follows_it(gateway, attach):
    attach("recado.ogg", voice_note(), "audio/ogg", "Ouça, por favor")
    assert [sent.route for sent in gateway.sent] == ["sendMediaFile", "sendText"]
    assert gateway.texts()[1] == "Ouça, por favor"


@pytest.mark.parametrize(("size", "cause"), [(0, "empty"), (16 * 2**20 + 1, "larger than 16 MB")])
def test_staff_are_told_why_a_file_did_not_go(gateway, attach, size, cause):
    response = attach("a.pdf", b"x" * size, "application/pdf", "segue")
    assert response.status_code == 400
    assert cause in response.text
    assert gateway.sent == []


def test_a_voice_note_can_be_tried_in_the_admin(owner, speech, clock):
    speech.will("Oi, bom dia.")
    owner.press("try-it/", file=SimpleUploadedFile("nota.opus", voice_note(), "audio/opus"))
    clock.run()
    assert Message.objects.get(kind=Kind.AUDIO).text == "Oi, bom dia."
    assert "Marcar" in owner.read("try-it/")
