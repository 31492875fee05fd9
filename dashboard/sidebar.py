"""The sidebar's daily pages, and the links that Settings gathers. Both list only what the user may open."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.admin.try_it import may_try
from agents.models import AgentCall, Assistant, Document, MediaSettings, ModelUsage, UnansweredQuestion
from agents.voice.models import PhoneCall, Voice
from channels_app.instances.records import instances
from channels_app.models import Chat, Contact, Gateway, Instance, QuickReply, Template
from channels_app.models.traits import providers_with
from channels_app.outbound.approved_templates import instances_with_templates
from dashboard.checklist import may_set_up
from dashboard.reports.page import may_read
from privacy.models import AuditEntry, ContactRecord, PatientRecord, Retention
from scheduling.models import (
    AlertRecipient,
    Appointment,
    BookingPage,
    Broadcast,
    Connector,
    Coverage,
    HealthPlan,
    Holiday,
    Import,
    Location,
    MessageText,
    Patient,
    PatientField,
    Policy,
    Professional,
    ProfessionalCalendars,
    Rate,
    Rating,
    Resource,
    Service,
    TimeOff,
    WaitlistEntry,
    WebBooking,
    WorkingHours,
)
from scheduling.web.requests import staff_requests
from tenants.admin.attention import open_counts
from tenants.admin.pages import AdminRequest, admin_url
from tenants.models import (
    ApiKey,
    AttentionItem,
    Clinic,
    Delivery,
    FaqEntry,
    Install,
    Invitation,
    Label,
    Membership,
    OperatorKey,
    User,
    Webhook,
)
from tenants.scope import active_clinic

Item = dict[str, Any]


def sidebar(request: AdminRequest) -> list[Item]:
    groups = {"": _daily(request)} if active_clinic() else {}
    if request.user.is_superuser:
        groups[_("Operator")] = _operators(request)
    return [{"title": title, "items": list(filter(None, items))} for title, items in groups.items()]


def _listing(request: AdminRequest, model: type[Model], icon: str, **extra: Any) -> Item | None:
    if not admin.site.get_model_admin(model).has_view_permission(request):
        return None
    title = capfirst(model._meta.verbose_name_plural)
    return {"title": title, "icon": icon, "link": admin_url(model, "changelist"), **extra}


def _page(title: str, icon: str, name: str, *, may_open: bool = True) -> Item | None:
    return {"title": title, "icon": icon, "link": reverse(f"admin:{name}")} if may_open else None


def _daily(request: AdminRequest) -> list[Item | None]:
    """In the order of a working day."""
    listing = partial(_listing, request)
    visits_url, agenda_url = admin_url(Appointment, "changelist"), admin_url(Appointment, "agenda")
    has_calls = instances().filter(provider__in=providers_with(is_spoken=True)).exists()
    settings_url = reverse("admin:settings")
    gathered = [item["link"] for items in settings_groups(request).values() for item in items]
    return [
        _page(_("Today"), "today", "index"),
        listing(AttentionItem, "notifications", counts=open_counts()),
        listing(Chat, "forum", title=_("Inbox")),
        listing(PhoneCall, "call") if has_calls else None,
        listing(Appointment, "calendar_month", title=_("Agenda"), link=agenda_url),
        listing(Appointment, "list_alt", active=request.path.startswith(visits_url) and request.path != agenda_url),
        listing(WaitlistEntry, "hourglass_top"),
        listing(WebBooking, "how_to_reg") if staff_requests().exists() else None,
        listing(TimeOff, "beach_access"),
        listing(Patient, "person"),
        listing(Contact, "contacts"),
        listing(Broadcast, "campaign"),
        listing(Rating, "star") if Policy.current().asks_for_rating or Rating.objects.exists() else None,
        _page(_("Reports"), "bar_chart", "reports", may_open=may_read(request)),
        _page(_("Staff assistant"), "assistant", "staff_assistant"),
        _page(_("Try it"), "chat", "try_it", may_open=may_try(request)),
        {
            "title": _("Settings"),
            "icon": "settings",
            "link": settings_url,
            "active": request.path.startswith((settings_url, *gathered)),
        },
    ]


def settings_groups(request: AdminRequest) -> dict[str, list[Item]]:
    listing = partial(_listing, request)
    groups = {
        _("Clinic"): [
            _page(_("Set-up"), "checklist", "setup", may_open=may_set_up(request)),
            listing(Clinic, "home_health", title=_("Clinic"), link=_own_clinic_url()),
            listing(Membership, "group"),
            listing(Invitation, "person_add"),
            _page(_("Check-up"), "troubleshoot", "doctor", may_open=may_set_up(request)),
        ],
        _("Scheduling rules"): [
            listing(Professional, "stethoscope"),
            listing(WorkingHours, "date_range"),
            listing(Service, "medical_services"),
            listing(Holiday, "celebration"),
            listing(HealthPlan, "id_card"),
            listing(Coverage, "grid_on"),
            listing(Rate, "payments"),
            listing(Resource, "meeting_room"),
            listing(Location, "location_on"),
            listing(Policy, "rule"),
            listing(BookingPage, "language"),
            listing(MessageText, "edit_note"),
            listing(AlertRecipient, "campaign"),
        ],
        _("Patients"): [listing(PatientField, "list_alt_add"), listing(Label, "label")],
        _("Conversations"): [
            listing(Instance, "smartphone"),
            listing(Template, "verified") if instances_with_templates().exists() else None,
            listing(Assistant, "support_agent"),
            listing(MediaSettings, "mic"),
            listing(Voice, "phone_in_talk"),
            listing(FaqEntry, "quiz"),
            listing(Document, "description"),
            listing(UnansweredQuestion, "help"),
            listing(QuickReply, "bolt"),
            listing(AgentCall, "history"),
            listing(ModelUsage, "data_usage"),
        ],
        _("Privacy"): [
            listing(PatientRecord, "shield_person"),
            listing(ContactRecord, "contact_page"),
            listing(AuditEntry, "policy"),
            listing(Retention, "auto_delete", title=_("Retention and export")),
        ],
        _("Other systems"): [
            listing(Import, "upload_file"),
            listing(ProfessionalCalendars, "event_repeat"),
            listing(ApiKey, "key"),
            listing(Webhook, "webhook"),
            listing(Delivery, "outbox"),
            listing(Connector, "sync_alt"),
        ],
    }
    return {title: list(filter(None, items)) for title, items in groups.items() if any(items)}


def _operators(request: AdminRequest) -> list[Item | None]:
    listing = partial(_listing, request)
    elsewhere = (_own_clinic_url(), admin_url(Clinic, "usage"))
    is_on_clinics = request.path.startswith(admin_url(Clinic, "changelist")) and request.path not in elsewhere
    return [
        listing(Clinic, "domain", title=_("All clinics"), active=is_on_clinics),
        _page(_("Usage by month"), "receipt_long", "tenants_clinic_usage"),
        listing(User, "manage_accounts"),
        listing(Gateway, "hub"),
        listing(OperatorKey, "key"),
        listing(Install, "tune"),
    ]


def _own_clinic_url() -> str:
    clinic = active_clinic()
    return admin_url(Clinic, "change", clinic.pk) if clinic else ""
