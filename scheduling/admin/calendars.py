"""The clinic's Google account, each professional's calendars and feed, and the changes made in Google."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from common.errors import Refusal
from common.text import digest_of
from scheduling.calendars import account as accounts
from scheduling.calendars import feed, links, outside_edits
from scheduling.calendars.errors import GoogleError, Problem
from scheduling.calendars.google import Google
from scheduling.calendars.transport import is_set_up
from scheduling.models import GoogleAccount, LinkedCalendar, MirroredEvent, ProfessionalCalendars
from scheduling.wording import spoken_time
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import STATE_PARAMETER, button, drawn_by_its_page, switch, wants_on
from tenants.admin.lists import lines, link, tag
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.stale import CHANGED_MEANWHILE

SESSION_KEY = "google_attempt"
LISTING_SECONDS = 8


def overview_url() -> str:
    return admin_url(ProfessionalCalendars, "changelist")


def redirect_uri() -> str:
    return settings.PUBLIC_BASE_URL + admin_url(GoogleAccount, "callback")


def has_feed(professional: ProfessionalCalendars) -> bool:
    return hasattr(professional, "feed")


def status_of(calendar: LinkedCalendar) -> str:
    return str(Problem(calendar.problem).label) if calendar.problem else ""


@admin.register(GoogleAccount)
class GoogleAccountAdmin(ListOnlyAdmin):
    """The Google account has no page of its own: it is shown above the professionals' calendars."""

    def landing_url(self, pk: int) -> str:
        return overview_url()

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(overview_url())

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.landing_url(self.row_or_404(request, object_id).pk))

    def extra_pages(self) -> list[URLPattern]:
        return [
            self.page_path("connect/", "connect", require_POST(self._connect)),
            self.page_path("callback/", "callback", self._callback),
            self.page_path("full-names/", "full_names", require_POST(self._set_full_names)),
        ]

    def has_view_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return self.may(request, "change")

    def _connect(self, request: AdminRequest) -> HttpResponse:
        try:
            consent_page, request.session[SESSION_KEY] = accounts.start_connecting(redirect_uri())
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(overview_url())
        return redirect(consent_page)

    def _callback(self, request: AdminRequest) -> HttpResponse:
        attempt = request.session.pop(SESSION_KEY, None)
        try:
            accounts.finish_connecting(attempt, state=request.GET.get("state", ""), code=request.GET.get("code", ""))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, _("Google is connected. Open a professional to choose their calendars."))
        return redirect(overview_url())

    def _set_full_names(self, request: AdminRequest) -> HttpResponse:
        accounts.show_full_names(wants_on(request))
        messages.success(request, _("Saved."))
        return redirect(overview_url())

    @button(
        _("Disconnect"),
        "link_off",
        shown_if=lambda account: account.state != GoogleAccount.State.DISCONNECTED,
        warning=_(
            "Appointments stop going to Google, and its busy times stop blocking offers. "
            "Events that are already there stay, and are no longer updated."
        ),
    )
    def disconnect(self, request: AdminRequest, account: GoogleAccount) -> None:
        if accounts.disconnect(account):
            messages.success(request, _("Google is disconnected."))
        else:
            advice = _("Disconnected here, but Google could not be told. Remove the access in your Google account too.")
            messages.warning(request, advice)


def _links_digest(linked: Iterable[LinkedCalendar]) -> str:
    return digest_of(repr(sorted((each.google_id, each.gets_appointments) for each in linked)))


@admin.register(ProfessionalCalendars)
class CalendarsAdmin(ListOnlyAdmin):
    list_display = ["name", "appointments_go_to", "also_blocked_by", "subscription"]
    list_before_template = "admin/calendars/account.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[ProfessionalCalendars]:
        return super().get_queryset(request).select_related("feed").prefetch_related("calendars")

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        account, label = accounts.google_account(), _("Show the patient's full name and phone")
        context = {
            "title": _("Calendars"),
            "account": account,
            "is_set_up": is_set_up(),
            "redirect_uri": redirect_uri(),
            "disconnect": self.admin_site.get_model_admin(GoogleAccount).buttons["disconnect"].render(account),
            "full_names": switch(admin_url(GoogleAccount, "full_names"), is_on=account.full_names, label=label),
            "full_names_label": label,
            "waiting": MirroredEvent.objects.filter(due_at__isnull=False).count(),
        }
        return super().changelist_view(request, context)

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Replaces Django's form view, which would hold a transaction open while Google answers."""
        professional, account = self.row_or_404(request, object_id), accounts.google_account()
        if request.method == "POST":
            return self._choose(request, account, professional)
        linked = professional.calendars.all()
        context: dict[str, Any] = {
            "account": account,
            "linked": [(calendar, status_of(calendar)) for calendar in linked],
            "appointments": next((each.google_id for each in linked if each.gets_appointments), ""),
            "busy": [each.google_id for each in linked if not each.gets_appointments],
            "state": _links_digest(linked),
            "has_feed": has_feed(professional),
            "buttons": {name: each.render(professional) for name, each in self.buttons.items()},
        }
        if account.is_connected:
            try:
                context["calendars"] = links.likely_first(Google(account, LISTING_SECONDS).calendars(), professional)
            except GoogleError as error:
                context["problem"] = str(error)
            else:
                context["has_calendar"] = any(each.id == context["appointments"] for each in context["calendars"])
        page = {"title": professional.name, "opts": self.opts, "original": professional}
        return render_page(request, "admin/calendars/professional.html", **page, **context)

    def _choose(self, request: AdminRequest, account: GoogleAccount, professional: Any) -> HttpResponse:
        if not self.may(request, "change"):
            raise PermissionDenied
        chosen, busy = request.POST.get("appointments", ""), request.POST.getlist("busy")
        try:
            if request.POST.get(STATE_PARAMETER) not in (None, _links_digest(professional.calendars.all())):
                raise Refusal(CHANGED_MEANWHILE)
            links.choose_calendars(account, professional, appointments=chosen, busy=busy)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.path)
        messages.success(request, _("Saved."))
        return redirect(overview_url())

    @button(_("Create a dedicated calendar"), "calendar_add_on", done=_("Appointments now go to their own calendar."))
    def create(self, request: AdminRequest, professional: ProfessionalCalendars) -> None:
        links.create_calendar(accounts.google_account(), professional)

    @button(
        _("Stop using Google"),
        "link_off",
        shown_if=lambda professional: bool(professional.calendars.all()),
        warning=_("Upcoming appointments are removed from Google, and its busy times stop blocking offers."),
    )
    def clear(self, request: AdminRequest, professional: ProfessionalCalendars) -> None:
        links.clear_calendars(professional)

    @button(_("Make an address"), "rss_feed", shown_if=lambda professional: not has_feed(professional))
    def issue_feed(self, request: AdminRequest, professional: ProfessionalCalendars) -> HttpResponse:
        secrets = {_("Address to subscribe to"): feed.issue_feed(professional, by=request.user)}
        return self.show_once(request, professional.name, secrets, self.landing_url(professional.pk))

    @button(
        _("Revoke the address"),
        "block",
        shown_if=has_feed,
        warning=_("Apps that subscribe to it get no more updates. You can make a new address afterwards."),
    )
    def revoke_feed(self, request: AdminRequest, professional: ProfessionalCalendars) -> HttpResponse:
        feed.revoke_feed(professional)
        return redirect(self.landing_url(professional.pk))

    @admin.display(description=_("appointments go to"))
    def appointments_go_to(self, professional: ProfessionalCalendars) -> str:
        calendar = next((each for each in professional.calendars.all() if each.gets_appointments), None)
        if calendar is None:
            return link(self.landing_url(professional.pk), _("Choose"))
        return lines(calendar.name, status_of(calendar))

    @admin.display(description=_("also blocked by"))
    def also_blocked_by(self, professional: ProfessionalCalendars) -> str | None:
        others = [each for each in professional.calendars.all() if not each.gets_appointments]
        problems = " ".join(sorted({status_of(each) for each in others}))
        return lines(", ".join(each.name for each in others), problems) if others else None

    @admin.display(description=_("iCalendar feed"))
    def subscription(self, professional: ProfessionalCalendars) -> str | None:
        return tag(_("Active"), "good") if has_feed(professional) else None


@admin.register(MirroredEvent)
class GoogleChangesAdmin(ListOnlyAdmin):
    """Events moved or deleted in Google. Staff reach them from their needs-attention items."""

    def get_queryset(self, request: AdminRequest) -> QuerySet[MirroredEvent]:
        return super().get_queryset(request).select_related("appointment__patient", "appointment__professional")

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:tenants_attentionitem_changelist")

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        event = self.row_or_404(request, object_id)
        page = {"title": str(event), "opts": self.opts, "original": event}
        return render_page(request, "admin/calendars/change.html", **page, outcome=outside_edits.describe(event))

    @button(_("Accept"), "check", shown_if=drawn_by_its_page)
    def accept(self, request: AdminRequest, event: MirroredEvent) -> None:
        moved_to = event.moved_to
        outside_edits.accept(event, by=request.user)
        done = _("The visit is now on %(time)s.") % {"time": spoken_time(moved_to)} if moved_to else None
        messages.success(request, done or _("The visit is cancelled."))

    @button(_("Undo in Google"), "undo", shown_if=drawn_by_its_page, done=_("The event goes back to the visit's time."))
    def undo(self, request: AdminRequest, event: MirroredEvent) -> None:
        outside_edits.undo(event, by=request.user)
