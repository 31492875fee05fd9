"""Django's permissions are global and our roles are per clinic, so permissions follow the clinic in scope."""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from django.apps import apps
from django.contrib.auth.backends import ModelBackend
from django.db.models import Model, QuerySet

from tenants.models import ApiKey, Clinic, ClinicOwned, Membership, Role, User
from tenants.scope import active_clinic, all_clinics

Row = TypeVar("Row", bound=Model)

EVERYTHING = "view add change delete"
DAILY_WORK = {
    "agents.phonecall": "view",
    "tenants.attentionitem": "view change",
    "tenants.label": "view add change",
    "channels_app.chat": "view change",
    "channels_app.contact": "view change",
    "channels_app.quickreply": EVERYTHING,
    "scheduling.mirroredevent": "view change",
    "scheduling.appointment": "view add change",
    "scheduling.patient": "view add change",
    "scheduling.timeoff": EVERYTHING,
    "scheduling.workinghours": EVERYTHING,
    "scheduling.waitlistentry": "view add change",
    "scheduling.webbooking": "view change",
    "scheduling.broadcast": "view add change",
    "scheduling.rating": "view",
    "scheduling.holiday": "view",
    "scheduling.healthplan": "view",
    "scheduling.coverage": "view",
    "scheduling.rate": "view",
    "scheduling.professional": "view",
    "scheduling.service": "view",
}
# A professional may only view patients: giving one another phone would open that phone's conversation.
OWN_WORK = {
    "channels_app.chat": "view change",
    "channels_app.contact": "view",
    "scheduling.appointment": "view add change",
    "scheduling.patient": "view",
    "scheduling.rating": "view",
    "scheduling.timeoff": EVERYTHING,
    "scheduling.workinghours": EVERYTHING,
    "scheduling.holiday": "view",
    "scheduling.professional": "view",
    "scheduling.service": "view",
}
# How a row leads to the professional or the number that it belongs to. Other rows are the whole clinic's.
PATH_TO_PROFESSIONAL = {
    "channels_app.chat": "contact__patients__appointments__professional",
    "channels_app.contact": "patients__appointments__professional",
    "scheduling.appointment": "professional",
    "scheduling.patient": "appointments__professional",
    "scheduling.rating": "appointment__professional",
    "scheduling.timeoff": "professional",
    "scheduling.workinghours": "professional",
    "scheduling.professional": "pk",
}
PATH_TO_INSTANCE = {
    "channels_app.chat": "instance",
    "channels_app.contact": "chats__instance",
    "channels_app.instance": "pk",
}


@cache
def permissions_of(role: str | None) -> frozenset[str]:
    owned = {model._meta.label_lower: EVERYTHING for model in apps.get_models() if issubclass(model, ClinicOwned)}
    grants: dict[str | None, dict[str, str]] = {
        Role.OWNER: {**owned, "tenants.clinic": "view change"},
        Role.RECEPTIONIST: DAILY_WORK,
        Role.PROFESSIONAL: OWN_WORK,
        Role.READ_ONLY: dict.fromkeys(DAILY_WORK, "view"),
    }
    return frozenset(
        label.replace(".", f".{verb}_") for label, verbs in grants.get(role, {}).items() for verb in verbs.split()
    )


@dataclass(frozen=True)
class Reach:
    """What a person or a key may do in the clinic in scope, and to which rows."""

    permissions: frozenset[str]
    only_professional: int | None = None
    only_instance: int | None = None

    def narrow(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        for path, only in self._limits(rows.model).items():
            theirs = rows.model._default_manager.filter(**{path: only})
            # Across tables it takes a subquery, since a join would repeat a patient for each visit.
            rows = rows.filter(pk__in=theirs.values("pk")) if "__" in path else rows.filter(**{path: only})
        return rows

    def ids_of(self, model: type[Row]) -> set[int] | None:
        """The rows that `narrow` leaves, or None for all, for a page that would otherwise work them out many times."""
        limits = self._limits(model)
        return set(model._default_manager.filter(**limits).values_list("pk", flat=True)) if limits else None

    def _limits(self, model: type[Row]) -> dict[str, int]:
        label = model._meta.label_lower
        limits = [(PATH_TO_PROFESSIONAL, self.only_professional), (PATH_TO_INSTANCE, self.only_instance)]
        return {paths[label]: only for paths, only in limits if label in paths and only is not None}


def membership_of(user: User) -> Membership | None:
    """The user's membership of the clinic in scope, read once for each loaded `user`."""
    clinic = active_clinic()
    if clinic is None or not user.is_active:
        return None
    known = vars(user).setdefault("_membership_by_clinic", {})
    if clinic.pk not in known:
        known[clinic.pk] = Membership.objects.filter(user=user).first()
    return known[clinic.pk]


def reach_of(user: User) -> Reach:
    if user.is_superuser and user.is_active:
        return Reach(permissions_of(Role.OWNER))
    member = membership_of(user)
    if member and member.role == Role.PROFESSIONAL:
        return Reach(_in_force(member.role), only_professional=member.professional or 0)
    return Reach(_in_force(member.role if member else None))


def _in_force(role: str | None) -> frozenset[str]:
    """The role's permissions, cut down to viewing and to removing staff while the clinic is suspended."""
    clinic, permissions = active_clinic(), permissions_of(role)
    if clinic and clinic.suspended:
        return frozenset(name for name in permissions if ".view_" in name or name == "tenants.delete_membership")
    return permissions


def reach_of_key(key: ApiKey) -> Reach:
    """A key has a receptionist's permissions, less what its own limits take away."""
    permissions = _in_force(None if key.revoked_at else Role.RECEPTIONIST if key.can_write else Role.READ_ONLY)
    if key.only_instance is not None:
        permissions = frozenset(name for name in permissions if name.startswith("channels_app."))
    return Reach(permissions, only_instance=key.only_instance)


def within_role(user: User, rows: QuerySet[Row]) -> QuerySet[Row]:
    return reach_of(user).narrow(rows)


def clinics_of(user: User) -> QuerySet[Clinic]:
    """The clinics that `user` may enter."""
    if user.is_superuser:
        return Clinic.objects.all()
    with all_clinics():
        return Clinic.objects.filter(pk__in=Membership.objects.filter(user=user).values("clinic"))


class RoleBackend(ModelBackend):
    """Groups and per-user permissions count for nothing, as they would hold in every clinic."""

    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        return set(reach_of(user_obj).permissions)
