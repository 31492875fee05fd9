"""Which question a message answers, and what a plain answer to it means."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.dialogue.changes.ages import with_birth_date
from agents.dialogue.requests import Request
from agents.models import Question
from agents.reader import phrases
from agents.reader.vocabulary.lookup import either
from channels_app.models import Chat, Kind, Message, Origin, Status
from common.text import fold
from scheduling.broadcasts.content import TO_A_LIST
from tenants.clinics.hours import instant
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

QUESTION_LIFETIME = timedelta(hours=24)
# After this long, a message that answers nothing starts a new conversation.
TRAIN_OF_THOUGHT = timedelta(minutes=30)
DOUBLED_WITHIN = timedelta(seconds=3)
LOOKED_BACK = 6
MOST_WORDS_IN_A_DATE = 5
DAYTIME = range(7, 22)
MAY_HAVE_BEEN_READ = [Status.IN_FLIGHT, Status.UNKNOWN, Status.SENT, Status.DELIVERED, Status.READ]


def _ours_before(chat_id: int, message_id: int) -> QuerySet[Message]:
    ours = Message.objects.filter(~Q(origin=Origin.CONTACT), chat=chat_id, pk__lt=message_id)
    ours = ours.exclude(details__has_key="is_a_code")  # anyone can have the booking page text one, mid-conversation
    return ours.filter(status__in=MAY_HAVE_BEEN_READ).exclude(kind=Kind.REACTION).select_related("question")


@compiled
def _ours_sent_by(chat_id: int, message_id: int, moment: datetime) -> QuerySet[Message]:
    return _ours_before(chat_id, message_id).filter(sent_at__lte=moment).order_by("-pk")


def message_answered(message: Message) -> Message | None:
    """The one of ours that it quotes, else the last that was sent before it was written."""
    if message.refers_to:
        ours = _ours_before(message.chat_id, message.pk)
        asked = ours.filter(instance=message.instance_id, provider_id=message.refers_to).first()
    else:
        # WhatsApp stamps whole seconds, so the time of arrival settles the order within one.
        written_by = min(message.written_at + timedelta(seconds=1), message.created_at)
        asked = _ours_sent_by(message.chat_id, message.pk, written_by).first()
        if asked and (first := _doubled_by(message, asked)):
            return message_answered(first)
    return None if asked is None or asked.deleted_at else asked


def _doubled_by(message: Message, asked: Message) -> Message | None:
    """The same words, sent a moment before. Our read-back may have come between the two, and they are no yes to it."""
    question, since = getattr(asked, "question", None), message.written_at - DOUBLED_WITHIN
    if not (question and question.kind == Question.Kind.READ_BACK and asked.created_at > since):
        return None
    earlier = Message.objects.filter(chat=message.chat_id, pk__lt=asked.pk, origin=Origin.CONTACT).order_by("pk").last()
    return earlier if earlier and earlier.text == message.text and earlier.written_at > since else None


def last_words_of_ours(chat: Chat) -> str:
    last = _ours_sent_by(chat.pk, 2**62, timezone.now()).first()
    return last.text if last else ""


def question_answered(message: Message) -> Question | None:
    asked = message_answered(message)
    if asked is None:
        return None
    if _only_informs(asked) and not message.refers_to and phrases.chosen_number(message.text):
        return _reminder_before(asked, message.written_at)
    return _question_in(asked, message.written_at)


def _only_informs(ours: Message) -> bool:
    return ours.details.get("notice") == TO_A_LIST and "asks" not in ours.details


def _reminder_before(news: Message, moment: datetime) -> Question | None:
    """A list's news has no options, so a number after it is for the reminder just above it, if there is one."""
    earlier = _ours_before(news.chat_id, news.pk).order_by("-pk")[:LOOKED_BACK]
    question = next((_question_in(each, moment) for each in earlier if not _only_informs(each)), None)
    return question if question and question.kind == Question.Kind.REMINDER else None


def _question_in(asked: Message, moment: datetime) -> Question | None:
    question = getattr(asked, "question", None)
    if "asks" in asked.details:  # a notice, which carries its question with it
        asks = asked.details["asks"]
        question = Question(
            chat_id=asked.chat_id, message=asked, kind=asks["kind"], request=asks["wish"], options=asks["options"]
        )
    lasts_until = max(asked.created_at + QUESTION_LIFETIME, asked.expires_at or asked.created_at)
    return question if moment <= lasts_until else None


def last_reminder(chat: Chat) -> Request | None:
    """The confirmation that we last asked for, if that was among our latest messages and has not lapsed."""
    now = timezone.now()
    questions = (_question_in(message, now) for message in _ours_before(chat.pk, 2**62).order_by("-pk")[:LOOKED_BACK])
    reminder = next((each for each in questions if each and each.kind == Question.Kind.REMINDER), None)
    return Request.model_validate(reminder.request).but(goal="confirm") if reminder else None


def common_question(burst: Sequence[Message]) -> Question | None:
    """The one question that the whole burst answers. Ids follow time, so its two ends decide."""
    quoting = [message for message in burst if message.refers_to][:2]
    questions = [question_answered(message) for message in quoting or {burst[0], burst[-1]}]
    return questions[0] if len({question and question.message_id for question in questions}) == 1 else None


def plain_answer(question: Question, burst: Sequence[Message]) -> Request | None:
    """What the burst chooses, if it says one thing and says it plainly."""
    if not all(message.is_in_words or message.kind == Kind.REACTION for message in burst):
        return None
    meanings = {_meaning(question, message.text) for message in burst if not phrases.is_courtesy(message.text)}
    request = meanings.pop() if len(meanings) == 1 else None
    return request.but(question=question.pk) if request and request.goal in ("accept", "decline") else request


def _meaning(question: Question, text: str) -> Request | None:
    about, options = (
        Request.model_validate(question.request),
        [Request.model_validate(option) for option in question.options],
    )
    number = phrases.chosen_number(text)
    if number and question.kind == Question.Kind.OFFER and (hour := _as_an_hour(text, number, options)):
        is_also_a_time_option = number <= len(options) and options[number - 1].starts_at
        return None if is_also_a_time_option else _time_named(question, options, [hour])
    if number and number <= len(options):
        return options[number - 1]
    match question.kind:
        case Question.Kind.READ_BACK:
            return _yes_or_no(text, about, Request(goal="accept"), Request(goal="decline"), len(question.others) > 0)
        case Question.Kind.WAITLIST:
            return _yes_or_no(text, about, about, about.but(goal="pass_offer"))
        case Question.Kind.INVITATION:
            return _yes_or_no(text, about, about, options[1] if len(options) > 1 else Request(goal="decline"))
        case Question.Kind.REMINDER:
            return _about_attending(text, about)
        case Question.Kind.BIRTH_DATE if len(text.split()) <= MOST_WORDS_IN_A_DATE and "?" not in text:
            return with_birth_date(about, text)
        case Question.Kind.OFFER:
            return _time_named(question, options, phrases.chosen_clock_times(text))
    return None


def _as_an_hour(text: str, number: int, options: list[Request]) -> time | None:
    """The listed hour that "pode ser 8" may mean. A number alone, or called an option, is that option."""
    is_bare = text.strip().isdecimal()
    if number <= len(options) and (is_bare or re.search(f"{either('OPTION')}|^[^0-9]*$", fold(text))):
        return None
    others = (each.starts_at for place, each in enumerate(options, 1) if each.starts_at and place != number)
    clocks = (timezone.localtime(start).time() for start in others)
    return next((clock for clock in clocks if clock.minute == 0 and clock.hour in (number, number + 12)), None)


def _yes_or_no(text: str, about: Request, yes: Request, no: Request, is_one_of_several: bool = False) -> Request | None:
    """Of several changes, "pode cancelar" may agree to only one."""
    if phrases.is_plain_yes(text, "" if is_one_of_several else about.goal):
        return yes
    return no if phrases.is_plain_no(text) else None


def _about_attending(text: str, confirm: Request) -> Request | None:
    if phrases.says_cancel(text) or phrases.says_cannot_come(text):
        return Request(goal="cancel", visits=confirm.visits)
    if phrases.says_move(text):
        return Request(goal="move", visits=confirm.visits)
    # After "what would you like to do?", a bare yes says nothing of coming.
    if confirm.goal == "hesitate" and not phrases.says_coming(text):
        return None
    confirm = confirm.but(goal="confirm")
    return _yes_or_no(text, confirm, confirm, Request(goal="hesitate", visits=confirm.visits))


def _time_named(offer: Question, options: list[Request], readings: list[time]) -> Request | None:
    """The one offered time that was named or, when the offer was of a single day, that time on that day."""
    starts = {timezone.localtime(request.starts_at): request for request in options if request.starts_at}
    if named := [request for start, request in starts.items() if start.time() in readings]:
        return named[0] if len(named) == 1 else None
    days, clocks = {start.date() for start in starts}, [clock for clock in readings if clock.hour in DAYTIME]
    if len(days) == len(clocks) == 1:
        starts_at = instant(days.pop(), clocks[0], current_clinic().zone)
        return Request.model_validate(offer.request).but(starts_at=starts_at)
    return None
