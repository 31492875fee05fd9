"""From an intent to the requests that a model's tools would make of it."""

from agents.dialogue.request_list import LISTED
from agents.dialogue.requests import Request
from agents.models import Question
from agents.reader.changes import booked, details
from agents.reader.changes.intents import Intent
from agents.reader.names import directory
from agents.reader.scene import Scene
from agents.reader.when.choosing import with_times

Kind = Question.Kind
NEW_BOOKING = Request(goal="book", any_professional=True, any_location=True)
# Words that make sense only beside a time that is already booked.
AGAINST_THEIR_VISIT = ("ANOTHER_TIME", "MY_VISIT", "LATER", "EARLIER", "SAME_TIME", "SAME_DAY", "INSTEAD")


def requests_for(intent: Intent, scene: Scene, *, may_go_on: bool) -> list[Request]:
    """`may_go_on` if the intent may be about the request that we asked about."""
    if may_go_on and scene.request and scene.request.readings and not intent.verb:
        return _in_each_reading(scene.request, intent, scene)
    asked = scene.request if may_go_on and scene.request and scene.request.goal in LISTED else None
    if asked and asked.goal == "cancel" and not (intent.verb or intent.periods) and _ends_on_a_question(scene):
        return []  # a question about another visit does not make that the one to cancel
    if asked and not _is_apart_from(asked, intent, scene):
        return _going_on(asked, intent, scene)
    match intent.verb:
        case "cancel" | "cannot_come":
            return booked.giving_up(intent, scene)
        case "move":
            return [booked.move(intent, scene)]
        case "confirm":
            return [booked.attending(intent, scene)]
        case "wait":
            return [each.but(goal="wait") for each in _bookings(intent, scene)]
        case "time" | "" if scene.visits and not details.names_a_new_visit(intent, scene):
            return _book_or_move(intent, scene, is_reminded=scene.kind == Kind.REMINDER and may_go_on)
        case "" if not (details.names_a_new_visit(intent, scene) or intent.periods):
            return []
    return _bookings(intent, scene)


def _in_each_reading(asked: Request, intent: Intent, scene: Scene) -> list[Request]:
    """A time that is given before they say whether it is for a new visit goes with both."""
    readings = tuple(with_times(each, intent, intent.periods, scene) for each in asked.readings)
    return [asked.but(readings=readings)] if readings != asked.readings else []


def _is_apart_from(asked: Request, intent: Intent, scene: Scene) -> bool:
    if intent.verb == "confirm":
        return intent.says("MY_VISIT")
    if intent.says("ALSO") and details.names_a_new_visit(intent, scene):
        return True
    meant = intent.visits(scene)
    if intent.verb == "book":
        return asked.goal == "cancel" or (asked.goal == "move" and bool(intent.services) and not meant.is_named)
    if intent.verb not in ("move", "cancel", "cannot_come"):
        return False
    if asked.goal in ("book", "wait"):
        # With times on the table, "pode mudar pra sexta?" is about those, and "remarcar" about a booked visit.
        is_about_the_times = scene.kind == Kind.READ_BACK or (scene.times_shown and intent.verb == "move")
        names_a_visit = intent.says("MY_VISIT") or intent.says("ONLY_MOVE") or meant.described_by
        return bool(scene.visits and intent.verb != "cannot_come" and (names_a_visit or not is_about_the_times))
    is_another_visit = meant.is_named and asked.appointment not in (None, *meant.ids)
    return is_another_visit and ("cancel" in (asked.goal, intent.verb) or intent.says("MY_VISIT"))


def _going_on(asked: Request, intent: Intent, scene: Scene) -> list[Request]:
    """The request that we asked about, as the intent changes it. Nothing, if it does not."""
    if asked.goal in ("book", "wait"):
        if fewer := details.with_fewer_procedures(asked, intent):
            return [fewer]
        if intent.verb == "cancel":
            return [Request(goal="drop", places=(1,))]
        request = details.with_details(asked, intent, scene)
        keeps_its_times = (asked.procedures, asked.professional) == (request.procedures, request.professional)
        request = with_times(request, intent, intent.periods, scene, goes_on=keeps_its_times)
    elif intent.verb == "cancel" or (asked.goal == "cancel" and intent.verb not in ("move", "time")):
        return [each for each in booked.giving_up(intent, scene, asked) if not _changes_nothing(each, asked)]
    else:
        request = booked.move(intent, scene, asked)
    if intent.verb == "wait":
        return [request.without_time().but(goal="wait", also=scene.kind == Kind.READ_BACK)]
    return [] if request == asked else [request]


def _ends_on_a_question(scene: Scene) -> bool:
    return any(clause.is_a_question for clause in scene.clauses[-1:])


def _changes_nothing(request: Request, asked: Request) -> bool:
    facts = ("goal", "appointment", "visits", "whole_series", "whole_trip")
    return all(getattr(request, name) == getattr(asked, name) for name in facts)


def _bookings(intent: Intent, scene: Scene) -> list[Request]:
    request = details.with_details(NEW_BOOKING, intent, scene)
    if scene.just_asked_about and not (intent.services or request.professional):
        earlier = details.with_details(NEW_BOOKING, Intent("", scene.just_asked_about), scene)
        request = details.with_details(earlier, intent, scene)
    each_one = list(map(request.for_procedures, request.procedures)) if intent.verb == "wait" else [request]
    return [with_times(each, intent, intent.periods, scene) for each in each_one]


def _book_or_move(intent: Intent, scene: Scene, *, is_reminded: bool) -> list[Request]:
    """ "Tem sexta às 10?", from someone who has a visit, may be for that one or for another."""
    move = booked.move(intent, scene)
    wants_a_time = move.has_a_time or intent.says("ANOTHER_TIME") or intent.says("WANTING_A_VISIT")
    if not (wants_a_time or (intent.verb == "time" and intent.says("WANTING"))):
        asks_if_it_is_then = intent.visits(scene).described_by and not scene.question
        return [Request(goal="list")] if asks_if_it_is_then else []
    rules_out_a_time = any(period.is_ruled_out for period in intent.periods)
    if is_reminded or rules_out_a_time or any(map(intent.says, AGAINST_THEIR_VISIT)):
        return [move]
    if intent.visits(scene).described_by and len(intent.periods) > 1:
        return [move]
    if directory.VISIT in intent.terms:
        return _bookings(intent, scene)
    return [Request(goal="book_or_move", readings=(*_bookings(intent, scene), move))]
