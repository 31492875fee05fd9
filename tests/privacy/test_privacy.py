import io
import json
from datetime import date
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from channels_app.models import Contact, Instance, Media, Message
from privacy.models import AuditEntry, Retention
from scheduling.models import AlertRecipient, Appointment, Import, Patient
from scheduling.notices.booking_alerts import save_recipient
from tenants.models import AttentionItem, Clinic, User
from tenants.scope import all_clinics
from tests.agents.voice.line import Line
from tests.channels_app.providers.lines import set_clinic
from tests.clinic_day.people import BRUNA, OTAVIO, patient
from tests.clock import march
from tests.dashboard.rows import SECRET, fill
from tests.dashboard.staff import Staff, hire
from tests.fakes.codechat import GLOBAL_KEY
from tests.world import MARINA, STRANGER

TRACES = ["marina", "Marina", "Teles", "955550101", "95555-0101", "hemorroida", "1990-05-17", "prontuario-77"]
PDF = b"%PDF-1.4 hemorroida"


@pytest.fixture
def history(aurora, whatsapp, crm, clock):
    """Marina has left a mark wherever a patient can. So has Otávio."""
    set_clinic(aurora, owner_phone="+5511955550900")
    save_recipient(AlertRecipient(name="Dona", address="+5511955550900"))
    aurora.marina.update(birth_date=date(1990, 5, 17), external_id="prontuario-77")
    appointment = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    aurora.api.post(
        "appointments", {**appointment, "starts_at": march(10, 11), "notes": "hemorroida"}, Idempotency_Key="1"
    )
    aurora.book(march(10, 15), patient("Otávio Brandão", OTAVIO))
    whatsapp.say("bom dia", by=OTAVIO)
    whatsapp.say("sou a Marina Teles, a hemorroida sangra muito e vou desmaiar")
    whatsapp.set_hook(groups_enabled=True)
    for member, text in [(MARINA, "alguém mais tem hemorroida?"), (OTAVIO, "boa tarde, grupo")]:
        whatsapp.write(text, by="120363000000000001@g.us", keyParticipant=member)
    whatsapp.api_send(type="document", media={"base64": "JVBERi0xLjQgaGVtb3Jyb2lkYQ==", "file_name": "Marina.pdf"})
    clock.run(minutes=1)
    clock.shift(hours=2)
    assert Media.objects.get().file.read() == PDF


def everything(clinic):
    """As text: the clinic's rows, decrypted, its files, and the tables that belong to no clinic."""
    with all_clinics():
        tables = {model: model._base_manager.all() for model in apps.get_models()}
        rows = {
            model.__name__: list((rows.filter(clinic=clinic) if hasattr(model, "clinic") else rows).values())
            for model, rows in tables.items()
        }
    rows["files"] = [file.read_bytes() for file in settings.MEDIA_ROOT.glob(f"{clinic.pk}/*") if file.is_file()]
    return {name: json.dumps(each, default=str, ensure_ascii=False) for name, each in rows.items()}


def traces(clinic):
    return {(table, trace) for table, text in everything(clinic).items() for trace in TRACES if trace in text}


def unzipped(response):
    archive = ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def trail():
    return list(AuditEntry.objects.exclude(who="").order_by("pk").values_list("who", "action", "part"))


def test_the_trail_says_who_opened_changed_and_exported_a_record(aurora, owner, clock):
    paula, page = Staff(hire(aurora, "paula").user), f"scheduling/patient/{aurora.marina.pk}/change/"
    paula.read(page)
    paula.save(page, birth_date="1990-05-17")
    aurora.api.get(f"patients/{aurora.marina.pk}")
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/export/")
    assert [entry[:2] for entry in trail()] == [
        ("paula", "opened"),
        ("paula", "changed"),
        (trail()[2][0], "opened"),
        (aurora.owner.username, "exported"),
    ]
    assert trail()[2][0].startswith("API: ")
    assert "paula · Changed" in owner.read(f"privacy/patientrecord/{aurora.marina.pk}/change/")

    owner.submit("scheduling/import/add/", file=SimpleUploadedFile("lista.csv", b"Nome\nRui Prado\n"))
    clock.run()
    owner.press(f"scheduling/import/{Import.objects.get().pk}/confirm/")
    clock.run()
    assert trail()[5:] == [(aurora.owner.username, "created", "scheduling.patient")]
    aurora.api.delete(f"patients/{Patient.objects.latest('pk').pk}")
    assert trail()[-1] == (trail()[2][0], "erased", "scheduling.patient")


@pytest.mark.parametrize(("how", "visits_left"), [("anonymise", 2), ("erase", 1)])
def test_nothing_is_left_of_an_erased_patient_and_others_keep_theirs(aurora, history, owner, how, visits_left):
    assert {table for table, _trace in traces(aurora.clinic)} >= {"Delivery", "AttentionItem", "Message", "files"}
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/{how}/", confirmed="1")
    assert traces(aurora.clinic) == set()
    assert Appointment.objects.count() == visits_left
    assert Message.objects.filter(text__in=["bom dia", "boa tarde, grupo"]).count() == 2
    assert "Otávio" in everything(aurora.clinic)["Delivery"]
    assert trail()[-1][1] in ("anonymised", "erased")


def test_a_call_goes_with_its_caller(aurora, owner, clock):
    line = Line(aurora, "number-1")
    line.ring().tool("take_message", caller_name="Marina Teles", message="hemorroida")
    assert ("CallStep", "hemorroida") in traces(aurora.clinic)
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert traces(aurora.clinic) == set()


def test_events_and_phones_from_before_a_merge_go_with_the_patient(aurora, whatsapp, crm, owner, clock):
    twin = patient("Marina T. Teles", STRANGER)
    whatsapp.write("é sobre a hemorroida", by=STRANGER)
    # Her own phone is changed twice, once by mistake to another patient's.
    whatsapp.write("nasci em 1990-05-17")
    whatsapp.write("bom dia, a Marina Teles me indicou", by=OTAVIO)
    for phone in (patient("Otávio Brandão", OTAVIO).phone, "+5511955550188"):
        aurora.api.patch(f"patients/{aurora.marina.pk}", {"phone": phone})
    appointment = {"patient": twin.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    aurora.api.post(
        "appointments", {**appointment, "starts_at": march(10, 11), "notes": "hemorroida"}, Idempotency_Key="1"
    )
    owner.press(f"scheduling/patient/{aurora.marina.pk}/merge/?other={twin.pk}")
    clock.shift(hours=2)
    assert ("Delivery", "hemorroida") in traces(aurora.clinic)
    assert (aurora.owner.username, "merged", "scheduling.patient") in trail()
    assert "95555-0101" in owner.read(f"privacy/patientrecord/{aurora.marina.pk}/change/")
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert traces(aurora.clinic) == set()
    assert Message.objects.get(origin="contact").text == "bom dia, a […] me indicou"


def test_an_earlier_phone_is_exported_and_its_new_holders_refusal_outlives_the_patient(aurora, whatsapp, owner):
    whatsapp.say("não conheço essa pessoa, esse número é meu agora")
    whatsapp.say("1")
    exported = owner.press(f"privacy/patientrecord/{aurora.marina.pk}/export/")
    assert b"+5511955550101" in ZipFile(io.BytesIO(exported.getvalue())).read("earlier_phone.jsonl")
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert not Patient.objects.exists()
    assert not Message.objects.exists()
    assert not Contact.objects.exists()
    assert patient("Rui Prado").contact.opted_out_at


def test_a_stored_answer_goes_even_if_the_name_has_accents(aurora, owner):
    made = aurora.api.post("patients", {"name": "João Araújo", "birth_date": "1971-02-03"}, Idempotency_Key="1").json()
    assert "1971-02-03" in everything(aurora.clinic)["IdempotentRequest"]
    owner.press(f"privacy/patientrecord/{made['id']}/erase/", confirmed="1")
    assert "1971-02-03" not in "".join(everything(aurora.clinic).values())


def test_erasing_someone_known_by_a_first_name_leaves_what_is_about_a_namesake(aurora, whatsapp, owner, clock):
    set_clinic(aurora, owner_phone="+5511955550900")
    whatsapp.say("oi", by=OTAVIO)
    whatsapp.chat(OTAVIO).contact.update(name="Marina")
    aurora.marina.contact.update(name="Marina Teles")
    whatsapp.say("sangra muito e vou desmaiar")
    owner.press(f"privacy/contactrecord/{whatsapp.chat(OTAVIO).contact_id}/erase/", confirmed="1")
    owner.press(f"privacy/patientrecord/{patient('Marina', BRUNA).pk}/erase/", confirmed="1")
    assert AttentionItem.objects.get(urgent=True).about == "Marina Teles"
    assert Message.objects.filter(details__has_key="is_for_staff", text__contains="Marina Teles").exists()


def test_a_note_in_another_conversation_loses_the_name(aurora, whatsapp, owner):
    whatsapp.say("oi", by=OTAVIO)
    owner.press(f"channels_app/chat/{whatsapp.chat(OTAVIO).pk}/reply/", mode="note", text="Indicado por Marina Teles")
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert "Indicado por […]" in owner.read(f"channels_app/chat/{whatsapp.chat(OTAVIO).pk}/change/")


def test_anonymised_patients_are_not_taken_for_duplicates(aurora, owner):
    for each in (aurora.marina, patient("Otávio Brandão", OTAVIO)):
        owner.press(f"privacy/patientrecord/{each.pk}/anonymise/", confirmed="1")
    assert "looks like the same person" not in owner.read(f"scheduling/patient/{aurora.marina.pk}/change/")


def test_a_waiting_spreadsheet_goes_with_its_clinic(aurora, owner):
    owner.submit("scheduling/import/add/", file=SimpleUploadedFile("lista.csv", b"Nome\nMarina Teles\n"))
    file = Import.objects.get().file
    assert file.name.startswith(f"{aurora.clinic.pk}/")
    operator = Staff(User.objects.create_superuser("operator"))
    operator.switch_to(aurora.clinic)
    operator.press("privacy/retention/delete-clinic/", clinic_name="Clínica Aurora")
    assert not file.storage.exists(file.name)


def test_a_visit_to_come_is_cancelled_first_and_its_time_still_goes_to_the_waitlist(aurora, whatsapp, owner, clock):
    appointment = aurora.book(march(12, 9))
    assert "Cancel it first" in owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1").text
    assert Patient.objects.get().name == "Marina Teles"
    aurora.api.post("waitlist", {"patient": patient("Otávio Brandão", OTAVIO).pk, "service": aurora.service.pk})
    aurora.api.post(f"appointments/{appointment.pk}/cancel")
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    clock.run()
    assert Patient.objects.count() == 1
    assert "12 de março, às 9h" in whatsapp.heard_by(OTAVIO)[0]


def test_a_relative_on_the_same_phone_stays_and_is_in_nobody_elses_export(aurora, history, owner):
    son = patient("Téo Lima")
    exported = unzipped(owner.press(f"privacy/patientrecord/{son.pk}/export/"))
    assert "Marina" not in "".join(exported.values())
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert Patient.objects.get(pk=son.pk).phone == "+5511955550101"
    assert {trace for _table, trace in traces(aurora.clinic)} <= {"955550101", "95555-0101"}
    assert "+5511955550101" in exported["phone.jsonl"]
    assert "shared with other patients" in exported["README.txt"]


def test_someone_who_only_wrote_can_be_erased(aurora, whatsapp, owner):
    whatsapp.say("oi", by=OTAVIO)
    owner.press(f"privacy/contactrecord/{whatsapp.chat(OTAVIO).contact_id}/erase/", confirmed="1")
    assert "955550102" not in "".join(everything(aurora.clinic).values())


def test_an_export_has_the_patients_visits_messages_and_files_and_nobody_elses(aurora, history, owner):
    exported = unzipped(owner.press(f"privacy/patientrecord/{aurora.marina.pk}/export/"))
    assert json.loads(exported["appointment.jsonl"])["notes"] == "hemorroida"
    assert [text in exported["message.jsonl"] for text in ("vou desmaiar", "alguém mais", "grupo")] == [
        True,
        True,
        False,
    ]
    assert PDF.decode() in exported.values()
    assert "Otávio" not in "".join(exported.values())


def test_a_clinics_export_has_its_own_rows_and_no_credential(aurora, rival, owner):
    fill(aurora, "Amanda")
    fill(rival, "Zebedeu")
    exported = unzipped(owner.press("privacy/retention/export-clinic/"))
    text = "".join(exported.values())
    assert "Amanda" in exported["patient.jsonl"]
    assert exported["professional_services.jsonl"].count("\n") == 2
    assert [word for word in ("Zebedeu", "Boreal", SECRET, "md5$", "gAAAA") if word in text] == []


def test_only_the_operator_deletes_a_clinic_and_only_by_its_name(aurora, rival, history, owner):
    fill(aurora, "Amanda")
    operator = Staff(User.objects.create_superuser("operator"))
    operator.switch_to(aurora.clinic)
    kept = everything(rival.clinic)["Patient"]
    assert owner.press("privacy/retention/delete-clinic/", clinic_name="Clínica Aurora").status_code == 403
    assert "Nothing was deleted" in operator.press("privacy/retention/delete-clinic/", clinic_name="Aurora").text
    assert operator.press("privacy/retention/delete-clinic/", clinic_name="Clínica Aurora").status_code == 200
    assert (list(Clinic.objects.all()), traces(aurora.clinic)) == ([rival.clinic], set())
    assert everything(rival.clinic)["Patient"] == kept
    assert {user.username for user in User.objects.all()} == {"operator", rival.owner.username}


def test_beat_deletes_only_what_has_outlived_its_period(aurora, history, whatsapp, owner, clock):
    clock.jump_to(march(30, 10))
    assert Media.objects.exists()
    owner = Staff(aurora.owner)
    owner.save("privacy/retention/", file_days=7, message_days=30)
    whatsapp.say("ainda aqui", by=OTAVIO)
    clock.jump_to(march(30, 12))
    assert (everything(aurora.clinic)["files"], Message.objects.filter(text="bom dia").count()) == ("[]", 1)
    clock.shift(days=15)
    clock.jump_to(clock.now)
    assert list(Message.objects.filter(origin="contact").values_list("text", flat=True)) == ["ainda aqui"]
    assert (Appointment.objects.count(), Contact.objects.count(), Retention.objects.count()) == (2, 4, 1)


def test_a_chat_whose_messages_have_expired_has_none_unread(aurora, whatsapp, owner, clock):
    owner.save("privacy/retention/", message_days=30)
    whatsapp.say("oi")
    unread = []
    for _wait in range(2):
        clock.shift(days=20)
        clock.beat()
        unread.append(whatsapp.chat().unread_count)
    assert unread == [1, 0]


def test_after_rotation_the_old_key_can_go(whatsapp, settings, tmp_path):
    (old,), new = settings.ENCRYPTION_KEYS, Fernet.generate_key().decode()
    with pytest.raises(CommandError, match="Nothing was changed"):
        call_command("rotate_keys")
    settings.ENCRYPTION_KEYS = [new, Fernet.generate_key().decode()]
    with pytest.raises(CommandError, match="ENCRYPTION_KEYS"):
        call_command("backup", tmp_path / "backup.zip")
    with pytest.raises(CommandError, match="old key"):
        call_command("rotate_keys")
    settings.ENCRYPTION_KEYS = [new, old]
    call_command("rotate_keys")
    settings.ENCRYPTION_KEYS = [new]
    assert Instance.objects.get().api_key == GLOBAL_KEY
    assert "Marcar um horário" in whatsapp.say("oi")
