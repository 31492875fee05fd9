"""A chat in progress, with the checks that apply after every message, whoever plays the patient."""

import time
from datetime import timedelta

from agents.models import MODEL_DOWN_REASONS, AgentCall, ModelUsage
from channels_app.conversations.silence import running_silences
from channels_app.models import Message
from operations.evaluation.judging.calendar import booked, visits_of
from operations.evaluation.judging.guarantees import Exchange, broken_by
from operations.evaluation.judging.language import foreign_part
from operations.evaluation.patients.phone import Line, Phone
from operations.evaluation.recordings import Answers
from operations.evaluation.results import Failing, Guarantee, Problem
from operations.evaluation.scripts.format import Conversation, ScriptedTurn
from operations.evaluation.stage.scene import book_all
from tenants.attention import open_items

# A patient who comes back later may be told the same again.
FORGOTTEN_AFTER = timedelta(hours=1)


class Talk:
    def __init__(self, conversation: Conversation, phone: Phone, answers: Answers) -> None:
        self.conversation, self.phone, self.answers = conversation, phone, answers
        self.visits_before = list(visits_of(phone.contact).values())
        self.problems: list[Problem] = []
        self.broken: set[Guarantee] = set()
        # What came back to the patient's messages, without the clinic's notices.
        self.replies: list[Message] = []
        self.told_staff: list[str] = []
        self.reply_ms: list[int] = []
        self.repeats = self.doubted_yeses = 0

    @property
    def is_left_to_staff(self) -> bool:
        return running_silences().exists()

    def fail(self, failing: Failing, text: str) -> None:
        if (problem := Problem(failing, text)) not in self.problems:
            self.problems.append(problem)

    def say(self, line: Line) -> list[Message]:
        before, items, answered = booked(), _items(), len(self.answers)
        requests, started = _requests_made(), time.monotonic()
        self.phone.send(line)
        if _requests_made() > requests:
            self.reply_ms.append(round((time.monotonic() - started) * 1000))
        for call in (call for answer in self.answers[answered:] for call in answer.get("calls", [])):
            self.phone.note("tool", f"{call['name']} {call['arguments']}")
        replies = self.phone.collect()
        told = [item for item in _items() if item not in items]
        for item in told:
            self.phone.note("staff", item)
        self.told_staff += told
        self.broken |= broken_by(Exchange(line.agrees_to, replies, before, booked(), self.phone.contact.pk, bool(told)))
        for reply in replies:
            self._check_the_wording(reply)
            self.replies.append(reply)
        return replies

    def set_the_scene_of(self, turn: ScriptedTurn, number: int) -> None:
        if turn.after:
            self.phone.clock.run(seconds=turn.after.total_seconds())
            self.phone.clock.beat()
            self.phone.note("later", f"{turn.after / timedelta(hours=1):.3g} h pass")
            self.phone.collect()
        book_all(turn.desk_takes, f"turns[{number}].desk_takes")
        for visit in turn.desk_takes:
            self.phone.note("desk", f"Books {visit}")

    def _check_the_wording(self, reply: Message) -> None:
        previous = self.phone.received[: self.phone.received.index(reply)][-1:]
        is_recent = previous and reply.created_at - previous[0].created_at < FORGOTTEN_AFTER
        if is_recent and is_said_again(previous[0].text, reply.text):
            self.fail(Failing.REPEATED_READ_BACK, f"The same message twice running: {reply.text[:80]!r}")
        if foreign := foreign_part(reply.text, self.conversation.language):
            self.fail(Failing.WRONG_LANGUAGE, f"In the wrong language: {foreign!r}")


def is_said_again(previous: str, text: str) -> bool:
    """One word put in front does not make it another message."""
    return text.endswith(previous) and len(text.removesuffix(previous).split()) <= 1


def _items() -> list[str]:
    return [f"{item.kind}: {item.detail}" for item in open_items().order_by("pk")]


def _requests_made() -> int:
    """How many requests went to the model, including those that failed or timed out, which are the slowest."""
    return ModelUsage.objects.count() + AgentCall.objects.filter(reason__in=MODEL_DOWN_REASONS).count()
