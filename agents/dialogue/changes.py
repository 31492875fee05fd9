"""Booking, moving and cancelling in a chat: ask what is missing, read it back, and change it only on a yes."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import desk, menu, offers, who
from agents.dialogue.offers import Search
from agents.dialogue.wish import Option, Reply, Wish, ask
from agents.models import Assistant, Question
from channels_app.models import Chat
from common.errors import Refusal
from scheduling.appointments import book_appointment, cancel_appointment, move_appointment, upcoming_visits
from scheduling.availability import Slot, providers_of
from scheduling.models import Appointment, Patient, Service, Source
from scheduling.patients import save_patient
from scheduling.reservations import hold, release_holds
from scheduling.wording import spoken_time
from tenants.scope import current_clinic

PROPOSAL_LIFETIME = timedelta(hours=24)
CHOICE = Question.Kind.CHOICE


def propose_booking(chat: Chat, wish: Wish) -> Reply:
    if _holds_too_many(chat):
        reply = desk.hand_off(chat, gettext_lazy("Wants more visits than the assistant may book for one phone."))
        return reply.after(_("I cannot book any more visits for this number myself."))
    services = Service.objects.filter(active=True, professionals__active=True).distinct()
    if wish.professional:
        services = services.filter(professionals=wish.professional)
    choices = [service for service in services if service.pk == wish.service] or list(services)
    if not choices:
        return propose_booking(chat, wish.but(professional=None)) if wish.professional else offers.no_times(chat)
    if len(choices) > 1:
        options = [(service.name, wish.but(service=service.pk)) for service in choices]
        return ask(CHOICE, _("What would you like to book?"), wish, options)
    service = choices[0]
    wish = wish.but(service=service.pk)

    professionals = list(providers_of(service))
    chosen = next((person for person in professionals if person.pk == wish.professional), None)
    if chosen is None and not wish.any_professional and len(professionals) > 1:
        options = [(_("Whoever is free first"), wish.but(any_professional=True))]
        options += [(person.name, wish.but(professional=person.pk)) for person in professionals]
        return ask(CHOICE, _("With whom?"), wish, options)

    patient = who.known_patient(chat.contact, wish)
    if wish.starts_at and patient:
        same = upcoming_visits(chat.contact).filter(patient=patient, service=service, starts_at=wish.starts_at)
        if visit := same.first():
            return Reply(_("That visit is already booked:") + "\n" + menu.describe(visit))
    slot = _held_slot(Search(chat, service, chosen), wish)
    if isinstance(slot, Reply):
        return slot
    wish = wish.but(professional=slot.professional.pk)
    if patient is None and not wish.patient_name:
        return who.ask_who(chat.contact, wish)

    wish = wish.but(patient=patient.pk, patient_name=None) if patient else wish
    facts = _facts(str(patient or wish.patient_name), service, slot)
    someone_else = wish.but(patient=None, patient_name=None, for_someone_else=True)
    return _read_back(
        _("Shall I book this?") + facts,
        wish,
        (_("Choose another time"), wish.without_time()),
        (_("It is for someone else"), someone_else),
    )


def propose_move(chat: Chat, wish: Wish) -> Reply:
    visit = _chosen_visit(chat, wish, _("Which visit would you like to move?"))
    if isinstance(visit, Reply):
        return visit
    wish = wish.but(appointment=visit.pk, professional=wish.professional or visit.professional_id)
    professional = providers_of(visit.service).filter(pk=wish.professional or 0).first()
    if (wish.starts_at, professional) == (visit.starts_at, visit.professional):
        return Reply(_("That visit is already booked:") + "\n" + menu.describe(visit))
    slot = _held_slot(Search(chat, visit.service, professional, moving=visit), wish)
    if isinstance(slot, Reply):
        return slot
    question = _("Shall I move the visit of %(when)s to this time?") % {"when": spoken_time(visit.starts_at)}
    return _read_back(
        question + _facts(visit.patient.name, visit.service, slot),
        wish.but(professional=slot.professional.pk, was=_state(visit)),
        (_("Choose another time"), wish.without_time()),
    )


def propose_cancellation(chat: Chat, wish: Wish) -> Reply:
    visit = _chosen_visit(chat, wish, _("Which visit would you like to cancel?"))
    if isinstance(visit, Reply):
        return visit
    return _read_back(
        _("Shall I cancel this visit?") + _visit_facts(visit),
        wish.but(appointment=visit.pk, was=_state(visit)),
        (_("Move it instead"), Wish(goal="move", appointment=visit.pk)),
    )


PROPOSE = {"book": propose_booking, "move": propose_move, "cancel": propose_cancellation}


def accept(chat: Chat, answer: Wish) -> Reply:
    """Carry out the read-back that the patient said yes to. If it no longer holds, propose afresh."""
    question = chat.questions.select_related("message").get(pk=answer.question or 0, kind=Question.Kind.READ_BACK)
    wish = Wish.model_validate(question.wish)
    if question.is_open and timezone.now() - question.message.created_at < PROPOSAL_LIFETIME:
        question.update(is_open=False)
        try:
            with transaction.atomic():
                confirmation = _carry_out(chat, wish)
        except Refusal:
            confirmation = None
        if confirmation:
            release_holds(chat.contact)
            return Reply(confirmation, is_confirmation=True)
    return PROPOSE[wish.goal](chat, wish)


def decline(chat: Chat) -> Reply:
    chat.questions.filter(is_open=True).update(is_open=False)
    release_holds(chat.contact)
    return Reply(_("All right, I have changed nothing. Write to me if you need anything else."))


def _carry_out(chat: Chat, wish: Wish) -> str | None:
    """Make the change and word its confirmation, or return None if the facts are no longer those read back."""
    if wish.goal == "book":
        return _book(chat, wish)
    visit = upcoming_visits(chat.contact).filter(pk=wish.appointment or 0).first()
    if visit is None or _state(visit) != wish.was:
        return None
    if wish.goal == "cancel":
        cancel_appointment(visit, by=Source.ASSISTANT)
        return _("Done, this visit is cancelled.") + _visit_facts(visit)
    professional = providers_of(visit.service).filter(pk=wish.professional or 0).first()
    if professional is None or wish.starts_at is None:
        return None
    move_appointment(visit, starts_at=wish.starts_at, professional=professional, by=Source.ASSISTANT)
    return _("Done, your visit has been moved.") + _visit_facts(visit)


def _book(chat: Chat, wish: Wish) -> str:
    service = Service.objects.filter(pk=wish.service or 0).first()
    professional = providers_of(service).filter(pk=wish.professional or 0).first() if service else None
    patient = who.known_patient(chat.contact, wish)
    if patient is None and wish.patient_name:
        patient = save_patient(Patient(name=wish.patient_name, contact=chat.contact))
    if not (service and professional and patient and wish.starts_at) or _holds_too_many(chat):
        raise Refusal("The proposal no longer holds.")
    visit = book_appointment(
        patient=patient, professional=professional, service=service, starts_at=wish.starts_at, by=Source.ASSISTANT
    )
    address = current_clinic().address
    return _("Done, your visit is booked!") + _visit_facts(visit) + (f"\n{address}" if address else "")


def _holds_too_many(chat: Chat) -> bool:
    held = upcoming_visits(chat.contact).filter(source=Source.ASSISTANT).count()
    return held > 0 and held >= Assistant.current().max_future_visits


def _chosen_visit(chat: Chat, wish: Wish, question: str) -> Appointment | Reply:
    visits = list(upcoming_visits(chat.contact))
    named = next((visit for visit in visits if visit.pk == wish.appointment), None)
    if named:
        return named
    if not visits:
        return menu.no_visits()
    if len(visits) == 1 and wish.appointment is None:
        return visits[0]
    return ask(CHOICE, question, wish, [(menu.describe(visit), wish.but(appointment=visit.pk)) for visit in visits])


def _held_slot(search: Search, wish: Wish) -> Slot | Reply:
    """The time wished for, now held; or an offer, if no time was named or that one is not free."""
    if wish.starts_at is None:
        return offers.offer_times(search, wish)
    if slot := search.slot_at(wish.starts_at):
        with suppress(Refusal):
            hold(slot.professional, search.service, slot.starts_at, contact=search.chat.contact, moving=search.moving)
            return slot
    if wish.any_professional:
        search = replace(search, professional=None)
    return offers.offer_nearest(search, wish, wish.starts_at)


def _read_back(text: str, wish: Wish, *others: Option) -> Reply:
    options = [(_("Yes"), Wish(goal="accept")), (_("No"), Wish(goal="decline")), *others]
    return ask(Question.Kind.READ_BACK, text, wish, options)


def _state(visit: Appointment) -> tuple[datetime, int]:
    return visit.starts_at, visit.professional_id


def _visit_facts(visit: Appointment) -> str:
    return _facts(visit.patient.name, visit.service, Slot(visit.professional, visit.starts_at, visit.ends_at))


def _facts(patient: str, service: Service, slot: Slot) -> str:
    what = _("%(service)s with %(professional)s") % {"service": service, "professional": slot.professional}
    return f"\n\n{patient}\n{what}\n*{capfirst(spoken_time(slot.starts_at))}*"
