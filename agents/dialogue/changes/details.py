"""What must be known before looking for a time: the service, how it is paid for, where, and with whom.

Each step returns its answer, or the question that gets it. One with a single answer asks nothing.
"""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue.changes import who
from agents.dialogue.changes.ages import about_ages
from agents.dialogue.changes.services import chosen_services
from agents.dialogue.information import not_taken
from agents.dialogue.requests import MOST_OPTIONS, Reply, Request, ask, page_of
from agents.models import Question
from channels_app.models import Chat
from scheduling.availability.need import Need
from scheduling.availability.rules import age_decides, age_objection, plans_taken, providers_of
from scheduling.backends import agenda_for
from scheduling.booking.trips import needs_for
from scheduling.models import HealthPlan, Location, Patient, Professional, Service
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_price

CHOICE = Question.Kind.CHOICE
UNKNOWN_PLAN = gettext_lazy("Asked about a health plan that is not on the list.")


def settle(chat: Chat, request: Request) -> tuple[Request, tuple[Need, ...]] | Reply:
    """The request as now known, and the need of each person or procedure in it."""
    list_from, request = request.list_from, request.but(list_from=0)
    services = chosen_services(chat, request, list_from)
    if isinstance(services, Reply):
        return services
    request = request.for_procedures(*((service.pk,) for service in services))
    people = who.party(chat.contact, request)
    if request.adding_companion or (not people[0].name and _depends_on_who(chat, request, services)):
        return who.ask_who(chat.contact, request)
    plan = _plan(request, services, people[0], list_from)
    if isinstance(plan, Reply):
        return plan
    needs = (
        _of_a_trip(request, services, people[0], plan) if services[1:] else _of_each(request, services[0], people, plan)
    )
    if isinstance(needs, Reply):
        return needs
    return about_ages(request, needs) or (request, needs)


def _of_each(
    request: Request, service: Service, people: list[Patient], plan: HealthPlan | None
) -> tuple[Need, ...] | Reply:
    location = _location(request, service, plan)
    if isinstance(location, Reply):
        return location
    where: dict[str, Any] = {
        "payer": plan,
        "location": location,
        "first_visit": request.first_visit,
        "by_patient": True,
    }
    needs = [Need.of(service, person, **where) for person in people]
    professional = _professional(request, needs)
    if isinstance(professional, Reply):
        return professional
    return tuple(replace(need, professional=professional) for need in needs)


def _of_a_trip(
    request: Request, services: list[Service], patient: Patient, plan: HealthPlan | None
) -> tuple[Need, ...]:
    """Nobody is asked where or with whom, as few choices would let them all fit."""
    asked_for = None if request.any_professional else request.professional
    wishes: dict[str, Any] = {
        "professional": Professional.objects.filter(pk=asked_for).first() if asked_for else None,
        "location": Location.objects.filter(pk=request.location).first() if request.location else None,
    }
    return tuple(needs_for(services, patient, payer=plan, first_visit=request.first_visit, by_patient=True, **wishes))


def _depends_on_who(chat: Chat, request: Request, services: list[Service]) -> bool:
    """Whether the length, the plan or an age limit turns on it. If not, times are offered before the name is asked."""
    patients = [] if request.for_someone_else or request.unverified else list(chat.contact.patients.all())
    return bool(patients) and (
        any(patient.health_plan_id for patient in patients)
        or any(service.first_visit_minutes or age_decides(Need(service)) for service in services)
    )


def _plan(request: Request, services: list[Service], patient: Patient, list_from: int) -> HealthPlan | Reply | None:
    if request.private:
        return None
    plans = HealthPlan.objects.filter(active=True)
    named = request.plan or patient.health_plan_id
    plan = plans.filter(pk=named).first() if named else None
    if plan is None:
        return (
            _ask_how_it_is_paid(request, services, list_from) if request.plan or not pays_privately(patient) else None
        )
    if services[1:]:
        if any(providers_of(service, plan).exists() for service in services):
            return plan
        text = " ".join(not_taken(Need(service, plan=plan)) for service in services)
        options = [(_("Private"), request.but(private=True)), (_("Talk to a person"), Request(goal="staff"))]
        return ask(CHOICE, text, request.but(plan=plan.pk), options)
    service = services[0]
    takers = list(providers_of(service, plan))
    asked_for = providers_of(service).filter(pk=request.professional).first() if request.professional else None
    if takers and asked_for in (None, *takers):
        return plan
    return _plan_not_taken(request.but(plan=plan.pk), Need(service, professional=asked_for, plan=plan), takers)


def _ask_how_it_is_paid(request: Request, services: list[Service], list_from: int) -> Reply | None:
    if not HealthPlan.objects.filter(active=True).exists():
        return None
    professional = None if services[1:] else request.professional
    taken = dict.fromkeys(plan for service in services for plan in plans_taken(service, professional))
    options = [(each.name, request.but(plan=each.pk)) for each in taken]
    if not options:
        return None
    question = _("Is it a private visit, or with a health plan?")
    if len(options) > MOST_OPTIONS:
        question += " " + _("You can write the name of your plan.")
    other = (_("Another health plan"), Request(goal="staff", note=str(UNKNOWN_PLAN)))
    options = [(_("Private"), request.but(private=True)), *page_of(options, request, list_from), other]
    return ask(CHOICE, question, request, options)


def pays_privately(patient: Patient) -> bool:
    """Whether they have no plan on file and their last appointment was private, so that nobody need ask again."""
    if patient.pk is None or patient.health_plan_id:
        return False
    return list(patient.appointments.order_by("-pk").values_list("health_plan", flat=True)[:1]) == [None]


def _plan_not_taken(request: Request, need: Need, colleagues: list[Professional]) -> Reply:
    price = price_of(Need(need.service), need.professional) if need.professional else need.service.price
    options = [
        (
            _("%(professional)s, who does") % {"professional": person},
            request.but(professional=person.pk, any_professional=False),
        )
        for person in colleagues
    ]
    options.append((_("Private") + (f": {spoken_price(price)}" if price else ""), request.but(private=True)))
    return ask(CHOICE, not_taken(need), request, [*options, (_("Talk to a person"), Request(goal="staff"))])


def _location(request: Request, service: Service, plan: HealthPlan | None) -> Location | Reply | None:
    if request.any_location:
        return None
    locations = agenda_for().locations_for(service, plan, request.professional)
    chosen = next((location for location in locations if location.pk == request.location), None)
    if chosen or len(locations) < 2:
        return chosen
    options = [(location.name, request.but(location=location.pk)) for location in locations]
    return ask(CHOICE, _("Where?"), request, [(_("Wherever is free first"), request.but(any_location=True)), *options])


def _professional(request: Request, needs: list[Need]) -> Professional | Reply | None:
    """Where an age limit may rule some out, nobody is offered before the birth date is known."""
    need = needs[0]
    people = providers_of(need.service, need.plan)
    professionals = agenda_for().working_at(need.location, need.service, people)
    chosen = next((person for person in professionals if person.pk == request.professional), None)
    if not (chosen or request.any_professional) and any(person.has_age_limit for person in professionals):
        if question := about_ages(request, needs):
            return question
        professionals = [person for person in professionals if not age_objection(replace(need, professional=person))]
    if chosen or request.any_professional or len(professionals) < 2:
        return chosen
    options = [(person.name, request.but(professional=person.pk)) for person in professionals]
    return ask(
        CHOICE, _("With whom?"), request, [(_("Whoever is free first"), request.but(any_professional=True)), *options]
    )
