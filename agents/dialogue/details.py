"""What must be known before looking for a time: the service, how it is paid for, where, and with whom.

Each step returns its answer, or the question that gets it. One with a single answer asks nothing.
"""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import offers, who
from agents.dialogue.requests import Reply, Wish, ask
from agents.models import Question
from channels_app.models import Chat
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services, providers_of, rates_for
from scheduling.models import HealthPlan, Location, Patient, Professional, Service, WorkingHours
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_price

CHOICE = Question.Kind.CHOICE
UNKNOWN_PLAN = gettext_lazy("Asked about a health plan that is not on the list.")


def settle(chat: Chat, wish: Wish) -> tuple[Wish, tuple[Need, ...]] | Reply:
    """The wish as now known, and the need of each person in it."""
    service = _service(chat, wish)
    if isinstance(service, Reply):
        return service
    wish = wish.but(service=service.pk)
    people = who.party(chat.contact, wish)
    if wish.adding_companion or (not people[0].name and _depends_on_who(chat, wish, service)):
        return who.ask_who(chat.contact, wish)
    plan = _plan(wish, service, people[0])
    if isinstance(plan, Reply):
        return plan
    location = _location(wish, service, plan)
    if isinstance(location, Reply):
        return location
    professional = _professional(wish, service, plan, location)
    if isinstance(professional, Reply):
        return professional
    where = {"professional": professional, "location": location, "by_patient": True}
    return wish, tuple(Need.of(service, person, payer=plan, first_visit=wish.first_visit, **where) for person in people)


def _service(chat: Chat, wish: Wish) -> Service | Reply:
    services = bookable_services()
    theirs = list(services.filter(professionals=wish.professional)) if wish.professional else []
    offered = theirs or list(services)
    choices = [service for service in offered if service.pk == wish.service] or offered
    if len(choices) > 1:
        options = [(service.name, wish.but(service=service.pk)) for service in choices]
        return ask(CHOICE, _("What would you like to book?"), wish, options)
    return choices[0] if choices else offers.no_times(chat)


def _depends_on_who(chat: Chat, wish: Wish, service: Service) -> bool:
    """Whether the length or the plan depends on the patient. If not, times are offered before the name is asked."""
    patients = [] if wish.for_someone_else or wish.unverified else list(chat.contact.patients.all())
    return bool(patients and (service.first_visit_minutes or any(patient.health_plan_id for patient in patients)))


def _plan(wish: Wish, service: Service, patient: Patient) -> HealthPlan | Reply | None:
    if wish.private:
        return None
    plans = HealthPlan.objects.filter(active=True)
    named = wish.plan or patient.health_plan_id
    plan = plans.filter(pk=named).first() if named else None
    if plan is None:
        taken = plans.filter(rates__in=rates_for(service).filter(professional__in=providers_of(service))).distinct()
        options = [(each.name, wish.but(plan=each.pk)) for each in taken]
        if not options:
            return None
        other = (_("Another health plan"), Wish(goal="staff", note=str(UNKNOWN_PLAN)))
        options = [(_("Private"), wish.but(private=True)), *options, other]
        return ask(CHOICE, _("Is it a private visit, or with a health plan?"), wish, options)

    takers = list(providers_of(service, plan))
    asked_for = providers_of(service).filter(pk=wish.professional).first() if wish.professional else None
    if takers and asked_for in (None, *takers):
        return plan
    return _plan_not_taken(wish.but(plan=plan.pk), Need(service, professional=asked_for, plan=plan), takers)


def _plan_not_taken(wish: Wish, need: Need, colleagues: list[Professional]) -> Reply:
    names = {"professional": need.professional, "plan": need.plan, "service": need.service}
    if need.professional:
        text = _("%(professional)s does not take %(plan)s for %(service)s.")
        price = price_of(Need(need.service), need.professional)
    else:
        text, price = _("We do not take %(plan)s for %(service)s."), need.service.price
    options = [
        (
            _("%(professional)s, who does") % {"professional": person},
            wish.but(professional=person.pk, any_professional=False),
        )
        for person in colleagues
    ]
    options.append((_("Private") + (f": {spoken_price(price)}" if price else ""), wish.but(private=True)))
    return ask(CHOICE, text % names, wish, [*options, (_("Talk to a person"), Wish(goal="staff"))])


def _location(wish: Wish, service: Service, plan: HealthPlan | None) -> Location | Reply | None:
    if wish.any_location:
        return None
    people = providers_of(service, plan)
    hours = WorkingHours.objects.filter(
        professional__in=people.filter(pk=wish.professional) if wish.professional else people
    )
    locations = list(Location.objects.filter(pk__in=hours.values("location")))
    chosen = next((location for location in locations if location.pk == wish.location), None)
    if chosen or len(locations) < 2:
        return chosen
    options = [(location.name, wish.but(location=location.pk)) for location in locations]
    return ask(CHOICE, _("Where?"), wish, [(_("Wherever is free first"), wish.but(any_location=True)), *options])


def _professional(
    wish: Wish, service: Service, plan: HealthPlan | None, location: Location | None
) -> Professional | Reply | None:
    people = providers_of(service, plan)
    professionals = list(people.filter(hours__location=location).distinct() if location else people)
    chosen = next((person for person in professionals if person.pk == wish.professional), None)
    if chosen or wish.any_professional or len(professionals) < 2:
        return chosen
    options = [(person.name, wish.but(professional=person.pk)) for person in professionals]
    return ask(CHOICE, _("With whom?"), wish, [(_("Whoever is free first"), wish.but(any_professional=True)), *options])
