"""The health plan that a row names."""

from common.text import fold
from scheduling.models import HealthPlan

NO_PLAN = {"", "particular", "private", "selfpay", "cash", "nenhum", "semconvenio", "nao"}


class Plans:
    def __init__(self) -> None:
        self.by_key = {_key(plan.name): plan for plan in HealthPlan.objects.all()}

    def listed(self, name: str) -> HealthPlan | None:
        return None if _key(name) in NO_PLAN else self.by_key.get(_key(name))

    def listed_or_added(self, name: str) -> HealthPlan | None:
        """A plan that the clinic has not listed is kept as one that it does not accept."""
        if _key(name) not in NO_PLAN and _key(name) not in self.by_key:
            self.by_key[_key(name)] = HealthPlan.objects.create(name=name, active=False)
        return self.listed(name)


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
