from typing import Any

from django.http import HttpRequest, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from agents.api import HookViewSet, WebAssistantViewSet
from agents.knowledge.api import DocumentViewSet, FaqViewSet, UnansweredQuestionViewSet
from agents.reselling.api import OperatedClinicViewSet, UsageViewSet
from channels_app.api.contacts import ContactViewSet
from channels_app.api.inbox import ChatViewSet, MediaViewSet
from channels_app.api.instances import InstanceViewSet
from channels_app.api.messages import MessageViewSet
from channels_app.api.questions import AnswerableAttentionViewSet
from channels_app.api.settings import SettingsViewSet
from common.api_errors import error_body
from scheduling.api.absences import HolidayViewSet, TimeOffViewSet
from scheduling.api.appointments import AppointmentViewSet
from scheduling.api.availability import AvailabilityViewSet
from scheduling.api.booking_page import BookingPageViewSet
from scheduling.api.catalog import (
    HealthPlanViewSet,
    LocationViewSet,
    ProfessionalViewSet,
    RateViewSet,
    ResourceViewSet,
    ServiceViewSet,
)
from scheduling.api.coverage import CoverageViewSet
from scheduling.api.patient_set_up import CollectedDetailsViewSet, LabelViewSet, PatientFieldViewSet
from scheduling.api.patients import PatientViewSet, RemovedPatientViewSet
from scheduling.api.reaching_out import BroadcastViewSet, RatingViewSet
from scheduling.api.sheets import CatalogSheetViewSet
from scheduling.api.trips import TripViewSet
from scheduling.api.waitlist import WaitlistViewSet
from tenants.api.languages import LanguagesViewSet
from tenants.api.webhooks import WebhookViewSet

router = SimpleRouter(trailing_slash=False)
router.register("instances", InstanceViewSet, "instance")
for route, viewset in [
    ("", SettingsViewSet),
    ("", HookViewSet),
    ("", WebAssistantViewSet),
    ("/chats", ChatViewSet),
    ("/messages", MessageViewSet),
    ("/media", MediaViewSet),
]:
    router.register(f"instances/(?P<instance_id>[^/]+){route}", viewset, viewset.__name__)
router.register("clinic", LanguagesViewSet, "languages")
router.register("clinic", CollectedDetailsViewSet, "collected-details")
router.register("contacts", ContactViewSet, "contact")
router.register("webhooks", WebhookViewSet, "webhook")
router.register("attention", AnswerableAttentionViewSet, "attention")
router.register("documents", DocumentViewSet, "document")
router.register("faqs", FaqViewSet, "faq")
router.register("unanswered-questions", UnansweredQuestionViewSet, "unanswered-question")
router.register("time-off", TimeOffViewSet, "time-off")
router.register("holidays", HolidayViewSet, "holiday")
router.register("locations", LocationViewSet, "location")
router.register("resources", ResourceViewSet, "resource")
router.register("health-plans", HealthPlanViewSet, "health-plan")
router.register("rates", RateViewSet, "rate")
router.register("coverage", CoverageViewSet, "coverage")
router.register("catalog", CatalogSheetViewSet, "catalog")
router.register("waitlist", WaitlistViewSet, "waitlist")
router.register("services", ServiceViewSet, "service")
router.register("professionals", ProfessionalViewSet, "professional")
router.register("labels", LabelViewSet, "label")
router.register("patient-fields", PatientFieldViewSet, "patient-field")
router.register("patients", PatientViewSet, "patient")
router.register("removed-patients", RemovedPatientViewSet, "removed-patient")
router.register("availability", AvailabilityViewSet, "availability")
router.register("appointments", AppointmentViewSet, "appointment")
router.register("", BookingPageViewSet, "booking-page")
router.register("broadcasts", BroadcastViewSet, "broadcast")
router.register("ratings", RatingViewSet, "rating")
router.register("trips", TripViewSet, "trip")

operator_router = SimpleRouter(trailing_slash=False)
operator_router.register("operator/clinics", OperatedClinicViewSet, "operator-clinic")
operator_router.register("operator/usage", UsageViewSet, "operator-usage")


@csrf_exempt
def no_such_route(request: HttpRequest, **kwargs: Any) -> JsonResponse:
    message = "No such route. Routes have no trailing slash, and /v1/docs lists them."
    return JsonResponse(error_body("not_found", message, 404), status=404)


urlpatterns = [
    path("schema", SpectacularAPIView.as_view(), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="docs"),
    *router.urls,
    *operator_router.urls,
    re_path("", no_such_route),
]
