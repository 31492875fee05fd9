from agents.voice.models import Voice
from channels_app.models import Contact

NEW_PHONE = "+5511955550199"
IN_SPANISH = "Hola, quisiera una cita para el jueves."


def test_a_call_goes_on_in_the_callers_language_if_the_clinic_says_so(line):
    Voice.objects.create(follows_language=True)
    call = line.ring(NEW_PHONE)
    assert call.assistant["transcriber"]["language"] == "multi"
    assert "Multilingual" in call.assistant["voice"]["voiceId"]
    call.say(IN_SPANISH)
    assert "jueves" in call.tool("check_availability", date="2026-03-12").lower()
    assert Contact.objects.get(phone=NEW_PHONE).language == "es"


def test_otherwise_it_stays_in_the_language_that_its_voice_speaks(line):
    call = line.ring(NEW_PHONE)
    call.say(IN_SPANISH)
    assert "quinta-feira" in call.tool("check_availability", date="2026-03-12").lower()


def test_the_clinics_own_voice_and_greeting_are_kept_for_its_own_language(line, aurora):
    Voice.objects.create(voice_id="pt-BR-AntonioNeural", greeting="Aurora, bom dia!")
    aurora.marina.contact.update(language="es")
    stranger, marina = line.ring(NEW_PHONE).assistant, line.ring().assistant
    assert stranger["voice"]["voiceId"] == "pt-BR-AntonioNeural"
    assert stranger["firstMessage"] == "Aurora, bom dia!"
    assert marina["voice"]["voiceId"] == "es-MX-DaliaNeural"
    assert "le habla el asistente virtual" in marina["firstMessage"]


def test_vapis_english_formatter_is_left_on_only_for_a_call_in_english(line, aurora):
    assert line.ring().assistant["voice"]["chunkPlan"] == {"formatPlan": {"enabled": False}}
    aurora.marina.contact.update(language="en")
    assert "chunkPlan" not in line.ring().assistant["voice"]
