"""What the model did on its way to a reply, in words for staff. A tag, because the inbox may not import this app."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time
from typing import Any

from django import template
from django.utils import formats
from django.utils.translation import gettext_lazy as _

from agents.models import ToolSteps

register = template.Library()

LABELS = {
    "find_times": _("Look for free times"),
    "join_waitlist": _("Join the waitlist"),
    "list_my_visits": _("Look up their visits"),
    "look_up": _("Search the catalog and documents"),
    "propose_booking": _("Propose a booking"),
    "propose_move": _("Propose a new time"),
    "propose_cancellation": _("Propose a cancellation"),
    "confirm_visits": _("Confirm attendance"),
    "record_answer": _("Record an answer"),
    "send_preparation": _("Send the preparation"),
    "accept_proposal": _("Carry out what was agreed"),
    "drop_requests": _("Drop a request"),
    "ask_staff": _("Leave a task for staff"),
    "hand_off": _("Hand over to a person"),
    "raise_alarm": _("Raise the alarm"),
    "take_note": _("Leave word for staff"),
}


@dataclass(frozen=True)
class Step:
    label: object
    when: str
    failed: bool


@register.simple_tag
def tool_steps_of(bubbles: Iterable[Any]) -> dict[int, list[Step]]:
    found = ToolSteps.objects.filter(message__in=[bubble.message.pk for bubble in bubbles])
    return {row.message_id: [_step(step) for step in row.steps] for row in found}


@register.filter
def behind(steps: dict[int, list[Step]], message_id: int) -> list[Step]:
    return steps.get(message_id, [])


@register.filter
def any_failed(steps: list[Step]) -> bool:
    return any(step.failed for step in steps)


def _step(step: dict[str, Any]) -> Step:
    label = LABELS.get(step["name"], _("Something that it has no tool for"))
    return Step(label, _when(json.loads(step["arguments"])), failed=step["result"].startswith('{"error":'))


def _when(arguments: dict[str, Any]) -> str:
    """The days and times in a tool call. Its other arguments are ids, or are in the reply itself."""
    spans = []
    for kind, names in [(date, ("date", "date_from", "date_to")), (time, ("time", "time_from", "time_to"))]:
        try:
            values = dict.fromkeys(kind.fromisoformat(arguments[name]) for name in names if name in arguments)  # type: ignore[attr-defined]
        except ValueError:
            continue  # a malformed date or time, which the tool refused too
        spans.append(" – ".join(map(formats.localize, values)))
    return ", ".join(filter(None, spans))
