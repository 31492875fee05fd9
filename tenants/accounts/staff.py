"""Changing who works at the clinic in scope."""

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from common.errors import Refusal
from tenants.accounts.attempts import PASSWORDS
from tenants.accounts.roles import clinics_of
from tenants.clinics.limits import check_room_for_staff
from tenants.models import Clinic, Membership, Role, User

# Sent with `membership`, for the apps above to end what that person still holds. Each may answer with a sentence.
member_leaving = Signal()


def save_account(user: User, *, password: str) -> None:
    """An empty `password` keeps the current one."""
    if password:
        user.set_password(password)
        PASSWORDS.clear(user.username)
    user.is_staff = True  # to Django, this only means that the account may log in to the admin
    user.save()


@transaction.atomic
def add_staff_member(user: User, *, password: str, role: str) -> Membership:
    """Save a new account as a member of the clinic in scope."""
    check_room_for_staff()
    save_account(user, password=password)
    return Membership.objects.create(user=user, role=role)


def change_own_email(user: User, email: str) -> None:
    user.email, user.given_email = email, email if user.password == user.given_password else ""
    user.save(update_fields=["email", "given_email"])


def drop_given_email(user: User, *, unless: str = "") -> None:
    """Clear an e-mail address that an owner may control, when the user joins another clinic.

    Otherwise the first clinic's owner could enter the second through a password reset.
    """
    if user.email and user.email == user.given_email and user.email.lower() != unless.lower():
        user.email = user.given_email = ""
        user.save(update_fields=["email", "given_email"])


@transaction.atomic
def join_clinic(user: User) -> Membership:
    """Let an existing account in, with the least access. Only the operator may: it reaches across clinics."""
    membership, created = Membership.objects.get_or_create(user=user, defaults={"role": Role.RECEPTIONIST})
    if created:
        drop_given_email(user)
    return membership


def check_role(role: str, professional: int | None) -> None:
    if role == Role.PROFESSIONAL and professional is None:
        raise Refusal(_("Choose which professional this person is."), field="professional")


@transaction.atomic
def change_role(membership: Membership, role: str, professional: int | None = None) -> None:
    if role != Role.OWNER:
        _keep_an_owner(leaving=membership)
    check_role(role, professional)
    membership.update(role=role, professional=professional)


@transaction.atomic
def remove_member(membership: Membership) -> list[str]:
    """Take someone off the staff, and say what else that changed. The account stays, as their messages' author."""
    _keep_an_owner(leaving=membership)
    answers = member_leaving.send(None, membership=membership)
    membership.delete()
    return [said for _receiver, said in answers if said]


def unlink_phone(membership: Membership) -> None:
    """Unlink a member's WhatsApp, through the reverse relation: `tenants` may not import its model."""
    if phone := getattr(membership, "phone", None):
        phone.delete()


def reset_password(membership: Membership, password: str) -> None:
    user = membership.user
    if user.is_superuser or clinics_of(user).exclude(pk=membership.clinic_id).exists():
        message = _("This account is also used outside this clinic, so only the operator can change its password.")
        raise Refusal(message, field="new_password")
    user.set_password(password)
    user.given_password = user.password
    user.save(update_fields=["password", "given_password"])
    PASSWORDS.clear(user.username)


def _keep_an_owner(*, leaving: Membership) -> None:
    # Lock the clinic, so that two owners who remove each other at once cannot leave it with none.
    Clinic.objects.select_for_update(no_key=True).get(pk=leaving.clinic_id)
    owners = Membership.objects.filter(role=Role.OWNER, user__is_active=True)
    if list(owners.values_list("pk", flat=True)) == [leaving.pk]:
        raise Refusal(_("A clinic needs an owner. Make someone else an owner first."), field="role")
