"""The clinic's booking page: its address, its switch, and the ways in which it can prove a phone."""

import re
from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import slugify

from channels_app.models import Channel, Instance
from channels_app.outbound.routes import texting_instances
from channels_app.providers.base import ProviderError
from channels_app.providers.registry import provider_for
from common.phones import InvalidNumber, keys_of, match_key, parse_phone
from common.round_trips import round_trip, with_round_trips
from scheduling.models import BookingPage, Reservation, WebBooking
from tenants.models import Clinic
from tenants.scope import current_clinic

# The start of the clinic's uid finds the page. The name before it is for people, so a new name breaks no printed link.
KEY_LENGTH = 12
ADDRESS = re.compile(rf"(?:.*-)?([0-9a-f]{{{KEY_LENGTH}}})")


def page_path() -> str:
    clinic = current_clinic()
    return reverse("book", args=[f"{slugify(clinic.name)[:40]}-{clinic.uid.hex[:KEY_LENGTH]}".lstrip("-")])


def page_url() -> str:
    return settings.PUBLIC_BASE_URL + page_path()


def clinic_at(address: str) -> Clinic | None:
    if not (match := ADDRESS.fullmatch(address)):
        return None
    return Clinic.objects.filter(uid__range=[UUID(match[1].ljust(32, digit)) for digit in "0f"]).first()


def embed_snippet() -> str:
    frame = '<iframe src="{}" title="{}" style="width:100%;height:720px;border:0" loading="lazy"></iframe>'
    return format_html(frame, page_url(), current_clinic().name)


def is_open() -> bool:
    return BookingPage.current().enabled and not current_clinic().suspended


@with_round_trips
@transaction.atomic
def save_page(page: BookingPage) -> None:
    """Turning it off frees the times of those who have yet to prove their phone. Staff still decide the requests."""
    if page.enabled and not page.whatsapp_phone:
        page.whatsapp_phone = _ask_provider_for_phone()
    if page.whatsapp_phone:
        page.whatsapp_phone = parse_phone(page.whatsapp_phone, current_clinic().country, field="whatsapp_phone")
    page.colour = page.colour.lower()
    page.save()
    BookingPage.forget()
    if not page.enabled:
        Reservation.objects.filter(web_booking__state=WebBooking.State.PROVING).delete()


def _working(channel: Channel) -> list[Instance]:
    return [each for each in texting_instances() if each.channel == channel and not (each.is_down or each.suspended)]


def _digits_of(number: Instance) -> str:
    return number.own_digits or (number.phone_number_id[1:] if number.phone_number_id.startswith("+") else "")


def _ask_provider_for_phone() -> str:
    numbers = _working(Channel.WHATSAPP)
    if not numbers or any(map(_digits_of, numbers)):
        return ""

    def ask() -> str:
        with suppress(ProviderError, InvalidNumber):
            return parse_phone(provider_for(numbers[0]).own_phone(), current_clinic().country)
        return ""

    return round_trip("own phone", ask)


def whatsapp_digits() -> str:
    """The phone to which a visitor can send a code now, or "" if there is none.

    The one that the owner named counts only if it can be a working number's, or codes would go where nobody reads them.
    """
    known, named = list(map(_digits_of, _working(Channel.WHATSAPP))), BookingPage.current().whatsapp_phone
    if named and any(not digits or match_key(digits) in keys_of(named) for digits in known):
        return named.removeprefix("+")
    return next(filter(None, known), "")


def sms_number() -> Instance | None:
    """The number that can text a code now."""
    numbers = _working(Channel.SMS) if BookingPage.current().texts_per_day else []
    return next((each for each in numbers if not each.is_suspended()), None)


def proofs_offered() -> list[Channel]:
    return [channel for channel, works in [(Channel.WHATSAPP, whatsapp_digits()), (Channel.SMS, sms_number())] if works]


def lacks_whatsapp_phone() -> bool:
    """Whether a number is connected, and only the owner can say what its phone is."""
    return bool(_working(Channel.WHATSAPP)) and not whatsapp_digits()
