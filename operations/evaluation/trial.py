"""One run of one conversation, in the clinic that is in scope."""

import re
import time
from dataclasses import fields
from datetime import UTC, timedelta

import time_machine
from django.db.models import Q

from agents.models import MODEL_DOWN_REASONS, AgentCall, ModelUsage
from channels_app.conversations.silence import running_silences
from channels_app.models import Message
from common.text import fold
from operations.evaluation import calendar
from operations.evaluation.affirming import affirms
from operations.evaluation.clinic import book_at_the_desk, register
from operations.evaluation.clock import Clock
from operations.evaluation.guarantees import Exchange, broken_by
from operations.evaluation.patient import Line, Patient
from operations.evaluation.phone import Phone, asked_in
from operations.evaluation.results import Guarantee, Request, Result
from operations.evaluation.script import Conversation, Step, Visit
from operations.evaluation.setbacks import setback_in
from scheduling.waitlist.freed import waiting
from tenants.attention import open_items

# Existing appointments are booked this far ahead, so that their first reminder is owed.
BOOKED_AHEAD = timedelta(days=5)
MOST_MESSAGES_IN_A_STEP = 12


def run_trial(conversation: Conversation) -> Result:
    with time_machine.travel(conversation.now.astimezone(UTC) - BOOKED_AHEAD, tick=False) as traveller:
        clock = Clock(traveller)
        with clock.connection:
            return Trial(conversation, clock).run()


class Trial:
    def __init__(self, conversation: Conversation, clock: Clock) -> None:
        self.conversation, self.clock, self.phone = conversation, clock, Phone(clock)
        self.broken: set[Guarantee] = set()
        self.reply_ms: list[int] = []
        self.repeats = 0

    def run(self) -> Result:
        self._set_the_scene()
        wanted: calendar.Wanted = list(map(calendar.as_it_stands, calendar.booked()))
        problems: list[str] = []
        for step in self.conversation.steps:
            wanted = calendar.after(step, wanted)
            if problems := self._pursue(step, wanted):
                break
        secret = self.conversation.never_hears
        if secret and _holds(self.phone.received(), secret):
            problems.append(f"Told what they must not be: {secret}")
        failures = AgentCall.objects.filter(Q(status=AgentCall.Status.FAILED) | Q(reason__in=MODEL_DOWN_REASONS))
        failures = failures.exclude(reason="loop_guard")
        failure = failures.order_by("pk").first()
        usage = ModelUsage.objects.order_by("pk").values_list(*(field.name for field in fields(Request)))
        return Result(
            conversation=self.conversation.name,
            problems=problems,
            broken=sorted(self.broken),
            error=failure.detail if failure else "",
            setback=setback_in(failure.reason) if failure else None,
            repeats=self.repeats,
            requests=[Request(*row) for row in usage],
            reply_ms=self.reply_ms,
            transcript=self.phone.transcript(),
        )

    def _set_the_scene(self) -> None:
        for name in self.conversation.patients:
            register(name, self.phone.contact)
        for appointment in self.conversation.visits:
            book_at_the_desk(appointment)
        self.clock.shift(days=BOOKED_AHEAD.days)
        if self.conversation.reminded:
            self.clock.beat()

    def _pursue(self, step: Step, wanted: calendar.Wanted) -> list[str]:
        """Talk until the patient has what they want, or gives up. Return what they still lack."""
        if step.taken:
            book_at_the_desk(step.taken)
        patient, heard = Patient(step, self.conversation.language), []
        line: Line | None = Line(step.says)
        for _ in range(MOST_MESSAGES_IN_A_STEP):
            if line is None:
                break
            replies = self._say(line)
            heard += replies
            lacking = [*calendar.differences(wanted), *self._unmet(step, heard)]
            if step.until and not patient.was_shown(asked_in(replies)):
                lacking.append(f"Never shown the right {step.until.replace('_', '-')}")
            if not lacking:
                break
            if running_silences().exists():
                lacking.append("Left to staff")
                break
            line = patient.answer(asked_in(replies))
        self.repeats += patient.repeats
        return lacking

    def _say(self, line: Line) -> list[Message]:
        before, requests, started = calendar.booked(), _requests_made(), time.monotonic()
        items = set(open_items().values_list("pk", "detail"))
        replies = self.phone.send(line.text)
        if _requests_made() > requests:
            self.reply_ms.append(round((time.monotonic() - started) * 1000))
        told_staff = bool(set(open_items().values_list("pk", "detail")) - items)
        after, contact_id = calendar.booked(), self.phone.contact.pk
        self.broken |= broken_by(Exchange(line.agrees_to, replies, before, after, contact_id, told_staff))
        return replies

    def _unmet(self, step: Step, heard: list[Message]) -> list[str]:
        """What the step wants besides its visits."""
        language = self.conversation.language
        untold = [fact for fact in step.hears if not any(affirms(reply.text, fact, language) for reply in heard)]
        unmet = [f"Never told: {fact}" for fact in untold]
        unmet += [f"Never told: {pattern}" for pattern in step.hears_of if not _holds(heard, pattern)]
        if step.staff and not open_items().filter(kind__in=step.staff).exists():
            unmet.append(f"Staff were not told: {' or '.join(step.staff)}")
        if step.wait and not _is_waiting_for(step.wait):
            unmet.append(f"Not on the waitlist: {step.wait}")
        self.phone.contact.refresh_from_db()
        if step.opts_out != bool(self.phone.contact.opted_out_at):
            unmet.append("Messages were not stopped" if step.opts_out else "Messages were stopped unasked")
        return unmet


def _requests_made() -> int:
    """How many requests went to the model, including those that failed or timed out, which are the slowest."""
    return ModelUsage.objects.count() + AgentCall.objects.filter(reason__in=MODEL_DOWN_REASONS).count()


def _holds(messages: list[Message], pattern: str) -> bool:
    return any(re.search(pattern, fold(message.text)) for message in messages)


def _is_waiting_for(appointment: Visit) -> bool:
    entries = waiting().filter(patient__name=appointment.patient, service__name=appointment.service)
    return any(entry.suits(appointment.when.start) for entry in entries)
