"""Adding, changing and removing a number or a shared gateway."""

import re
from collections.abc import Mapping

import httpx2
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import ConnectionState, Gateway, Instance
from channels_app.models.traits import providers_with
from channels_app.providers.base import Provider
from channels_app.providers.registry import provider_for
from common.errors import Conflict, Refusal
from common.http import NOT_A_URL, check_url
from tenants.attention import open_items, resolve
from tenants.models import AttentionKind
from tenants.scope import all_clinics, current_clinic


def instances() -> QuerySet[Instance]:
    """The clinic's real numbers, which leaves out Try it."""
    return Instance.objects.exclude(provider__in=providers_with(is_simulated=True))


def instances_in_use() -> QuerySet[Instance]:
    return instances().exclude(state=ConnectionState.RETIRED)


def save_instance(instance: Instance, settings: Mapping[str, str] | None = None) -> Instance:
    """Add a number, or change how it is reached. `settings` are its provider's own. Connecting is a separate step."""
    if gateway := instance.gateway:
        instance.provider, instance.base_url, instance.api_key = gateway.provider, gateway.base_url, ""
    provider = provider_for(instance)
    if not gateway:
        instance.base_url = _own_address(provider)
    _apply_settings(provider, settings or {})
    instance.is_on_gateway, instance.due_at = provider.is_gateway, timezone.now() + provider.check_every
    instance.name = instance.name or re.sub(r"[^A-Za-z0-9-]", "", instance.phone_number_id)[:80]
    if not instance.name:
        raise Refusal(_("This field is required."), field="name")

    stored = Instance.objects.filter(pk=instance.pk).first()
    if stored is None:
        instance.min_interval_ms, instance.jitter_ms, instance.max_per_minute = provider.pace
    # Write only these fields, since the sender and the webhook write the row's other fields meanwhile.
    written = ["name", "provider", "gateway", "base_url", "api_key", "phone_number_id", "options"] if stored else None
    if stored and written and _place(stored) != _place(instance):
        # The token was issued by the old gateway or account, and must not be sent to the new one.
        instance.token, instance.qr_code, instance.state = "", "", ConnectionState.UNKNOWN
        written += ["token", "qr_code", "state", "due_at"]
    try:
        with transaction.atomic():
            instance.save(update_fields=written)
    except IntegrityError as error:
        if provider.is_gateway:
            raise Conflict(_("This instance name is already in use on that gateway."), field="name") from error
        raise Conflict(_("This number has already been added."), field="phone_number_id") from error
    resolve(open_items(current_clinic()).filter(kind=AttentionKind.NO_NUMBER))
    return instance


def _place(instance: Instance) -> tuple[object, ...]:
    return instance.gateway_id, instance.base_url, instance.name if instance.is_on_gateway else instance.phone_number_id


def _own_address(provider: Provider) -> str:
    url, key = provider.instance.base_url.strip() or provider.usual_base_url, provider.instance.api_key
    if not url:
        raise Refusal(_("Choose a shared gateway, or give the address of your own."), field="base_url")
    check_url(url, field="base_url")
    address = _tidy(url)
    if Gateway.objects.filter(base_url=address).exists():
        raise Refusal(_("This is a shared gateway: choose it from the list."), field="base_url")
    if (provider.key_label and not key) or not (key.isascii() and key.isprintable()):
        problem = _("Give the gateway's global key.") if provider.is_gateway else _("Give the provider's access token.")
        raise Refusal(problem, field="api_key")
    return address


def _apply_settings(provider: Provider, given: Mapping[str, str]) -> None:
    known = {setting.name: setting for setting in provider.settings}
    for name, value in given.items():
        if value and name not in known:
            raise Refusal(_("%(provider)s has no use for this.") % {"provider": provider.label}, field=name)
        if value and not re.fullmatch(known[name].pattern, value):
            raise Refusal(
                _("This is not in the form that %(provider)s uses.") % {"provider": provider.label}, field=name
            )
        provider.instance.set_setting(name, value)
    provider.tidy()
    for name, setting in known.items():
        if setting.required and not provider.instance.setting(name):
            raise Refusal(_("This field is required."), field=name)


def _tidy(url: str) -> str:
    """One spelling for each address, so that uniqueness cannot be dodged with a slash or a capital."""
    return str(httpx2.URL(url.strip()).copy_with(query=None, fragment=None)).rstrip("/")


@transaction.atomic
def save_gateway(gateway: Gateway) -> None:
    if not (gateway.api_key.isascii() and gateway.api_key.isprintable()):
        raise Refusal(_("Give the gateway's global key."), field="api_key")
    try:
        gateway.base_url = _tidy(gateway.base_url)
        gateway.save()
        with all_clinics():
            Instance.objects.filter(gateway=gateway).update(base_url=gateway.base_url)
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise Refusal(NOT_A_URL, field="base_url") from error
    except IntegrityError as error:
        raise Conflict(_("This address is already in use."), field="base_url") from error


def remove_gateway(gateway: Gateway) -> None:
    try:
        gateway.delete()
    except ProtectedError as error:
        raise Conflict(_("Clinics still have numbers on this gateway.")) from error


@transaction.atomic
def remove_unused_instance(instance: Instance) -> None:
    """Remove a number that has no conversations. Its instance at the gateway is left as it is."""
    if instance.chats.exists():
        raise Conflict(_("This number has conversations, which would be lost with it."))
    resolve(open_items(instance))
    instance.delete()
