"""Moving and cancelling in a chat: ask which visit, read the change back, and make it only on a yes."""

from datetime import datetime

from django.utils.translation import gettext as _

from agents.dialogue import menu, offers, to_staff
from agents.dialogue.read_backs import confirmation, facts, read_back, visit_facts
from agents.dialogue.requests import Option, Reply, Wish, ask
from agents.dialogue.search import Search
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Need
from scheduling.availability.rules import is_late_change, providers_of
from scheduling.booking.appointments import move_appointment
from scheduling.booking.queries import changeable_visits
from scheduling.booking.series import cancel_following, following
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Notice, Policy
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_time

VISITS_LISTED = 12


def propose_move(chat: Chat, wish: Wish) -> Reply:
    visit = _chosen_visit(chat, wish, _("Which visit would you like to move?"))
    if isinstance(visit, Reply):
        return visit
    wish = wish.but(appointment=visit.pk, professional=wish.professional or visit.professional_id)
    professional = providers_of(visit.service, visit.health_plan).filter(pk=wish.professional or 0).first()
    if visit.is_active and (wish.starts_at, professional) == (visit.starts_at, visit.professional):
        return Reply(_("That visit is already booked:") + "\n" + menu.describe(visit))
    need = Need.to_move(visit, professional=professional, by_patient=True)
    run = offers.held_run(Search(chat, (need,)), wish)
    if isinstance(run, Reply):
        return run
    slot = run[0]
    price = price_of(need, slot.professional, slot.starts_at)
    question = _("Shall I move the visit of %(when)s to this time?") % {"when": spoken_time(visit.starts_at)}
    return read_back(
        paragraphs(question, facts(need, slot, price), _late_change_note(visit)),
        wish.but(professional=slot.professional.pk, was=_state(visit), quoted_prices=(price,)),
        (_("Choose another time"), wish.without_time()),
    )


def propose_cancellation(chat: Chat, wish: Wish) -> Reply:
    visit = _chosen_visit(chat, wish, _("Which visit would you like to cancel?"))
    if isinstance(visit, Reply):
        return visit
    later = following(visit)
    wish = wish.but(appointment=visit.pk, was=_state(visit), whole_series=wish.whole_series and bool(later))
    others: list[Option] = [(_("Move it instead"), Wish(goal="move", appointment=visit.pk))]
    question = _("Shall I cancel this visit?")
    if wish.whole_series:
        question = _("Shall I cancel this visit and the later ones of its series (%(count)s)?") % {"count": len(later)}
    elif later:
        question += " " + _("The other weeks stay.")
        others.append((_("Cancel the later weeks too"), wish.but(whole_series=True)))
    return read_back(
        paragraphs(question, visit_facts(visit, with_price=False), _late_change_note(visit)), wish, *others
    )


def carry_out(chat: Chat, wish: Wish) -> Reply | None:
    """Make the change and word its confirmation, or return None if the facts are no longer those read back."""
    visit = changeable_visits(chat.contact).filter(pk=wish.appointment or 0).first()
    if visit is None or _state(visit) != wish.was:
        return None
    if wish.goal == "cancel":
        cancel = cancel_following if wish.whole_series else cancel_appointment
        cancel(visit, by=to_staff.source_of(chat), notice=Notice.CALLED_OFF if chat.instance.traits.is_spoken else None)
        done = (
            _("Done, this visit and the later ones are cancelled.")
            if wish.whole_series
            else _("Done, this visit is cancelled.")
        )
        return Reply(paragraphs(done, visit_facts(visit, with_price=False)), is_confirmation=True)
    professional = providers_of(visit.service).filter(pk=wish.professional or 0).first()
    if professional is None or wish.starts_at is None:
        return None
    if wish.quoted_prices != (price_of(Need.to_move(visit), professional, wish.starts_at),):
        return None
    move_appointment(visit, starts_at=wish.starts_at, professional=professional, by=to_staff.source_of(chat))
    return confirmation(_("Done, your visit has been moved."), [visit])


def _late_change_note(visit: Appointment) -> str:
    if not is_late_change(visit):
        return ""
    policy = Policy.current()
    note = _("It is less than %(hours)s hours before the visit, so this counts as a late change.")
    return f"{note % {'hours': policy.late_change_hours}} {policy.late_change_text}".strip()


def _chosen_visit(chat: Chat, wish: Wish, question: str) -> Appointment | Reply:
    visits = list(changeable_visits(chat.contact))
    named = next((visit for visit in visits if visit.pk == wish.appointment), None)
    if named:
        return named
    visits = [visit for visit in visits if visit.pk in wish.visits] or visits
    if not visits:
        return menu.no_visits(may_mean_messages=wish.goal == "cancel")
    if len(visits) == 1 and wish.appointment is None:
        return visits[0]
    options = [(menu.describe(visit), wish.but(appointment=visit.pk)) for visit in visits[:VISITS_LISTED]]
    return ask(Question.Kind.CHOICE, question, wish, options)


def _state(visit: Appointment) -> tuple[datetime, int]:
    return visit.starts_at, visit.professional_id
