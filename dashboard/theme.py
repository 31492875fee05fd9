"""How django-unfold presents the admin."""

from typing import Any

from django.templatetags.static import static
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

TEAL = {
    "50": "oklch(98.4% .014 180.72)",
    "100": "oklch(95.3% .051 180.801)",
    "200": "oklch(91% .096 180.426)",
    "300": "oklch(85.5% .125 181.071)",
    "400": "oklch(77.7% .13 181.912)",
    "500": "oklch(68% .115 182.503)",
    "600": "oklch(53% .093 186.391)",  # dark enough for white text
    "700": "oklch(46% .08 187)",
    "800": "oklch(41% .07 188.216)",
    "900": "oklch(36% .058 188.416)",
    "950": "oklch(27.7% .046 192.524)",
}

UNFOLD: dict[str, Any] = {
    "GLOBAL_CALLBACK": "dashboard.brand.brand_context",
    "SITE_SYMBOL": "support_agent",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda request: static("balcao/icon.svg")}],
    "SHOW_HISTORY": False,  # Django's log knows only of changes made in the admin's forms
    "SHOW_LANGUAGES": True,
    "COLORS": {"primary": TEAL},
    "STYLES": [lambda request: static("balcao/admin.css"), lambda request: static("balcao/forms.css")],
    "SCRIPTS": [
        lambda request, name=name: static(f"balcao/{name}.js")
        for name in ("admin", "live", "steady", "forms", "dates", "checkboxes")
    ],
    "ACCOUNT": {
        "navigation": [
            {"title": _("My e-mail"), "link": reverse_lazy("admin:own_email")},
            {"title": _("Change password"), "link": reverse_lazy("admin:password_change")},
            {"title": _("Two-factor log-in"), "link": reverse_lazy("admin:two_factor")},
        ]
    },
    "SIDEBAR": {"navigation": "dashboard.sidebar.sidebar"},
}
