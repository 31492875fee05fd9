"""Each sample body gives its outcome, and a repeat of it changes nothing more."""

import json

import pytest

from channels_app.conversations.silence import why_silent
from channels_app.models import Chat, ChatJob, Contact, ContactAlias, Media, Message, Origin, Silence
from scheduling.models import Appointment, Patient
from scheduling.patients.records import save_patient
from tenants.attention import open_items
from tenants.models import AttentionItem
from tests.channels_app.providers.lines import MARINA, jid
from tests.clock import march
from tests.helpers import attention
from tests.mangling import mangled, stuck_chats
from tests.world import PAYLOADS

HER, OTAVIO, ASKS = f"+{MARINA}", "+5531985550102", "Bom dia! Tem horário na quinta à tarde?"
FIRST_TEXT = {"codechat": "text", "evolution": "text_lid_with_phone", "meta": "text"}
# The kind and the text that are stored, the contact's phone, and where the answer goes.
ANSWERED = {
    "codechat/text": ("text", ASKS, HER, jid(MARINA)),
    "codechat/text_offline_append": ("text", "Preciso remarcar a consulta de amanhã", HER, jid(MARINA)),
    "codechat/ephemeral_text": ("text", "Qual é o endereço?", HER, jid(MARINA)),
    "codechat/text_lid_only": ("text", "Vocês atendem convênio?", "", "100000000000103@lid"),
    "codechat/quoted_reply_no_ninth_digit": ("text", "Pode ser esse", OTAVIO, jid("553185550102")),
    "codechat/image_caption": ("image", "Minha carteirinha", HER, jid(MARINA)),
    "codechat/document_with_caption": ("document", "Segue o pedido", HER, jid(MARINA)),
    "codechat/voice": ("audio", "", HER, jid(MARINA)),
    "evolution/text_lid_with_phone": ("text", ASKS, HER, jid(MARINA)),
    "evolution/text_lid_only": ("text", "Vocês atendem convênio?", "", "100000000000103@lid"),
    "evolution/quoted_reply_no_ninth_digit": ("text", "Pode ser esse", OTAVIO, jid("553185550102")),
    "evolution/voice": ("audio", "", HER, jid(MARINA)),
    "evolution/view_once_image": ("image", "Olha como ficou", HER, jid(MARINA)),
    "evolution/location": ("location", "Praça Exemplo Rua Exemplo, 10", HER, jid(MARINA)),
    "evolution/contact_card": ("contact", "Dona Célia", HER, jid(MARINA)),
    "evolution/list_reply": ("text", "Quinta, 15h", HER, jid(MARINA)),
    "meta/text": ("text", ASKS, HER, MARINA),
    "meta/quoted_reply_no_ninth_digit": ("text", "Pode ser esse", OTAVIO, "553185550102"),
    "meta/text_username_no_phone": ("text", "Vocês atendem convênio?", "", "BR.1000000000000103"),
    "meta/image_forwarded": ("image", "Minha carteirinha", HER, MARINA),
    "meta/voice": ("audio", "", HER, MARINA),
    "meta/document": ("document", "", HER, MARINA),
    "meta/button_reply": ("text", "Quinta, 15h", HER, MARINA),
    "meta/template_quick_reply": ("text", "Confirmar", HER, MARINA),
    "meta/unsupported_poll": ("unknown", "", HER, MARINA),
}
# The origin and the kind of what is stored.
UNANSWERED = {
    "codechat/reaction": [("contact", "reaction")],
    "codechat/echo_api_send": [("api", "text")],
    "codechat/history_set": [("history", "text")] * 2,
    "evolution/sticker": [("contact", "sticker")],
    "evolution/echo_api_send": [("api", "text")],
    "evolution/history_set": [("history", "text")],
    "meta/reaction_removed": [("contact", "reaction")],
    "meta/history": [("history", "text")],
    "meta/system_number_changed": [],
}
IGNORED = ["codechat/group_old_id", "codechat/status_broadcast", "evolution/group"]
EDITS = ["codechat/edit", "evolution/edit", "meta/edit"]
DELETIONS = ["codechat/delete", "evolution/delete", "meta/revoke"]
TAKEOVERS = ["codechat/human_from_whatsapp_web", "evolution/human_from_phone", "meta/human_echo"]
LOGOUTS = ["codechat/connection_logged_out", "evolution/connection_logged_out"]
# The id of our message, and the status that it ends in.
STATUSES = {
    "codechat/status_read": ("01KKBXAD400000000000000001", "read"),
    "evolution/status_delivered": ("3EB0000000000000000112", "delivered"),
    "meta/statuses_out_of_order": ("wamid.FAKE0900", "read"),
    "meta/status_failed_window": ("wamid.FAKE0903", "failed"),
}
OTHERS = ["evolution/call_offer", "meta/batch_two_patients"]


def everything():
    models = (Message, Chat, Contact, ContactAlias, Silence, AttentionItem, ChatJob, Appointment)
    return [list(model.objects.order_by("pk").values()) for model in models]


@pytest.fixture
def post(open_line, clock):
    """Post a file twice, check that the second time changed nothing, and return the number that it went to."""
    lines = {}

    def post(path, *, waits=True):
        key, name = path.split("/")
        line = lines[key] = lines.get(key) or open_line(key)
        seen = []
        for _ in range(2):
            line.deliver_file(name)
            if waits:
                clock.run()
            seen.append((everything(), len(line.sent)))
        assert seen[0] == seen[1]
        return line

    return post


def first_text(path):
    key = path.split("/")[0]
    return f"{key}/{FIRST_TEXT[key]}"


def received():
    return Message.objects.filter(origin=Origin.CONTACT).order_by("pk")


def test_all_54_files_have_an_outcome_here():
    listed = [*ANSWERED, *UNANSWERED, *IGNORED, *EDITS, *DELETIONS, *TAKEOVERS, *LOGOUTS, *STATUSES, *OTHERS]
    assert sorted(listed) == sorted(
        f"{path.parent.name}/{path.stem}" for path in PAYLOADS.glob("*/*.json") if path.parent.name in FIRST_TEXT
    )
    assert len(listed) == 54


@pytest.mark.parametrize("path", ANSWERED)
def test_a_patients_message_is_stored_and_answered(post, path):
    save_patient(Patient(name="Otávio Brandão"), phone="(31) 98555-0102")
    kind, text, phone, address = ANSWERED[path]
    line, message = post(path), received().get()
    assert (message.kind, message.text, message.chat.contact.phone) == (kind, text, phone)
    assert [sent.to for sent in line.sent] == [address]
    assert (message.chat.is_warm, Contact.objects.count()) == (True, 2 if phone else 3)

    if "document" in path:
        assert message.media.file_name == "pedido.pdf"
    if kind in ("audio", "image", "document"):
        assert bool(message.media.locator) == ("view_once" not in path)
    if path in ("evolution/list_reply", "meta/button_reply", "meta/template_quick_reply"):
        assert message.details["choice_id"] == ("confirm-42" if "template" in path else "slot-2")
    if text == ASKS:
        assert message.chat.contact.aliases.get().value in ("100000000000101@lid", "BR.1000000000000101")
    assert bool(message.refers_to) == ("quoted" in path or path in ("meta/button_reply", "meta/template_quick_reply"))
    assert "fake-instance-token" not in str([everything(), list(Media.objects.values())])


@pytest.mark.parametrize("path", UNANSWERED)
def test_no_reply_and_no_takeover(post, path):
    line = post(path)
    assert list(Message.objects.values_list("origin", "kind")) == UNANSWERED[path]
    assert (line.sent, why_silent(Chat.objects.get())) == ([], None)
    if "history" in path:
        assert Chat.objects.values_list("last_received_at", "last_message_at", "unread_count").get() == (None, None, 0)
    if "number_changed" in path:
        assert open_items().values_list("kind", "detail").get() == ("new_number", "+55 11 95555-0105")


@pytest.mark.parametrize("key", FIRST_TEXT)
def test_ignored_or_about_a_message_that_we_never_had(post, key):
    for path in (path for path in [*IGNORED, *EDITS, *DELETIONS, *STATUSES] if path.startswith(key)):
        assert (post(path).sent, Chat.objects.count(), Contact.objects.count()) == ([], 0, 1)


@pytest.mark.parametrize("path", EDITS)
def test_an_edit_changes_the_stored_text(post, path):
    post(first_text(path))
    line = post(path)
    assert received().get().text == "Bom dia! Tem horário na sexta à tarde?"
    assert (len(line.sent), why_silent(line.chat()), Contact.objects.count()) == (1, None, 1)


@pytest.mark.parametrize("path", DELETIONS)
def test_a_message_deleted_before_the_answer_gets_none(post, path):
    post(first_text(path), waits=False)
    assert post(path).sent == []
    assert Message.objects.get().deleted_at


@pytest.mark.parametrize("path", TAKEOVERS)
def test_staff_take_the_chat_without_renaming_the_patient(post, path):
    post(first_text(path))
    chat = post(path).chat()
    assert (why_silent(chat).reason, chat.contact.name, Contact.objects.count()) == ("staff", "Marina Teles", 1)


@pytest.mark.parametrize("path", STATUSES)
def test_a_status_marks_our_message(post, path):
    our_id, status = STATUSES[path]
    wrote_at = post(first_text(path)).chat().last_received_at
    Message.objects.filter(origin=Origin.AGENT).update(provider_id=our_id)
    line = post(path)
    assert Message.objects.get(provider_id=our_id).status == status
    assert (len(line.sent), Contact.objects.count(), line.chat().last_received_at) == (1, 1, wrote_at)
    assert ["last 24 hours" in item.detail or "24 horas" in item.detail for item in open_items()] == [True] * (
        status == "failed"
    )


@pytest.mark.parametrize("path", LOGOUTS)
def test_an_unlinked_phone_asks_the_clinic_for_a_new_qr_code(open_line, clock, path):
    line = open_line(path.split("/")[0])
    line.go_down()
    for _ in range(2):
        line.deliver_file("connection_logged_out")
        clock.run()
    assert (line.instance.state, attention()) == ("logged_out", ["disconnected"])
    assert "QR" in AttentionItem.objects.get().detail


def test_a_call_is_no_message_and_gets_one_notice(post):
    assert len(post("evolution/call_offer").sent) == 1
    assert Message.objects.get().origin == "automatic"


def test_each_patient_of_a_batch_has_the_right_name_and_an_answer(post):
    line = post("meta/batch_two_patients")
    assert list(received().values_list("chat__contact__name", "text")) == [
        ("Marina Teles", "Qual é o endereço?"),
        ("Otávio Brandão", "Aceitam Pix?"),
    ]
    assert sorted(sent.to for sent in line.sent) == [MARINA, "553185550102"]


def test_a_quick_reply_never_acts_on_the_appointment_that_it_names(post, aurora):
    theirs = aurora.book(march(12, 15), save_patient(Patient(name="Otávio Brandão"), phone=OTAVIO))
    line = post("meta/text")
    body = (PAYLOADS / "meta/template_quick_reply.json").read_text().replace("confirm-42", f"confirm-{theirs.pk}")
    assert line.hear(json.loads(body))
    assert Appointment.objects.get().status == theirs.status


def test_mangled_bodies_never_give_a_server_error_or_a_stuck_chat(line, clock):
    samples = [json.loads(path.read_text()) for path in sorted((PAYLOADS / line.key).glob("*.json"))]
    samples += [line.text("oi"), line.image("oi"), line.staff_text("oi")] * (1 if samples else 4)
    for body in mangled(samples * 6):
        assert line.post(body).status_code == 200
    clock.run()
    assert Message.objects.count() > 30
    assert stuck_chats() == []
