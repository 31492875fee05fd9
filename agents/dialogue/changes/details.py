"""What must be known before looking for a time: the service, how it is paid for, where, and with whom.

Each step returns its answer, or the question that gets it. One with a single answer asks nothing.
"""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue.changes import who
from agents.dialogue.information import not_taken
from agents.dialogue.requests import Reply, Request, ask
from agents.dialogue.times import offers
from agents.models import Question
from channels_app.models import Chat
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services, providers_of, rates_for
from scheduling.models import HealthPlan, Location, Patient, Professional, Service, WorkingHours
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_price

CHOICE = Question.Kind.CHOICE
UNKNOWN_PLAN = gettext_lazy("Asked about a health plan that is not on the list.")


def settle(chat: Chat, request: Request) -> tuple[Request, tuple[Need, ...]] | Reply:
    """The request as now known, and the need of each person in it."""
    service = _service(chat, request)
    if isinstance(service, Reply):
        return service
    request = request.but(service=service.pk, services=())
    people = who.party(chat.contact, request)
    if request.adding_companion or (not people[0].name and _depends_on_who(chat, request, service)):
        return who.ask_who(chat.contact, request)
    plan = _plan(request, service, people[0])
    if isinstance(plan, Reply):
        return plan
    location = _location(request, service, plan)
    if isinstance(location, Reply):
        return location
    professional = _professional(request, service, plan, location)
    if isinstance(professional, Reply):
        return professional
    where = {"professional": professional, "location": location, "by_patient": True}
    return request, tuple(
        Need.of(service, person, payer=plan, first_visit=request.first_visit, **where) for person in people
    )


def _service(chat: Chat, request: Request) -> Service | Reply:
    services = bookable_services()
    theirs = list(services.filter(professionals=request.professional)) if request.professional else []
    offered = theirs or list(services)
    choices = [service for service in offered if service.pk in (request.service, *request.services)] or offered
    if len(choices) > 1:
        options = [(service.name, request.but(service=service.pk, services=())) for service in choices]
        return ask(CHOICE, _("What would you like to book?"), request, options)
    return choices[0] if choices else offers.no_times(chat)


def _depends_on_who(chat: Chat, request: Request, service: Service) -> bool:
    """Whether the length or the plan depends on the patient. If not, times are offered before the name is asked."""
    patients = [] if request.for_someone_else or request.unverified else list(chat.contact.patients.all())
    return bool(patients and (service.first_visit_minutes or any(patient.health_plan_id for patient in patients)))


def _plan(request: Request, service: Service, patient: Patient) -> HealthPlan | Reply | None:
    if request.private:
        return None
    plans = HealthPlan.objects.filter(active=True)
    named = request.plan or patient.health_plan_id
    plan = plans.filter(pk=named).first() if named else None
    if plan is None:
        people = providers_of(service).filter(**{"pk": request.professional} if request.professional else {})
        taken = plans.filter(rates__in=rates_for(service).filter(professional__in=people)).distinct()
        options = [(each.name, request.but(plan=each.pk)) for each in taken]
        if not options or (not request.plan and pays_privately(patient)):
            return None
        other = (_("Another health plan"), Request(goal="staff", note=str(UNKNOWN_PLAN)))
        options = [(_("Private"), request.but(private=True)), *options, other]
        return ask(CHOICE, _("Is it a private visit, or with a health plan?"), request, options)

    takers = list(providers_of(service, plan))
    asked_for = providers_of(service).filter(pk=request.professional).first() if request.professional else None
    if takers and asked_for in (None, *takers):
        return plan
    return _plan_not_taken(request.but(plan=plan.pk), Need(service, professional=asked_for, plan=plan), takers)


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
    people = providers_of(service, plan)
    hours = WorkingHours.objects.filter(
        professional__in=people.filter(pk=request.professional) if request.professional else people
    )
    locations = list(Location.objects.filter(pk__in=hours.values("location")))
    chosen = next((location for location in locations if location.pk == request.location), None)
    if chosen or len(locations) < 2:
        return chosen
    options = [(location.name, request.but(location=location.pk)) for location in locations]
    return ask(CHOICE, _("Where?"), request, [(_("Wherever is free first"), request.but(any_location=True)), *options])


def _professional(
    request: Request, service: Service, plan: HealthPlan | None, location: Location | None
) -> Professional | Reply | None:
    people = providers_of(service, plan)
    professionals = list(people.filter(hours__location=location).distinct() if location else people)
    chosen = next((person for person in professionals if person.pk == request.professional), None)
    if chosen or request.any_professional or len(professionals) < 2:
        return chosen
    options = [(person.name, request.but(professional=person.pk)) for person in professionals]
    return ask(
        CHOICE, _("With whom?"), request, [(_("Whoever is free first"), request.but(any_professional=True)), *options]
    )
