"""Changing the receptionist's settings."""

from django.db import transaction
from django.utils.translation import gettext as _

from agents.llm import budget
from agents.llm.outages import forget_replaced
from agents.llm.providers import YOUR_RESOURCE
from agents.models import Assistant, MediaSettings, Transcriber
from channels_app.models import Silence, SilenceReason
from common.errors import Refusal
from common.http import check_url


def _check_account(base_url: str, api_key: str, *, prefix: str = "") -> None:
    if YOUR_RESOURCE in base_url:
        problem = _("Put the name of your Azure resource in place of YOUR-RESOURCE.")
        raise Refusal(problem, field=f"{prefix}base_url")
    if base_url:
        check_url(base_url, field=f"{prefix}base_url")
    if not (api_key.isascii() and api_key.isprintable()):
        raise Refusal(_("This key has characters that no key has. Copy it again."), field=f"{prefix}api_key")


def check_models(assistant: Assistant) -> None:
    _check_account(assistant.base_url, assistant.api_key)
    _check_account(assistant.fallback_base_url, assistant.fallback_api_key, prefix="fallback_")
    tunes_the_model = assistant.model or assistant.reasoning_effort or assistant.temperature is not None
    needs_an_account = _("To choose or tune the model, give your own address or key.")
    if tunes_the_model and not assistant.has_own_model:
        raise Refusal(needs_an_account, field="model")
    if assistant.fallback_model and not (assistant.has_own_model or assistant.has_own_fallback):
        raise Refusal(needs_an_account, field="fallback_model")
    if assistant.has_own_fallback and not assistant.fallback_model:
        raise Refusal(_("Enter the name of the second model."), field="fallback_model")


@transaction.atomic
def save_assistant(assistant: Assistant) -> None:
    check_models(assistant)
    if assistant.monthly_budget is not None and not budget.prices_of(assistant):
        own = _("A budget needs the prices of input and output tokens.")
        problem = (
            own if assistant.has_own_model else _("A budget needs the model's prices, which the operator has not set.")
        )
        raise Refusal(problem, field="monthly_budget")
    assistant.save()
    budget.recount()
    forget_replaced(assistant)
    # Whoever changed the settings after a failure in Try it wants to try again.
    Silence.objects.filter(reason=SilenceReason.ERROR, chat__contact__is_test=True).delete()


def most_future_visits() -> int:
    return Assistant.current().max_future_visits


def save_media_settings(chosen: MediaSettings) -> None:
    _check_account(chosen.base_url, chosen.api_key)
    if chosen.transcriber == Transcriber.WHISPER_CPP and not chosen.base_url:
        raise Refusal(_("Enter the address of the whisper.cpp server."), field="base_url")
    if chosen.transcriber == Transcriber.DEEPGRAM and not chosen.api_key:
        raise Refusal(_("Enter your Deepgram key."), field="api_key")
    chosen.save()
