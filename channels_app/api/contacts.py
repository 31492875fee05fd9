from collections.abc import Callable

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.contacts import access, consent
from channels_app.contacts.records import change_contact
from channels_app.models import Access, ConsentChange, ConsentSource, Contact
from tenants.api.fields import PhoneField, StrictModel
from tenants.api.filters import ChangeFilters
from tenants.api.views import ClinicViewSet


class ContactSerializer(StrictModel):
    class Meta:
        model = Contact
        fields = [
            "id",
            "name",
            "phone",
            "language",
            "preferred_channel",
            "access",
            "pairing_code",
            "opted_out_at",
            "created_at",
            "updated_at",
        ]


class ContactChanges(StrictModel):
    class Meta:
        model = Contact
        fields = ["name", "language", "preferred_channel"]


class ConsentChangeSerializer(StrictModel):
    class Meta:
        model = ConsentChange
        fields = ["granted", "source", "created_at"]


class ContactFilters(ChangeFilters):
    phone = PhoneField(required=False)
    access = serializers.ChoiceField(Access.values, required=False)


class ContactViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """Whoever holds a phone: whether they may talk to the assistant, and whether the clinic may write first."""

    serializer_class = ContactSerializer
    filters = ContactFilters

    def get_queryset(self) -> QuerySet[Contact]:
        return Contact.objects.filter(is_test=False)

    def _apply(self, change: Callable[[Contact], object]) -> Response:
        contact = self.get_object()
        change(contact)
        return Response(ContactSerializer(contact).data)

    @extend_schema(request=ContactChanges)
    def partial_update(self, request: Request, pk: str) -> Response:
        return self._apply(lambda contact: change_contact(contact, **self.read(ContactChanges, partial=True)))

    @extend_schema(responses=ConsentChangeSerializer(many=True))
    @action(detail=True, ordering=("-id",), url_path="consent")
    def consent_history(self, request: Request, pk: str) -> Response:
        """Each opt-out and opt-in, newest first."""
        changes = self.paginate_queryset(self.get_object().consent_changes.all())
        return self.get_paginated_response(ConsentChangeSerializer(changes, many=True).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: str) -> Response:
        return self._apply(access.approve)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: str) -> Response:
        return self._apply(access.reject)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="opt-out")
    def opt_out(self, request: Request, pk: str) -> Response:
        return self._apply(lambda contact: consent.opt_out(contact, ConsentSource.API))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="opt-in")
    def opt_in(self, request: Request, pk: str) -> Response:
        return self._apply(lambda contact: consent.opt_in(contact, ConsentSource.API))
