"""Finding services as staff look for them."""

from django.db.models import QuerySet

from common.text import fold
from scheduling.models import Service


def matching(services: QuerySet[Service], text: str) -> QuerySet[Service]:
    """Those with every word in a name, the category or the code. Neither database can ignore accents by itself."""
    if not (words := fold(text).split()):
        return services
    rows = Service.objects.values_list("pk", "name", "other_names", "category", "code")
    folded = ((pk, fold(" ".join(texts))) for pk, *texts in rows)
    return services.filter(pk__in=[pk for pk, all_of_it in folded if all(word in all_of_it for word in words)])


def categories() -> list[str]:
    return sorted(set(Service.objects.exclude(category="").values_list("category", flat=True)), key=fold)
