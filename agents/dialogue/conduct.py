"""One turn of the dialogue: act on what the patient has just asked for, then go on with the chat's list of requests."""

from collections.abc import Sequence
from functools import reduce

from django.utils.translation import gettext as _

from agents.dialogue import menu, open_questions, to_staff
from agents.dialogue.changes import proposals, read_backs
from agents.dialogue.request_list import (
    LISTED,
    MOST_REQUESTS,
    at_places,
    changes_in,
    displaced,
    like,
    merged,
    requests_in,
    with_trips,
)
from agents.dialogue.requests import Reply, Request
from agents.dialogue.steps import advance
from agents.models import Question
from channels_app.models import Chat
from scheduling.availability.need import Need, Slot
from scheduling.booking.reservations import lock_whole_agenda, release_holds
from scheduling.notices import follow_ups

ALARMS = ("crisis", "emergency")
# Word of a question for staff follows the model's own. A yes is to the list as it stood, so it comes before anything
# that changes the list. After a handoff nothing follows.
ORDER = {"ask_staff": -3, "accept": -2, "drop": -1, "decline": -1, "staff": 1}


def conduct(chat: Chat, question: Question | None, incoming: Sequence[Request], *, model_asks: bool) -> Reply | None:
    """The reply, or None if a safety rule has answered. `model_asks` if the model's words end on a question."""
    if alarm := next((request for request in incoming if request.goal in ALARMS), None):
        return advance(chat, alarm)
    return Conduct(chat, question, incoming).run(model_asks)


class Conduct:
    def __init__(self, chat: Chat, question: Question | None, incoming: Sequence[Request]) -> None:
        self.chat, self.question, self.pending = chat, question, requests_in(question)
        self.new = [self._marked_if_shown(request) for request in incoming if request.goal in LISTED]
        self.immediate = sorted(
            (request for request in incoming if request.goal not in LISTED), key=lambda each: ORDER.get(each.goal, 0)
        )
        self.said: list[Reply] = []
        # Whether the open question is out of date, so that the list must be gone through again.
        self.has_moved = bool(self.new)
        self.doubt = ""
        # Whether a yes came after the facts of its read-back had changed.
        self.is_outdated = False
        # The first change that a yes has just made. What is left of the list is for the same patient.
        self.first_made: Request | None = None

    def run(self, model_asks: bool) -> Reply | None:
        if len(self.new) + len(self.immediate) > 1 or len(self.pending) > 1:
            lock_whole_agenda()
        for request in self.immediate:
            self._act_on(request)
        if self.first_made:
            self.pending = [like(request, self.first_made) for request in self.pending]
        if self.has_moved:
            if self.question:
                self.question.update_compiled(is_open=False)
            requests = merged(self.pending, self.new)
            self.said += open_questions.set_aside(displaced(self.pending, requests))
            self._go_through(with_trips(requests))
        elif self.question and not any(reply.asks or reply.hands_off for reply in self.said):
            self._recall(self.question, model_asks)
        if not self.said:
            return None if self.immediate else Reply("")
        return reduce(lambda earlier, later: later.following(earlier), _one_question_last(self.said))

    def _marked_if_shown(self, request: Request) -> Request:
        options = [option.get("starts_at") for option in self.question.options] if self.question else []
        shown = {Request(goal="book", starts_at=start).starts_at for start in filter(None, options)}
        return request.but(was_shown=True) if request.starts_at in shown else request

    def _act_on(self, request: Request) -> None:
        match request.goal:
            case "accept":
                self._accept(request)
            case "ask_again":
                self.doubt = request.note
            case "decline":
                self._decline(request)
            case "drop":
                self._drop(request.places)
            case "staff":
                unfinished, self.pending, self.new, self.has_moved = merged(self.pending, self.new), [], [], True
                self.said.append(to_staff.hand_off(self.chat, request.note, open_questions.described(unfinished)))
            case "confirm":
                changing = {each.appointment for each in (*self.pending, *self.new)}
                self._step(request.but(undecided=tuple(pk for pk in request.undecided if pk not in changing)))
            case "list" if self.pending:  # with no options of its own, so that the open question comes back
                self.said.append(Reply(menu.my_appointments(self.chat.contact).text))
            case "menu" | "wrong_number":
                if request.goal == "menu" and (len(self.pending) > 1 or any(each.summary for each in self.pending)):
                    self.said += open_questions.set_aside(self.pending)
                self.pending, self.has_moved = [], True
                self._step(request)
            case _:
                self._step(request)

    def _step(self, request: Request) -> None:
        if reply := advance(self.chat, request):
            self.said.append(reply)

    def _accept(self, yes: Request) -> None:
        """If what was read back no longer holds, or is no longer the question, it is proposed afresh."""
        answered = self.chat.questions.get(pk=yes.question or 0, kind=Question.Kind.READ_BACK)
        changes = proposals.agreed_changes(answered, self.question)
        if changes is None and self._tell_if_made(answered):
            return
        self.has_moved = True
        if changes is None:
            self.new = [*requests_in(answered), *self.new]
            return
        confirmations, batches = [], proposals.batches(changes)
        may_begin = len(batches) == 1 or self._would_all_be_read_back(changes)
        for batch in batches:
            confirmation = proposals.carry_out(self.chat, *batch) if may_begin else None
            if confirmation is None:
                self.pending = [request.but(was_shown=True) for request in self.pending]
                self.is_outdated = True
                break
            confirmations.append(confirmation)
            self.pending = [request for request in self.pending if request not in batch]
        if confirmations:
            self.said.append(read_backs.confirmed_together(confirmations))
            self.first_made = changes[0]

    def _would_all_be_read_back(self, changes: list[Request]) -> bool:
        """Changes that cannot be taken back are all checked again before the first is made."""
        held: list[tuple[Need, Slot]] = []
        for change in changes:
            again = advance(self.chat, change.but(summary=""), held)
            if again is None or again.asks != Question.Kind.READ_BACK or again.request != change:
                return False
            held += again.held
        return True

    def _decline(self, no: Request) -> None:
        """A no to an older read-back says nothing of the requests that are open now."""
        answered = self.chat.questions.filter(pk=no.question or 0, kind=Question.Kind.READ_BACK).first()
        is_older = answered is not None and proposals.agreed_changes(answered, self.question) is None
        if not (answered and is_older and (self._tell_if_made(answered) or self.question)):
            self._drop(())
        elif not self.said:
            self.said.append(Reply(_("All right.")))

    def _tell_if_made(self, read_back: Question) -> bool:
        """If its changes are in the calendar already, each says how it stands."""
        changes = changes_in(read_back)
        are_made = all(proposals.is_made(self.chat, change) for change in changes)
        for change in changes if are_made else ():
            self._step(change)
        return are_made

    def _drop(self, places: Sequence[int]) -> None:
        """The places are those of the list as the turn found it."""
        dropped = at_places(requests_in(self.question), places)
        self.pending = [each for each in self.pending if each not in dropped]
        self.has_moved = True
        release_holds(self.chat.contact)
        follow_ups.disarm(self.chat.contact)
        if not (self.pending or self.new or self.said):
            self.said.append(Reply(_("All right, I have changed nothing. Write to me if you need anything else.")))

    def _go_through(self, requests: list[Request]) -> None:
        """Stop at the first that needs an answer. If none does, read all the changes back together."""
        if len(requests) > MOST_REQUESTS:
            self.said.append(
                Reply(
                    _("I can take %(count)s requests at a time. Tell me the rest afterwards.")
                    % {"count": MOST_REQUESTS}
                )
            )
        queue = sorted(requests[:MOST_REQUESTS], key=lambda request: _place_of(request, requests))
        ready: list[Reply] = []
        while queue and not (ready and queue[0].goal == "wait"):
            request = queue.pop(0).but(summary="", stops=(), trip_was=())
            request = like(request, ready[-1].request) if ready and ready[-1].request else request
            reply = advance(self.chat, request, [held for each in ready for held in each.held])
            assert reply is not None
            if reply.asks == Question.Kind.READ_BACK:
                ready = self._with_one_change_a_visit(ready, reply)
            elif reply.instead:
                self.said.append(reply)
                queue[:0] = reply.instead
            elif reply.hands_off:
                others = [*(each.request for each in ready if each.request), *queue]
                to_staff.add_unfinished(self.chat, open_questions.described(others))
                self.said.append(reply)
                return
            elif reply.request and reply.request.goal in LISTED:
                self.said.append(open_questions.among_others(reply, ready, queue))
                return
            else:
                self.said.append(reply)
        if ready and self.is_outdated:
            self.said.append(Reply(_("Something has changed since I asked, so please check it again.")))
        if ready:
            self.said.append(self._unless_just_read_back(read_backs.together(ready, queue)))

    def _with_one_change_a_visit(self, ready: list[Reply], newest: Reply) -> list[Reply]:
        """Two changes to one visit cannot both be made, so the later one stands."""
        change = newest.request
        assert change is not None
        same_visit = [
            each.request
            for each in ready
            if each.request and change.appointment and each.request.appointment == change.appointment
        ]
        self.said += open_questions.set_aside([each for each in same_visit if each.summary != change.summary])
        return [*(each for each in ready if each.request not in same_visit), newest]

    def _unless_just_read_back(self, asking: Reply) -> Reply:
        """A model may propose the open proposal again, to answer a question about it."""
        before, now = (
            [request.but(was_shown=False) for request in requests if request]
            for requests in (requests_in(self.question), [asking.request, *asking.others])
        )
        is_restated = before == now and any(request.is_partial for request in self.new)
        return open_questions.come_back_to(self.question) if self.question and is_restated else asking

    def _recall(self, question: Question, model_asks: bool) -> None:
        """Say, under whatever else was said, that the request is still open."""
        if any(request.goal == "take_time" for request in self.immediate):
            self.said.append(open_questions.still_open(question))
        elif self.doubt:
            self.said.append(open_questions.ask_again(question, self.doubt))
        elif model_asks and not self.said:
            self.said.append(open_questions.still_open(question))
        elif question.kind in (Question.Kind.READ_BACK, Question.Kind.OFFER):
            self.said.append(open_questions.come_back_to(question))
        elif self.said or not self.immediate:
            self._go_through(self.pending)


def _place_of(request: Request, requests: list[Request]) -> int:
    """Those that were ready keep their times. The waitlist waits for a booking of its service, which it then moves."""
    if request.goal == "wait":
        return 3 if any(other.goal == "book" and other.service == request.service for other in requests) else 0
    return 1 if request.summary else 2


def _one_question_last(replies: list[Reply]) -> list[Reply]:
    asking = next((reply for reply in reversed(replies) if reply.asks), None)
    return [*(reply for reply in replies if reply is not asking), *([asking] if asking else [])]
