"""Passing a freed time down the waitlist: one patient at a time, in order of joining."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from channels_app.inbound.backlog import READ_BY, Reading, reading_of
from channels_app.models import Chat, Instance, Message, Status
from channels_app.outbound.outbox import PROGRESS, withdraw
from channels_app.outbound.routes import chat_for, likely_chats, sms_instance, stand_in_for
from common.errors import Refusal
from common.round_trips import with_round_trips
from common.text import paragraphs
from common.wakeups import wake
from scheduling.availability.need import Need, Slot
from scheduling.backends import agenda_for
from scheduling.backends.base import Times
from scheduling.errors import SlotTaken
from scheduling.models import FreedTime, Notice, Policy, WaitlistEntry, WaitlistOffer
from scheduling.notices.outlook import is_past_the_allowance, why_waiting
from scheduling.notices.outreach import NoticeContent, send
from scheduling.notices.texts import render
from scheduling.payments.pricing import price_of
from scheduling.waitlist.freed import keeps_its_turn, pass_on, take_back_offers, waiting
from scheduling.wording import spoken_price, spoken_time, spoken_time_for
from tenants.clinics.hours import quiet_period
from tenants.scope import current_clinic

Outcome = WaitlistOffer.Outcome
LEASE = timedelta(minutes=2)


def need_of(entry: WaitlistEntry, freed: FreedTime) -> Need:
    """The entry's need for the freed time. The clinic chose the time, so the minimum notice does not apply."""
    if entry.appointment:
        return Need.to_move(entry.appointment, professional=freed.professional)
    return Need.of(entry.service, entry.patient, payer=entry.health_plan, professional=freed.professional)


def close_offers(offers: QuerySet[WaitlistOffer], outcome: WaitlistOffer.Outcome) -> None:
    with transaction.atomic():
        for offer in offers.filter(outcome=Outcome.OPEN).select_for_update(of=["self"], no_key=True):
            offer.update(outcome=outcome)
            offer.holds.all().delete()
            withdraw(Message.objects.filter(pk=offer.message_id or 0))


def offer_freed_time(freed_id: int) -> None:
    if current_clinic().notices_held_since:
        return
    now = timezone.now()
    # A lease and not a lock, because a turn that holds a chat may be about to pass this time on.
    if not FreedTime.objects.filter(pk=freed_id, due_at__lte=now).update(due_at=now + LEASE):
        return
    freed = FreedTime.objects.select_related("professional").get(pk=freed_id)
    looks: list[datetime] = []
    if (freed.ends_at if freed.is_extra_hours else freed.starts_at) <= now:
        close_offers(freed.offers.all(), Outcome.LAPSED)
    else:
        looks += filter(None, map(_review, freed.offers.filter(outcome=Outcome.OPEN)))
        if freed.is_extra_hours or not looks:
            quiet = quiet_period(current_clinic(), now)
            looks += filter(None, [quiet[1] if quiet else _offer_to_next(freed)])
    FreedTime.objects.filter(pk=freed_id, due_at=now + LEASE).update(due_at=min(looks, default=None))


def _review(offer: WaitlistOffer) -> datetime | None:
    """Close an offer whose time is up, or say when to look again.

    Its time counts from when it was sent, and it stays open until all that was written in that time has been read.
    """
    now, message, this = timezone.now(), offer.message, WaitlistOffer.objects.filter(pk=offer.pk)
    if now < offer.expires_at and message and message.status != Status.FAILED:
        return offer.expires_at
    if not (message and message.sent_at and message.status in PROGRESS):
        if message and keeps_its_turn(message):
            take_back_offers(this)
        else:
            close_offers(this, Outcome.UNSENT)
        return None
    in_full = min(message.sent_at + timedelta(minutes=Policy.current().waitlist_minutes), offer.starts_at)
    if now < in_full:
        this.update(expires_at=in_full)
        offer.holds.update(held_until=in_full)
        return in_full
    if reading_of(message.chat.contact, message.sent_at, in_full) == Reading.UNDER_WAY:
        offer.holds.update(held_until=now + LEASE)
        return _after_reading(offer.freed)
    if _was_replaced(message.instance):  # a yes to that number will never be read
        take_back_offers(this)
        return None
    if message.instance.is_down:  # a yes may be waiting at WhatsApp
        return now + LEASE
    close_offers(this, Outcome.LAPSED)
    return None


def _was_replaced(instance: Instance) -> bool:
    return instance.is_retired or (instance.is_long_down and stand_in_for(instance) is not None)


def _offer_to_next(freed: FreedTime) -> datetime | None:
    """When to look at this time again, if ever."""
    offers = WaitlistOffer.objects.filter(entry=OuterRef("pk"))
    entries = waiting().filter(
        ~Exists(offers.filter(freed=freed)), patient__contact__opted_out_at=None, patient__contact__is_test=False
    )
    entries = entries.filter(patient__death_reported_at=None, patient__marked_deceased_at=None)
    entries = entries.filter(service__professionals=freed.professional).exclude(patient=freed.given_up_by_id)
    entries = entries.annotate(is_deciding=Exists(offers.filter(outcome=Outcome.OPEN)))
    look_again = None
    for entry in entries.select_related("patient__contact", "service", "health_plan", "appointment"):
        if entry.professional_id not in (None, freed.professional_id):
            continue
        if not (freed.is_extra_hours or entry.suits(freed.starts_at)):
            continue
        contact = entry.patient.contact
        chat = likely_chats([contact]).get(contact) if contact else None
        if chat and chat.instance.is_behind:
            return _after_reading(freed)
        if entry.is_deciding or (chat and _cannot_be_told_yet(chat)):
            look_again = timezone.now() + LEASE
            continue
        with suppress(Refusal):
            expires_at = _offer(entry, freed).expires_at
            if not freed.is_extra_hours:
                return expires_at
            pass_on(freed)  # for the next patient, while this one decides
            return None
    return look_again


def _after_reading(freed: FreedTime) -> datetime:
    at = timezone.now() + READ_BY
    wake("scheduling.tasks.offer_freed_time", freed.clinic_id, freed.pk, at=at)
    return at


def _cannot_be_told_yet(chat: Chat) -> bool:
    goes_by_sms = chat.instance.is_long_down and _has_working_sms()
    return not goes_by_sms and bool(why_waiting(chat) or is_past_the_allowance(chat))


def _has_working_sms() -> bool:
    sms = sms_instance()
    return sms is not None and not sms.is_down


@with_round_trips
@transaction.atomic
def _offer(entry: WaitlistEntry, freed: FreedTime) -> WaitlistOffer:
    chat = chat_for(entry.patient.contact) if entry.patient.contact else None
    if chat is None:
        raise Refusal("The patient cannot be reached.")
    need, agenda, day = need_of(entry, freed), agenda_for(entry.appointment), timezone.localdate(freed.starts_at)
    times = agenda.find_times(replace(need, by_patient=True), day, day)
    slot = (
        _first_that_suits(entry, freed, times)
        if freed.is_extra_hours
        else times.at(freed.professional, freed.starts_at)
    )
    minutes = Policy.current().waitlist_minutes
    expires_at = min(timezone.now() + timedelta(minutes=minutes), slot.starts_at)
    offer = WaitlistOffer.objects.create(entry=entry, freed=freed, starts_at=slot.starts_at, expires_at=expires_at)
    agenda.hold(need, slot, expires_at, offer=offer)
    with translation.override(chat.contact.spoken_language):
        content = _content(offer, need, slot, minutes)
    offer.update(message=send(chat, content, kind=Notice.WAITLIST, expires_at=expires_at))
    return offer


def _first_that_suits(entry: WaitlistEntry, freed: FreedTime, times: Times) -> Slot:
    for slot in times:
        if freed.starts_at <= slot.starts_at < freed.ends_at and entry.suits(slot.starts_at):
            return slot
    raise SlotTaken


def _content(offer: WaitlistOffer, need: Need, slot: Slot, minutes: int) -> NoticeContent:
    """The offer's message. It is a read-back in itself, so a yes to it is enough."""
    patient, appointment = offer.entry.patient, need.moving
    facts: dict[str, object] = {
        "name": patient.first_name,
        "when": spoken_time_for(slot.starts_at, need.service, patient.phone),
        "professional": slot.professional,
        "address": slot.location.address if slot.location else current_clinic().address,
        "minutes": minutes,
    }
    text = render(Notice.WAITLIST, **facts)
    price = price_of(need, slot.professional, slot.starts_at)
    cost = (
        _("Price: %(price)s") % {"price": spoken_price(price)}
        if price and not (appointment and appointment.price == price)
        else ""
    )
    question = _("Shall I book it?")
    if appointment:
        question = _("Shall I move the visit of %(when)s to this time?") % {"when": spoken_time(appointment.starts_at)}
    answers = [
        (_("Yes"), "take_offer"),
        (_("No, keep me on the list"), "pass_offer"),
        (_("Take me off the list"), "leave_waitlist"),
    ]
    meanings = [(label, {"goal": goal, "offer": offer.pk}) for label, goal in answers]
    return NoticeContent(
        paragraphs(text, str(slot.location or ""), cost, question), "waitlist", meanings[0][1], meanings, facts
    )
