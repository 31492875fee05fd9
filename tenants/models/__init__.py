"""The tables of clinics and their people, and the base of every clinic's row."""

from tenants.models.access import ApiKey, Membership, Role, User
from tenants.models.accounts import AttemptCount, Invitation, SecondFactor
from tenants.models.attention import AttentionItem, AttentionKind
from tenants.models.base import ClinicOwned, Held, WeeklyPeriod
from tenants.models.clinic import Clinic, Install
from tenants.models.idempotency import IdempotentRequest
from tenants.models.label import Label
from tenants.models.operator import OperatorKey, OperatorRequest
from tenants.models.profile import FaqEntry, OpeningHours
from tenants.models.totals import Change, DayTotal
from tenants.models.translated import Translated
from tenants.models.webhook import Delivery, Webhook

__all__ = [
    "ApiKey",
    "AttemptCount",
    "AttentionItem",
    "AttentionKind",
    "Change",
    "Clinic",
    "ClinicOwned",
    "DayTotal",
    "Delivery",
    "FaqEntry",
    "Held",
    "IdempotentRequest",
    "Install",
    "Invitation",
    "Label",
    "Membership",
    "OpeningHours",
    "OperatorKey",
    "OperatorRequest",
    "Role",
    "SecondFactor",
    "Translated",
    "User",
    "Webhook",
    "WeeklyPeriod",
]
