"""Showing and finding people by their phone."""

import re

from django.db.models import QuerySet
from django.utils.html import format_html
from django.utils.translation import gettext as _

from channels_app.models import Contact
from common.phones import InvalidNumber, parse_phone
from tenants.admin.base import ServiceAdmin
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest
from tenants.scope import current_clinic

LOOKS_LIKE_A_PHONE = re.compile(r"[\s()+.-]*(?:[0-9][\s().-]*){3,20}")


def marked_if_test(name: object, contact: Contact | None) -> str:
    return format_html("{} {}", name, tag(_("Test")) if contact and contact.is_test else "")


class PhoneSearchAdmin(ServiceAdmin):
    """Its search also takes a phone, or part of one, however it is typed."""

    phone_field: str

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if not LOOKS_LIKE_A_PHONE.fullmatch(search_term):
            return super().get_search_results(request, queryset, search_term)
        digits = re.sub(r"\D", "", search_term)
        found = queryset.filter(**{f"{self.phone_field}__contains": digits})
        try:
            whole = parse_phone(search_term, current_clinic().country)
        except InvalidNumber:
            return found, False
        return found | queryset.filter(**{self.phone_field: whole}), False
