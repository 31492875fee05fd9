from tenants.models.access import ApiKey, Membership, Role, User
from tenants.models.attention import AttentionItem, AttentionKind
from tenants.models.base import ClinicOwned, Weekday, WeeklyPeriod
from tenants.models.clinic import Clinic
from tenants.models.idempotency import IdempotentRequest
from tenants.models.profile import FaqEntry, OpeningHours

__all__ = [
    "ApiKey",
    "AttentionItem",
    "AttentionKind",
    "Clinic",
    "ClinicOwned",
    "FaqEntry",
    "IdempotentRequest",
    "Membership",
    "OpeningHours",
    "Role",
    "User",
    "Weekday",
    "WeeklyPeriod",
]
