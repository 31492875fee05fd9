"""A link that lets one person join a clinic, with a new account or the one they have."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.text import digest_of
from tenants.accounts.attempts import INVITATIONS
from tenants.accounts.mail import mail
from tenants.accounts.staff import check_role, drop_given_email, save_account
from tenants.brand import current_brand
from tenants.clinics.limits import check_room_for_staff
from tenants.models import Invitation, Membership, Role, User
from tenants.scope import all_clinics, clinic_scope, current_clinic

VALID_FOR = timedelta(days=7)


@transaction.atomic
def invite(invitation: Invitation, *, by: User) -> str:
    """Save the invitation and return its link, which replaces any earlier link for that address."""
    check_role(invitation.role, invitation.professional)
    if Membership.objects.filter(user__email__iexact=invitation.email).exists():
        raise Conflict(_("This person is already on the staff."), field="email")
    check_room_for_staff()
    INVITATIONS.spend(current_clinic().pk)
    Invitation.objects.filter(email__iexact=invitation.email).exclude(pk=invitation.pk).delete()
    token = secrets.token_urlsafe(32)
    invitation.digest, invitation.invited_by, invitation.expires_at = digest_of(token), by, timezone.now() + VALID_FOR
    invitation.save()
    return settings.PUBLIC_BASE_URL + reverse("invitation", args=[token])


def mail_invitation(invitation: Invitation, link: str) -> bool:
    facts = {"person": invitation.invited_by, "clinic": invitation.clinic, "link": link, "brand": current_brand().name}
    with translation.override(invitation.clinic.language):
        text = _("%(person)s invited you to the staff of %(clinic)s. Open this link within 7 days:\n\n%(link)s")
        return mail(invitation.email, _("Join %(clinic)s on %(brand)s") % facts, text % facts)


def withdraw(invitation: Invitation) -> None:
    invitation.delete()


def find_invitation(token: str) -> Invitation | None:
    """The invitation behind a link. It is valid only while its sender still has the right to invite."""
    with all_clinics():
        valid = Invitation.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now())
        invitation = valid.select_related("clinic").first()
        if invitation is None:
            return None
        owners = Membership.objects.filter(clinic=invitation.clinic, role=Role.OWNER).values("user")
        senders = User.objects.filter(Q(is_superuser=True) | Q(pk__in=owners), is_active=True)
        return invitation if senders.filter(pk=invitation.invited_by_id).exists() else None


@transaction.atomic
def accept(invitation: Invitation, user: User, *, password: str = "") -> None:
    """`user` may be a new account. Someone who is already on the staff keeps their role."""
    with clinic_scope(invitation.clinic):
        if user.pk and Membership.objects.filter(user=user).exists():
            raise Conflict(_("You are already on this clinic's staff. Pass the link on to whoever it is for."))
        if user.pk and user.password == user.given_password:
            raise Conflict(_("Someone at another clinic chose your password. Change it, then open this link again."))
        check_room_for_staff()
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise Conflict(_("This invitation is no longer valid"))
        if user.pk is None:
            user.email = user.given_email = invitation.email
            save_account(user, password=password)
        drop_given_email(user, unless=invitation.email)
        Membership.objects.create(user=user, role=invitation.role, professional=invitation.professional)


def forget_old_invitations() -> None:
    with all_clinics():
        Invitation.objects.filter(expires_at__lt=timezone.now() - timedelta(days=30)).delete()
