"""The checklist that takes a new clinic from empty to its first booking."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.presets import apply_preset, preset_choices, presets_in_use, remove_preset, services_brought_by
from channels_app.models import ConnectionState, Instance
from channels_app.outbound.routes import texting_instances
from common.errors import Refusal
from scheduling.backends import agenda_for
from scheduling.catalog.records import is_unused
from scheduling.models import Appointment, Location, Professional, Service, Source
from scheduling.payments.pricing import private_prices
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.models import Clinic, Invitation, Membership, OpeningHours
from tenants.scope import current_clinic


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    advice: str
    url: str
    is_done: bool


def may_set_up(request: AdminRequest) -> bool:
    return request.user.has_perm("tenants.change_clinic")


def steps() -> list[Step]:
    clinic, instance = current_clinic(), texting_instances().first()
    back = f"?back={reverse('admin:setup')}"
    working = Professional.objects.filter(active=True)
    working = working.filter(hours__isnull=False) if agenda_for().keeps_our_hours else working
    services = Service.objects.filter(active=True)
    has_address = bool(clinic.address) or Location.objects.exclude(address="").exists()
    return [
        Step(
            "preset",
            _("Choose your kind of practice"),
            _("It brings services and rules that you can change."),
            "",
            Service.objects.exists(),
        ),
        Step(
            "professional",
            _("Add a professional and their hours"),
            _("Patients are offered these hours."),
            admin_url(Professional, "add") + back,
            working.exists(),
        ),
        Step(
            "services",
            _("Check the services"),
            _("Set their length and price, and who offers each."),
            admin_url(Service, "changelist"),
            bool(private_prices(list(services)) or (services and clinic.prices))
            and not services.exclude(pk__in=working.filter(services__active=True).values("services")).exists(),
        ),
        Step(
            "try-it",
            _("Book a test visit"),
            _("Write as a patient would. Nobody real is contacted."),
            reverse("admin:try_it"),
            Appointment.objects.filter(source=Source.ASSISTANT).exists(),
        ),
        Step(
            "clinic",
            _("Give the address, the desk's hours and your phone"),
            _("Patients are told the first two, and urgent alerts go to the last."),
            admin_url(Clinic, "change", clinic.pk) + back,
            has_address and bool(clinic.owner_phone or clinic.on_call_phone) and OpeningHours.objects.exists(),
        ),
        Step(
            "number",
            _("Connect WhatsApp"),
            _("Add the number, and scan its QR code with the clinic's phone."),
            admin_url(Instance, "connection", instance.pk) if instance else admin_url(Instance, "add"),
            texting_instances().filter(state=ConnectionState.OPEN).exists(),
        ),
        Step(
            "staff",
            _("Invite your staff"),
            _("Each person gets their own log-in and role."),
            admin_url(Invitation, "add"),
            Membership.objects.count() > 1 or Invitation.objects.filter(expires_at__gt=timezone.now()).exists(),
        ),
    ]


def page(request: AdminRequest) -> HttpResponse:
    in_use = dict(presets_in_use())
    unwanted = request.GET.get("remove", "")
    if request.method == "POST":
        try:
            if unwanted:
                remove_preset(unwanted)
            else:
                apply_preset(request.POST.get("preset", ""))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(request.path)
    if unwanted in in_use:
        services = [(service, is_unused(service)) for service in services_brought_by(unwanted)]
        return render_page(request, "admin/remove_preset.html", title=in_use[unwanted], services=services)
    listed = steps()
    context = {"steps": listed, "done": sum(step.is_done for step in listed), "presets": preset_choices()}
    return render_page(
        request,
        "admin/setup.html",
        title=_("Set-up"),
        next_step=next((step for step in listed if not step.is_done), None),
        presets_in_use=in_use,
        **context,
    )
