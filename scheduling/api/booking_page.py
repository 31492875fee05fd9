from typing import Any

from django.db import transaction
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.round_trips import with_round_trips
from scheduling.catalog.coverage import lock_catalog
from scheduling.models import BookingPage
from scheduling.web.page import embed_snippet, page_url, proofs_offered, save_page
from tenants.api.fields import StrictModel, assign
from tenants.api.views import ClinicViewSet


class BookingPageSerializer(StrictModel):
    url = serializers.SerializerMethodField(help_text="It answers 404 while the page is off")
    embed = serializers.SerializerMethodField(help_text="HTML for the clinic's own site")
    proofs = serializers.SerializerMethodField(help_text="`whatsapp`, `sms`. With none, staff approve each booking")

    class Meta:
        model = BookingPage
        fields = [
            *("enabled", "url", "embed", "proofs", "colour", "privacy_notice", "links_in_notices", "whatsapp_phone"),
            "texts_per_day",
        ]

    def get_url(self, page: BookingPage) -> str:
        return page_url()

    def get_embed(self, page: BookingPage) -> str:
        return embed_snippet()

    def get_proofs(self, page: BookingPage) -> list[str]:
        return list(proofs_offered())


class BookingPageViewSet(ClinicViewSet):
    """The clinic's public booking page. A PUT changes only the fields that it names."""

    serializer_class = BookingPageSerializer

    def stored_row(self) -> Any:
        return BookingPage.current()

    @action(detail=False, url_path="booking-page")
    def show(self, request: Request) -> Response:
        return Response(BookingPageSerializer(BookingPage.current()).data)

    @show.mapping.put
    def change(self, request: Request) -> Response:
        _change(self.read(BookingPageSerializer, partial=True))
        return self.show(request)


@with_round_trips
@transaction.atomic
def _change(values: dict[str, Any]) -> None:
    lock_catalog()  # or two first requests would each make the clinic's one row
    save_page(assign(BookingPage.objects.first() or BookingPage(), values))
