"""The operator's brand, as django-unfold's templates take it."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from unfold.settings import get_config

from common.colours import shades_of
from tenants.brand import current_brand


def brand_context(request: HttpRequest) -> dict[str, Any]:
    brand = current_brand()
    context: dict[str, Any] = {"site_title": brand.name, "site_header": brand.name}
    if brand.colour:
        context["colors"] = {**get_config()["COLORS"], "primary": shades_of(brand.colour)}
    if brand.logo_digest:
        logo = reverse("logo", args=[brand.logo_digest])
        context.update(site_icon=logo, site_favicons=[{"rel": "icon", "type": "image/png", "href": logo}])
    return context
