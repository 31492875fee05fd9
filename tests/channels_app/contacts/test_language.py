"""A patient is served in the language that they write in, if the clinic offers it."""

import pytest

from channels_app.contacts.records import choose_language
from channels_app.models import Contact
from tenants.models import Clinic


def language_after(whatsapp, *texts):
    for text in texts:
        whatsapp.say(text)
    return Contact.objects.get(phone="+5511955550101").language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Hola", "es"),
        ("buenas", "es"),
        ("necesito una cita", "es"),
        ("hi", "en"),
        ("I'd like to book", "en"),
        ("bom dia", "pt-br"),
        ("cancelar consulta", ""),
        ("yes", ""),
        ("si", ""),
        ("María de los Ángeles Muñoz", ""),
        ("https://example.com/how-to-book-a-visit", ""),
    ],
)
def test_the_first_message_sets_the_language(whatsapp, text, language):
    assert language_after(whatsapp, text) == language


def test_the_first_answer_is_already_in_that_language(whatsapp):
    assert "Hola" in whatsapp.say("hola")


@pytest.mark.parametrize("text", ["ok", "sim", "no", "thanks", "obrigada", "João da Silva dos Santos", "consulta 14h"])
def test_a_word_or_a_name_does_not_change_it(whatsapp, text):
    assert language_after(whatsapp, "hola", text) == "es"


def test_a_phones_automatic_reply_does_not_change_it(whatsapp):
    driving = "I'm driving with Focus turned on. I'll see your message when I get where I'm going."
    assert language_after(whatsapp, "hola", driving) == "es"


def test_a_sentence_changes_it(whatsapp):
    assert language_after(whatsapp, "hi", "quiero una cita") == "es"


def test_a_chosen_language_gives_way_only_to_a_longer_sentence(aurora, whatsapp):
    choose_language(aurora.marina.contact, "en")
    assert language_after(whatsapp, "bom dia, obrigada") == "en"
    assert language_after(whatsapp, "não entendi, eu quero marcar uma consulta amanhã") == "pt-br"


def test_a_language_that_is_not_offered_is_not_taken_for_its_neighbour(aurora, whatsapp):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(language="en", patient_languages=["en", "es"])
    assert language_after(whatsapp, "oi, quero marcar uma consulta para sábado") == ""


def test_a_language_that_is_no_longer_offered_gives_way_to_the_clinics(aurora, whatsapp):
    whatsapp.say("hola")
    Clinic.objects.filter(pk=aurora.clinic.pk).update(patient_languages=["pt-br"])
    assert "Hola" not in whatsapp.say("menu")


def test_a_clinics_untranslated_emergency_text_goes_under_ours_in_the_patients_language(aurora, whatsapp):
    aurora.clinic.emergency_text = "Ligue para o plantão: 3000-0101."
    aurora.clinic.save()
    answer = whatsapp.say("ayuda, mi hijo no puede respirar")
    assert "emergencia" in answer
    assert "\n\nLigue para o plantão: 3000-0101." in answer
