from django.utils.translation import gettext as _

from agents.models import Assistant
from common.errors import Refusal
from common.http import check_url


def save_assistant(assistant: Assistant) -> None:
    if assistant.base_url:
        check_url(assistant.base_url, field="base_url")
    if not (assistant.api_key.isascii() and assistant.api_key.isprintable()):
        raise Refusal(_("This key has characters that no key has. Copy it again."), field="api_key")
    tunes_the_model = assistant.model or assistant.reasoning_effort or assistant.temperature is not None
    if tunes_the_model and not (assistant.base_url or assistant.api_key):
        raise Refusal(_("To choose or tune the model, give your own address or key."), field="model")
    assistant.save()
