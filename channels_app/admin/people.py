"""Showing and finding people by their phone."""

from django.db.models import QuerySet
from django.utils.html import format_html
from django.utils.translation import gettext as _

from channels_app.contacts.records import matching_phone
from channels_app.models import Contact
from tenants.admin.base import ServiceAdmin
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest


def marked_if_test(name: object, contact: Contact | None) -> str:
    return format_html("{} {}", name, tag(_("Test")) if contact and contact.is_test else "")


class PhoneSearchAdmin(ServiceAdmin):
    """An admin whose search also takes a phone, or part of one, however it is typed."""

    phone_field: str

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        found = matching_phone(queryset, self.phone_field, search_term)
        return super().get_search_results(request, queryset, search_term) if found is None else (found, False)
