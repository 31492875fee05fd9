"""The one page that gathers everything which is set up once and seldom changed."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from dashboard.sidebar import settings_groups
from tenants.admin.pages import AdminRequest, render_page


def page(request: AdminRequest) -> HttpResponse:
    return render_page(request, "admin/settings.html", title=_("Settings"), groups=settings_groups(request))
