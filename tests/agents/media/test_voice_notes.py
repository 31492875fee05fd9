import pytest

from agents.media import reading
from agents.models import Assistant, MediaSettings
from channels_app.models import Contact, Media, Message
from tenants.attention import open_items
from tests.clock import march
from tests.dashboard.staff import errors
from tests.fakes import model as model_fake
from tests.fakes.model import call, patient_said
from tests.fakes.speech import KEY, FakeSpeech, deepgram_answer
from tests.files import answer_to, send_file, tone, voice_note
from tests.helpers import attention, booked

SETTINGS = "agents/mediasettings/"
PLEASE_TYPE = "Não consegui ouvir"
THURSDAY = call("find_times", date_from="2026-03-12", date_to="2026-03-12", time_from="14:00")


def told_to_staff():
    return open_items().get().detail


def test_a_visit_is_booked_by_voice_alone(speak, model):
    model.will(THURSDAY)
    assert "Quinta-feira" in speak("Tem horário na quinta à tarde?")
    assert "Posso marcar" in speak("Opção um.")
    assert "está marcado" in speak("Sim.")
    assert (booked(), attention()) == ([march(12, 14)], [])
    assert [patient_said(prompt) for prompt in model.prompts] == [
        ["[voice note, transcribed] Tem horário na quinta à tarde?"]
    ]


def test_the_model_may_take_a_longer_spoken_yes(whatsapp, speak, model):
    model.will(THURSDAY, call("accept_proposal"))
    whatsapp.say("quinta à tarde")
    whatsapp.say("1")
    assert "está marcado" in speak("Sim, pode marcar. Vocês são uns amores.")


def test_an_english_hesitation_chooses_nothing(whatsapp, speak, speech):
    Contact.objects.update(language="en")
    menu = whatsapp.say("hi")
    assert speak("Um...").splitlines()[-1] == menu.splitlines()[-1]
    assert speak("One.").splitlines()[-1] != menu.splitlines()[-1]
    assert speech.languages == ["en", "en"]


@pytest.mark.parametrize(
    ("values", "language"),
    [
        ({"transcriber": "openai"}, "pt"),
        ({"transcriber": "openai", "model": "whisper-1"}, "pt"),
        ({"transcriber": "deepgram"}, "pt-BR"),
    ],
)
def test_the_owner_chooses_a_hosted_service(owner, speak, speech, values, language):
    owner.save(SETTINGS, base_url=f"{speech.url}/v1", api_key=KEY, **values)
    assert "1. " in speak("Oi, bom dia.")
    assert speech.languages == [language]
    assert KEY not in owner.get(SETTINGS).text


def test_settings_that_cannot_work_are_refused(owner):
    assert "Deepgram key" in errors(owner.submit(SETTINGS, transcriber="deepgram"))["api_key"]
    assert "whisper.cpp server" in errors(owner.submit(SETTINGS, transcriber="whisper_cpp"))["base_url"]
    assert "private network" in errors(owner.submit(SETTINGS, base_url="http://127.0.0.2/v1"))["base_url"]
    owner.save(SETTINGS, api_key=KEY)
    assert "Deepgram key" in errors(owner.submit(SETTINGS, transcriber="deepgram"))["api_key"]


def test_the_operators_key_goes_only_to_the_operators_address(whatsapp, settings):
    with FakeSpeech(model_fake.KEY) as operators, FakeSpeech() as clinics:
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = f"{operators.url}/v1", model_fake.KEY
        whatsapp.set_rule(False)
        operators.will("Bom dia.")
        answer_to(whatsapp, "audio", voice_note())
        Assistant.objects.create(base_url=f"{clinics.url}/v1")
        answer_to(whatsapp, "audio", voice_note())
        Assistant.objects.all().delete()
        MediaSettings.objects.create(base_url=f"{clinics.url}/v1")
        answer_to(whatsapp, "audio", voice_note())
    assert list(Message.objects.order_by("pk").values_list("text", flat=True)) == ["Bom dia.", "", ""]
    assert [request.headers["Authorization"] for request in clinics.requests] == [None, None]


def test_a_host_that_is_no_longer_allowed_gets_no_audio(speak, speech, gateway, settings):
    settings.PRIVATE_HOSTS_ALLOWED = [gateway.url.removeprefix("http://")]
    assert PLEASE_TYPE in speak()
    assert "rede privada" in told_to_staff()
    assert speech.requests == []


def test_texts_around_a_slow_voice_note_wait_and_keep_their_order(whatsapp, speech, model, clock):
    speech.will((503, {}), (503, {}), "para quinta")
    model.will("Certo?")
    whatsapp.write("queria um horário")
    send_file(whatsapp, "audio", voice_note())
    whatsapp.write("de tarde")
    clock.run(seconds=11)
    assert model.requests == []
    clock.run()
    assert patient_said(model.prompts[0]) == ["queria um horário", "[voice note, transcribed] para quinta", "de tarde"]
    assert (whatsapp.sent, attention()) == (["Certo?"], [])


def test_the_wait_is_bounded_and_a_late_transcript_still_raises_the_alarm(whatsapp, speech, clock):
    send_file(whatsapp, "audio", voice_note())
    clock.lose_wakeups()
    whatsapp.write("oi")
    clock.run(seconds=85)
    assert whatsapp.sent == []
    clock.run()
    assert PLEASE_TYPE in whatsapp.sent[0]
    assert "1. " in whatsapp.sent[0]
    assert "demorou demais" in told_to_staff()

    speech.will("Eu quero me matar.")
    clock.beat()
    assert "crisis" in attention()


def test_a_note_is_answered_after_an_outage_that_lost_every_wake_up(whatsapp, speech, clock):
    speech.will("Oi.")
    send_file(whatsapp, "audio", voice_note())
    clock.lose_wakeups()
    clock.shift(minutes=10)
    clock.beat()
    assert len(whatsapp.sent) == 1
    assert PLEASE_TYPE not in whatsapp.sent[0]


def test_a_file_that_keeps_killing_its_worker_is_given_up(whatsapp, speech, clock):
    send_file(whatsapp, "audio", voice_note())
    Media.objects.update(attempts=reading.MAX_ATTEMPTS)
    clock.run()
    assert PLEASE_TYPE in whatsapp.sent[0]
    assert "erro interno" in told_to_staff()


@pytest.mark.parametrize("is_silent", [False, True])
@pytest.mark.parametrize(
    ("heard", "kind"), [("Eu quero me matar.", "crisis"), ("Estou com dor no peito e falta de ar.", "emergency")]
)
def test_spoken_danger_raises_the_alarm(whatsapp, speak, model, is_silent, heard, kind):
    if is_silent:
        whatsapp.set_rule(False)
    assert "192" in speak(heard)
    assert (attention(), told_to_staff(), model.requests) == ([kind], heard, [])


def test_a_spoken_opt_out_counts_while_staff_hold_the_chat(whatsapp, speak):
    whatsapp.staff_write("Oi, Marina")
    assert speak("Não quero mais receber mensagens.") == ""
    assert whatsapp.chat().contact.opted_out_at


def test_a_note_deleted_while_it_is_transcribed_is_not_answered(whatsapp, speech, clock):
    def deleted_meanwhile():
        revoke = {"type": "REVOKE", "key": {"id": note}}
        whatsapp.post_from_thread(whatsapp.body("", messageType="protocolMessage", content=revoke))
        return "Quero cancelar."

    speech.will(deleted_meanwhile)
    note = send_file(whatsapp, "audio", voice_note())
    clock.run()
    assert (whatsapp.sent, Message.objects.get().text) == ([], "")


def test_an_outside_agent_and_a_crm_get_the_transcript(speak, agent, crm):
    assert speak("Tem vaga sexta?") == "Olá!"
    message = agent.bodies[0]["message"]
    assert (message["type"], message["text"], message["transcribed"]) == ("audio", "Tem vaga sexta?", True)
    assert [body["data"]["text"] for body in crm.bodies if body["type"] == "message.transcribed"] == [message["text"]]


def test_an_outside_agent_still_gets_a_note_with_no_transcript(whatsapp, agent):
    assert answer_to(whatsapp, "audio", voice_note()) == "Olá!"
    assert {"media", "text", "transcribed"} & set(agent.bodies[0]["message"]) == {"media"}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(500, {})] * 3, "erro 500"),
        ([(400, b"Invalid request")], "erro 400"),
        ([(401, {})], "recusou a chave"),
        ([(429, {"error": {"code": "insufficient_quota"}})], "sem crédito"),
        ([(200, b"<html>")], "não pôde ser lida"),
        ([""], "nenhuma palavra"),
        (["[BLANK_AUDIO]\n (música)"], "nenhuma palavra"),
        (["Legendas pela comunidade Amara.org"], "nenhuma palavra"),
    ],
)
def test_a_failed_transcription_asks_to_type_and_tells_staff_why(speak, speech, model, script, cause):
    assert PLEASE_TYPE in speak(*script)
    assert cause in told_to_staff()
    assert (model.requests, len(speech.requests)) == ([], len(script))


def test_speech_that_deepgram_doubts_is_not_acted_on(speak, speech):
    MediaSettings.objects.update(transcriber="deepgram", base_url=f"{speech.url}/v1", api_key=KEY)
    assert PLEASE_TYPE in speak((200, deepgram_answer("dia doze", confidence=0.3)))
    assert "pouco clara" in told_to_staff()


def test_off_and_not_set_up_are_told_apart_in_the_clinics_language(whatsapp, owner):
    Contact.objects.update(language="en")
    assert "Could you type" in answer_to(whatsapp, "audio", voice_note())
    assert "não está configurada" in told_to_staff()
    assert "not set up" in owner.read(SETTINGS)
    owner.save(SETTINGS, transcriber="off")
    assert "Could you type" in answer_to(whatsapp, "audio", voice_note())
    assert told_to_staff() == "Áudio: A transcrição está desligada."


def test_an_unheard_note_accepts_nothing_and_the_read_back_is_asked_again(whatsapp, speak, speech, model):
    model.will(THURSDAY, call("accept_proposal"))
    whatsapp.say("quinta à tarde")
    whatsapp.say("1")
    whatsapp.write("sim")
    assert PLEASE_TYPE in speak("")
    again = speak("")
    assert PLEASE_TYPE in again
    assert "Posso marcar" in again
    assert booked() == []
    assert "está marcado" in whatsapp.say("sim")


@pytest.mark.parametrize(
    ("make", "content", "cause"),
    [
        (lambda: voice_note(4)[:-900], {}, "cortada"),
        (lambda: voice_note(), {"seconds": 9}, "cortada"),
        (lambda: voice_note(loudness=0), {}, "sem som"),
        (lambda: tone(601), {}, "10 minutos"),
        (lambda: b"MZ not a sound", {}, "danificado"),
        (lambda: b"ffconcat version 1.0\nfile other.wav\n", {}, "danificado"),
    ],
)
def test_bad_audio_never_reaches_the_service(whatsapp, speech, make, content, cause):
    assert PLEASE_TYPE in answer_to(whatsapp, "audio", make(), **content)
    assert cause in told_to_staff()
    assert speech.requests == []


def test_staff_play_the_note_beside_its_transcript(whatsapp, speak, owner):
    speak("Oi, é a <b>Marina</b>.")
    page = owner.get(f"channels_app/chat/{whatsapp.chat().pk}/change/").text
    path = f"channels_app/chat/{whatsapp.chat().pk}/files/{Media.objects.get().pk}/"
    assert f'controls preload="none" src="/admin/{path}' in page
    assert "Oi, é a &lt;b&gt;Marina&lt;/b&gt;." in page
    assert owner.get(path).getvalue() == voice_note()
    rest = owner.browser.get(f"/admin/{path}", headers={"Range": "bytes=100-"})
    assert (rest.status_code, rest.getvalue()) == (206, voice_note()[100:])


@pytest.mark.parametrize("heard", ["Dois.", "2.", "A segunda opção, por favor."])
def test_a_spoken_number_chooses_from_the_menu(whatsapp, aurora, speak, heard):
    aurora.book(march(12, 15))
    whatsapp.say("oi")
    assert "12 de março" in speak(heard)


@pytest.mark.parametrize("known", ["", "pt-br"])
def test_a_voice_note_is_heard_in_whatever_language_it_is_in_and_a_short_one_in_the_chats(whatsapp, speech, known):
    Contact.objects.update(language=known)
    speech.will("Hola, buenas tardes, quisiera una cita.", "Menú.")
    assert "Hola" in answer_to(whatsapp, "audio", voice_note(seconds=4), ptt=True)
    answer_to(whatsapp, "audio", voice_note(seconds=1), ptt=True)
    assert speech.languages == ["auto", "es"]
