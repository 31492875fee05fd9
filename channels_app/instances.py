"""Setting up a number and following its connection."""

import httpx2
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import ConnectionState, Gateway, Instance
from channels_app.models.instance import TRY_IT
from channels_app.outbox import wake_sender
from channels_app.providers import provider_for
from channels_app.providers.events import Connection
from common.errors import Conflict, Refusal
from common.http import NOT_A_URL, check_url
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.events import emit
from tenants.models import AttentionKind
from tenants.scope import all_clinics, current_clinic


def numbers() -> QuerySet[Instance]:
    """The clinic's real numbers, which leaves out Try it."""
    return Instance.objects.exclude(provider=TRY_IT)


def save_instance(instance: Instance) -> Instance:
    """Add a number, or change where its gateway is. Connecting is a separate step."""
    if instance.gateway:
        instance.provider, instance.base_url, instance.api_key = (
            instance.gateway.provider,
            instance.gateway.base_url,
            "",
        )
    else:
        instance.base_url = _own_gateway_address(instance)
    stored = Instance.objects.filter(pk=instance.pk).values_list("gateway", "base_url", "name").first()
    # Only these, since the sender and the webhook write the row's other fields meanwhile.
    written = ["name", "provider", "gateway", "base_url", "api_key"] if stored else None
    if written and stored != (instance.gateway_id, instance.base_url, instance.name):
        # The token belongs to the old place, and must not be shown to the new one.
        instance.token, instance.qr_code, instance.state = "", "", ConnectionState.UNKNOWN
        written += ["token", "qr_code", "state"]
    try:
        with transaction.atomic():
            instance.save(update_fields=written)
    except IntegrityError as error:
        raise Conflict(_("This instance name is already in use on that gateway."), field="name") from error
    resolve(open_items(current_clinic()).filter(kind=AttentionKind.NO_NUMBER))
    return instance


def _own_gateway_address(instance: Instance) -> str:
    if not instance.base_url:
        raise Refusal(_("Choose a shared gateway, or give the address of your own."), field="base_url")
    check_url(instance.base_url.strip(), field="base_url")
    address = _tidy(instance.base_url)
    if Gateway.objects.filter(base_url=address).exists():
        raise Refusal(_("This is a shared gateway: choose it from the list."), field="base_url")
    if not (instance.api_key and instance.api_key.isascii() and instance.api_key.isprintable()):
        raise Refusal(_("Give the gateway's global key."), field="api_key")
    return address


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
def remove_unused_number(instance: Instance) -> None:
    """Undo adding a number. It stays at its gateway."""
    if instance.chats.exists():
        raise Conflict(_("This number has conversations, which would be lost with it."))
    resolve(open_items(instance))
    instance.delete()


def connect(instance: Instance) -> None:
    """Create or recover the instance at its gateway, register our webhook, and fetch a QR code if one is needed."""
    record_connection(instance, provider_for(instance).connect())


def refresh_connection(instance: Instance) -> None:
    record_connection(instance, provider_for(instance).connection())


@transaction.atomic
def record_connection(instance: Instance, connection: Connection) -> None:
    instance.refresh_from_db(from_queryset=Instance.objects.select_for_update(no_key=True))
    is_open, was_down = connection.state == ConnectionState.OPEN, instance.is_down
    if connection.state != instance.state:
        data = {"state": connection.state, "reason": "" if is_open else str(connection.state.label)}
        emit("instance.status", lambda: data, instance_id=instance.pk)
    instance.update(
        state=connection.state,
        qr_code=(connection.qr_code or instance.qr_code) if connection.state == ConnectionState.CONNECTING else "",
        own_address=connection.own_address or instance.own_address,
        first_connected_at=instance.first_connected_at or (timezone.now() if is_open else None),
    )
    if connection.state == ConnectionState.LOGGED_OUT:
        ask_for_attention(AttentionKind.DISCONNECTED, instance, urgent=True)
    if is_open and was_down:
        resolve(open_items(instance).filter(kind=AttentionKind.DISCONNECTED))
        instance.update(next_send_at=None)
        wake_sender(instance)
