"""How a visit is read back, and how it is confirmed."""

from dataclasses import replace
from decimal import Decimal
from functools import reduce

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.dialogue.requests import Option, Reply, Request, ask
from agents.models import Question
from common.text import paragraphs
from scheduling.availability.need import Need, Slot
from scheduling.models import Appointment
from scheduling.payments.deposits import how_to_pay, pix_code
from scheduling.wording import arrival_order_note, instructions, spoken_price, spoken_time, spoken_time_for


def read_back(question: str, title: str, body: str, request: Request, *others: Option) -> Reply:
    """`question` heads the change when it is alone, and `title` when it is one of several."""
    options = [(_("Yes"), Request(goal="accept")), (_("No"), Request(goal="decline")), *others]
    asking = ask(Question.Kind.READ_BACK, paragraphs(question, body), request, options)
    return replace(asking, with_a_model=(2, ""), as_one_of_several=_one_paragraph(title, body))


def _one_paragraph(*parts: str) -> str:
    """A repeated paragraph is said only once, so a visit's own terms must not stand as one."""
    return paragraphs(*parts).replace("\n\n", "\n")


def together(ready: list[Reply], waits: list[Request]) -> Reply:
    """One read-back, and so one yes, for all of these. `waits` go on the waitlist once the changes are made."""
    first, *others = (reply.request for reply in ready if reply.request)
    changes = paragraphs(*(reply.as_one_of_several for reply in ready))
    asking = read_back(_("Shall I do all of this?"), "", changes, first) if others else ready[0]
    note = _("After that, I will put you on the waitlist too.") if waits else ""
    return replace(asking, text=paragraphs(asking.text, note), others=[*others, *waits])


def confirmed_together(confirmations: list[Reply]) -> Reply:
    """A heading is said only once, so the changes that share one must stand together under it."""
    headings = [each.text.partition("\n")[0] for each in confirmations]
    grouped = sorted(confirmations, key=lambda each: headings.index(each.text.partition("\n")[0]))
    return reduce(lambda earlier, later: later.following(earlier), grouped)


def facts(need: Need, slot: Slot, price: Decimal | None, zone: str = "") -> str:
    phone = need.patient.phone if need.patient else ""
    lines = [
        need.patient,
        _("%(service)s with %(professional)s") % {"service": need.service, "professional": slot.professional},
        f"*{capfirst(spoken_time_for(slot.starts_at, need.service, phone, zone))}*",
        slot.location,
        slot.places_left and arrival_order_note(slot.ends_at),
        need.plan and _("Health plan: %(plan)s, subject to its authorisation") % {"plan": need.plan},
        price == 0 and not need.plan and _("No charge"),
        price and _("Price: %(price)s") % {"price": spoken_price(price)},
    ]
    return "\n".join(str(line) for line in lines if line)


def appointment_facts(appointment: Appointment, *, with_price: bool = True, zone: str = "") -> str:
    slot = Slot(
        appointment.professional,
        appointment.starts_at,
        appointment.ends_at,
        appointment.location,
        places_left=appointment.in_arrival_order,
    )
    return facts(Need.to_move(appointment), slot, appointment.price if with_price else None, zone)


def confirmation(heading: str, appointments: list[Appointment], *more: str, zone: str = "") -> Reply:
    """The confirmation, with where to come and how to prepare or, while a deposit is owed, how to pay it."""
    owed = [appointment for appointment in appointments if appointment.status == Appointment.Status.AWAITING_DEPOSIT]
    text = paragraphs(*(_one_paragraph(appointment_facts(each, zone=zone), *more) for each in appointments))
    if not owed:
        details = [
            *dict.fromkeys(appointment.address for appointment in appointments),
            instructions(appointments[0].service),
        ]
        return Reply(paragraphs(heading, text, *details), is_confirmation=True, visits=appointments)
    terms = {
        "amount": spoken_price(sum((appointment.deposit for appointment in owed if appointment.deposit), Decimal(0))),
        "deadline": spoken_time(min(appointment.due_at or appointment.starts_at for appointment in owed)),
    }
    request = _("I am holding this time for you. To book it, pay a deposit of %(amount)s by %(deadline)s.") % terms
    return Reply(
        paragraphs(f"{request}\n{text}", how_to_pay()),
        codes=list(filter(None, map(pix_code, owed))),
        is_confirmation=True,
        visits=appointments,
    )
