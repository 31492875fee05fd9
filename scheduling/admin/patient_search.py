from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from channels_app.contacts.records import matching_phone
from channels_app.models import Contact
from scheduling.models import EarlierPhone, Patient
from tenants.admin.base import ServiceAdmin
from tenants.admin.pages import AdminRequest


class PatientSearchAdmin(ServiceAdmin):
    """An admin whose search also takes a patient's phone, or one that they had."""

    patient_field = "patient"
    search_help_text = _("Name or phone")

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        contacts = matching_phone(Contact.objects.all(), "phone", search_term)
        if contacts is None:
            return super().get_search_results(request, queryset, search_term)
        holders = Patient.objects.filter(contact__in=contacts).values("pk")
        earlier = EarlierPhone.objects.filter(contact__in=contacts).values("patient")
        return queryset.filter(**{f"{self.patient_field}__in": holders.union(earlier)}), False
