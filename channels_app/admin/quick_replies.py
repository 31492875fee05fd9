from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from channels_app.conversations.inbox import remove_quick_reply, save_quick_reply
from channels_app.models import QuickReply
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest


@admin.register(QuickReply)
class QuickReplyAdmin(ServiceAdmin):
    list_display = ["name", "text"]
    search_fields = ["name", "text"]
    fields = ["name", "text"]

    def save(self, request: AdminRequest, reply: QuickReply, form: forms.ModelForm) -> None:
        save_quick_reply(reply)

    @button(_("Remove"), "delete", verb="delete", warning=_("It will no longer be offered in the reply box."))
    def remove(self, request: AdminRequest, reply: QuickReply) -> None:
        remove_quick_reply(reply)
