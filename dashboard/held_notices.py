"""The button in the banner that every page shows after a restore."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from scheduling.notices.release import release_notices
from tenants.accounts.roles import reach_of
from tenants.admin.pages import AdminRequest
from tenants.models import User


def may_release(user: User) -> bool:
    """Whoever can correct the whole agenda. A professional sees only their own part of it."""
    reach = reach_of(user)
    return "scheduling.change_appointment" in reach.permissions and reach.only_professional is None


@require_POST
def release(request: AdminRequest) -> HttpResponse:
    if release_notices(by=request.user):
        messages.success(request, _("Reminders and notices are going out again."))
    else:
        messages.info(request, _("Reminders and notices had already been released."))
    return redirect("admin:index")
