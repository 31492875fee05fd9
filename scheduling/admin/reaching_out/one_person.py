"""The page on which staff start a conversation, or write in one whose 24-hour window has closed."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.contacts.records import contact_with_phone, holder_of
from channels_app.models import Chat, Contact, Instance, Template
from channels_app.outbound.approved_templates import is_shut_out
from channels_app.outbound.opening import why_not_to_open, write_first
from channels_app.outbound.routes import best_instance, likely_chats
from channels_app.outbound.send_rules import held_until
from common.errors import Refusal
from common.phones import display_phone, parse_phone
from common.text import whole_number
from scheduling.admin.reaching_out.wording import WordingForm, route_in
from scheduling.models import Patient
from tenants.accounts.forms import showing_refusals
from tenants.accounts.roles import reach_of, within_role
from tenants.admin.base import ServiceAdmin
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.repeats import is_repeat
from tenants.scope import current_clinic

MOST_FOUND = 20


def write_to_patient(request: AdminRequest, patient: Patient) -> HttpResponse:
    _check_role(request)
    if patient.is_deceased:
        return _refused(request, patient, _("This patient is marked as deceased, and nothing is sent about them."))
    if patient.contact is None:
        return _refused(request, patient, _("The patient has no phone on file."))
    usual = likely_chats([patient.contact]).get(patient.contact)
    return _write(request, str(patient), patient.contact, usual.instance if usual else best_instance())


def write_to_someone(patients: ServiceAdmin, request: AdminRequest) -> HttpResponse:
    """Write in the chat or to the phone that the address names. With neither, search for a patient."""
    _check_role(request)
    if "chat" in request.GET:
        chats = within_role(request.user, Chat.objects.select_related("contact", "instance"))
        chat = get_object_or_404(chats, pk=whole_number(request.GET["chat"]))
        return _write(request, str(chat), chat.contact, chat.instance)
    search = request.GET.get("q", "").replace("\0", "").strip()[:100]
    phone = _as_a_phone(request, search)
    if phone and "to_phone" in request.GET:
        contact = holder_of(phone) or Contact(phone=phone)
        return _write(request, str(contact), contact, best_instance())
    found = patients.get_search_results(request, patients.get_queryset(request), search)[0] if search else None
    context = {
        "search": search,
        "found": found.select_related("contact")[:MOST_FOUND] if found is not None else (),
        "phone": phone and display_phone(phone),
    }
    return render_page(request, "admin/reaching_out/find.html", title=_("Start a conversation"), **context)


def _check_role(request: AdminRequest) -> None:
    if not request.user.has_perm("channels_app.change_chat"):
        raise PermissionDenied


def _as_a_phone(request: AdminRequest, typed: str) -> str:
    """A professional writes only to their own patients."""
    if reach_of(request.user).only_professional is not None:
        return ""
    try:
        return parse_phone(typed, current_clinic().country)
    except Refusal:
        return ""


def _refused(request: AdminRequest, name: object, obstacle: str) -> HttpResponse:
    context = {"title": _("Write a message"), "name": name, "obstacle": obstacle}
    return render_page(request, "admin/reaching_out/write.html", **context)


def _write(request: AdminRequest, name: str, contact: Contact, usual: Instance | None) -> HttpResponse:
    if usual is None or usual.is_retired or not usual.traits.sends_messages:
        usual = best_instance()
    if usual is None:
        return _refused(request, name, _("The clinic has no WhatsApp or SMS number."))
    route = route_in(request, usual)
    chat = Chat.objects.filter(instance=route.number, contact=contact.pk or 0).first() or Chat()
    chat.instance, chat.contact = route.number, contact
    needs_template = is_shut_out(chat, Template.OTHER)
    if needs_template and route.template is None and route.templates and request.method != "POST":
        query = request.GET.copy()
        query["template"] = str(route.templates[0].pk)
        return redirect(f"{request.path}?{query.urlencode()}")
    form = WordingForm(route.template, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with showing_refusals(form):
            return _send(request, route.number, contact, form)
    return render_page(
        request,
        "admin/reaching_out/write.html",
        title=_("Write a message"),
        name=name,
        phone=display_phone(contact.phone),
        chat=chat,
        route=route,
        form=form,
        needs_template=needs_template,
        must_be_phoned=contact.must_be_phoned,
        obstacle=why_not_to_open(chat),
    )


@transaction.atomic
def _send(request: AdminRequest, number: Instance, contact: Contact, form: WordingForm) -> HttpResponse:
    contact = contact if contact.pk else contact_with_phone(contact.phone)
    if is_repeat(request):
        messages.info(request, _("This was sent twice, and done only once."))
    elif held_until(write_first(number, contact, *form.wording(), by=request.user), timezone.now()):
        messages.warning(request, _("Your message waits for the end of quiet hours, or for the number's warm-up."))
    return redirect(admin_url(Chat, "change", get_object_or_404(Chat, instance=number, contact=contact).pk))
