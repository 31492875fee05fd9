"""The base of every model's admin. It writes only through services, and shows their refusals."""

from collections.abc import Callable
from functools import cached_property, partial
from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import ShowFacets
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.http import Http404, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html, format_html_join
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin

from common.errors import Refusal
from common.round_trips import with_round_trips
from common.text import whole_number
from tenants.accounts.acting import row_opened
from tenants.accounts.roles import reach_of, within_role
from tenants.admin.buttons import STATE_PARAMETER, Button
from tenants.admin.fields import FIELD_OVERRIDES
from tenants.admin.lists import FilterAboveList
from tenants.admin.pages import AdminRequest, admin_url, guarded, render_page
from tenants.admin.paging import NearPaginator
from tenants.admin.repeats import forget_submission, forgotten_if_it_fails, is_repeat
from tenants.admin.stale import CHANGED_MEANWHILE, MergingForm
from tenants.scope import active_clinic


class ServiceAdmin(ModelAdmin):
    """A subclass with a form writes `save`. Anything else that changes a row is a `@button`."""

    # The operator's own pages work with no clinic in scope.
    needs_clinic = True
    actions = None
    warn_unsaved_form = True
    list_per_page = 50
    show_full_result_count = False
    show_facets = ShowFacets.NEVER
    list_before_template = "admin/parts/tabs.html"
    formfield_overrides = FIELD_OVERRIDES
    # Columns and fields that hold buttons, which those who may change nothing are not shown.
    controls: list[str] = []

    def save(self, request: AdminRequest, row: Any, form: forms.ModelForm) -> HttpResponse | None:
        """Hand `row`, which holds the form's values, to its service. May return the page to show next."""
        raise PermissionDenied

    def page_context(self, request: AdminRequest, row: Any) -> dict[str, Any]:
        """What a saved row's page shows besides its form."""
        return {}

    def landing_url(self, pk: int) -> str:
        """Where a needs-attention item about this row leads."""
        return admin_url(self.model, "change", pk)

    def choice_label(self, row: Any) -> str:
        """How an autocomplete names the row."""
        return str(row)

    def state_of(self, row: Any) -> str:
        """What a button's user relied on. If it has changed since their page was drawn, the button does nothing."""
        return ""

    # Permissions

    def may(self, request: AdminRequest, verb: str) -> bool:
        if self.needs_clinic and active_clinic() is None:
            return False
        return request.user.has_perm(f"{self.opts.app_label}.{verb}_{self.opts.model_name}")

    def has_view_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return self.may(request, "view")

    def has_add_permission(self, request: AdminRequest) -> bool:
        return self.may(request, "add")

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return self.may(request, "change")

    def has_delete_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False  # Django's own deletion would go around the services

    def get_queryset(self, request: AdminRequest) -> models.QuerySet[Any]:
        return within_role(request.user, super().get_queryset(request))

    def get_paginator(
        self, request: AdminRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> NearPaginator:
        return NearPaginator(queryset, per_page, request.GET)

    def formfield_for_foreignkey(self, db_field: models.Field, request: AdminRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_foreignkey(db_field, request, **kwargs)
        field.queryset = within_role(request.user, field.queryset)
        return field

    def get_list_filter(self, request: AdminRequest) -> list[Any]:
        has_one_agenda = reach_of(request.user).only_professional is not None
        return [name for name in self.list_filter if not (has_one_agenda and name == "professional")]

    def get_changelist_instance(self, request: AdminRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        changelist.has_filters = not all(isinstance(spec, FilterAboveList) for spec in changelist.filter_specs)
        return changelist

    def get_list_display(self, request: AdminRequest) -> list[str]:
        return self.usable(request, self.list_display)

    def get_fields(self, request: AdminRequest, obj: Any = None) -> list[Any]:
        return self.usable(request, super().get_fields(request, obj))

    def usable(self, request: AdminRequest, names: list[str]) -> list[str]:
        return [name for name in names if name not in self.controls or self.may(request, "change")]

    # Addresses

    def get_urls(self) -> list[URLPattern]:
        buttons = [self.row_path(name, partial(self._press, button)) for name, button in self.buttons.items()]
        patterns = [*self.extra_pages(), *buttons, *super().get_urls()]
        for pattern in patterns:
            pattern.callback = guarded(pattern.callback, self.has_view_permission, needs_clinic=self.needs_clinic)
        return patterns

    def extra_pages(self) -> list[URLPattern]:
        return []

    def page_path(self, route: str, name: str, view: Callable[..., HttpResponseBase]) -> URLPattern:
        url_name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        return path(route, self.admin_site.admin_view(view), name=url_name)

    def row_path(self, name: str, view: Callable[[AdminRequest, Any], HttpResponse]) -> URLPattern:
        def with_row(request: AdminRequest, pk: int) -> HttpResponse:
            return view(request, self.row_or_404(request, pk))

        return self.page_path(f"<int:pk>/{name.replace('_', '-')}/", name, with_row)

    def get_object(self, request: AdminRequest, *args: Any, **kwargs: Any) -> Any:
        row = super().get_object(request, *args, **kwargs)
        if row is not None and request.method == "GET":
            row_opened.send(type(row), instance=row)
        return row

    def row_or_404(self, request: AdminRequest, pk: int | str) -> Any:
        row = self.get_object(request, str(pk))
        if row is None:
            raise Http404
        return row

    def _get_obj_does_not_exist_redirect(self, *args: Any) -> HttpResponse:
        raise Http404

    # Buttons

    @cached_property
    def buttons(self) -> dict[str, Button]:
        members = (member for cls in reversed(type(self).__mro__) for member in vars(cls).values())
        found = (getattr(member, "button", None) for member in members)
        return {button.name: button for button in found if isinstance(button, Button)}

    def row_buttons(self, row: models.Model, *names: str) -> str:
        """A list's cell with those of these buttons that apply to the row."""
        offered = format_html_join("", "{}", ([self.buttons[name].render(row, self.state_of(row))] for name in names))
        return format_html('<span class="b-row b-actions">{}</span>', offered)

    def _press(self, button: Button, request: AdminRequest, row: models.Model) -> HttpResponse:
        """Runs outside any transaction, so a button may use the network."""
        if not self.may(request, button.verb):
            raise PermissionDenied
        row_url = self.landing_url(row.pk)
        if request.method != "POST" and not button.warning:
            return HttpResponseNotAllowed(["POST"])
        if is_repeat(request):
            return self._already_done(request)
        seen = request.GET.get(STATE_PARAMETER)
        if seen is not None and not (button.shown_if(row) and seen == self.state_of(row)):
            messages.warning(request, CHANGED_MEANWHILE)
            return self.go_back(request, row_url)
        if request.method != "POST":
            context = {"title": button.label, "opts": self.opts, "original": row, "button": button}
            context["back"] = self.go_back(request, row_url)["Location"]
            return render_page(request, "admin/confirm.html", **context)
        try:
            with forgotten_if_it_fails(request):
                answer = getattr(self, button.name)(request, row)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(row_url)
        if button.done:
            messages.success(request, str(button.done))
        return answer or self.go_back(request)

    def go_back(self, request: AdminRequest, otherwise: str = "") -> HttpResponse:
        """To the page that the button was on, or the one that led there, such as the agenda."""
        ours = filter(_is_ours, [request.POST.get("next", ""), request.GET.get("back", "")])
        return redirect(next(ours, otherwise or admin_url(self.model, "changelist")))

    def _already_done(self, request: AdminRequest) -> HttpResponse:
        messages.info(request, _("This was sent twice, and done only once."))
        return self.go_back(request)

    def show_once(self, request: AdminRequest, title: str, secrets: dict[Any, str], then: str = "") -> HttpResponse:
        context = {"title": title, "opts": self.opts, "secrets": secrets}
        then = then or admin_url(self.model, "changelist")
        return render_page(request, "admin/shown_once.html", then=then, **context)

    # Forms

    def changeform_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, *args, **kwargs)
        try:
            response = self._submit(request, *args, **kwargs)
        except Refusal as refusal:
            # The save was rolled back. Process the same input again, so that the form shows the refusal as its error.
            request.refusal = refusal
            return super().changeform_view(request, *args, **kwargs)
        back = request.GET.get("back", "")
        # Saving leads back to the page that sent the user here, such as the agenda.
        return redirect(back) if response.status_code == HTTPStatus.FOUND and _is_ours(back) else response

    @with_round_trips
    @transaction.atomic
    def _submit(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if is_repeat(request):
            return self._already_done(request)
        request.answer, request.was_saved = None, False
        response = super().changeform_view(request, *args, **kwargs)
        if not request.was_saved:
            forget_submission(request)
        return request.answer or response

    def get_changeform_initial_data(self, request: AdminRequest) -> dict[str, Any]:
        """A link may fill in a new row's fields. Where one is another row, what is no id is left out."""
        links = {field.name for field in self.opts.get_fields() if field.is_relation}
        initial = super().get_changeform_initial_data(request)
        return {
            name: value
            for name, value in initial.items()
            if name not in links or all(map(whole_number, value if isinstance(value, list) else [value]))
        }

    def get_form(self, request: AdminRequest, *args: Any, **kwargs: Any) -> type[forms.ModelForm]:
        form = super().get_form(request, *args, **kwargs)
        if hasattr(request, "refusal"):
            return type(form.__name__, (_Refused, MergingForm, form), {"refusal": request.refusal})
        return type(form.__name__, (MergingForm, form), {})

    def save_model(self, request: AdminRequest, obj: Any, form: forms.ModelForm, change: bool) -> None:
        request.answer, request.was_saved = self.save(request, obj, form), True

    def message_user(self, request: AdminRequest, message: str, level: int = messages.INFO, **kwargs: Any) -> None:
        # Django's own confirmations take every noun for masculine in Portuguese.
        super().message_user(request, _("Saved.") if level == messages.SUCCESS else message, level, **kwargs)

    def log_addition(self, *args: Any) -> None:
        """Django's own log copies names to a table that belongs to no clinic. The audit trail takes its place."""

    log_change = log_addition

    def history_view(self, *args: Any, **kwargs: Any) -> HttpResponse:
        raise PermissionDenied

    def save_related(self, *args: Any) -> None:
        """Do nothing: the service has already saved the row's relations."""

    def formfield_for_dbfield(self, db_field: models.Field, request: AdminRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            if db_field.name in self.autocomplete_fields:
                field.widget.can_change_related = field.widget.can_view_related = False
            else:
                field.widget = field.widget.widget  # with no links to the related model's pages
        return field

    def render_change_form(self, request: AdminRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        row = kwargs["obj"]
        context.update(show_save_and_continue=False, show_save_and_add_another=False)
        context["back"] = next(filter(_is_ours, [request.GET.get("back", "")]), "")
        if row is not None:
            # A refused form has left its values in `row`, and the buttons act on what is stored.
            stored = (request.method == "POST" and self.get_queryset(request).filter(pk=row.pk).first()) or row
            state, back = self.state_of(stored), context["back"]
            offered = [
                each.render(stored, state, back) for each in self.buttons.values() if self.may(request, each.verb)
            ]
            context.update(self.page_context(request, row), buttons=[html for html in offered if html])
        return super().render_change_form(request, context, **kwargs)


def _is_ours(url: str) -> bool:
    return url.startswith("/") and url_has_allowed_host_and_scheme(url, None)


class _Refused(forms.BaseForm):
    refusal: Refusal

    def full_clean(self) -> None:
        super().full_clean()
        self.add_error(self.refusal.field if self.refusal.field in self.fields else None, str(self.refusal))


class SingleRowAdmin(ServiceAdmin):
    """For settings that have no list. The one row is made when it is first saved."""

    def get_object(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if object_id == "current":
            return self.get_queryset(request).first() or self.model()
        return super().get_object(request, object_id, *args, **kwargs)

    def has_add_permission(self, request: AdminRequest) -> bool:
        return False

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.change_view(request, "current")


class ListOnlyAdmin(ServiceAdmin):
    """For rows that staff neither add nor edit in a form."""

    def has_add_permission(self, request: AdminRequest) -> bool:
        return False

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False
