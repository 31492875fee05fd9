"""The Receptionist page: its tone and rules, its models, and a test of them."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseNotAllowed
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldBooleanSwitchWidget

from agents.admin.long_text import LongTextField
from agents.assistant import check_models, save_assistant
from agents.knowledge.records import keep_as_a_document
from agents.llm import budget, outages
from agents.llm.check import CheckResult, check
from agents.llm.endpoints import OPENAI, affordable_endpoints, endpoints_for
from agents.llm.providers import PROVIDERS, provider_at
from agents.models import Assistant, Document
from agents.receptionist.prompt import standing_prompt
from common.errors import Refusal
from tenants.admin.base import SingleRowAdmin
from tenants.admin.fields import switch_field
from tenants.admin.pages import AdminRequest
from tenants.admin.secrets import KeyAdmin, KeyForm
from tenants.models import FaqEntry
from tenants.scope import current_clinic

PRICES = ["input_price", "cached_price", "output_price"]
HOW_TO_EVALUATE = _(
    "To see how well a model books, moves and cancels, ask whoever runs this install to score it on made-up patients: "
    "balcao evaluate --clinic %(id)s"
)
ANOTHER = "another"
LONGEST_RULES = 4000
FAQS_SHOWN = 20


def who_answers() -> dict[str, Any]:
    """The context of admin/agents/who_answers.html. With no model in use, basic mode answers."""
    endpoints, down = affordable_endpoints(Assistant.current()), outages.current_outages()
    failing = [(each.model, outages.cause_of(down[each.fingerprint])) for each in endpoints if each.fingerprint in down]
    working = (each.model for each in endpoints if each.fingerprint not in down)
    return {"model_in_use": next(working, None), "failing_models": failing}


def forget_key_field() -> forms.BooleanField:
    return forms.BooleanField(label=_("Remove the stored key"), required=False, widget=UnfoldBooleanSwitchWidget)


def _provider_field(none: Any, fills: str) -> forms.ChoiceField:
    """Never stored: it fills in the address."""
    choices = [("", none), *PROVIDERS.items(), (ANOTHER, _("Another OpenAI-compatible server"))]
    widget = UnfoldAdminSelectWidget({"data-fills": fills})
    return forms.ChoiceField(label=_("Provider"), choices=choices, required=False, widget=widget)


class AssistantForm(KeyForm):
    keys = {"api_key": "base_url", "fallback_api_key": "fallback_base_url"}
    instructions = LongTextField(
        label=_("House rules"),
        rows=6,
        required=False,
        help_text=_("What it must follow in every conversation. Put facts that patients may ask about in a document."),
    )
    keeps_as_a_document = switch_field(
        _("If the house rules are too long, keep them as a document"),
        _("The assistant then searches them, and may tell any patient what they say."),
    )
    provider = _provider_field(_("None: the operator's model, if there is one"), "base_url")
    fallback_provider = _provider_field(_("The same as your own model's"), "fallback_base_url")
    forget_key = forget_key_field()
    fallback_forget_key = forget_key_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for key, address in self.keys.items():
            stored = getattr(self.instance, address) or (OPENAI if getattr(self.instance, key) else "")
            self.initial[key.replace("api_key", "provider")] = stored and (provider_at(stored) or ANOTHER)

    def clean(self) -> dict[str, Any]:
        self._set_long_rules_aside()
        for key, address in self.keys.items():
            is_bare_key = self.cleaned_data.get(key) and self.cleaned_data.get(address) == ""
            if self._leaves_provider(key):
                self.cleaned_data[key] = ""
            elif is_bare_key and self._provider(key) not in ("", OPENAI):
                # A key with no address would go to OpenAI.
                self.add_error(address, _("Enter the server's address."))
        if self._leaves_provider("api_key"):
            self.cleaned_data.update(model="", temperature=None, reasoning_effort="")
        return super().clean()

    def _set_long_rules_aside(self) -> None:
        typed = self.cleaned_data
        if len(typed.get("instructions", "")) <= LONGEST_RULES:
            return
        if typed.get("keeps_as_a_document"):
            typed.update(document=typed["instructions"], instructions=self.instance.instructions)
            return
        problem = _(
            "House rules go with every message, so they may have %(limit)s characters, and these have %(count)s. "
            "Nothing was saved or cut. Shorten them, or turn on the switch below and save again."
        )
        figures = {"limit": LONGEST_RULES, "count": len(typed["instructions"])}
        shown = {name: number_format(figure, force_grouping=True) for name, figure in figures.items()}
        self.add_error("instructions", problem % shown)

    def wants_stored_key(self, key: str) -> bool:
        return not (self.cleaned_data[key.replace("api_key", "forget_key")] or self._leaves_provider(key))

    def _provider(self, key: str) -> str:
        return str(self.cleaned_data.get(key.replace("api_key", "provider"), ""))

    def _leaves_provider(self, key: str) -> bool:
        has_none = not self._provider(key) and self.cleaned_data.get(self.keys[key]) == ""
        return has_none and key.replace("api_key", "provider") in self.changed_data


@admin.register(Assistant)
class AssistantAdmin(SingleRowAdmin, KeyAdmin):
    form = AssistantForm
    change_form_template = "admin/agents/assistant.html"

    def get_fieldsets(self, request: AdminRequest, obj: Assistant | None = None) -> list[Any]:
        def account(prefix: str) -> list[str]:
            forget = ["forget_key"] if getattr(obj, f"{prefix}api_key", "") else []
            return [prefix + name for name in ("provider", "base_url", "api_key", *forget, "model")]

        own_model = [*account(""), "temperature", "reasoning_effort", *PRICES]
        return [
            (None, {"fields": ["tone", "instructions", "keeps_as_a_document", "max_future_visits", "monthly_budget"]}),
            (_("Your own model"), {"fields": own_model, "description": HOW_TO_EVALUATE % {"id": current_clinic().pk}}),
            (_("A second model, to fall back on"), {"fields": account("fallback_")}),
        ]

    def page_context(self, request: AdminRequest, assistant: Assistant) -> dict[str, Any]:
        knowledge = {"faq": FaqEntry.objects.all()[:FAQS_SHOWN], "documents": Document.objects.defer("text")}
        return {**who_answers(), **knowledge, "prompt": standing_prompt(assistant)}

    def save(self, request: AdminRequest, assistant: Assistant, form: forms.ModelForm) -> None:
        save_assistant(assistant)
        if text := form.cleaned_data.get("document"):
            keep_as_a_document(str(_("House rules")), text)
            messages.info(request, _("The long text is now in Documents, and the house rules are as they were."))

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("test/", "test", self._test)]

    def _test(self, request: AdminRequest) -> HttpResponse:
        """Try the models as typed, without saving: patients go on with those that work."""
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        if not self.has_change_permission(request):
            raise PermissionDenied
        stored = Assistant.current()
        form = self.get_form(request, stored, change=True)(request.POST, instance=stored)
        try:
            context: dict[str, Any] = {"verdicts": _verdicts(form)}
        except Refusal as refusal:
            context = {"problem": refusal}
        return TemplateResponse(request, "admin/agents/model_test.html", {**context, **who_answers()})


def _verdicts(form: forms.ModelForm) -> list[CheckResult]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
    check_models(form.instance)
    endpoints = endpoints_for(form.instance)
    if not endpoints:
        raise Refusal(_("There is no model to test. Choose a provider first."))
    if not form.instance.has_own_model and budget.is_spent(form.instance):
        raise Refusal(_("This month's budget is spent, so the operator's model cannot be tested."))
    verdicts, down = [], outages.current_outages()
    for endpoint in endpoints:
        verdicts.append(verdict := check(endpoint))
        if verdict.works and endpoint.fingerprint in down:
            outages.note_recovery(endpoint)
    return verdicts
