"""The operator's switches for every clinic at once."""

from tenants.models import Install


def is_all_sending_suspended() -> bool:
    return Install.objects.filter(sending_suspended=True).exists()


def suspend_all_sending(suspended: bool) -> Install:
    """Once it is lifted, the sweep finds the messages that waited."""
    return Install.objects.update_or_create(defaults={"sending_suspended": suspended})[0]
