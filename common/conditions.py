from django.db.models import Case, Q, When


def only_checked(condition: Q) -> Case:
    """The database checks it on the rows that it finds otherwise: it chooses no index, and a subquery runs once."""
    return Case(When(condition, then=True), default=False)
