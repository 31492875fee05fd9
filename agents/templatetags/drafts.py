"""Whether the inbox offers a model's drafts. A tag, because the inbox may not import this app."""

from django import template

from agents.llm.endpoints import endpoints_for
from agents.models import Assistant

register = template.Library()


@register.simple_tag
def has_a_model() -> bool:
    return bool(endpoints_for(Assistant.current()))
