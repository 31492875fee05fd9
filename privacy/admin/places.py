"""Saying where a passage is, and why one stays."""

from typing import Any

from django.contrib import admin
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Chat, Media, Message, Note
from privacy.erasure.passages import Reason
from tenants.admin.pages import admin_url

REASONS: dict[Reason | None, StrOrPromise] = {
    Reason.CHOSEN: _("You chose to keep it."),
    Reason.NAMESAKE: _("Someone else here has the same name, so it may be about them."),
    Reason.OWN_RECORD: _("It is another record's own name or number."),
    Reason.FILE: _("The file is in someone else's conversation. Its text here is blanked, and the file is as it was."),
    Reason.SHARED_PHONE: _("The phone stays for the other patients who share it."),
    Reason.IN_USE: _("It could not be blanked. Change it by hand."),
}
PLACES = {Message: _("A message"), Note: _("A note in a conversation"), Media: _("A file")}
CHAT_OF = {Message: "chat", Note: "chat", Media: "message__chat"}


def has_a_page(model: Any) -> bool:
    """Other tables are Balcão's working copies, which mean nothing to staff."""
    return model in PLACES or admin.site.is_registered(model)


def place_of(model: Any, field: str) -> str:
    if model in PLACES or not has_a_page(model):
        return str(PLACES.get(model, _("A working copy of Balcão's")))
    label = model._meta.get_field(field)._verbose_name
    return capfirst(f"{model._meta.verbose_name}: {label}" if label else model._meta.verbose_name)


def url_of(model: Any, pk: int) -> str:
    if model in CHAT_OF:
        chat = model.objects.filter(pk=pk).values_list(CHAT_OF[model], flat=True).first()
        return admin_url(Chat, "change", chat) if chat else ""
    return admin_url(model, "change", pk) if has_a_page(model) else ""
