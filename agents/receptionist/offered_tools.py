"""The tools and arguments that this clinic's model is told of. Each costs tokens on every request."""

from agents.llm.toolbox import Toolbox
from agents.receptionist.arguments import Tool
from agents.receptionist.tools import TOOLS
from scheduling.models import HealthPlan, Location, Service
from tenants.clinics.revisions import kept_until_revised


def toolbox() -> Toolbox[Tool]:
    return Toolbox(TOOLS.values(), without=frozenset(_unused()))


@kept_until_revised
def _unused() -> list[str]:
    """The names of the tools and arguments that mean nothing at this clinic."""
    needs = {
        ("health_plan_id", "private"): HealthPlan.objects.filter(active=True),
        ("location_id",): Location.objects.all(),
        ("weekly",): Service.objects.filter(active=True, is_weekly=True),
    }
    return [name for names, rows in needs.items() if not rows.exists() for name in names]
