"""The tools and arguments that this clinic's model is told of. Each costs tokens on every request."""

from agents.dialogue.requests import MOST_OPTIONS
from agents.llm.toolbox import Toolbox
from agents.receptionist.arguments import Tool
from agents.receptionist.tools import TOOLS
from scheduling.availability.rules import bookable_services
from scheduling.models import HealthPlan, Location, Service
from scheduling.patients.collecting import details_to_collect
from tenants.clinics.revisions import kept_until_revised


def toolbox() -> Toolbox[Tool]:
    return Toolbox(TOOLS.values(), without=frozenset(unused_names()))


@kept_until_revised
def unused_names() -> list[str]:
    """The names of the tools and arguments that mean nothing at this clinic."""
    needs = {
        ("health_plan_id", "private"): HealthPlan.objects.filter(active=True),
        ("location_id",): Location.objects.all(),
        ("weekly",): Service.objects.filter(active=True, is_weekly=True),
        ("with_services", "whole_trip"): bookable_services()[1:],
        ("service_name",): bookable_services()[MOST_OPTIONS:],
        ("send_map",): Location.objects.exclude(latitude=None),
    }
    unused = [name for names, rows in needs.items() if not rows.exists() for name in names]
    return unused if details_to_collect(plan=True) or details_to_collect(plan=False) else [*unused, "details"]
