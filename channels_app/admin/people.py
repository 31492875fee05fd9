"""Showing and finding people by their phone."""

from collections.abc import Collection
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils.html import format_html
from django.utils.translation import gettext as _

from channels_app.contacts.records import matching_name, matching_phone
from channels_app.models import Contact
from common.id_lists import id_list
from tenants.accounts.roles import within_role
from tenants.admin.base import ServiceAdmin
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest
from tenants.models import User


def patients_seen_by(user: User) -> QuerySet[Any]:
    # The patient model is reached through its relation, because this app may not import `scheduling`.
    return within_role(user, Contact.patients.field.model._default_manager.all())


def with_patients(user: User, path: str = "patients") -> Prefetch:
    """Loads what `Contact.patient_names` shows."""
    return Prefetch(path, patients_seen_by(user).order_by("pk"), to_attr="patients_seen")


def contacts_named(user: User, typed: str, among: Collection[int] | None = None) -> QuerySet[Any]:
    """The ids of the contacts with this name, or with a patient of this name."""
    named = matching_name(typed)
    contacts, patients = Contact.objects.filter(named), patients_seen_by(user).filter(named)
    if among is not None:
        contacts, patients = contacts.filter(pk__in=id_list(among)), patients.filter(contact__in=id_list(among))
    return contacts.values_list("pk", flat=True).union(patients.values_list("contact", flat=True), all=True)


def marked_if_test(name: object, contact: Contact | None) -> str:
    return format_html("{} {}", name, tag(_("Test")) if contact and contact.is_test else "")


class PhoneSearchAdmin(ServiceAdmin):
    """An admin whose search also takes a phone, or part of one, however it is typed."""

    phone_field: str

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        found = matching_phone(queryset, self.phone_field, search_term)
        return super().get_search_results(request, queryset, search_term) if found is None else (found, False)
