"""The clinic in scope: who can be alerted, its numbers, and its model."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from agents.llm.check import check
from agents.llm.endpoints import endpoints_for
from agents.models import Assistant
from channels_app.instances.connection import refresh_connection
from channels_app.instances.records import instances_in_use
from channels_app.models import Channel, ConnectionState, Contact, Instance
from channels_app.outbound.routes import sms_instance
from channels_app.providers.registry import provider_for
from common.errors import Refusal
from operations.doctor.finding import Finding
from operations.doctor.phone import examine_line
from scheduling.models import AlertRecipient
from tenants.scope import current_clinic

# Ranges and domains that are set aside for examples, and so reach nobody.
PLACEHOLDER = re.compile(
    r"55501[0-9]{2}$|(\d)\1{6}$|[@.]example\.(?:com|org|net)$|\.(?:example|invalid|test)$", re.IGNORECASE
)


def examine_clinic() -> Iterator[Finding]:
    yield from _contacts()
    own = list(instances_in_use())
    if not any(provider_for(instance).sendable for instance in own):
        text = _("No WhatsApp number and no Twilio number, so reminders, text-backs and alerts cannot go.")
        yield Finding("no_texting_number", "bad", text)
    yield from _sms()
    for instance in own:
        yield from examine_line(instance) if instance.traits.is_spoken else _number(instance)
    yield from examine_models()


def _sms() -> Iterator[Finding]:
    if sms_instance():
        return
    is_wanted = (
        current_clinic().alerts_by_sms
        or AlertRecipient.objects.filter(channel=Channel.SMS).exists()
        or Contact.objects.filter(preferred_channel=Channel.SMS).exists()
    )
    text = _("No Twilio number is set up, so nothing goes by SMS, not even a reminder that fails on WhatsApp.")
    yield Finding("sms", "bad" if is_wanted else "warn", text)


def _contacts() -> Iterator[Finding]:
    clinic = current_clinic()
    phones = [phone for phone in (clinic.owner_phone, clinic.on_call_phone) if phone]
    addresses = [*phones, *AlertRecipient.objects.values_list("address", flat=True)]
    made_up = [address for address in dict.fromkeys(addresses) if PLACEHOLDER.search(address)]
    for address in made_up:
        yield Finding(
            "owner_contact",
            "bad",
            _("%(address)s is a placeholder, so alerts to it reach nobody.") % {"address": address},
        )
    if not phones:
        yield Finding(
            "owner_contact", "bad", _("The clinic has no owner's or on-call phone, so urgent alerts may reach nobody.")
        )
    elif not made_up:
        yield Finding("owner_contact", "good", _("Urgent alerts have a phone to go to."))


def _number(instance: Instance) -> Iterator[Finding]:
    try:
        refresh_connection(instance)
    except Refusal as refusal:
        yield Finding("connection", "bad", f"{instance}: {refusal}")
        return
    is_open = instance.state == ConnectionState.OPEN and not instance.problem
    yield Finding(
        "connection",
        "good" if is_open else "bad",
        f"{instance}: {instance.get_state_display()}. {instance.problem}".strip(),
    )
    for warning in provider_for(instance).warnings():
        yield Finding("connection", "warn", f"{instance}: {warning}")


def examine_models() -> list[Finding]:
    verdicts = map(check, endpoints_for(Assistant.current()))
    findings = [Finding("model", "good" if each.works else "bad", f"{each.model}: {each.text}") for each in verdicts]
    return findings or [Finding("model", "warn", _("No model is set, so basic mode answers."))]
