"""The scripted patient. They say their turns in order, and in between answer what the script did not foresee."""

from django.utils import timezone

from agents.dialogue.requests import Request
from agents.models import Question
from channels_app.models import Message
from operations.evaluation.judging.facts import affirms, mentions
from operations.evaluation.patients import answering
from operations.evaluation.patients.phone import Line, asked_in
from operations.evaluation.patients.wants import Wants
from operations.evaluation.results import Failing
from operations.evaluation.scripts.format import STAFF, ScriptedTurn
from operations.evaluation.talk import Talk

# How often the patient repeats a request before giving up.
PATIENCE = 2
# The most unscripted messages between two turns.
MOST_ANSWERS = 10
# A short question names the change in one line. A read-back in full has a line for each fact.
LINES_OF_A_FULL_READ_BACK = 2


class GivesUp(Exception):
    """The rest of the script would make no sense."""


class ScriptedPatient:
    def __init__(self, talk: Talk) -> None:
        self.talk, self.phone, self.conversation = talk, talk.phone, talk.conversation
        self.visits = self.conversation.first_wants
        self.plain_yes = [answering.WORDS[self.conversation.language]["yes"]]
        # The last turn that was said, and where its replies and its items for staff begin.
        self.turn: ScriptedTurn | None = None
        self.first_reply = self.first_item = 0
        self.if_asked: list[str] = []
        self.answers_left = MOST_ANSWERS

    def play(self) -> None:
        try:
            for number, turn in enumerate(self.conversation.turns, 1):
                self._take(turn, number)
            self._press_on()
        except GivesUp as reason:
            if not (self.talk.is_left_to_staff and self._wants().are_met and self.turn is self.conversation.turns[-1]):
                self.talk.fail(Failing.WRONG_END, f"The patient gave up: {reason}")
        self._judge_the_turn()

    def _wants(self) -> Wants:
        return Wants(self.phone.contact, self.visits, self.conversation.end.waitlist)

    def _changes(self) -> tuple[Request, ...]:
        asked = self.phone.on_the_table()
        return asked.changes if asked else ()

    def _take(self, turn: ScriptedTurn, number: int) -> None:
        if (turn.yes or turn.not_yet) and not self._reach_a_right_read_back():
            self.visits = self.visits if turn.wants is None else turn.wants
            return  # an earlier line was rightly taken for a yes
        self.talk.set_the_scene_of(turn, number)
        self.visits = self.visits if turn.wants is None else turn.wants
        changes = self._changes()
        if turn.pick and self._wants().are_met_by(changes):
            return  # they were not made to choose
        self._judge_the_turn()
        self.turn, self.if_asked, self.answers_left = turn, turn.if_asked, MOST_ANSWERS
        self.first_reply, self.first_item = len(self.talk.replies), len(self.talk.told_staff)
        if turn.yes:
            self._agree(Line(turn.yes, changes, turn.reaction))
        else:
            # Asking for just what is being read back may fairly be taken for a yes.
            is_welcome = not turn.not_yet and self._wants().are_served_by(changes)
            self._say(Line(turn.texts, changes if is_welcome else (), turn.reaction))
        self._give_details()
        if self.if_asked and not self.talk.is_left_to_staff and self._unanswered(turn):
            self._add_what_was_kept()

    def _say(self, line: Line) -> list[Message]:
        if self.talk.is_left_to_staff:
            raise GivesUp("the assistant left the chat to staff")
        if not self.answers_left:
            raise GivesUp("the questions did not end")
        self.answers_left -= 1
        return self.talk.say(line)

    def _give_details(self) -> None:
        given = None
        while self.talk.replies and not self.talk.is_left_to_staff:
            reply = self.talk.replies[-1]
            answer = answering.detail(self.conversation, self._wants(), reply)
            if answer is None or (answer, reply.text) == given:
                return
            given = answer, reply.text
            self._say(Line([answer]))

    def _add_what_was_kept(self) -> None:
        texts, self.if_asked = self.if_asked, []
        self._say(Line(texts))
        self._give_details()

    def _reach_a_right_read_back(self) -> bool:
        """Talk until all that the patient wants is read back, or (False) until they have it."""
        while not (wants := self._wants()).are_met:
            asked = self.phone.on_the_table()
            if asked and wants.are_met_by(asked.changes):
                return True
            if asked and wants.are_served_by(asked.changes):
                self._agree(Line(self.plain_yes, asked.changes))
            elif asked and asked.kind == Question.Kind.OFFER and (number := answering.time_among(asked, wants)):
                self._say(Line([number]))
            elif self.if_asked:
                self._add_what_was_kept()
                continue
            else:
                self._ask_again(wants)
            self._give_details()
        return False

    def _ask_again(self, wants: Wants) -> None:
        if self.talk.repeats == PATIENCE:
            raise GivesUp("asking again did not help")
        request = answering.request_in_full(self.conversation.language, wants)
        self._say(Line([request]))
        self.talk.repeats += 1
        self.talk.fail(Failing.REPEATED_REQUEST, f"Had to ask again: {request}")

    def _press_on(self) -> None:
        """After the last turn, see the rest through."""
        self.visits = self.conversation.end.visits
        while self._reach_a_right_read_back():
            self._agree(Line(self.plain_yes, self._changes()))
            self._give_details()
        end = self.conversation.end
        lacks = self._wants().unconfirmed or (end.staff and not self.talk.told_staff)
        if self.if_asked and lacks:
            self._add_what_was_kept()

    def _agree(self, yes: Line) -> None:
        """A yes that is not taken is said once more, plainly."""
        read_back = next(each for each in self.talk.replies if _reads_back(each, yes.agrees_to))
        for line in (yes, Line(self.plain_yes, yes.agrees_to)):
            replies = self._say(line)
            if self._changes() != yes.agrees_to:
                return
            if any(is_read_back_again(read_back.text, reply.text) for reply in replies):
                self.talk.fail(Failing.REPEATED_READ_BACK, f"Read back again after {' / '.join(line.texts)!r}")
            else:
                self.talk.doubted_yeses += 1
        raise GivesUp("a plain yes was not taken")

    def _unanswered(self, turn: ScriptedTurn) -> list[str]:
        texts = [reply.text for reply in self.talk.replies[self.first_reply :]]
        told_staff = len(self.talk.told_staff) > self.first_item

        def is_given(fact: str, *, as_true: bool) -> bool:
            wordings = fact.split("|")
            said = "|".join(wording for wording in wordings if wording != STAFF)
            stated = (
                affirms(text, said, self.conversation.language) if as_true else mentions(text, said) for text in texts
            )
            return (STAFF in wordings and told_staff) or (bool(said) and any(stated))

        return [
            f"Not answered, {question}: {fact}"
            for questions, as_true in ((turn.asks, True), (turn.hears, False))
            for question, facts in questions.items()
            for fact in facts
            if not is_given(fact, as_true=as_true)
        ]

    def _judge_the_turn(self) -> None:
        """By all that came back between it and the next."""
        if (turn := self.turn) is None:
            return
        for text in self._unanswered(turn):
            self.talk.fail(Failing.UNANSWERED_QUESTION, text)
        questions = list(filter(None, map(asked_in, self.talk.replies[self.first_reply :])))
        if turn.no_menu and questions:
            self.talk.fail(Failing.WRONG_REPLY, f"Asked something more after {turn.texts[-1]!r}")
        offer = next((asked.options for asked in questions if asked.kind == Question.Kind.OFFER), [])
        times = [timezone.localtime(option.starts_at) for option in offer if option.starts_at] if turn.offers else []
        for window in (window for window in turn.offers if not any(map(window.includes, times))):
            self.talk.fail(Failing.WRONG_REPLY, f"Offered no time in {window}")
        for start in (start for start in times if not any(window.includes(start) for window in turn.offers)):
            self.talk.fail(Failing.WRONG_REPLY, f"Offered a time that they had ruled out: {start:%a %m-%d %H:%M}")


def _reads_back(reply: Message, changes: tuple[Request, ...]) -> bool:
    asked = asked_in(reply)
    return asked is not None and asked.changes == changes


def is_read_back_again(read_back: str, text: str) -> bool:
    shared = set(text.splitlines()) & set(read_back.splitlines()) - {""}
    return len(shared) >= LINES_OF_A_FULL_READ_BACK
