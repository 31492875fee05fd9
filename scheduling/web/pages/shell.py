"""What every public page shares: its clinic, language, colour and headers."""

from collections.abc import Callable, Mapping
from functools import wraps
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import urlencode

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from common.colours import shades_of
from common.errors import Refusal
from common.languages import LANGUAGES, code_for
from common.phones import display_phone
from scheduling.errors import AgendaUnavailable
from scheduling.models import BookingPage
from scheduling.web import limits
from scheduling.web.page import is_open, whatsapp_digits
from scheduling.web.pages.texts import TEXTS
from tenants.brand import current_brand
from tenants.models import Clinic
from tenants.scope import clinic_scope, current_clinic

View = Callable[..., HttpResponse]
USUAL_COLOUR = "#0d9488"
# With no cookie there is no session to ride on, so these pages need no CSRF token and any site may frame them.
POLICY = {"frame-ancestors": ["*"], "script-src": ["'self'"]}
# "no-cache" and not "no-store": the Back button must bring back the same form, which is how a repeat is recognised.
HEADERS = {"Cache-Control": "private, no-cache", "Referrer-Policy": "no-referrer"}


def public_page(find: Callable[[str], Any]) -> Callable[[View], View]:
    """`find` gives the clinic, or the row of one, that the address names. The view gets it, in that clinic's scope."""

    def decorate(view: View) -> View:
        @wraps(view)
        def serve(request: HttpRequest, **address: str) -> HttpResponse:
            if not limits.may_view(request):
                return _outside(request, None, HTTPStatus.TOO_MANY_REQUESTS)
            found = find(*address.values())
            clinic = found if found is None or isinstance(found, Clinic) else found.clinic
            if clinic is None:
                return _outside(request, None, HTTPStatus.NOT_FOUND)
            with clinic_scope(clinic), translation.override(_language(request, clinic, found)):
                if not is_open():
                    return link_is_gone(request)
                try:
                    return _with_headers(view(request, found))
                except Refusal as refusal:
                    page = show(request, "message", status=refusal.status, text=in_words(refusal), may_pass=True)
                    return _with_headers(page)

        methods = require_http_methods(["GET", "HEAD", "POST"])
        return cast(View, csrf_exempt(xframe_options_exempt(csp_replace(POLICY)(methods(serve)))))

    return decorate


def _language(request: HttpRequest, clinic: Clinic | None, found: Any = None) -> str:
    offered = clinic.offered_languages if clinic else list(LANGUAGES)
    contact = getattr(getattr(found, "patient", None), "contact", None)
    known = "" if found is clinic else getattr(found, "language", "") or (contact.language if contact else "")
    accepted = (tag for tag, _weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")))
    wanted = map(code_for, [request.GET.get("lang", ""), known, *accepted])
    return next((code for code in wanted if code in offered), offered[0])


def _with_headers(response: HttpResponse) -> HttpResponse:
    for name, value in {**HEADERS, "Content-Language": translation.get_language() or ""}.items():
        response.setdefault(name, value)
    return response


def _outside(request: HttpRequest, clinic: Clinic | None, status: HTTPStatus) -> HttpResponse:
    """It names no clinic, and does not say whether the link is wrong, expired or turned off."""
    with translation.override(_language(request, clinic, clinic)):
        is_busy = status == HTTPStatus.TOO_MANY_REQUESTS
        gone = _("This link is not available, or has expired. Please contact the clinic.")
        text = str(limits.PageIsBusy()) if is_busy else gone
        context = {"t": TEXTS, "text": text, "may_pass": is_busy, "shades": shades_of(USUAL_COLOUR)}
        return _with_headers(render(request, "booking/message.html", context, status=status))


def link_is_gone(request: HttpRequest) -> HttpResponse:
    return _outside(request, current_clinic(), HTTPStatus.NOT_FOUND)


def in_words(refusal: Refusal) -> str:
    if isinstance(refusal, AgendaUnavailable):  # its own words are for staff
        return _("The clinic's agenda is not answering. Please try again in a few minutes, or contact the clinic.")
    return str(refusal)


def unbroken_phone(phone: str) -> str:
    return display_phone(phone).replace(" ", "\N{NO-BREAK SPACE}")


def kept(request: HttpRequest) -> dict[str, object]:
    """The parameters that every link of a page carries on."""
    return {"lang": translation.get_language()} if "lang" in request.GET else {}


def link(request: HttpRequest, query: Mapping[str, object], path: str = "") -> str:
    parameters = urlencode({**query, **kept(request)})
    return f"{path}?{parameters}" if parameters else path or request.path


def show(request: HttpRequest, template: str, *, status: int = HTTPStatus.OK, **context: Any) -> HttpResponse:
    clinic, here = current_clinic(), {name: value[:40] for name, value in list(request.GET.items())[:12]}
    others = (LANGUAGES[code] for code in clinic.offered_languages if code != translation.get_language())
    digits = whatsapp_digits()
    shared = {
        "t": TEXTS,
        "clinic": clinic,
        "clinic_chat": digits and {"digits": digits, "phone": unbroken_phone(f"+{digits}")},
        "shades": shades_of(BookingPage.current().colour or current_brand().colour or USUAL_COLOUR),
        "languages": [(each, "?" + urlencode({**here, "lang": each.code})) for each in others],
    }
    return render(request, f"booking/{template}.html", {**shared, **context}, status=status)
