"""The phone assistant's way into a large catalogue and the clinic's documents."""

from agents.knowledge.unanswered import note_in_call
from agents.receptionist.lookups import LookUp, Shown
from agents.voice.models import PhoneCall
from agents.voice.speaking import Said

TOOL = LookUp.name
# In characters. Vapi keeps every result in the call's history, so each is paid for again on every later request.
ROOM = 2000
NOTHING = "[Nothing was found. Try other words once, or offer to take a message.]"


def look_up(call: PhoneCall, query: str) -> Said:
    found = Shown().look_up(query, ROOM)
    if not found:
        note_in_call(call, query)
    return Said(" / ".join(found) or NOTHING)


def note_if_unanswered(call: PhoneCall) -> None:
    """A message that is taken straight after a look-up is about what that did not answer."""
    last = call.steps.last()
    if last and last.name == TOOL and "result" in last.answer:
        note_in_call(call, LookUp.model_validate_json(last.arguments).query)
