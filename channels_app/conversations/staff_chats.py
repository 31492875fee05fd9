"""Which chats are with the clinic's own staff. Only who sent a message decides that, never what it claims."""

import re
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from channels_app.conversations.silence import obey_staff_command, running_silences
from channels_app.models import AgentHook, Chat, ContactAlias, Instance, Message, Origin, SilenceReason, StaffPhone
from channels_app.models.traits import providers_with
from channels_app.outbound.outbox import queue_message
from channels_app.providers.events import Written
from common.phones import keys_of, match_key
from tenants.models import Membership, Role, User
from tenants.models.compiled import compiled

CODE_LIFETIME = timedelta(minutes=10)
# The alphabet leaves out look-alike characters. A code of ten cannot be guessed within its lifetime.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE = re.compile(r"BALCAO-[0-9A-Z]{10}")
PAGE = "@staff"
ECHOES_WITHIN = timedelta(minutes=2)
# The silences that also stop the staff assistant. A takeover or a handoff concerns a patient, so it does not.
SILENCES_OBEYED = [SilenceReason.EXCLUDED, SilenceReason.LOOP_GUARD]


def issue_code(member: Membership) -> None:
    code = "BALCAO-" + get_random_string(10, CODE_ALPHABET)
    values = {"code": code, "code_expires_at": timezone.now() + CODE_LIFETIME}
    StaffPhone.objects.update_or_create(member=member, defaults=values)


def page_alias(user: User) -> str:
    return f"{user.pk}{PAGE}"


def page_chat(alias: str) -> Chat | None:
    contacts = ContactAlias.objects.filter(value=alias).values("contact")
    on_the_page = Chat.objects.filter(instance__provider__in=providers_with(is_simulated=True))
    return on_the_page.filter(contact__in=contacts).order_by("contact").first()


def page_chat_of(user: User) -> Chat | None:
    return page_chat(page_alias(user))


def _is_own_number(instance: Instance, phone: str) -> bool:
    return bool(instance.own_address) and phone in keys_of(match_key(instance.own_digits))


@compiled
def _staff_phones(contact_id: int) -> QuerySet[StaffPhone]:
    return StaffPhone.objects.filter(contact=contact_id).select_related("member__user")


def staff_in(chat: Chat) -> User | None:
    """Who the staff assistant takes its orders from in this chat, if anyone."""
    if chat.instance.traits.is_simulated:
        user_id, is_a_page = chat.address.removesuffix(PAGE), chat.address.endswith(PAGE)
        return User.objects.filter(is_active=True, pk=user_id).first() if is_a_page else None
    if not chat.instance.traits.proves_sender:
        return None
    linked = _staff_phones(chat.contact_id).first()
    if linked:
        return linked.member.user if linked.member.user.is_active else None
    return _owner(chat.instance) if _is_own_number(chat.instance, chat.contact.phone) else None


def _owner(instance: Instance) -> User | None:
    """The owner whom a note to self speaks for.

    None where the built-in receptionist is off, as nobody then expects an answer.
    """
    hook = AgentHook.of(instance)
    owners = Membership.objects.filter(role=Role.OWNER, user__is_active=True).select_related("user")
    first = owners.order_by("pk").first() if hook.enabled and not hook.is_outside else None
    return first.user if first else None


def why_unanswered(chat: Chat) -> str:
    if chat.instance.is_suspended():
        return SilenceReason.SUSPENDED
    obeyed = running_silences().filter(chat=chat, reason__in=SILENCES_OBEYED)
    return obeyed.values_list("reason", flat=True).first() or ""


def is_note_to_self(chat: Chat, event: Written) -> bool:
    """Whether this was typed on the number's own phone, to itself. Our sends and the API's have another origin."""
    return event.origin in (Origin.HUMAN, Origin.CONTACT) and _is_own_number(chat.instance, chat.contact.phone)


def is_our_echo(chat: Chat, event: Written) -> bool:
    """Whether this repeats a recent reply of ours.

    Under an id of the gateway's own it would look typed by staff, and we would answer ourselves.
    """
    ours = chat.messages.exclude(origin=Origin.CONTACT).filter(updated_at__gt=timezone.now() - ECHOES_WITHIN)
    return bool(event.content.text) and ours.filter(text=event.content.text).exists()


def accept_code(chat: Chat, text: str) -> bool:
    """Link the contact of a locked chat to whoever was shown the code in `text`, if it has a valid one."""
    written = CODE.search(text.upper())
    traits = chat.instance.traits
    if written is None or chat.contact.is_group or traits.is_simulated or not traits.proves_sender:
        return False
    waiting = StaffPhone.objects.select_for_update().filter(code=written[0], code_expires_at__gt=timezone.now())
    phone = waiting.first()
    if phone is None:
        return False
    StaffPhone.objects.filter(contact=chat.contact).exclude(pk=phone.pk).delete()
    phone.update(contact=chat.contact, code="", code_expires_at=None)
    return True


def settle_at_once(chat: Chat, message: Message, *, had_code: bool) -> bool:
    """Answer a code, /pause or /resume. Return whether the message needs no other answer."""
    with translation.override(chat.contact.spoken_language):
        if had_code:
            text = _("This phone is now linked to %(name)s. Ask me, for example, what appointments you have today.")
            text %= {"name": staff_in(chat)}
        elif obey_staff_command(chat, message.text):
            is_paused = bool(why_unanswered(chat))
            text = _("Paused. Write /resume to bring me back.") if is_paused else _("I am listening.")
        else:
            return False
    queue_message(chat, text, origin=Origin.AUTOMATIC, is_private=True)
    return True
