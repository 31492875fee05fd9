from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from tenants.accounts.invitations import invite, mail_invitation, withdraw
from tenants.admin.accounts.staff import MemberForm
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.models import Invitation


class InvitationForm(forms.ModelForm):
    professional = MemberForm.declared_fields["professional"]


@admin.register(Invitation)
class InvitationAdmin(ServiceAdmin):
    form = InvitationForm
    list_display = ["email", "role", "invited_by", "expires_at", "choices"]
    list_display_links = None
    list_select_related = ["invited_by"]
    controls = ["choices"]
    ordering = ["-expires_at"]
    add_fieldsets = [(None, {"fields": ["email", "role", "professional"]})]
    fields = ["email", "role"]

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False

    def message_user(self, *args: Any, **kwargs: Any) -> None:
        """Show no "Saved." message: the page with the link already says what happened."""

    def save(self, request: AdminRequest, invitation: Invitation, form: Any = None) -> HttpResponse:
        link = invite(invitation, by=request.user)

        def send() -> None:
            if mail_invitation(invitation, link):
                messages.success(request, _("The invitation was sent by e-mail."))
            else:
                messages.warning(request, _("No e-mail could be sent. Copy the link and send it yourself."))

        transaction.on_commit(send)
        context = {"title": invitation.email, "opts": self.opts, "link": link}
        return render_page(request, "admin/accounts/invited.html", then=admin_url(Invitation, "changelist"), **context)

    @button(_("Send a new link"), "forward_to_inbox", verb="add")
    def renew(self, request: AdminRequest, invitation: Invitation) -> HttpResponse:
        return self.save(request, invitation)

    @button(_("Withdraw"), "delete", verb="delete", warning=_("The invitation's link stops working."))
    def withdraw(self, request: AdminRequest, invitation: Invitation) -> None:
        withdraw(invitation)

    @admin.display(description="")
    def choices(self, invitation: Invitation) -> str:
        return self.row_buttons(invitation, "renew", "withdraw")
