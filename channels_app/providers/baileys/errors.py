"""What goes wrong alike on CodeChat and Evolution."""

from django.utils.translation import gettext as _

from channels_app.models import Instance
from channels_app.providers.base import (
    Blocked,
    Disconnected,
    NotAuthentic,
    NotOnWhatsApp,
    OutcomeUnknown,
    ProviderError,
)


def check_name(instance: Instance, named: str) -> None:
    """Refuse a webhook whose body names another instance. `named` is empty if the body names none."""
    if named not in ("", instance.name):
        raise NotAuthentic("The body names another instance than this address does.")


def name_taken() -> ProviderError:
    return ProviderError(_("This instance name is taken on the shared gateway. Choose another."))


def key_refused() -> ProviderError:
    return Blocked(_("The gateway refused its key."))


def not_connected() -> ProviderError:
    return Disconnected(_("The number is not connected."))


def link_lost() -> ProviderError:
    return OutcomeUnknown(_("The gateway lost its link to WhatsApp while sending."))


def not_on_whatsapp() -> ProviderError:
    return NotOnWhatsApp(_("This phone is not on WhatsApp."))
