"""How a visit is read back, and how it is confirmed."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import zip_longest

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.dialogue.requests import Option, Reply, Request, ask
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.itineraries import Stop
from scheduling.availability.need import Need, Slot
from scheduling.booking.queries import by_outing
from scheduling.models import Appointment, Notice
from scheduling.payments.deposits import how_to_pay, pix_code
from scheduling.payments.totals import Priced, prices_of, total_of
from scheduling.wording import (
    arrival_order_note,
    clock_of,
    instructions,
    spoken_price,
    spoken_time,
    spoken_time_for,
    until,
)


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
    changes = paragraphs(changes, _total_of_one_day(ready) if others else "")
    asking = read_back(_("Shall I do all of this?"), "", changes, first) if others else ready[0]
    note = _("After that, I will put you on the waitlist too.") if waits else ""
    return replace(asking, text=paragraphs(asking.text, note), others=[*others, *waits])


def _total_of_one_day(ready: list[Reply]) -> str:
    """Only if all the changes are new visits that one patient makes on one day."""
    stops = [stop for reply in ready for stop in reply.held]
    are_new = all(reply.request and reply.request.goal == "book" and not reply.request.weekly for reply in ready)
    outings = {(str(need.patient), timezone.localdate(slot.starts_at)) for need, slot in stops}
    return _total(prices_of(stops)) if are_new and len(outings) == 1 else ""


def _total(prices: list[Priced]) -> str:
    total = total_of(prices)
    return _("Total: %(price)s") % {"price": spoken_price(total)} if total else ""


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


def trip_facts(stops: Sequence[Stop], prices: Sequence[Decimal | None], zone: str = "") -> str:
    """With no `prices`, nothing is said of paying."""
    (need, first), (_need, last) = stops[0], stops[-1]
    phone, plan = (
        need.patient.phone if need.patient else "",
        next((each.plan for each, _slot in stops if each.plan), None),
    )
    priced = [(price, each.plan is not None) for price, (each, _slot) in zip(prices, stops, strict=False)]
    lines = [
        need.patient,
        f"*{capfirst(spoken_time_for(first.starts_at, need.service, phone, zone))}*, {until(last.ends_at)}",
        *dict.fromkeys(slot.location for _need, slot in stops),
        *(
            _procedure(stop, price, is_private_alone=bool(prices and plan and not stop[0].plan))
            for stop, price in zip_longest(stops, prices)
        ),
        plan and _("Health plan: %(plan)s, subject to its authorisation") % {"plan": plan},
        _total(priced),
    ]
    return "\n".join(str(line) for line in lines if line)


def _procedure(stop: Stop, price: Decimal | None, *, is_private_alone: bool) -> str:
    need, slot = stop
    names = {"service": need.service, "professional": slot.professional, "clock": clock_of(slot.starts_at)}
    terms = [
        slot.places_left and _("in order of arrival"),
        price and spoken_price(price),
        is_private_alone and _("private: the plan does not cover it here"),
    ]
    note = ", ".join(str(term) for term in terms if term)
    return "• " + _("%(service)s with %(professional)s, at %(clock)s") % names + (f" ({note})" if note else "")


def trip_read_back(request: Request, stops: Sequence[Stop]) -> tuple[Request, str]:
    """The request with all that is quoted, and the words that quote it."""
    prices = tuple(price for price, _by_plan in prices_of(stops))
    places = tuple((need.service.pk, slot.professional.pk, slot.starts_at) for need, slot in stops)
    return request.but(stops=places, quoted_prices=prices), trip_facts(stops, prices, request.zone)


def _stop(appointment: Appointment) -> Stop:
    where = appointment.professional, appointment.starts_at, appointment.ends_at, appointment.location
    return Need.to_move(appointment), Slot(*where, places_left=appointment.in_arrival_order)


def appointment_facts(*visits: Appointment, with_price: bool = True, zone: str = "") -> str:
    """Of one visit, or of those of a trip."""
    if len(visits) > 1:
        return trip_facts(list(map(_stop, visits)), [each.price for each in visits if with_price], zone)
    return facts(*_stop(visits[0]), visits[0].price if with_price else None, zone)


def notice_of_cancellation(chat: Chat) -> Notice | None:
    """A caller is left with nothing in writing, unless it is sent."""
    return Notice.CALLED_OFF if chat.instance.traits.is_spoken else None


def confirmation(heading: str, appointments: list[Appointment], *more: str, zone: str = "") -> Reply:
    """The confirmation, with where to come and how to prepare or, while a deposit is owed, how to pay it."""
    owed = [appointment for appointment in appointments if appointment.status == Appointment.Status.AWAITING_DEPOSIT]
    text = paragraphs(*(_one_paragraph(appointment_facts(*each, zone=zone), *more) for each in by_outing(appointments)))
    # What still awaits its deposit gets these once that is paid.
    booked = [appointment for appointment in appointments if appointment not in owed]
    details = [
        *dict.fromkeys(each.address for each in booked),
        instructions(*(each.service for each in booked), named=True),
    ]
    if not owed:
        return Reply(paragraphs(heading, text, *details), is_confirmation=True, visits=appointments)
    terms = {
        "amount": spoken_price(sum((appointment.deposit for appointment in owed if appointment.deposit), Decimal(0))),
        "deadline": spoken_time(min(appointment.due_at or appointment.starts_at for appointment in owed)),
    }
    request = _("I am holding this time for you. To book it, pay a deposit of %(amount)s by %(deadline)s.") % terms
    return Reply(
        paragraphs(f"{request}\n{text}", *details, how_to_pay()),
        codes=list(filter(None, map(pix_code, owed))),
        is_confirmation=True,
        visits=appointments,
    )
