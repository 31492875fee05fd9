from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.languages import LANGUAGES
from tenants.api.fields import ShortList, Strict
from tenants.api.views import ClinicViewSet
from tenants.clinics.records import offer_languages
from tenants.models import Clinic
from tenants.scope import current_clinic


class LanguagesSerializer(Strict):
    language = serializers.CharField(read_only=True, help_text="The clinic's own, which is always offered")
    offered_languages = ShortList(child=serializers.ChoiceField(list(LANGUAGES)), max_length=20)


class LanguagesViewSet(ClinicViewSet):
    """The languages in which patients are served."""

    serializer_class = LanguagesSerializer

    def stored_row(self) -> Clinic:
        return current_clinic()

    @action(detail=False, url_path="languages")
    def show(self, request: Request) -> Response:
        return Response(LanguagesSerializer(current_clinic()).data)

    @show.mapping.put
    def change(self, request: Request) -> Response:
        offer_languages(self.read(LanguagesSerializer)["offered_languages"])
        return self.show(request)
