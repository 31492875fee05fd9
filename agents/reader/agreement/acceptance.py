"""Whether a yes answers the open read-back, and whether anything in it says otherwise."""

from collections.abc import Sequence

from django.utils import timezone

from agents.dialogue.answers import TRAIN_OF_THOUGHT, message_answered
from agents.dialogue.consent import Doubt, doubt_about
from agents.dialogue.request_list import CHANGES, LISTED, asks_the_same, at_places, changes_in, requests_in, restated_by
from agents.dialogue.requests import Request
from agents.engine.state import Turn
from agents.media.unheard import is_unheard
from agents.models import Question
from agents.reader import phrases
from channels_app.models import Message, Origin
from scheduling.models import Appointment

ASKING_FOR_MORE = (*LISTED, "confirm", "ask_staff", "running_late")


def checked(turn: Turn, others: Sequence[Request], *, needs_a_yes: bool = False) -> Request:
    """The request that the yes stands for. `others` are those that were read in the same message.

    `needs_a_yes` if no model has heard one, so that the words themselves must show it.
    """
    answered, proposal = turn.question, turn.open_question
    if answered and answered.kind == Question.Kind.WAITLIST:
        offer = Request.model_validate(answered.request)
        return offer.but(goal="show_offer") if _doubt(turn, [offer], others) else offer
    is_a_read_back = proposal is not None and proposal.kind == Question.Kind.READ_BACK
    if answered and answered.kind == Question.Kind.INVITATION and not (is_a_read_back and _is_a_follow_up(answered)):
        invited = Request.model_validate(answered.request)
        is_unsure = invited.goal == "wrong_number" and _doubt(turn, [invited], others)
        return Request(goal="maybe_wrong_number") if is_unsure else invited
    assert proposal is not None
    if not all(_is_an_answer_to(proposal, message, answered) for message in {turn.burst[0], turn.burst[-1]}):
        return Request(goal="ask_again", note=Doubt.ELSEWHERE)
    doubt = _doubt(turn, changes_in(proposal), others, needs_a_yes)
    return Request(goal="ask_again", note=doubt) if doubt else Request(goal="accept", question=proposal.pk)


def to_a_reminder(turn: Turn, answer: Request) -> Request:
    """A yes that may be to either of two questions confirms nothing."""
    if answer.goal == "confirm" and _may_be_to_a_read_back(turn):
        return Request(goal="ask_again", note=Doubt.ELSEWHERE)
    return answer.but(also=True)


def _may_be_to_a_read_back(turn: Turn) -> bool:
    """Whether a reminder came between a fresh read-back and this answer, which then may be to either."""
    answered, proposal = turn.question, turn.open_question
    if not (answered and answered.kind == Question.Kind.REMINDER and "asks" in answered.message.details):
        return False
    is_plain = phrases.is_plain_yes(turn.text, "") and not any(message.refers_to for message in turn.burst)
    is_fresh = proposal and timezone.now() - proposal.message.created_at < TRAIN_OF_THOUGHT
    return bool(proposal and proposal.kind == Question.Kind.READ_BACK and is_fresh and is_plain)


def agrees_to(turn: Turn, offered: list[Request]) -> bool:
    """With no model, to what a notice offered."""
    return _doubt(turn, offered, [], needs_a_yes=True) is None


def says_they_are_coming(turn: Turn, visits: list[Appointment], reminder: Request) -> bool:
    asked = [visit for visit in visits if visit.pk in reminder.visits and reminder.goal == "confirm"]
    changes = [
        Request(goal="confirm", appointment=each.pk, was=(each.starts_at, each.professional_id)) for each in asked
    ]
    return bool(changes) and agrees_to(turn, changes)


def _doubt(turn: Turn, changes: list[Request], others: Sequence[Request], needs_a_yes: bool = False) -> Doubt | None:
    if not turn.text or any(is_unheard(message) for message in turn.burst):
        return Doubt.NO_AGREEMENT
    if any(other.goal in LISTED and restated_by(change, other) for change in changes for other in others):
        return Doubt.OTHER_TIME
    if any(other.goal == "drop" and _drops_any(turn, other, changes) for other in others):
        return Doubt.NO_AGREEMENT
    has_more = any(other.goal in ASKING_FOR_MORE for other in others)
    return doubt_about(turn.chat.contact, turn.text, changes, has_more=has_more, needs_a_yes=needs_a_yes)


def _drops_any(turn: Turn, drop: Request, changes: list[Request]) -> bool:
    """A yes to only some of the changes makes none: the rest are read back by themselves."""
    return any(request in changes for request in at_places(requests_in(turn.open_question), drop.places))


def _is_a_follow_up(question: Question) -> bool:
    return question.request["goal"] in CHANGES


def _is_an_answer_to(proposal: Question, message: Message, answered: Question | None) -> bool:
    """Our own side answers may have come between. Another question, or a person at the clinic, may not."""
    if answered and not (answered.kind == Question.Kind.INVITATION and _is_a_follow_up(answered)):
        return asks_the_same(answered, proposal)
    last = message_answered(message)
    return last is not None and last.pk >= proposal.message_id and last.origin in (Origin.AGENT, Origin.AUTOMATIC)
