from django.http import HttpResponse
from django.utils.translation import gettext as _

from operations.doctor.clinic import examine_clinic
from operations.doctor.install import examine_install
from tenants.admin.pages import AdminRequest, render_page

WORST_FIRST = ["bad", "warn", "good"]


def page(request: AdminRequest) -> HttpResponse:
    """The checks call providers and the model, so they run on a POST."""
    findings = [*examine_install(), *examine_clinic()] if request.method == "POST" else []
    findings.sort(key=lambda finding: WORST_FIRST.index(finding.level))
    return render_page(request, "admin/doctor.html", title=_("Check-up"), findings=findings)
