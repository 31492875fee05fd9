"""Each of CodeChat's sample bodies gives its outcome, and a repeat changes nothing more."""

import pytest

from channels_app.models import Chat, Contact, Message, Origin, Silence
from channels_app.silence import why_silent
from scheduling.models import Patient
from scheduling.patients import save_patient
from tenants.models import AttentionItem
from tests.helpers import attention
from tests.world import MARINA, PAYLOADS

OUR_ID = "01KKBXAD400000000000000001"


@pytest.fixture
def deliver(whatsapp, clock):
    def deliver(name):
        assert whatsapp.post_file(name).status_code == 200
        clock.run()

    return deliver


def received():
    return list(Message.objects.filter(origin=Origin.CONTACT).order_by("pk").values_list("kind", "text"))


def answered_at(gateway):
    return [message.to for message in gateway.sent]


@pytest.mark.parametrize(
    ("name", "kind", "text", "address"),
    [
        ("text.json", "text", "Bom dia! Tem horário na quinta à tarde?", MARINA),
        ("text_offline_append.json", "text", "Preciso remarcar a consulta de amanhã", MARINA),
        ("ephemeral_text.json", "text", "Qual é o endereço?", MARINA),
        ("text_lid_only.json", "text", "Vocês atendem convênio?", "100000000000103@lid"),
        ("quoted_reply_no_ninth_digit.json", "text", "Pode ser esse", "553185550102@s.whatsapp.net"),
        ("image_caption.json", "image", "Minha carteirinha", MARINA),
        ("document_with_caption.json", "document", "Segue o pedido", MARINA),
        ("voice.json", "audio", "", MARINA),
    ],
)
def test_a_patients_message_is_stored_and_answered(deliver, gateway, name, kind, text, address):
    deliver(name)
    assert received() == [(kind, text)]
    assert answered_at(gateway) == [address]


def test_the_lid_is_linked_to_the_phone(deliver, aurora):
    deliver("text.json")
    assert Contact.objects.get(aliases__value="100000000000101@lid") == aurora.marina.contact


def test_a_number_without_the_ninth_digit_finds_the_patient_on_file(deliver):
    otavio = save_patient(Patient(name="Otávio Brandão"), phone="(31) 98555-0102")
    deliver("quoted_reply_no_ninth_digit.json")
    assert Chat.objects.get().contact == otavio.contact


def test_a_lid_is_never_taken_for_a_phone(deliver):
    deliver("text_lid_only.json")
    contact = Chat.objects.get().contact
    assert (contact.name, contact.phone) == ("Lívia", "")


def test_a_document_keeps_its_name_and_reaches_staff(deliver):
    deliver("document_with_caption.json")
    assert Message.objects.get(kind="document").media.file_name == "pedido.pdf"
    assert attention() == ["attachment"]


@pytest.mark.parametrize("name", ["reaction.json", "echo_api_send.json"])
def test_no_reply_and_no_takeover(deliver, whatsapp, name):
    deliver(name)
    assert whatsapp.sent == []
    assert why_silent(whatsapp.chat()) is None


@pytest.mark.parametrize(
    "name",
    ["group_old_id.json", "status_broadcast.json", "history_set.json", "edit.json", "delete.json", "status_read.json"],
)
def test_ignored_or_about_a_message_that_we_never_had(deliver, whatsapp, name):
    deliver(name)
    assert (whatsapp.sent, Chat.objects.count(), Contact.objects.count()) == ([], 0, 1)


def test_an_edit_changes_the_stored_text(deliver, whatsapp):
    deliver("text.json")
    deliver("edit.json")
    assert received() == [("text", "Bom dia! Tem horário na sexta à tarde?")]
    assert len(whatsapp.sent) == 1
    assert why_silent(whatsapp.chat()) is None


def test_a_message_deleted_before_the_answer_gets_none(deliver, whatsapp):
    whatsapp.post_file("text.json")
    deliver("delete.json")
    assert Message.objects.get().deleted_at
    assert whatsapp.sent == []


def test_staff_on_whatsapp_web_take_the_chat_without_renaming_the_patient(deliver, whatsapp):
    deliver("text.json")
    deliver("human_from_whatsapp_web.json")
    assert why_silent(whatsapp.chat()).reason == "staff"
    assert whatsapp.chat().contact.name == "Marina Teles"


def test_a_read_receipt_addressed_by_lid_marks_our_message(deliver, whatsapp):
    whatsapp.say("oi")
    Message.objects.filter(origin=Origin.AGENT).update(provider_id=OUR_ID)
    deliver("status_read.json")
    assert Message.objects.get(provider_id=OUR_ID).status == "read"
    assert Contact.objects.count() == 1


def test_an_unlinked_phone_asks_the_clinic_for_a_new_qr_code(deliver, whatsapp):
    deliver("connection_logged_out.json")
    whatsapp.instance.refresh_from_db()
    assert whatsapp.instance.state == "logged_out"
    assert attention() == ["disconnected"]


def test_posting_every_file_again_changes_nothing(deliver, whatsapp):
    def everything():
        return [list(model.objects.order_by("pk").values()) for model in (Message, Contact, Silence, AttentionItem)]

    names = sorted((path.name for path in (PAYLOADS / "codechat").iterdir()), reverse=True)
    assert len(names) == 18
    for name in names:
        deliver(name)
        before = everything(), whatsapp.sent
        deliver(name)
        assert (everything(), whatsapp.sent) == before, name
