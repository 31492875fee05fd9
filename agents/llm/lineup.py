"""What a turn needs to know before it asks a model."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, QuerySet

from agents.llm.endpoints import Endpoint, affordable_endpoints
from agents.llm.outages import current_outages
from agents.models import Assistant, ModelOutage
from tenants.models.compiled import compiled


@dataclass(frozen=True)
class Lineup:
    """The clinic's settings, the endpoints that it can afford, and the outages by each endpoint's fingerprint."""

    assistant: Assistant
    endpoints: list[Endpoint]
    outages: dict[str, ModelOutage]

    @classmethod
    def current(cls) -> "Lineup":
        """One query while nothing is failing. A clinic's first outage saves its assistant."""
        saved = _assistants().first()
        assistant = saved or Assistant()
        return cls(assistant, affordable_endpoints(assistant), current_outages() if saved and saved.has_outages else {})

    @property
    def has_a_working_model(self) -> bool:
        return any(endpoint.fingerprint not in self.outages for endpoint in self.endpoints)


@compiled
def _assistants() -> QuerySet[Any]:
    return Assistant.objects.annotate(has_outages=Exists(ModelOutage.objects.all()))
