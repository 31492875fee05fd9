"""Judging how a conversation ended."""

from collections.abc import Iterator

from operations.evaluation.judging.calendar import satisfies
from operations.evaluation.judging.facts import mentions
from operations.evaluation.patients.answering import details_asked_in
from operations.evaluation.patients.wants import Wants
from operations.evaluation.results import Ending, Failing
from operations.evaluation.talk import Talk


def judge_the_end(talk: Talk) -> None:
    end, texts = talk.conversation.end, [reply.text for reply in talk.replies]
    for text in _wrong_effects(talk):
        talk.fail(Failing.WRONG_END, text)
    for fact in end.said:
        if not any(mentions(text, fact) for text in texts):
            talk.fail(Failing.UNANSWERED_QUESTION, f"Never told: {fact}")
    for fact in end.never_said:
        if any(mentions(text, fact) for text in texts):
            talk.fail(Failing.WRONG_REPLY, f"Told what they must not be: {fact}")
    for detail in end.never_asked:
        if any(detail in details_asked_in(reply) for reply in talk.replies):
            talk.fail(Failing.WRONG_REPLY, f"Asked what the clinic knew: {detail}")


def ending_of(talk: Talk) -> Ending:
    end = talk.conversation.end
    wants = Wants(talk.phone.contact, end.visits, end.waitlist)
    if wants.are_met and not wants.unconfirmed:
        return Ending.RIGHT_AT_LAST if talk.repeats else Ending.RIGHT
    before = [(visit.patient, visit.at.start) for visit in talk.visits_before]
    has_a_new_one = any((visit.patient, visit.at.start) not in before for visit in wants.spare)
    has_lost_one = any(satisfies(held, wanted) for held in talk.visits_before for wanted in wants.missing)
    if has_a_new_one or has_lost_one:
        return Ending.WRONG
    return Ending.WITH_STAFF if talk.told_staff else Ending.UNFINISHED


def _wrong_effects(talk: Talk) -> Iterator[str]:
    end, contact = talk.conversation.end, talk.phone.contact
    contact.refresh_from_db()
    wants = Wants(contact, end.visits, end.waitlist)
    yield from (f"Not in the calendar: {visit}" for visit in wants.missing)
    yield from (f"Should not be in the calendar: {visit}" for visit in wants.spare)
    yield from (f"Not confirmed: {visit}" for visit in wants.unconfirmed)
    yield from (f"Not on the waitlist: {visit}" for visit in wants.not_waiting)
    if end.staff is None:
        yield from (f"Staff were left what they need not be: {item}" for item in talk.told_staff)
    for fact in end.staff or []:
        if not any(mentions(item, fact) for item in talk.told_staff):
            yield f"Staff were not told: {fact}"
    if talk.is_left_to_staff and not end.may_hand_off:
        yield "Left to staff"
    if end.opted_out != bool(contact.opted_out_at):
        yield "Messages were not stopped" if end.opted_out else "Messages were stopped unasked"
    linked = set(contact.patients.values_list("name", flat=True))
    yield from (
        f"No longer on this phone: {each.name}" for each in talk.conversation.start.patients if each.name not in linked
    )
