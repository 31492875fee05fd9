"""A chat with the receptionist from the admin. Its messages take the same path as WhatsApp's."""

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from ulid import ULID

from channels_app.conversations.staff_chats import page_alias, page_chat
from channels_app.inbound.intake import receive
from channels_app.instances.hooks import turn_on_receptionist
from channels_app.media.uploads import Upload
from channels_app.models import Chat, ConnectionState, Contact, ContactAlias, Instance, Kind, Origin
from channels_app.models.instance import TRY_IT
from channels_app.providers.events import Content, Party, Written
from common.text import storable
from tenants.attention import items_about, resolve
from tenants.models import User

UNPACED = {
    "debounce_ms": 300,
    "adapts_debounce": False,
    "unsafe_pacing": True,
    "min_interval_ms": 0,
    "jitter_ms": 0,
    "max_per_minute": 1000,
    "typing_simulation": False,
}
# A high limit for the loop guard, so that someone exploring the menu is not taken for a robot.
MAX_REPLIES = 200


def _alias(user: User) -> str:
    return f"{user.pk}@{TRY_IT}"


def chat_of(user: User) -> Chat | None:
    return page_chat(_alias(user))


def write(user: User, text: str, upload: Upload | None = None) -> None:
    _write(_alias(user), _("Test by %(user)s") % {"user": str(user)[:90]}, _content(storable(text), upload))


def write_as_staff(user: User, text: str, upload: Upload | None) -> None:
    """Write to the staff assistant, which answers in the language of the page."""
    language = get_language() or ""
    Contact.objects.filter(aliases__value=page_alias(user)).update(language=language)
    name = _("Assistant of %(user)s") % {"user": str(user)[:90]}
    _write(page_alias(user), name, _content(storable(text), upload), language)


def try_it_instance() -> Instance:
    defaults = {"name": TRY_IT, "state": ConnectionState.OPEN, **UNPACED}
    instance, is_new = Instance.objects.get_or_create(provider=TRY_IT, defaults=defaults)
    if is_new:
        turn_on_receptionist(instance)
        instance.hook.update(max_replies_per_window=MAX_REPLIES)
    return instance


def _write(alias: str, name: str, content: Content, language: str = "") -> None:
    with transaction.atomic():
        instance = try_it_instance()
        if not ContactAlias.objects.filter(value=alias).exists():
            contact = Contact.objects.create(name=name, language=language, is_test=True)
            ContactAlias.objects.create(contact=contact, value=alias)
    receive(instance, Written(str(ULID()), Party(address=alias, alias=alias), Origin.CONTACT, content, timezone.now()))


def _content(text: str, upload: Upload | None) -> Content:
    if upload is None:
        return Content(Kind.TEXT, text)
    kind = Kind.AUDIO if upload.mime.startswith("audio/") else upload.usual_kind
    file = ContentFile(upload.data, name="upload")
    return Content(
        kind, text, media={"file": file, "size": file.size, "mime": upload.mime, "file_name": upload.file_name}
    )


def start_over(user: User) -> None:
    """The user's next message comes from a contact that the clinic has never seen."""
    _leave_the_lists(Chat.objects.filter(contact__aliases__value=_alias(user)))
    ContactAlias.objects.filter(value=_alias(user)).delete()


def clear_trial_chats() -> None:
    _leave_the_lists(Chat.objects.filter(contact__is_test=True))


def _leave_the_lists(chats: QuerySet[Chat]) -> None:
    resolve(items_about(Chat).filter(subject_id__in=chats.values("pk")))
    chats.update(unread_count=0)
