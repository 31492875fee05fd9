from datetime import timedelta

import pytest
from django.utils import timezone, translation

from agents.reader.scores import is_happy, score_in, tells_of_health
from channels_app.contacts.consent import opt_out
from channels_app.models import Message
from scheduling.booking.statuses import set_status
from scheduling.models import Rating, Source
from tests.clinic_day.people import status_of
from tests.clock import march
from tests.dashboard.staff import page_of
from tests.helpers import attention
from tests.world import set_policy

LINK = "https://g.example/review"


@pytest.fixture
def attend(aurora, whatsapp, clock):
    set_policy(asks_for_rating=True, review_link=LINK, first_reminder_hours=None, last_reminder_minutes=None)

    def attend(*times):
        visits = [aurora.book(at, notify=False) for at in times]
        for visit in visits:
            clock.jump_to(visit.ends_at)
            set_status(visit, visit.Status.COMPLETED, by=Source.STAFF)
        return visits[0]

    return attend


@pytest.fixture
def asked(attend, clock):
    visit = attend(march(10, 15))
    clock.jump_to(march(10, 17, 31))
    return visit


def test_nobody_is_asked_unless_the_clinic_turns_it_on(aurora):
    set_status(visit := aurora.book(march(10, 15)), visit.Status.COMPLETED, by=Source.STAFF)
    assert not Rating.objects.exists()


@pytest.mark.parametrize(
    ("answer", "score", "items"),
    [("Nota 10!", 10, []), ("3, demorou muito", 3, ["low_score"]), ("foi péssimo", None, ["low_score"])],
)
def test_every_answer_gets_the_link_and_a_low_one_reaches_staff(
    asked, whatsapp, model, desk, api, answer, score, items
):
    assert LINK in whatsapp.say(answer)
    assert (attention(), model.requests) == (items, [])
    assert api.get("ratings").json()["results"][0]["score"] == score
    assert answer in desk.read(page_of(asked))
    assert answer in desk.read("scheduling/rating/")


def test_a_request_beside_the_score_is_served_too(asked, whatsapp):
    answer = whatsapp.say("9. Quero marcar uma consulta")
    assert LINK in answer
    assert "\n1. " in answer


def test_a_score_in_a_burst_that_goes_on_is_thanked_once_after_the_pause(asked, whatsapp, model, clock):
    def while_she_types(_request):
        if timezone.now() - started < timedelta(seconds=2):
            whatsapp.post_from_thread(whatsapp.body("de preferência à tarde"))
        return "Vou ver."

    model.will(while_she_types, "Vou ver.")
    started = timezone.now()
    whatsapp.say("9. Quero marcar uma consulta")
    thanks = Message.objects.get(details__has_key="thanks_for")
    assert thanks.created_at - started >= timedelta(seconds=2.5)


def test_what_is_no_answer_goes_to_the_assistant(asked, whatsapp):
    assert LINK not in whatsapp.say("quero marcar dia 12")
    assert Rating.objects.get().answered_at is None


def test_the_question_waits_for_the_answer_to_a_reminder(aurora, attend, whatsapp, clock):
    set_policy(first_reminder_hours=24)
    tomorrows = aurora.book(march(11, 16), notify=False)
    attend(march(10, 15))
    clock.jump_to(march(10, 16, 1))
    clock.jump_to(march(10, 17, 31))
    whatsapp.say("1")
    assert (status_of(tomorrows), attention()) == ("confirmed", [])
    clock.jump_to(march(10, 18, 10))
    assert "0 a 10" in whatsapp.sent[-1]


@pytest.mark.parametrize(
    ("first", "then", "score", "is_low"),
    [("10", "3", 3, True), ("1", "ops, nota 10", 10, False), ("8", "mas demorou muito", 8, True)],
)
def test_a_second_answer_mends_the_first_and_staff_see_it(asked, whatsapp, api, first, then, score, is_low):
    whatsapp.say(first)
    assert LINK not in whatsapp.say(then)
    assert Rating.objects.values_list("score", "is_low").get() == (score, is_low)
    [item] = api.get("attention").json()["results"]
    assert then in item["detail"]


@pytest.mark.parametrize(
    ("answer", "score", "item"),
    [("Estou passando mal", None, "emergency"), ("tô mal, com febre", None, "question"), ("9, mas dói", 9, "question")],
)
def test_someone_who_is_unwell_reaches_staff_and_is_not_asked_for_a_review(asked, whatsapp, answer, score, item):
    assert LINK not in whatsapp.say(answer)
    assert (attention(), *Rating.objects.values_list("score", "is_low").get()) == ([item], score, False)


def test_words_about_health_are_told_from_opinions():
    unwell = ["a dor está horrível", "o remédio me fez mal", "me siento muy mal", "I feel awful", "it still hurts"]
    opinions = ["fui mal atendida", "10, não senti dor", "ótimo, sem dor", "great, no pain", "me atendieron mal"]
    assert [text for text in (*unwell, *opinions) if tells_of_health(text)] == unwell


def test_a_score_counts_on_a_number_with_no_assistant(asked, whatsapp):
    whatsapp.set_hook(enabled=False)
    assert LINK in whatsapp.say("8")
    assert attention() == []


def test_a_days_procedures_are_asked_about_once_and_the_next_visit_not_at_all(attend, whatsapp, clock):
    attend(march(11, 9), march(11, 14))
    assert whatsapp.sent == []
    clock.jump_to(march(11, 17))
    assert len(whatsapp.sent) == 1
    clock.jump_to(attend(march(18, 9)).ends_at + timedelta(hours=3))
    assert len(whatsapp.sent) == 1


@pytest.mark.parametrize("change", ["no_show", "opt_out", "turned_off"])
def test_the_question_is_dropped_if_things_change_before_it(aurora, attend, whatsapp, clock, change):
    visit = attend(march(10, 15))
    {
        "no_show": lambda: set_status(visit, visit.Status.NO_SHOW, by=Source.STAFF),
        "opt_out": lambda: opt_out(aurora.marina.contact, "staff"),
        "turned_off": lambda: set_policy(asks_for_rating=False),
    }[change]()
    clock.jump_to(march(10, 18))
    assert whatsapp.sent == []


SCORES = {
    "pt-br": {
        **{"10": 10, "0": 0, "dez!": 10, "nota mil": 10, "Nota 1000": 10, "8,5": 8, "9/10": 9, "🔟": 10},
        **{"Boa tarde, 7": 7, "10 muito bom": 10, "dou um 6, esperei 40 min": 6, "adorei, 10": 10, "nota: zero": 0},
        **dict.fromkeys(["10h", "dia 10", "3 de março", "10:30", "9/04", "um momento", "15", "2 consultas", "às 9"]),
    },
    "en": {"ten": 10, "I'd give it a 4": 4, "8 out of 10": 8, "9 thanks": 9, "one moment": None, "9 am": None},
    "es": {"diez, gracias": 10, "le doy un 5": 5, "un 9": 9, "cero": 0, "8 de 10": 8, "a las 9": None},
}


def test_scores_are_read_in_each_language():
    for language, scores in SCORES.items():
        with translation.override(language):
            assert {text: score_in(text) for text in scores} == scores


def test_only_plain_praise_is_happy():
    opinions = {"foi ótimo": True, "não foi bom": False, "it wasn't good": False, "muy mal": False, "bom dia": None}
    assert {text: is_happy(text) for text in opinions} == opinions
