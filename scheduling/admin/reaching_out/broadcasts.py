"""Writing a message to a list, previewing it, and following what comes of it."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils import formats
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from channels_app.outbound.routes import best_instance
from common.text import whole_number
from scheduling.admin.reaching_out.wording import WordingForm, route_in
from scheduling.broadcasts.feeding import why_waiting
from scheduling.broadcasts.preview import preview_of
from scheduling.broadcasts.records import start_broadcast, stop_broadcast
from scheduling.broadcasts.results import results_of
from scheduling.models import Broadcast, Professional
from scheduling.notices import texts
from tenants.accounts.forms import showing_refusals
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest, render_page
from tenants.admin.repeats import is_repeat
from tenants.models import Label

CONDITIONS = ["day", "professional", "months_away", "label"]
SETTINGS = ["asks", "per_day"]
FIGURES = {
    "sent": _("Messages sent"),
    "delivered": _("Messages delivered"),
    "answered": _("People who answered"),
    "booked": _("People who booked"),
    "waiting": _("Still to go"),
    "not_sent": _("Failed or withdrawn"),
}
TONES = {Broadcast.State.FINISHED: "good", Broadcast.State.STOPPED: "plain"}
PAGE = 50


def _conditions_of(broadcast: Broadcast) -> str:
    values = {name: getattr(broadcast, name) for name in CONDITIONS}
    labels = {name: getattr(Broadcast, name).field.verbose_name for name in CONDITIONS}
    return " · ".join(f"{labels[name]}: {formats.localize(value)}" for name, value in values.items() if value)


@admin.register(Broadcast)
class BroadcastAdmin(ServiceAdmin):
    list_display = ["message", "who", "created_at", "standing"]
    ordering = ["-pk"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Broadcast]:
        return super().get_queryset(request).select_related("instance", "professional", "label", "created_by")

    def extra_pages(self) -> list[URLPattern]:
        return [self.row_path("live", self._live)]

    @admin.display(description=_("message"))
    def message(self, broadcast: Broadcast) -> str:
        return str(broadcast)

    @admin.display(description=_("patients"))
    def who(self, broadcast: Broadcast) -> str:
        return _conditions_of(broadcast)

    @admin.display(description=_("status"))
    def standing(self, broadcast: Broadcast) -> str:
        tone = "bad" if broadcast.problem else TONES.get(Broadcast.State(broadcast.state), "warn")
        return tag(broadcast.get_state_display(), tone)

    @button(_("Stop sending"), "stop_circle", shown_if=lambda broadcast: broadcast.is_running)
    def stop(self, request: AdminRequest, broadcast: Broadcast) -> HttpResponse:
        stop_broadcast(broadcast)
        return redirect(self.landing_url(broadcast.pk))

    # Writing one

    def add_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.may(request, "add"):
            raise PermissionDenied
        context: dict[str, Any] = {"title": _("Message a list"), "opts": self.opts}
        if (usual := best_instance()) is None:
            return render_page(request, "admin/reaching_out/broadcast_form.html", **context)
        route = route_in(request, usual)
        form = WordingForm(route.template, request.POST if request.method == "POST" else None)
        form.fields.update({name: self._field(request, name) for name in [*CONDITIONS, *SETTINGS]})
        if form.is_valid():
            with showing_refusals(form):
                text, template = form.wording()
                values = {name: form.cleaned_data[name] for name in [*CONDITIONS, *SETTINGS]}
                broadcast = Broadcast(instance=route.number, text=text, template=template, **values)
                # Only what was previewed is sent: after an edit, the preview is shown again.
                seen = repr([route.number.pk, text, [request.POST.get(name) for name in values]])
                context["digest"] = salted_hmac("broadcast", seen, algorithm="sha256").hexdigest()
                if request.POST.get("send") == context["digest"]:
                    return self._start(request, broadcast)
                if "send" in request.POST:
                    form.add_error(None, gettext("Nothing was sent, since you changed it. Check the new preview."))
                context["preview"] = preview_of(broadcast)
        context.update(form=form, route=route, placeholders=texts.spelled(texts.ALWAYS))
        context.update(conditions=[form[name] for name in CONDITIONS], settings=[form[name] for name in SETTINGS])
        return render_page(request, "admin/reaching_out/broadcast_form.html", **context)

    def _field(self, request: AdminRequest, name: str) -> forms.Field:
        column: Any = Broadcast._meta.get_field(name)
        if rows := {"professional": Professional, "label": Label}.get(name):
            return column.formfield(queryset=rows.objects.order_by("name"), widget=widgets.UnfoldAdminSelectWidget)
        field = self.formfield_for_dbfield(column, request)
        field.validators += column.validators
        return field

    @transaction.atomic
    def _start(self, request: AdminRequest, broadcast: Broadcast) -> HttpResponse:
        if is_repeat(request):
            return self._already_done(request)
        return redirect(self.landing_url(start_broadcast(broadcast, by=request.user).pk))

    # Following one

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        broadcast = self.row_or_404(request, object_id)
        context = {"title": str(broadcast), "opts": self.opts, "conditions": _conditions_of(broadcast)}
        page = "admin/reaching_out/broadcast.html"
        return render_page(request, page, **context, **self._results(request, broadcast))

    def _live(self, request: AdminRequest, broadcast: Broadcast) -> HttpResponse:
        return TemplateResponse(request, "admin/reaching_out/results.html", self._results(request, broadcast))

    def _results(self, request: AdminRequest, broadcast: Broadcast) -> dict[str, Any]:
        results = results_of(broadcast)
        counts = {**{name: getattr(results, name) for name in FIGURES}, "left_out": sum(results.left_out.values())}
        shown = request.GET.get("show", "") if request.GET.get("show") in counts else "sent"
        page = min(max(whole_number(request.GET.get("page", "")), 1), counts[shown] // PAGE + 1)
        people = results.people(shown).select_related("patient", "message").order_by("pk")
        return {
            "broadcast": broadcast,
            "standing": self.standing(broadcast),
            "waits_for": broadcast.is_running and results.waiting and why_waiting(broadcast),
            "stop": self.may(request, "change") and self.buttons["stop"].render(broadcast),
            "figures": [(name, label, counts[name]) for name, label in FIGURES.items()],
            "left_out": results.left_out,
            "shown": shown,
            "shown_label": FIGURES.get(shown, _("Left out")),
            "people": people[(page - 1) * PAGE : page * PAGE] if counts[shown] else (),
            "previous": page - 1,
            "following": page + 1 if page * PAGE < counts[shown] else 0,
        }
