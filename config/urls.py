from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from agents.staff.mcp_view import mcp_view
from agents.voice.view import VapiView
from channels_app.inbound.webhook import WebhookView
from channels_app.media.links import outgoing_file
from operations.health import healthz, metrics, readyz
from scheduling.calendars.feed import feed_view
from tenants.brand import logo_view

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("healthz", healthz),
    path("accounts/", include("tenants.accounts.views")),
    path("readyz", readyz),
    path("metrics", metrics),
    path("", include("scheduling.web.pages.urls")),
    path("admin/", admin.site.urls),
    path("calendars/<slug:secret>.ics", feed_view, name="calendar_feed"),
    path("files/<str:token>/<str:name>", outgoing_file, name="outgoing_file"),
    path("i18n/", include("django.conf.urls.i18n")),
    path("logo/<slug:digest>.png", logo_view, name="logo"),
    path("mcp", mcp_view, name="mcp"),
    path("v1/", include("config.api_urls")),
    path("webhooks/vapi/<int:instance_id>", VapiView.as_view(), name="voice"),
    path("webhooks/<int:instance_id>/<str:secret>", WebhookView.as_view(), name="webhook"),
]
