from django.utils.translation import gettext as _

from agents.llm import budget
from agents.models import Assistant, MediaSettings, Transcriber
from common.errors import Refusal
from common.http import check_url


def _check_account(base_url: str, api_key: str) -> None:
    if base_url:
        check_url(base_url, field="base_url")
    if not (api_key.isascii() and api_key.isprintable()):
        raise Refusal(_("This key has characters that no key has. Copy it again."), field="api_key")


def save_assistant(assistant: Assistant) -> None:
    _check_account(assistant.base_url, assistant.api_key)
    tunes_the_model = assistant.model or assistant.reasoning_effort or assistant.temperature is not None
    if tunes_the_model and not assistant.has_own_model:
        raise Refusal(_("To choose or tune the model, give your own address or key."), field="model")
    if assistant.monthly_budget is not None and not budget.prices_of(assistant):
        own = _("A budget needs the prices of input and output tokens.")
        problem = (
            own if assistant.has_own_model else _("A budget needs the model's prices, which the operator has not set.")
        )
        raise Refusal(problem, field="monthly_budget")
    assistant.save()
    budget.recount()


def save_media_settings(chosen: MediaSettings) -> None:
    _check_account(chosen.base_url, chosen.api_key)
    if chosen.transcriber == Transcriber.WHISPER_CPP and not chosen.base_url:
        raise Refusal(_("Enter the address of the whisper.cpp server."), field="base_url")
    if chosen.transcriber == Transcriber.DEEPGRAM and not chosen.api_key:
        raise Refusal(_("Enter your Deepgram key."), field="api_key")
    chosen.save()
