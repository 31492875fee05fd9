"""What a message says about a booking, apart from its time: what, with whom, for whom, where and how it is paid."""

from typing import Any

from agents.dialogue.requests import Request
from agents.models import Question
from agents.reader.changes.intents import Intent
from agents.reader.names import directory, people
from agents.reader.names.procedures import procedures_in
from agents.reader.scene import Scene


def names_a_new_visit(intent: Intent, scene: Scene) -> bool:
    """Whether it names a service or a professional that none of their visits has, or wants a time for a relative."""
    services, professionals = intent.services, scene.professionals_in(intent.text)
    is_theirs = any(each.service_id in services or each.professional_id in professionals for each in scene.visits)
    is_for_another = intent.verb == "time" and people.speaks_for_another(intent.text)
    return is_for_another or (bool(services or professionals) and not is_theirs)


def with_details(request: Request, intent: Intent, scene: Scene) -> Request:
    changed = _with_its_patient(request, intent, scene)
    changed = changed.but(**_professional(changed, intent, scene))
    changed = changed.but(**_service(changed, intent, scene), **_payer(intent), **_place(intent), **_manner(intent))
    changed = changed.but(**_child(changed, scene))
    is_another_service = changed.procedures != request.procedures
    if is_another_service and request.starts_at and changed.any_professional:
        return changed.but(professional=None)  # that one came with the time, and was not asked for
    return changed


def _with_its_patient(request: Request, intent: Intent, scene: Scene) -> Request:
    who = people.who_it_is_for(scene.turn.text, intent.text, scene.patients, scene.writer)
    if request.adding_companion:
        companion = who.get("patient") or who.get("patient_name")
        return request.for_person(companion) if companion else request.but(for_someone_else=bool(who))
    # "Meu filho" does not undo the name that was given for him.
    if who.get("for_someone_else") and request.patient_name:
        return request
    changed = request.but(**who)
    is_another = (
        request.person and changed.person != request.person
    ) or changed.for_someone_else > request.for_someone_else
    return request.for_another_person().but(**{"for_someone_else": False, **who}) if is_another else changed


def _child(request: Request, scene: Scene) -> dict[str, Any]:
    """A visit to the paediatrician is not for the adult who writes."""
    is_for_a_child = not request.more_services and request.service in directory.services_for(directory.CHILDREN)
    if not is_for_a_child or request.person or request.for_someone_else or not scene.writer:
        return {}
    children = people.children_among(scene.patients, scene.writer)
    return {"patient": children[0].pk} if len(children) == 1 else {"for_someone_else": not children}


def _professional(request: Request, intent: Intent, scene: Scene) -> dict[str, Any]:
    named = scene.professionals_in(intent.text)
    if len(named) > 1 and request.professional in named:  # "não quero a Helena, e sim o Bento"
        named.remove(request.professional)
    if len(named) == 1:
        return {} if named == [request.professional] else {"professional": named[0], "any_professional": False}
    if intent.says("ANYONE") and not request.professional:
        return {"any_professional": True}
    return {"professional": None, "any_professional": False} if named or intent.says("ANOTHER_PROFESSIONAL") else {}


def _service(request: Request, intent: Intent, scene: Scene) -> dict[str, Any]:
    listed = intent.procedures
    if len(listed) < 2 and intent.says("AND") and any(request.procedures):
        listed = procedures_in((clause.text for clause in intent.clauses), like=request.procedures[0])
    if len(listed) > 1 and not _repeats_its_procedures(request, listed):
        settled = request.more_services or () if not request.service else ()
        trip = request.for_procedures(*dict.fromkeys([*listed, *settled]))
        return {name: getattr(trip, name) for name in ("service", "services", "more_services")}
    is_asked_which = scene.kind == Question.Kind.CHOICE and scene.request is not None and not scene.request.service
    professional = None if request.any_professional else request.professional
    among = request.services or (directory.offered_by(professional) if is_asked_which else ())
    meant = directory.services_meant(intent.terms, professional, among)
    meant = meant or directory.services_meant(intent.terms, professional)
    if not meant or _leaves_the_service(request, intent, meant):
        return {}
    if not is_asked_which:
        meant += _also_likely(meant, request, intent, scene)
    facts: dict[str, Any] = {"service": None, "services": tuple(meant)}
    if len(meant) == 1:
        facts = {"service": meant[0], "services": ()}
    if request.professional and set(meant).isdisjoint(directory.offered_by(request.professional)):
        facts |= {"professional": None, "any_professional": True}  # "o ultrassom que a Dra. Helena pediu"
    return facts


def _repeats_its_procedures(request: Request, listed: list[tuple[int, ...]]) -> bool:
    known = {each[0] for each in request.procedures if len(each) == 1}
    return len(known) == len(listed) and all(known.intersection(each) for each in listed)


def with_fewer_procedures(request: Request, intent: Intent) -> Request | None:
    """ "Só a mamografia", "tira o raio-x" or "separados", said of a trip that is not booked yet."""
    if not request.more_services:
        return None
    if intent.says("ONE_AT_A_TIME"):
        return request.but(one_at_a_time=True)
    meant = {*intent.services, *(pk for each in intent.procedures for pk in each)}
    named = [each for each in request.procedures if meant.intersection(each)]
    if intent.verb == "cancel" or intent.says("LEAVING_OUT"):
        kept = [each for each in request.procedures if each not in named] if named else []
    else:
        kept = named if intent.says("ONLY") else []
    return request.for_procedures(*kept).but(intake_answers=()) if 0 < len(kept) < len(request.procedures) else None


def _leaves_the_service(request: Request, intent: Intent, meant: list[int]) -> bool:
    """Once a service is chosen, "a consulta" means that one, and "primeira vez" at most its first visit."""
    if request.service and any(set(meant) & set(each) for each in request.more_services or ()):
        return True  # any procedure of a trip stands for the trip
    if request.service is None or request.service in meant or intent.services:
        return request.service in meant
    return not (directory.FIRST in intent.terms and directory.are_alike(request.service, meant[0]))


def _also_likely(meant: list[int], request: Request, intent: Intent, scene: Scene) -> list[int]:
    """A stranger may need the first visit, and "uma consulta" for a child may be with the paediatrician."""
    likely = []
    if not request.patient and (request.person or not scene.patients):
        likely += [pk for pk in directory.services_for(directory.FIRST) if directory.are_alike(pk, meant[0])]
    if not intent.services and people.speaks_for_a_child(intent.text):
        likely += directory.services_for(directory.CHILDREN)
    offered = directory.offered_by(request.professional)
    return [pk for pk in likely if pk not in meant and pk in offered]


def _payer(intent: Intent) -> dict[str, Any]:
    if intent.says("PRIVATE"):
        return {"private": True, "plan": None}
    plans = directory.plans_named(intent.text)
    return {"plan": plans[0], "private": False} if len(plans) == 1 else {}


def _place(intent: Intent) -> dict[str, Any]:
    places = directory.places_named(intent.text)
    return {"location": places[0], "any_location": False} if len(places) == 1 else {}


def _manner(intent: Intent) -> dict[str, Any]:
    facts = {
        "weekly": False if intent.says("ONLY_ONCE") else intent.says("WEEKLY") or None,
        "first_visit": directory.FIRST in intent.terms or None,
        "squeeze_in": intent.says("SQUEEZE_IN") or None,
    }
    return {name: value for name, value in facts.items() if value is not None}
