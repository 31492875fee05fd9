"""How a visit is read back, and how it is confirmed."""

from decimal import Decimal

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.dialogue.requests import Option, Reply, Wish, ask
from agents.models import Question
from common.text import paragraphs
from scheduling.availability.need import Need, Slot
from scheduling.models import Appointment
from scheduling.payments.deposits import how_to_pay, pix_code
from scheduling.wording import arrival_order_note, instructions, spoken_price, spoken_time, spoken_time_for


def read_back(text: str, wish: Wish, *others: Option) -> Reply:
    options = [(_("Yes"), Wish(goal="accept")), (_("No"), Wish(goal="decline")), *others]
    return ask(Question.Kind.READ_BACK, text, wish, options)


def facts(need: Need, slot: Slot, price: Decimal | None) -> str:
    lines = [
        need.patient,
        _("%(service)s with %(professional)s") % {"service": need.service, "professional": slot.professional},
        f"*{capfirst(spoken_time_for(slot.starts_at, need.service, need.patient.phone if need.patient else ''))}*",
        slot.location,
        slot.places_left and arrival_order_note(slot.ends_at),
        need.plan and _("Health plan: %(plan)s, subject to its authorisation") % {"plan": need.plan},
        price == 0 and not need.plan and _("No charge"),
        price and _("Price: %(price)s") % {"price": spoken_price(price)},
    ]
    return "\n".join(str(line) for line in lines if line)


def visit_facts(visit: Appointment, *, with_price: bool = True) -> str:
    slot = Slot(visit.professional, visit.starts_at, visit.ends_at, visit.location, places_left=visit.in_arrival_order)
    return facts(Need.to_move(visit), slot, visit.price if with_price else None)


def confirmation(heading: str, visits: list[Appointment], *more: str) -> Reply:
    """The confirmation, with where to come and how to prepare or, while a deposit is owed, how to pay it."""
    owed = [visit for visit in visits if visit.status == Appointment.Status.AWAITING_DEPOSIT]
    text = paragraphs(*map(visit_facts, visits), *more)
    if not owed:
        details = [*dict.fromkeys(visit.address for visit in visits), instructions(visits[0].service)]
        return Reply(paragraphs(heading, text, *details), is_confirmation=True, visits=visits)
    terms = {
        "amount": spoken_price(sum((visit.deposit for visit in owed if visit.deposit), Decimal(0))),
        "deadline": spoken_time(min(visit.due_at or visit.starts_at for visit in owed)),
    }
    request = _("I am holding this time for you. To book it, pay a deposit of %(amount)s by %(deadline)s.") % terms
    return Reply(
        paragraphs(request, text, how_to_pay()),
        codes=list(filter(None, map(pix_code, owed))),
        is_confirmation=True,
        visits=visits,
    )
