"""Django's permissions are global and our roles are per clinic, so permissions follow the clinic in scope."""

from functools import cache
from typing import Any

from django.apps import apps
from django.contrib.auth.backends import ModelBackend
from django.db.models import QuerySet

from tenants.models import Clinic, ClinicOwned, Membership, Role, User
from tenants.scope import active_clinic, all_clinics

EVERYTHING = "view add change delete"
DAILY_WORK = {
    "tenants.attentionitem": "view change",
    "channels_app.chat": "view change",
    "channels_app.contact": "view change",
    "scheduling.mirroredevent": "view change",
    "scheduling.appointment": "view add change",
    "scheduling.patient": "view add change",
    "scheduling.timeoff": EVERYTHING,
    "scheduling.waitlistentry": "view add change",
    "scheduling.holiday": "view",
    "scheduling.healthplan": "view",
    "scheduling.rate": "view",
    "scheduling.professional": "view",
    "scheduling.service": "view",
}


@cache
def permissions_of(role: str | None) -> frozenset[str]:
    owned = {model._meta.label_lower: EVERYTHING for model in apps.get_models() if issubclass(model, ClinicOwned)}
    grants: dict[str | None, dict[str, str]] = {
        Role.OWNER: {**owned, "tenants.clinic": "view change"},
        Role.RECEPTIONIST: DAILY_WORK,
    }
    return frozenset(
        label.replace(".", f".{verb}_") for label, verbs in grants.get(role, {}).items() for verb in verbs.split()
    )


def clinics_of(user: User) -> QuerySet[Clinic]:
    """The clinics that `user` may enter."""
    if user.is_superuser:
        return Clinic.objects.all()
    with all_clinics():
        return Clinic.objects.filter(pk__in=Membership.objects.filter(user=user).values("clinic"))


class RoleBackend(ModelBackend):
    """Groups and per-user permissions count for nothing, as they would hold in every clinic."""

    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        clinic = active_clinic()
        if clinic is None or not user_obj.is_active:
            return set()
        roles = vars(user_obj).setdefault("_role_by_clinic", {})
        if clinic.pk not in roles:
            roles[clinic.pk] = Membership.objects.filter(user=user_obj).values_list("role", flat=True).first()
        return set(permissions_of(roles[clinic.pk]))
