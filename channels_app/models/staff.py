from django.db import models
from django.utils import timezone

from channels_app.models.contact import Contact
from common.phones import display_phone
from tenants.models import ClinicOwned, Membership


class StaffPhone(ClinicOwned):
    """The WhatsApp account of a member of staff. It has a contact once that account has sent us the code."""

    member = models.OneToOneField(Membership, on_delete=models.CASCADE, related_name="phone")
    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, null=True, related_name="+")
    code = models.CharField(max_length=24, blank=True)
    code_expires_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return (display_phone(self.contact.phone) or str(self.contact)) if self.contact else ""

    @property
    def code_is_valid(self) -> bool:
        return self.code_expires_at is not None and timezone.now() < self.code_expires_at
