"""Coordinates, from and to a maps link. Nothing is fetched."""

import re
from urllib.parse import unquote_plus

from django.utils.translation import gettext as _

from common.errors import Refusal

NUMBER = r"([-+]?\d{1,3}\.\d+)"
# In order of trust: a link to a place also holds the middle of the screen, after "@", which may be blocks away.
PATTERNS = [
    rf".*!3d{NUMBER}!4d{NUMBER}",
    rf"mlat={NUMBER}&mlon={NUMBER}",
    rf"(?:[?&](?:q|query|destination|coordinate)=|[?&]to=ll\.|geo:|/place/|/search/){NUMBER},\s*{NUMBER}",
    rf"(?:[?&]ll=|@){NUMBER},\s*{NUMBER}",
    rf"#map=\d+/{NUMBER}/{NUMBER}",
    rf"^\(?{NUMBER}[,; ]\s*{NUMBER}\)?$",
    r"^\(?([-+]?\d{1,3},\d+)[,;]?\s+([-+]?\d{1,3},\d+)\)?$",
]


def coordinates_in(text: str) -> tuple[float, float]:
    """The latitude and longitude."""
    plain = unquote_plus(text.replace("\N{MINUS SIGN}", "-")).strip()
    found = next(filter(None, (re.search(pattern, plain) for pattern in PATTERNS)), None)
    if found is None:
        raise Refusal(_("This has no coordinates. Open the link, and copy the long address from the browser's bar."))
    latitude, longitude = (float(number.replace(",", ".")) for number in found.groups())
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise Refusal(_("No place has these coordinates. The latitude comes first."))
    return latitude, longitude


def map_link(latitude: float, longitude: float) -> str:
    return f"https://www.google.com/maps?q={latitude:.6f},{longitude:.6f}"
