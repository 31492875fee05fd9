from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.closures import states
from scheduling.booking.absences import changing_closures
from scheduling.models import Policy, Service, Source
from scheduling.models.policy import has_pix
from scheduling.notices.plan import replan_reminders
from scheduling.payments import pix


def save_policy(policy: Policy, *, displace_by: Source | None = None) -> Policy:
    """Reminders of the visits already booked follow new offsets."""
    _check(policy)
    Policy.forget()
    before = Policy.current()
    try:
        with changing_closures(displace_by):
            policy.save()
            Policy.forget()
            if (before.first_lead, before.last_lead) != (policy.first_lead, policy.last_lead):
                replan_reminders()
    finally:
        Policy.forget()
    return policy


def _check(policy: Policy) -> None:
    policy.state = policy.state and next((code for code in states() if code.lower() == policy.state.lower()), "?")
    if policy.state == "?":
        raise Refusal(_("Use one of these codes: %(codes)s.") % {"codes": ", ".join(states())}, field="state")
    if policy.first_lead and policy.first_lead <= policy.last_lead:
        raise Refusal(_("The first reminder must come before the last."), field="first_reminder_hours")
    if policy.takes_pix:
        policy.pix_key = pix.parse_key(policy.pix_key)
        if not policy.pix_city:
            raise Refusal(_("A Pix code needs the account's city."), field="pix_city")
    if not (policy.takes_pix or policy.payment_link) and Service.objects.filter(deposit__gt=0).exists():
        if not has_pix():
            raise Refusal(_("A service asks for a deposit, so give a payment link."), field="payment_link")
        raise Refusal(_("A service asks for a deposit, so give a payment link or a Pix key."), field="payment_link")
