from itertools import islice
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.errors import Conflict
from scheduling.api.availability import WantedTimes, need_values
from scheduling.api.endings import check_end
from scheduling.availability.itineraries import MOST_PROCEDURES, Itinerary, find_itineraries
from scheduling.availability.need import ON_FILE, Need, Slot
from scheduling.backends import agenda_for
from scheduling.booking import trips
from scheduling.booking.payloads import AppointmentSerializer
from scheduling.booking.queries import appointments, trip_of
from scheduling.models import Appointment, HealthPlan, Notice, Patient, Professional, Service, Source, Trip
from scheduling.models.appointment import ACTIVE
from tenants.api.fields import Id, MomentField, ShortList, Strict, validated
from tenants.api.idempotency import idempotent
from tenants.api.views import ClinicViewSet
from tenants.clinics.hours import day_start
from tenants.scope import current_clinic


class ProcedureSerializer(Strict):
    service = Id(Service)
    professional = Id(Professional)
    starts_at = MomentField()
    ends_at = MomentField(required=False, help_text="It follows from the service. Any other end is refused")


class ItinerarySerializer(serializers.Serializer):
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    location = serializers.IntegerField(allow_null=True)
    wait_minutes = serializers.IntegerField(help_text="Between the procedures, in all")
    procedures = ProcedureSerializer(many=True)


class ItineraryListSerializer(serializers.Serializer):
    results = ItinerarySerializer(many=True)


class ItineraryQuery(WantedTimes):
    services = ShortList(child=Id(Service), max_length=MOST_PROCEDURES, required=False, help_text="As in 3,7,12")
    moving = Id(Trip, required=False, help_text="In place of services: the trip that needs new times")
    limit = serializers.IntegerField(min_value=1, max_value=2000, default=500)


class TripSerializer(serializers.ModelSerializer):
    appointments = serializers.SerializerMethodField()

    class Meta:
        model = Trip
        fields = ["id", "appointments"]

    @extend_schema_field(AppointmentSerializer(many=True))
    def get_appointments(self, trip: Trip) -> Any:
        return AppointmentSerializer(appointments().filter(trip=trip), many=True).data


class TripMoveSerializer(Strict):
    procedures = ShortList(child=ProcedureSerializer(), min_length=1, max_length=MOST_PROCEDURES)
    notify = serializers.BooleanField(default=True, help_text="Send the patient one message about all")


class TripBookingSerializer(TripMoveSerializer):
    patient = Id(Patient)
    health_plan = Id(
        HealthPlan,
        required=False,
        allow_null=True,
        help_text="Left out: the patient's. null: private. What the plan does not cover is booked as private",
    )
    is_first_visit = serializers.BooleanField(required=False)
    deposit_paid = serializers.BooleanField(default=False)
    notes = serializers.CharField(default="", allow_blank=True, max_length=4000)


class TripCancelSerializer(Strict):
    by_clinic = serializers.BooleanField(default=False, help_text="The patient did not ask, so it is never late")
    notify = serializers.BooleanField(default=False, help_text="Tell the patient")


def _placements(procedures: list[dict[str, Any]], needs: list[Need]) -> list[trips.Placement]:
    of_service = {need.service: need for need in needs}
    for each in procedures:
        ends_at = each.pop("ends_at", None)
        if need := of_service.get(each["service"]):
            check_end(ends_at, need, each["professional"], each["starts_at"])
    return [trips.Placement(**each) for each in procedures]


def _first_open(trip: Trip) -> Appointment | None:
    """One whose day has gone by, though nobody marked it as seen, is no longer the trip's to move or cancel."""
    is_ahead = Q(status__in=ACTIVE, starts_at__gte=day_start(timezone.localdate()))
    return appointments().filter(is_ahead | Q(status=Appointment.Status.DISPLACED), trip=trip).first()


def _to_move(trip: Trip) -> Appointment:
    if (first := _first_open(trip)) is None:
        raise Conflict("None of this trip's visits is still active.")
    return first


def _span(what: Itinerary | Slot) -> dict[str, str]:
    zone = current_clinic().zone
    return {name: getattr(what, name).astimezone(zone).isoformat() for name in ("starts_at", "ends_at")}


def _shown(itinerary: Itinerary) -> dict[str, Any]:
    """By hand, since a serializer would take longer than the search."""
    place = itinerary.slots[0].location
    return {
        **_span(itinerary),
        "location": place and place.pk,
        "wait_minutes": itinerary.minutes_between,
        "procedures": [
            {"service": need.service.pk, "professional": slot.professional.pk, **_span(slot)}
            for need, slot in itinerary.stops
        ],
    }


class TripViewSet(mixins.RetrieveModelMixin, ClinicViewSet):
    """Several procedures, one after another. Each is an appointment, which can also be changed by itself."""

    serializer_class = TripSerializer

    def get_queryset(self) -> QuerySet[Trip]:
        return Trip.objects.all()

    @extend_schema(parameters=[ItineraryQuery], responses=ItineraryListSerializer)
    @action(detail=False)
    def availability(self, request: Request) -> Response:
        """Times in one unit, earliest first. Of those that overlap, the one with the shortest wait is given."""
        given: dict[str, Any] = request.query_params.dict()
        if "services" in given:
            given["services"] = ",".join(request.query_params.getlist("services")).split(",")
        query = validated(ItineraryQuery, given)
        if moving := query.get("moving"):
            visits = trip_of(_to_move(moving))
            needs = trips.needs_to_move(visits, professional=query.get("professional"), location=query.get("location"))
        else:
            needs = trips.needs_for(query.get("services", []), **need_values(query))
        found = find_itineraries(agenda_for(needs[0].moving), needs, query["from"], query["to"])
        return Response({"results": list(map(_shown, islice(found, query["limit"])))})

    @extend_schema(request=TripBookingSerializer)
    @idempotent
    def create(self, request: Request) -> Response:
        """Book the `procedures` of a result of availability: all, or none. A time that is taken gives 409."""
        values = self.read(TripBookingSerializer)
        values.update(payer=values.pop("health_plan", ON_FILE), first_visit=values.pop("is_first_visit", None))
        procedures, terms = (
            values.pop("procedures"),
            {name: values[name] for name in ("patient", "payer", "first_visit")},
        )
        needs = trips.needs_for([each["service"] for each in procedures], **terms)
        visits = trips.book_trip(_placements(procedures, needs), **values, by=Source.API)
        return Response(TripSerializer(visits[0].trip).data, status=201)

    @extend_schema(request=TripMoveSerializer)
    @idempotent
    def update(self, request: Request, pk: str) -> Response:
        """Move all its procedures. They keep their old times if any new one is refused."""
        trip, values = self.get_object(), self.read(TripMoveSerializer)
        first = _to_move(trip)
        placements = _placements(values["procedures"], trips.needs_to_move(trip_of(first)))
        trips.move_trip(first, placements, by=Source.API, notify=values["notify"])
        return Response(TripSerializer(trip).data)

    @extend_schema(request=TripCancelSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel all its procedures that are still to happen. A repeat changes nothing."""
        trip, values = self.get_object(), self.read(TripCancelSerializer)
        notice = Notice.CANCELLED if values["notify"] else None
        while first := _first_open(trip):  # one that was moved to another day is an outing of its own
            trips.cancel_trip(first, by=Source.API, by_clinic=values["by_clinic"], notice=notice)
        return Response(TripSerializer(trip).data)
