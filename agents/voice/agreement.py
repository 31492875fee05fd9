"""Whether the call's transcript bears out a change that Vapi's model confirmed. The check is the chat's."""

from collections.abc import Sequence
from itertools import pairwise

from django.utils import translation
from django.utils.translation import gettext as _

from agents.dialogue.consent import doubt_about
from agents.dialogue.requests import Request
from agents.voice.models import CallStep, PhoneCall
from agents.voice.transcript import Spoken, turns_in
from common.text import fold
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind


def is_doubted(read_back: CallStep, confirming: CallStep, spoken: Sequence[Spoken]) -> bool:
    """During the call. A transcript that is missing or behind raises no doubt: the report is checked afterwards."""
    answer = _answer_to(read_back, confirming, spoken)
    return not _agrees(read_back, answer) if answer else _place_of(confirming, spoken) is not None


def flag_unsupported_changes(call: PhoneCall, spoken: Sequence[Spoken]) -> None:
    if not turns_in(spoken):
        return
    steps = list(call.steps.exclude(proposal_id=""))
    read_backs = {step.proposal_id: step for step in steps if step.proposal}
    made = [(read_backs[step.proposal_id], step) for step in steps if not step.proposal]
    doubted = [
        _("Done: %(change)s.") % {"change": Request.model_validate(read_back.proposal).summary}
        for read_back, confirming in made
        if not any(_agrees(read_back, answer) for answer in _possible_answers(read_back, confirming, spoken))
    ]
    if doubted:
        ask_for_attention(AttentionKind.CHECK_CALL, call, "\n".join(doubted))


def _agrees(read_back: CallStep, answer: str) -> bool:
    change = Request.model_validate(read_back.proposal)
    with translation.override(read_back.call.spoken_language):
        return bool(answer) and doubt_about(read_back.call.contact, answer, [change]) is None


def _answer_to(read_back: CallStep, confirming: CallStep, spoken: Sequence[Spoken]) -> str:
    """The caller's last words between the two, with any that they added while the change was being made."""
    turns = turns_in(spoken[_place_of(read_back, spoken) : _place_of(confirming, spoken)])
    return next((words for is_callers, words in reversed(turns) if is_callers), "")


def _possible_answers(read_back: CallStep, confirming: CallStep, spoken: Sequence[Spoken]) -> list[str]:
    """Where the transcript does not place the tool calls, the read-back is found by its closing question."""
    if _place_of(confirming, spoken) is not None:
        return [_answer_to(read_back, confirming, spoken)]
    question = fold(read_back.answer["message"]["content"]).rpartition(". ")[2].strip("¿?")
    turns = turns_in(spoken)
    replies = [
        reply for (_side, asked), (is_callers, reply) in pairwise(turns) if is_callers and question in fold(asked)
    ]
    return replies or [words for is_callers, words in turns if is_callers]


def _place_of(step: CallStep, spoken: Sequence[Spoken]) -> int | None:
    return max((place for place, entry in enumerate(spoken) if step.tool_call_id in entry.tool_call_ids), default=None)
