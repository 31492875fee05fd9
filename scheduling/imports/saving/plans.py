"""The health plan that a row names."""

from common.text import fold
from scheduling.models import HealthPlan

NO_PLAN = {"", "particular", "private", "selfpay", "cash", "nenhum", "semconvenio", "nao"}


def is_private(name: str) -> bool:
    return plan_key(name) in NO_PLAN


class Plans:
    def __init__(self) -> None:
        self.by_key = {plan_key(plan.name): plan for plan in HealthPlan.objects.all()}

    def listed(self, name: str) -> HealthPlan | None:
        return None if is_private(name) else self.by_key.get(plan_key(name))

    def listed_or_added(self, name: str, *, is_accepted: bool = False) -> HealthPlan | None:
        """A patient's plan that the clinic has not listed is kept as one that it does not accept."""
        if not is_private(name) and plan_key(name) not in self.by_key:
            self.by_key[plan_key(name)] = HealthPlan.objects.create(name=name, active=is_accepted)
        return self.listed(name)


def plan_key(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
