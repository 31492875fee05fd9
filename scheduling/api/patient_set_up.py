"""Labels, the clinic's own fields, and what the assistant collects."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.base import RemovableViewSet
from scheduling.models import PatientField, Policy
from scheduling.patients.collecting import choose_details, offered_details
from scheduling.patients.labelling import remove_label
from scheduling.patients.own_fields import MOST_OPTIONS, remove_field, save_field
from tenants.api.fields import ShortList, Strict, StrictModel, assign
from tenants.api.views import ClinicViewSet
from tenants.clinics.labels import save_label
from tenants.models import Label


class LabelSerializer(StrictModel):
    class Meta:
        model = Label
        fields = ["id", "name"]


class LabelViewSet(RemovableViewSet):
    """The words by which the clinic groups people. Removing one takes it off everyone."""

    serializer_class = LabelSerializer

    def get_queryset(self) -> QuerySet[Label]:
        return Label.objects.all()

    def save(self, row: Label, values: dict[str, Any]) -> Label:
        return save_label(assign(row, values))

    def remove(self, row: Label) -> None:
        remove_label(row)


class PatientFieldSerializer(StrictModel):
    options = ShortList(child=serializers.CharField(max_length=60), max_length=MOST_OPTIONS, required=False)

    class Meta:
        model = PatientField
        fields = ["id", "name", "kind", "options"]


class PatientFieldViewSet(RemovableViewSet):
    """The fields that the clinic adds to a patient's record. Removing one deletes its values."""

    serializer_class = PatientFieldSerializer

    def get_queryset(self) -> QuerySet[PatientField]:
        return PatientField.objects.all()

    def save(self, row: PatientField, values: dict[str, Any]) -> PatientField:
        return save_field(assign(row, values))

    def remove(self, row: PatientField) -> None:
        remove_field(row)


def _keys(visit: str) -> ShortList:
    known = "birth_date, cpf, email, sex, plan_card_number, guardian, or field_ and the id of a patient field"
    return ShortList(child=serializers.CharField(), max_length=50, required=False, help_text=f"For {visit}: {known}")


class CollectedDetailsSerializer(Strict):
    private = _keys("a private visit")
    plan = _keys("a visit through a health plan")


class CollectedDetailsViewSet(ClinicViewSet):
    """What the assistant asks a patient for, if their record lacks it."""

    serializer_class = CollectedDetailsSerializer

    @action(detail=False, url_path="collected-details")
    def show(self, request: Request) -> Response:
        policy = Policy.current()
        chosen = {"private": policy.collect_for_private, "plan": policy.collect_for_plan}
        return Response(
            {
                visit: [each.key for each in offered_details(plan=visit == "plan") if each.key in keys]
                for visit, keys in chosen.items()
            }
        )

    @show.mapping.put
    def change(self, request: Request) -> Response:
        choose_details(**self.read(CollectedDetailsSerializer))
        return self.show(request)
