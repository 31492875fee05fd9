"""A turn in a chat with a member of staff."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from agents.dialogue.answers import message_answered, plain_answer
from agents.engine import builtin, loop_guard
from agents.engine.state import Outcome, Turn
from agents.llm.errors import ModelError
from agents.llm.lineup import Lineup
from agents.llm.tool_loop import Ending, Step, ToolLoop
from agents.llm.toolbox import ToolError
from agents.media.unheard import is_unheard, why_unheard
from agents.models import AgentCall, Proposal, ToolSteps
from agents.reader import phrases
from agents.staff import plain, prompt, proposals
from agents.staff.actor import Actor
from agents.staff.base import Change, Lookup
from agents.staff.tools import CHANGES, tools_of
from channels_app.conversations.staff_chats import staff_in, why_unanswered
from channels_app.models import Origin
from channels_app.outbound.outbox import queue_message
from common.errors import Refusal
from common.text import paragraphs


def screen(turn: Turn) -> bool:
    """Screen a staff turn: no pairing, welcome or takeover. The loop guard stays, for a phone that auto-replies."""
    turn.burst = [message for message in turn.burst if message.is_private]
    if reason := why_unanswered(turn.chat):
        turn.log(AgentCall.Status.SKIPPED, reason)
        return False
    return loop_guard.allows(turn)


def _open_in(turn: Turn) -> QuerySet[Proposal]:
    return Proposal.objects.filter(message__chat=turn.chat, state=Proposal.State.OPEN)


@dataclass
class Say:
    text: str
    proposal: Proposal | None = None
    steps: list[Step] = field(default_factory=list)

    def __call__(self, turn: Turn) -> None:
        # Whatever is said now, an earlier read-back is no longer the question.
        _open_in(turn).exclude(pk=(self.proposal and self.proposal.pk) or 0).delete()
        reply = queue_message(turn.chat, self.text, origin=Origin.AGENT, is_private=True)
        turn.call.reply, turn.call.advances_booking = reply, True
        if self.proposal:
            self.proposal.message = reply
            self.proposal.save()
        if self.steps:
            ToolSteps.objects.create(message=reply, steps=self.steps)


def apologise(cause: str | Promise, reason: str) -> Outcome:
    def say_why(turn: Turn) -> None:
        turn.log(AgentCall.Status.FAILED, reason, cause)
        Say(paragraphs(str(cause), _("Nothing was changed or sent.")))(turn)

    return say_why


def respond(turn: Turn) -> Outcome:
    if turn.question and plain_answer(turn.question, turn.burst):  # they are a patient too, and answer a reminder
        return builtin.respond(turn)
    user = staff_in(turn.chat)
    if user is None:
        return lambda turn: turn.log(AgentCall.Status.SKIPPED, "not_staff")
    actor = Actor.person(user)
    if outcome := _answer_to_a_read_back(turn):
        return outcome
    if not turn.text:
        cause = str(why_unheard(turn.newest)) if is_unheard(turn.newest) else ""
        return Say(paragraphs(_("I could not read that. Could you type it?"), cause))
    if asked := plain.agenda_asked(turn.text, actor, timezone.localdate(turn.newest.written_at)):
        return Say(plain.agenda_text(asked, actor))
    lineup = Lineup.current()
    if not lineup.endpoints:
        return Say(paragraphs(plain.needs_a_model(), actor.whatsapp_problem()))
    return _ask_the_model(turn, actor, lineup)


def _answer_to_a_read_back(turn: Turn) -> Outcome | None:
    proposal = _open_in(turn).first()
    said = [message for message in turn.burst if not phrases.is_courtesy(message.text)]
    if proposal is None or not said or not all(message.is_in_words for message in said):
        return None
    is_yes = all(phrases.is_plain_yes(message.text, CHANGES[proposal.tool].goal) for message in said)
    if not (is_yes or all(phrases.is_plain_no(message.text) for message in said)):
        return None
    if is_yes and any(message_answered(message) != proposal.message for message in said):
        return _read_back(proposal, [])  # written before the read-back came, or after something else did
    turn.needs_whole_burst = True
    return partial(_decide, proposal, is_yes)


def _decide(proposal: Proposal, is_yes: bool, turn: Turn) -> None:
    user = staff_in(turn.chat)
    if user is None or user.pk != proposal.user_id:
        proposal.delete()
        return
    proposals.decide(proposal, Actor.person(user), yes=is_yes)
    Say(proposal.outcome)(turn)


def _read_back(proposal: Proposal, steps: list[Step]) -> Say:
    return Say(paragraphs(proposal.read_back, _("Answer *yes* or *no*.")), proposal, steps)


def _ask_the_model(turn: Turn, actor: Actor, lineup: Lineup) -> Outcome:
    loop = ToolLoop(prompt.conversation(turn, actor), tools_of(actor), partial(_run, actor), prompt.correction)
    try:
        said, steps = loop.converse(turn.chat, lineup)
    except ModelError as error:
        return apologise(error.cause, "llm_error")
    if isinstance(said, str):
        return Say(said, steps=steps)
    # Each change has its own yes, so the history must show only the first as read back.
    first = next(at for at, step in enumerate(steps) if step["result"] == prompt.READ_BACK)
    say = _read_back(said[0], steps[: first + 1])
    if len(said) > 1:
        say.text = paragraphs(_("One change at a time: ask me for the next after this one."), say.text)
    return say


def _run(actor: Actor, tool: Lookup | Change) -> Ending[Proposal] | dict[str, Any]:
    try:
        return Ending(proposals.draft(actor, tool), prompt.READ_BACK) if isinstance(tool, Change) else tool.run(actor)
    except Refusal as refusal:
        raise ToolError(str(refusal)) from refusal
