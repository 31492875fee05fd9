"""The providers that the Receptionist page offers, each with the address of its OpenAI-compatible API."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.llm.endpoints import OPENAI

# Each Azure customer has an address of their own.
YOUR_RESOURCE = "YOUR-RESOURCE"
PROVIDERS: dict[str, StrOrPromise] = {
    OPENAI: "OpenAI",
    f"https://{YOUR_RESOURCE}.openai.azure.com/openai/v1": "Azure OpenAI",
    "https://generativelanguage.googleapis.com/v1beta/openai": "Google Gemini",
    "https://api.anthropic.com/v1": "Anthropic",
    "https://openrouter.ai/api/v1": "OpenRouter",
    "https://api.groq.com/openai/v1": "Groq",
    "https://api.mistral.ai/v1": "Mistral",
    "https://api.deepseek.com/v1": "DeepSeek",
    "http://localhost:11434/v1": _("A local server: Ollama"),
    "http://localhost:8080/v1": _("A local server: llama.cpp"),
}


def provider_at(address: str) -> str | None:
    """The key of the provider whose address this is."""
    address = address.rstrip("/")
    return next((known for known in PROVIDERS if address.endswith(known.rpartition(YOUR_RESOURCE)[2])), None)
