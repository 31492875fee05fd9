"""Requests about a visit that is already booked: to move it, give it up, or say that they are coming."""

from agents.dialogue.requests import Request
from agents.models import Question
from agents.reader.changes.intents import Intent
from agents.reader.changes.visits import Meant, visits_meant
from agents.reader.scene import Scene
from agents.reader.vocabulary.lookup import says
from agents.reader.when.choosing import with_times
from agents.reader.when.periods import Period
from scheduling.models import Appointment


def move(intent: Intent, scene: Scene, asked: Request | None = None) -> Request:
    """`asked` is the request that we asked about, if the intent goes on with it."""
    request = asked if asked and asked.goal == "move" else Request(goal="move")
    is_settled = request.appointment is not None
    meant = _visit_to_move(intent, scene, asked, is_settled)
    visit = meant.only_visit
    if visit and request.whole_trip and visit.pk in request.visits:
        if intent.says("ONLY"):  # else to name one of its procedures is still to speak of the trip
            request = Request(goal="move", appointment=visit.pk)
    elif visit and visit.pk != request.appointment:
        request = request.but(appointment=visit.pk, visits=(), whole_trip=None)
    elif visit is None and meant.visits != _asked_about(scene, request):
        request = request.but(visits=meant.ids)
    named = scene.professionals_in(intent.text)
    describes_the_visit = not is_settled and any(each.professional_id in named for each in meant.visits)
    if len(named) == 1 and not describes_the_visit:
        request = request.but(professional=named[0])
    visit = visit or (meant.visits[0] if meant.is_one_trip else None)
    return with_times(request, intent, meant.other_than_its_own(intent.periods), scene, visit, goes_on=is_settled)


def _visit_to_move(intent: Intent, scene: Scene, asked: Request | None, is_settled: bool) -> Meant:
    """In "a de quarta, quarta que vem dá?" both periods fit the visit, and only the first describes it."""
    meant = _meant(intent, [each for each in intent.sources if each.is_ruled_out or not is_settled], scene, asked)
    first, later = meant.described_by[:1], meant.described_by[1:]
    return _meant(intent, first + [each for each in later if each.is_ruled_out], scene, asked) if later else meant


def giving_up(intent: Intent, scene: Scene, asked: Request | None = None) -> list[Request]:
    meant = _meant(intent, intent.periods, scene, asked)
    others = [period for period in meant.other_than_its_own(intent.periods) if not period.is_ruled_out]
    if scene.visits and _asks_for_a_time(intent, others, meant):
        return [move(intent, scene, asked)]
    if intent.says("WHOLE_SERIES") and meant.is_one_series:
        return [Request(goal="cancel", appointment=meant.visits[0].pk, whole_series=True)]
    if meant.is_one_trip and all(
        each in meant.visits for each in scene.visits if each.outing == meant.visits[0].outing
    ):
        return [Request(goal="cancel", appointment=meant.visits[0].pk, whole_trip=True, visits=meant.ids)]
    if meant.visits and (intent.says("ALL_OF_THEM") or _names_each(intent, meant)):
        visits = meant.visits if meant.is_named or not asked else scene.visits
        return [Request(goal="cancel", appointment=visit.pk) for visit in visits]
    if visit := meant.only_visit:
        request = Request(goal="cancel", appointment=visit.pk)
    else:
        request = Request(goal="cancel", visits=() if meant.visits == scene.visits else meant.ids)
    names_a_free_day = scene.visits and not meant.described_by and any(period.days for period in others)
    return [Request(goal="info", topic="no_visit_then"), request] if names_a_free_day else [request]


def _asks_for_a_time(intent: Intent, others: list[Period], meant: Meant) -> bool:
    """`others` are the periods that describe no visit. After "cancela", the first may be meant to, by mistake."""
    names_a_time = others or any(map(intent.says, ("LATER", "SAME_DAY", "A_WEEK_LATER")))
    if intent.says("ANOTHER_TIME") or (names_a_time and intent.verb != "cancel"):
        return True
    wishes = others if meant.described_by else others[1:]
    return any(period.is_a_destination or says("WISHING", period.lead[-20:]) for period in wishes)


def _names_each(intent: Intent, meant: Meant) -> bool:
    """As "a de quarta e a de sexta" does."""
    if len(intent.procedures) == len(meant.visits) > 1:
        return True
    periods = meant.described_by
    has_a_period_each = len(periods) == len(meant.visits) or any(period.lists_days for period in periods)
    return len(meant.visits) > 1 and has_a_period_each and intent.says("AND")


def attending(intent: Intent, scene: Scene) -> Request:
    meant = _meant(intent, intent.periods, scene, None)
    if not meant.visits or any(clause.is_a_question and clause.says("CONFIRM") for clause in intent.clauses):
        return Request(goal="list")
    names_another_time = not meant.described_by and any(each.has_days or each.clocks for each in intent.periods)
    return Request(goal="ask_if_coming" if names_another_time else "says_coming", visits=meant.ids)


def _meant(intent: Intent, periods: list[Period], scene: Scene, asked: Request | None) -> Meant:
    """The visits that we asked about come first, but the patient may name any other."""
    meant = visits_meant(intent.text, periods, _asked_about(scene, asked), scene)
    anywhere = visits_meant(intent.text, periods, scene.visits, scene)
    return anywhere if anywhere.is_named and set(anywhere.visits).isdisjoint(meant.visits) else meant


def _asked_about(scene: Scene, asked: Request | None) -> list[Appointment]:
    """The visits of the open request or of the reminder. With neither, all of them."""
    about = asked or (scene.request if scene.kind == Question.Kind.REMINDER else None)
    ids = (about.appointment, *about.visits) if about else ()
    return [visit for visit in scene.visits if visit.pk in ids] or scene.visits
