"""What sets one provider's instances apart. Code asks for a trait, and never for a provider by name."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from channels_app.models.contact import Channel


class Pace(NamedTuple):
    min_interval_ms: int
    jitter_ms: int
    max_per_minute: int


class Traits:
    """The base of every adapter, and all that the models know of one."""

    key: ClassVar[str]
    label: ClassVar[str]
    channel: ClassVar[Channel] = Channel.WHATSAPP
    # A gateway is self-hosted, may be shared, knows a number by its name and pairs it by QR code.
    is_gateway: ClassVar[bool] = False
    # Its chats are typed into the admin by someone logged in. It reaches no phone, and no list or event shows it.
    is_simulated: ClassVar[bool] = False
    # Its chats are calls: nothing said in one stays in writing, and the caller's name is only their own word.
    is_spoken: ClassVar[bool] = False
    # False for one with no send queue, and so with no pace, welcome or reply box.
    sends_messages: ClassVar[bool] = True
    # A new number's pace, and the fastest that is allowed without `unsafe_pacing`. These suit a linked device, which
    # WhatsApp may ban for sending like a machine.
    pace: ClassVar[Pace] = Pace(3000, 2000, 20)
    fastest_safe_pace: ClassVar[Pace] = Pace(1000, 0, 60)
    # False where a sender's phone can be faked, which rules out taking orders from staff.
    proves_sender: ClassVar[bool] = True
    # Its history can be read, so the end of an outage's backlog is known. Others repeat webhooks in their own time.
    can_catch_up: ClassVar[bool] = False
    # The name of its webhook's URL, which takes the instance's id, and its secret unless a header carries that.
    webhook_route: ClassVar[str] = "webhook"
    has_secret_in_url: ClassVar[bool] = True

    # Templates read the class's attributes, and must not make an instance of it.
    do_not_call_in_templates = True


TRAITS: dict[str, type[Traits]] = {}


def register_traits(providers: Iterable[type[Traits]]) -> None:
    """Called as the app loads, since adapters import the models and the models cannot import them back."""
    TRAITS.update({provider.key: provider for provider in providers})


def providers_with(**traits: bool) -> list[str]:
    """The keys of the providers that have all of these traits."""
    return [key for key, own in TRAITS.items() if all(getattr(own, name) == value for name, value in traits.items())]
