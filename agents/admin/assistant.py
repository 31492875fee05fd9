from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldBooleanSwitchWidget

from agents.assistant import save_assistant
from agents.llm.client import affordable_endpoint
from agents.models import Assistant
from agents.receptionist.prompt import standing_prompt
from tenants.admin.base import SingleRowAdmin
from tenants.admin.pages import AdminRequest
from tenants.admin.secrets import KeyAdmin, KeyForm
from tenants.models import FaqEntry
from tenants.scope import current_clinic

PRICES = ["input_price", "cached_price", "output_price"]
HOW_TO_EVALUATE = _(
    "To see how well a model books, moves and cancels, ask whoever runs this install to score it on made-up patients: "
    "balcao evaluate --clinic %(id)s"
)


def model_in_use() -> str | None:
    """The name of the model that answers for the clinic in scope. None means the guided menu."""
    endpoint = affordable_endpoint(Assistant.current())
    return endpoint.model if endpoint else None


class AssistantForm(KeyForm):
    forget_key = forms.BooleanField(label=_("Remove the stored key"), required=False, widget=UnfoldBooleanSwitchWidget)

    def wants_stored_key(self) -> bool:
        return not self.cleaned_data["forget_key"]


@admin.register(Assistant)
class AssistantAdmin(SingleRowAdmin, KeyAdmin):
    form = AssistantForm
    change_form_template = "admin/agents/assistant.html"

    def get_fieldsets(self, request: AdminRequest, obj: Assistant | None = None) -> list[Any]:
        key = ["api_key", "forget_key"] if obj and obj.api_key else ["api_key"]
        own_model = ["base_url", *key, "model", "temperature", "reasoning_effort", *PRICES]
        return [
            (None, {"fields": ["tone", "instructions", "max_future_visits", "monthly_budget"]}),
            (_("Your own model"), {"fields": own_model, "description": HOW_TO_EVALUATE % {"id": current_clinic().pk}}),
        ]

    def page_context(self, request: AdminRequest, assistant: Assistant) -> dict[str, Any]:
        return {"model_in_use": model_in_use(), "faq": FaqEntry.objects.all(), "prompt": standing_prompt(assistant)}

    def save(self, request: AdminRequest, assistant: Assistant, form: forms.ModelForm) -> None:
        save_assistant(assistant)
