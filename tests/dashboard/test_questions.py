"""Staff answer a question from its task, and the assistant goes on serving."""

import json

import pytest

from channels_app.models import Chat, Message, Origin
from tenants.attention import open_items
from tenants.models import FaqEntry, Role
from tests.clock import march
from tests.dashboard.staff import Staff, hire, words
from tests.fakes.model import call
from tests.helpers import attention, booked, error_of, race

ANSWER = "Temos sim, ao lado da recepção."


def ask(whatsapp, model, summary="Tem elevador?"):
    model.will(call("ask_staff", summary=summary))
    whatsapp.say("tenho uma dúvida")
    return f"channels_app/chat/{whatsapp.chat().pk}/question/"


@pytest.fixture
def page(whatsapp, model):
    return ask(whatsapp, model)


@pytest.fixture
def mid_booking(aurora, whatsapp, model):
    model.will(call("propose_booking", service_id=aurora.service.pk, date="2026-03-12", time="15:00"))
    whatsapp.say("quinta 15h")
    return ask(whatsapp, model)


def answers():
    return list(Message.objects.filter(origin=Origin.HUMAN).values_list("text", flat=True))


def test_an_answer_goes_out_closes_the_task_and_leaves_the_assistant_on(receptionist, whatsapp, model, clock, page):
    for place in ("", "tenants/attentionitem/", page.replace("question", "change")):
        assert page in receptionist.get(place).text
    assert "Tem elevador?" in receptionist.read(page)
    assert "Your answer is on its way." in words(receptionist.submit(page, text=ANSWER))
    clock.run()
    assert whatsapp.sent[-1] == ANSWER
    assert attention() == []
    assert whatsapp.chat().assignee is None
    model.will("De nada!")
    assert whatsapp.say("que bom, minha mãe usa cadeira") == "De nada!"
    assert ANSWER in json.dumps(model.prompts[-1], ensure_ascii=False)


def test_a_double_click_sends_and_saves_once(owner, page):
    form = {**owner.form(page), "text": ANSWER, "saves_faq": "on"}
    for response in race(*[lambda: owner.post(page, form)] * 2):
        assert "already dealt" not in words(response)
    assert answers() == [ANSWER]
    assert list(FaqEntry.objects.values_list("question", "answer")) == [("Tem elevador?", ANSWER)]


def test_a_colleagues_answer_stops_mine_and_my_text_is_kept(owner, receptionist, page):
    form = owner.form(page)
    receptionist.submit(page, text=ANSWER)
    shown = words(owner.post(page, {**form, "text": "Tem, sim."}))
    assert "paula has already dealt with this question" in shown
    assert "Tem, sim." in shown
    assert answers() == [ANSWER]


def test_a_question_added_since_the_page_opened_must_be_read_first(receptionist, whatsapp, model, page):
    form = receptionist.form(page)
    ask(whatsapp, model, "Aceita pix?")
    shown = words(receptionist.post(page, {**form, "text": ANSWER}))
    assert "asked something more" in shown
    assert "Aceita pix?" in shown
    assert ANSWER in shown
    assert answers() == []
    receptionist.submit(page, text=ANSWER)
    assert attention() == []


def test_an_opt_out_is_explained_and_the_task_stays(receptionist, whatsapp, page):
    form = receptionist.form(page)
    whatsapp.say("SAIR")
    assert "opted out" in receptionist.read(page)
    assert ANSWER in words(receptionist.post(page, {**form, "text": ANSWER}))
    assert answers() == []
    assert attention() == ["question"]


@pytest.mark.parametrize(("provider", "why"), [("meta", "last 24 hours"), ("vapi", "phone call")])
def test_a_chat_that_cannot_be_written_to_says_why(receptionist, whatsapp, clock, page, provider, why):
    form = receptionist.form(page)
    whatsapp.instance.update(provider=provider)
    clock.shift(hours=25)
    receptionist = Staff(receptionist.user)
    assert why in receptionist.read(page)
    assert why in words(receptionist.submit(page, item=form["item"], seen=form["seen"], text=ANSWER))
    assert answers() == []
    assert attention() == ["question"]


def test_an_erased_chat_is_not_written_to(aurora, owner, receptionist, page):
    form = receptionist.form(page)
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert receptionist.post(page, {**form, "text": ANSWER}).status_code == 404
    assert not Chat.objects.exists()


def test_only_an_owner_saves_a_common_question_and_a_reader_cannot_answer(aurora, receptionist, page):
    assert Staff(hire(aurora, "leo", Role.READ_ONLY).user).get(page).status_code == 403
    assert "Save as a common question" not in receptionist.read(page)
    receptionist.submit(page, text=ANSWER, saves_faq="on", faq_question="Tem elevador?")
    assert answers() == [ANSWER]
    assert not FaqEntry.objects.exists()


def test_a_common_question_names_nobody(owner, whatsapp, model):
    page = ask(whatsapp, model, "Marina quer saber se tem elevador")
    assert owner.form(page)["faq_question"] == [""]
    typed = {"text": "Oi Marina, temos!", "saves_faq": "on"}
    assert "Write the question" in words(owner.submit(page, **typed))
    assert "without “Marina”" in words(owner.submit(page, **typed, faq_question="Tem elevador?"))
    assert answers() == []
    owner.submit(page, **typed, faq_question="Tem elevador?", faq_answer="Temos.")
    assert FaqEntry.objects.get().answer == "Temos."


def test_saving_the_same_question_again_replaces_its_answer(owner, whatsapp, model, page):
    owner.submit(page, text="Não.", saves_faq="on")
    ask(whatsapp, model, "tem ELEVADOR")
    owner.submit(page, text=ANSWER, saves_faq="on")
    assert FaqEntry.objects.get().answer == ANSWER


@pytest.mark.parametrize("has_a_model", [True, False])
def test_a_yes_to_the_staff_members_question_goes_to_them_and_books_nothing(
    receptionist, whatsapp, clock, settings, mid_booking, has_a_model
):
    receptionist.submit(mid_booking, text="Temos. Precisa de cadeira de rodas?")
    clock.run()
    if not has_a_model:
        settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    assert "15h" in whatsapp.say("sim")
    assert booked() == []
    assert open_items().get().detail == "Respondeu “sim” a “Temos. Precisa de cadeira de rodas?”"
    whatsapp.say("sim")
    assert booked() == [march(12, 15)]


@pytest.mark.parametrize("has_a_model", [True, False])
def test_the_read_back_outlives_an_answer_and_is_asked_again(
    receptionist, whatsapp, model, clock, settings, mid_booking, has_a_model
):
    receptionist.submit(mid_booking, text=ANSWER)
    clock.run(minutes=45)
    model.will(call("accept_proposal"))
    if not has_a_model:
        settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    assert "15h" in whatsapp.say("sim")
    assert booked() == []
    whatsapp.say("sim")
    assert booked() == [march(12, 15)]
    assert attention() == []


@pytest.mark.parametrize("where", ["inbox", "phone", "api"])
def test_a_reply_in_the_chat_closes_the_task(receptionist, whatsapp, clock, page, where):
    if where == "inbox":
        receptionist.press(page.replace("question", "reply"), text=ANSWER, mode="reply")
    elif where == "phone":
        whatsapp.staff_write(ANSWER)
    else:
        whatsapp.api_send("Promoção de março!")
        assert attention() == ["question"]
        whatsapp.set_hook(pause_on_api_send=True)
        whatsapp.api_send(ANSWER)
    assert attention() == []


def test_another_system_lists_and_answers_questions(api, rival, whatsapp, page):
    (item,) = api.get("attention", kind="question").json()["results"]
    path = f"attention/{item['id']}/answer"
    assert rival.api.post(path, {"text": ANSWER}).status_code == 404
    assert api.post(path, {"text": " "}).status_code == 400
    assert error_of(api.post(path, {"text": ANSWER, "detail": "Outra coisa"})) == (409, "conflict")
    for _ in range(2):
        assert api.post(path, {"text": ANSWER, "detail": item["detail"]}).json()["resolved_at"]
    assert error_of(api.post(path, {"text": "Não."})) == (409, "conflict")
    assert answers() == [ANSWER]


def test_only_a_question_is_answered_that_way(api, whatsapp):
    whatsapp.say("atendente")
    assert api.post(f"attention/{open_items().get().pk}/answer", {"text": ANSWER}).status_code == 400
    assert attention() == ["handoff"]


def test_a_reply_to_a_person_who_took_the_chat_is_not_a_new_question(receptionist, whatsapp, model, clock, page):
    receptionist.submit(page, text=ANSWER)
    clock.run()
    whatsapp.staff_write("Mais alguma coisa?")
    clock.shift(days=2)
    model.will("Olá!")
    whatsapp.say("bom dia")
    assert attention() == []
