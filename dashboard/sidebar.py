"""The sidebar, in the order of a working day. It lists only what the user may open."""

from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.admin.try_it import may_try
from agents.models import AgentCall, Assistant, MediaSettings, ModelUsage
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
    Connector,
    HealthPlan,
    Holiday,
    Import,
    Location,
    MessageText,
    Patient,
    Policy,
    Professional,
    ProfessionalCalendars,
    Rate,
    Resource,
    Service,
    TimeOff,
    WaitlistEntry,
)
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
    Membership,
    User,
    Webhook,
)
from tenants.scope import active_clinic

Item = dict[str, Any]


def sidebar(request: AdminRequest) -> list[Item]:
    clinic = active_clinic()

    def listing(model: type[Model], icon: str, **extra: Any) -> Item | None:
        if not admin.site.get_model_admin(model).has_view_permission(request):
            return None
        title = capfirst(model._meta.verbose_name_plural)
        return {"title": title, "icon": icon, "link": admin_url(model, "changelist"), **extra}

    groups: dict[str, list[Item | None]] = {}
    settings_url = clinic and admin_url(Clinic, "change", clinic.pk)
    visits_url, agenda_url = admin_url(Appointment, "changelist"), admin_url(Appointment, "agenda")
    if clinic:
        groups[""] = [
            {"title": _("Today"), "icon": "today", "link": reverse("admin:index")},
            {"title": _("Staff assistant"), "icon": "assistant", "link": reverse("admin:staff_assistant")},
            listing(AttentionItem, "notifications", counts=open_counts()),
            listing(Chat, "forum", title=_("Inbox")),
            listing(PhoneCall, "call")
            if instances().filter(provider__in=providers_with(is_spoken=True)).exists()
            else None,
            listing(Appointment, "calendar_month", title=_("Agenda"), link=agenda_url),
            listing(Appointment, "list_alt", active=request.path.startswith(visits_url) and request.path != agenda_url),
            listing(WaitlistEntry, "hourglass_top"),
            listing(Patient, "person"),
            listing(Contact, "contacts"),
            {"title": _("Reports"), "icon": "bar_chart", "link": reverse("admin:reports")}
            if may_read(request)
            else None,
            {"title": _("Try it"), "icon": "chat", "link": reverse("admin:try_it")} if may_try(request) else None,
        ]
        groups[_("Scheduling rules")] = [
            listing(Professional, "stethoscope"),
            listing(Service, "medical_services"),
            listing(TimeOff, "beach_access"),
            listing(Holiday, "celebration"),
            listing(HealthPlan, "id_card"),
            listing(Rate, "payments"),
            listing(Resource, "meeting_room"),
            listing(Location, "location_on"),
            listing(Policy, "rule"),
            listing(MessageText, "edit_note"),
            listing(AlertRecipient, "campaign"),
        ]
        groups[_("Settings")] = [
            {"title": _("Set-up"), "icon": "checklist", "link": reverse("admin:setup")}
            if may_set_up(request)
            else None,
            listing(Clinic, "home_health", title=_("Clinic"), link=settings_url),
            listing(Instance, "smartphone"),
            listing(Template, "verified") if instances_with_templates().exists() else None,
            listing(Assistant, "support_agent"),
            listing(MediaSettings, "mic"),
            listing(Voice, "phone_in_talk"),
            listing(FaqEntry, "quiz"),
            listing(QuickReply, "bolt"),
            listing(Membership, "group"),
            listing(Invitation, "person_add"),
            listing(AgentCall, "history"),
            listing(ModelUsage, "data_usage"),
            {"title": _("Check-up"), "icon": "troubleshoot", "link": reverse("admin:doctor")}
            if may_set_up(request)
            else None,
        ]
        groups[_("Privacy")] = [
            listing(PatientRecord, "shield_person"),
            listing(ContactRecord, "contact_page"),
            listing(AuditEntry, "policy"),
            listing(Retention, "auto_delete", title=_("Retention and export")),
        ]
        groups[_("Other systems")] = [
            listing(Import, "upload_file"),
            listing(ProfessionalCalendars, "event_repeat"),
            listing(ApiKey, "key"),
            listing(Webhook, "webhook"),
            listing(Delivery, "outbox"),
            listing(Connector, "sync_alt"),
        ]
    if request.user.is_superuser:
        is_on_clinics = request.path.startswith(admin_url(Clinic, "changelist")) and request.path != settings_url
        groups[_("Operator")] = [
            listing(Clinic, "domain", title=_("All clinics"), active=is_on_clinics),
            listing(User, "manage_accounts"),
            listing(Gateway, "hub"),
            listing(Install, "tune"),
        ]
    return [{"title": title, "items": list(filter(None, items))} for title, items in groups.items()]
