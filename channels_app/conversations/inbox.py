"""What staff do with a chat in the inbox."""

import re
from collections.abc import Collection

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.conversations.chats import mark_read, relock
from channels_app.conversations.silence import command_in, reply_as_staff, running_silences
from channels_app.media.uploads import Upload
from channels_app.models import Chat, Contact, Kind, Note, Origin, QuickReply, Silence, SilenceReason
from channels_app.outbound.composing import send_file_as_staff
from common.errors import Conflict, Refusal
from tenants.accounts.roles import reach_of
from tenants.attention import open_items, resolve
from tenants.models import Label, User

# The silences that resolving a chat ends. A pause that someone chose on purpose is not among them.
ENDED_BY_RESOLVING = [SilenceReason.STAFF, SilenceReason.HANDOFF, SilenceReason.ERROR, SilenceReason.LOOP_GUARD]
FIRST_NAME = re.compile(r"( ?)\{(?:name|nome)\}")
SHORTCUT = re.compile(r"/\w*")


def write_in_chat(chat: Chat, text: str, upload: Upload | None, mode: str, *, by: User) -> None:
    """Store what was typed in the message box, as a private note or as a reply."""
    if mode == "note":
        if upload:
            raise Refusal(_("A private note cannot have a file."))
        add_note(chat, text, by=by)
    elif (shortcut := SHORTCUT.match(text)) and (upload or not command_in(text)):
        advice = _("Not sent: “%(shortcut)s” looks like a shortcut. Pick a quick reply, or remove the slash.")
        raise Refusal(advice % {"shortcut": shortcut[0]})
    elif upload:
        send_file_as_staff(chat, upload, text, by=by)
    else:
        reply_as_staff(chat, text, by=by)


@transaction.atomic
def add_note(chat: Chat, text: str, *, by: User, kind: Note.Kind = Note.Kind.NOTE) -> Note:
    relock(chat)
    newest = chat.messages.aggregate(newest=Max("pk", default=0))["newest"]
    return Note.objects.create(chat=chat, kind=kind, author=by, text=text, after_message=newest)


@transaction.atomic
def assign(chat: Chat, assignee: User | None, *, by: User) -> None:
    """Say whose job the chat is. That alone does not silence the assistant."""
    relock(chat)
    if assignee and not _may_answer(assignee, chat):
        raise Refusal(_("%(name)s may not answer this conversation.") % {"name": assignee})
    if chat.assignee_id != (assignee.pk if assignee else None):
        chat.update(assignee=assignee, resolved_at=None)
        add_note(chat, str(assignee or ""), by=by, kind=Note.Kind.ASSIGNED)


@transaction.atomic
def change_labels(chat: Chat, *, add: Collection[Label] = (), remove: Collection[Label] = ()) -> None:
    relock(chat)
    chat.labels.remove(*remove)
    chat.labels.add(*add)


def _may_answer(user: User, chat: Chat) -> bool:
    reach = reach_of(user)
    return "channels_app.change_chat" in reach.permissions and reach.narrow(Chat.objects.filter(pk=chat.pk)).exists()


@transaction.atomic
def resolve_chat(chat: Chat, *, seen: int, by: User) -> None:
    """Close what waited for a person, and give the chat back. `seen` is the newest message on the person's screen."""
    relock(chat)
    if has_unseen(chat, seen):
        raise Conflict(_("A new message has just arrived. Read it before you resolve the conversation."))
    resolve(open_items(chat), by=by)
    chat.update(snoozed_until=None)
    give_back(chat, by=by)


def has_unseen(chat: Chat, seen: int) -> bool:
    written = chat.messages.filter(origin=Origin.CONTACT, is_private=False).exclude(kind=Kind.REACTION)
    return written.filter(pk__gt=seen).exists()


def give_back(chat: Chat, *, by: User) -> None:
    """Mark a locked chat as resolved, which returns it to the assistant."""
    if chat.silences.filter(reason__in=ENDED_BY_RESOLVING).delete()[0]:
        chat.update(resumed_at=timezone.now())
    mark_read(chat)
    if chat.resolved_at is None:
        add_note(chat, "", by=by, kind=Note.Kind.RESOLVED)
    chat.update(assignee=None, resolved_at=timezone.now())


def resolving_gives_back(chat: Chat, why: Silence | None) -> bool:
    """Whether the assistant would answer once the chat is resolved. `why` is its reason for silence now."""
    lasting = running_silences().filter(chat=chat).exclude(reason__in=ENDED_BY_RESOLVING)
    return why is None or (why.reason in ENDED_BY_RESOLVING and not lasting.exists())


def save_quick_reply(reply: QuickReply) -> None:
    reply.name = reply.name.lstrip("/ ")
    if not reply.name:
        raise Refusal(_("Write a word after the slash."), field="name")
    if QuickReply.objects.filter(name__iexact=reply.name).exclude(pk=reply.pk).exists():
        raise Conflict(_("Another quick reply has this shortcut."), field="name")
    reply.save()


def remove_quick_reply(reply: QuickReply) -> None:
    reply.delete()


def quick_replies_for(contact: Contact) -> list[tuple[str, str]]:
    """Each shortcut, with its text made out to this contact."""
    first_name = contact.name.partition(" ")[0]
    return [
        (reply.name, FIRST_NAME.sub(lambda found: first_name and found[1] + first_name, reply.text))
        for reply in QuickReply.objects.all()
    ]
