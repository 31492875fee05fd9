from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scheduling.models.patient import has_cpf
from scheduling.patients.search import ids_of_patients_with
from tenants.admin.base import ServiceAdmin
from tenants.admin.pages import AdminRequest


class PatientSearchAdmin(ServiceAdmin):
    """An admin whose search also takes a patient's phone, CPF, e-mail address or card number."""

    patient_field = "patient"
    search_help_text = _("Name or phone")

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        ids = ids_of_patients_with(search_term)
        if ids is None:
            return super().get_search_results(request, queryset, search_term)
        return queryset.filter(**{f"{self.patient_field}__in": ids}), False


def search_hint() -> str:
    return gettext("Name, phone, CPF, e-mail or card") if has_cpf() else gettext("Name, phone, e-mail or card")
