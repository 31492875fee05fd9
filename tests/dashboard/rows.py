"""One row for every admin page, and every address that the pages have for it."""

import json
from contextlib import nullcontext
from datetime import time, timedelta
from itertools import count

from django.contrib import admin
from django.urls import reverse

from agents.models import AgentCall, Assistant, Document, MediaSettings, ModelUsage, UnansweredQuestion
from agents.voice.models import CallStep, PhoneCall, Voice
from channels_app.conversations.chats import add_message
from channels_app.conversations.inbox import add_note
from channels_app.models import (
    AgentHook,
    Chat,
    ConsentChange,
    Gateway,
    Instance,
    Kind,
    Media,
    Origin,
    QuickReply,
    Status,
    Template,
)
from privacy.models import AuditEntry, ContactRecord, PatientRecord, Retention
from scheduling.booking.appointments import book_appointment
from scheduling.catalog.records import save_professional
from scheduling.models import (
    AlertRecipient,
    BookingPage,
    Broadcast,
    Connector,
    Coverage,
    HealthPlan,
    Holiday,
    Import,
    Location,
    MessageText,
    Patient,
    PatientField,
    Policy,
    Professional,
    Rate,
    Rating,
    Recipient,
    Resource,
    Service,
    Source,
    TimeOff,
    WaitlistEntry,
    WebBooking,
    WorkingHours,
)
from scheduling.patients.records import save_patient
from tenants.accounts.keys import issue_key
from tenants.admin.base import ServiceAdmin
from tenants.attention import ask_for_attention
from tenants.models import (
    ApiKey,
    AttentionKind,
    Delivery,
    FaqEntry,
    Install,
    Invitation,
    Label,
    OperatorKey,
    User,
    Webhook,
)
from tenants.scope import clinic_scope
from tests.clock import START, march
from tests.dashboard.staff import hire
from tests.scheduling.calendars.rows import calendar_rows
from tests.world import weekday_hours

SECRET = "top-secret-key"
serials = count(10)


def fill(example, name):
    """Give the clinic a row of every registered model, with `name` wherever a person could have typed it."""
    serial = next(serials)
    member = hire(example, f"user{serial}")
    User.objects.filter(pk=member.user_id).update(first_name=name)
    gateway = Gateway.objects.create(name=f"Shared {serial}", base_url=f"http://shared{serial}.invalid", api_key=SECRET)
    with clinic_scope(example.clinic):
        service = Service.objects.create(name=name)
        doctor = save_professional(Professional(name=name), services=[service], hours=weekday_hours())
        patient = save_patient(Patient(name=name), phone=f"+551194444{serial:04}")
        patient.contact.update(name=name)
        appointments = [
            book_appointment(patient=patient, professional=doctor, service=service, starts_at=at, by=Source.STAFF)
            for at in (march(10, 15), march(12, 15))
        ]
        number = Instance.objects.create(name=f"number{serial}", base_url="http://own.invalid", api_key=SECRET)
        chat = Chat.objects.create(instance=number, contact=patient.contact)
        asked = say(chat, name, author=member.user)
        AgentHook.objects.create(instance=number, url=f"https://agent.invalid/{name}", secret=SECRET)
        ConsentChange.objects.create(contact=patient.contact, granted=False, source="message", message=asked)
        webhook = Webhook.objects.create(url=f"https://crm.invalid/{name}", events=["agent.lead"], secret=SECRET)
        key = ApiKey(name=name)
        operators_key = OperatorKey(name=f"Billing {serial}")
        issue_key(key)
        issue_key(operators_key)
        rows = [
            *(example.clinic, member, member.user, gateway, service, doctor, patient, patient.contact, appointments[1]),
            *(number, chat, key, ask_for_attention(AttentionKind.HANDOFF, chat, name)),
            Template.objects.create(instance=number, purpose="other", name=name, parameters=[["", "text"]]),
            *(webhook, operators_key, Install.objects.get_or_create()[0]),
            Delivery.objects.create(webhook=webhook, event_type="agent.lead", body=json.dumps(name), last_error=name),
            AgentCall.objects.create(instance=number, chat=chat, message=asked, reason="timeout", detail=name),
            *calendar_rows(doctor, appointments[1], name, SECRET),
            Voice.objects.update_or_create(defaults={"greeting": name})[0],
            phone_call(number, chat, name),
            *scheduling_rules(name, doctor, service, patient),
            *(Label.objects.create(name=name), PatientField.objects.create(name=name)),
            *booking_page(name, serial, appointments[1]),
            *reaching_out(name, number, appointments[0], asked),
            QuickReply.objects.create(name=name, text=name),
            Invitation.objects.create(email=name, digest=serial, invited_by=member.user, expires_at=march(20, 9)),
            *(PatientRecord.objects.get(pk=patient.pk), ContactRecord.objects.get(pk=patient.contact_id)),
            *(AuditEntry.objects.latest("pk"), Retention.objects.get_or_create()[0]),
            FaqEntry.objects.create(question=name, answer=name),
            Document.objects.create(title=name, text=name),
            UnansweredQuestion.objects.create(chat=chat, message=asked, text=name),
            TimeOff.objects.create(professional=doctor, starts_at=march(20, 9), ends_at=march(21, 9), reason=name),
            Assistant.objects.update_or_create(defaults={"instructions": name, "api_key": SECRET})[0],
            MediaSettings.objects.update_or_create(defaults={"model": name, "api_key": SECRET})[0],
            ModelUsage.objects.create(
                chat=chat, model=name, input_tokens=1000, cached_tokens=200, output_tokens=30, duration_ms=900
            ),
        ]
    by_model = {type(row): row for row in rows}
    assert set(by_model) == set(admin.site._registry), "Add a row here for the new admin page"
    return by_model


def scheduling_rules(name, doctor, service, patient):
    place, plan = Location.objects.create(name=name, address=name), HealthPlan.objects.create(name=name)
    return [
        *(place, plan, Resource.objects.create(name=name, location=place)),
        Import.objects.create(name=name, state="failed", failure=name),
        Rate.objects.create(professional=doctor, service=service, plan=plan),
        Coverage.objects.create(service=service, plan=plan),
        WorkingHours.objects.create(
            professional=doctor, day=march(14, 9).date(), weekday=5, start=time(8), end=time(9), services=[service.pk]
        ),
        Holiday.objects.create(name=name, day=march(25, 9).date(), location=place),
        WaitlistEntry.objects.create(patient=patient, service=service, professional=doctor, weekdays=[1]),
        AlertRecipient.objects.create(name=name, address="+5511955550900", professional=doctor),
        Policy.objects.update_or_create(defaults={"late_change_text": name})[0],
        MessageText.objects.update_or_create(kind="rebooking", language="en", defaults={"text": name})[0],
        Connector.objects.update_or_create(defaults={"secret": SECRET})[0],
    ]


def booking_page(name, serial, visit):
    asked = {"service": visit.service, "professional": visit.professional, "starts_at": march(13, 15), "name": name}
    waiting = {"state": "requested", "requested_at": START, "expires_at": START, "answers": {"question:Why?": name}}
    own = {"digest": f"digest{serial}", "code": f"WEB-{serial:08}", "phone": "+5511955550900", "language": "en"}
    return [
        BookingPage.objects.update_or_create(defaults={"privacy_notice": name})[0],
        WebBooking.objects.create(**asked, **waiting, **own),
    ]


def reaching_out(name, number, visit, answer):
    broadcast = Broadcast.objects.create(instance=number, professional=visit.professional, text=name, state="finished")
    Recipient.objects.create(broadcast=broadcast, patient=visit.patient, outcome="opted_out")
    return [
        broadcast,
        Rating.objects.create(appointment=visit, score=9, answer=answer, asked_at=START, answered_at=START),
    ]


def phone_call(number, chat, name):
    call = PhoneCall.objects.create(
        instance=number, chat=chat, vapi_id=name, transcript=name, intake={"name": name, "need": name}
    )
    CallStep.objects.create(call=call, tool_call_id="1", name=name, arguments=name, answer={"result": name})
    return call


def say(chat, text, *, author):
    """Add a patient's message with an attachment, a staff reply that quotes it, and a reaction. Return the first."""
    asked, answered, reacted = (f"message{next(serials)}" for _ in range(3))
    common = {"text": text, "written_at": START - timedelta(minutes=1)}
    received = {"origin": Origin.CONTACT, "status": Status.RECEIVED, **common}
    document = add_message(chat, provider_id=asked, kind=Kind.DOCUMENT, **received)
    Media.objects.create(message=document, file_name=text)
    failed = {"origin": Origin.HUMAN, "status": Status.FAILED, "error": text, **common}
    add_message(chat, provider_id=answered, refers_to=asked, author=author, **failed)
    add_message(chat, provider_id=reacted, kind=Kind.REACTION, refers_to=answered, **received)
    add_note(chat, text, by=author)
    return document


def paths(row, *, of_the_row):
    """Every address of the row's admin: those that name the row, or those that do not."""
    patterns = [pattern for pattern in admin.site.get_model_admin(type(row)).get_urls() if pattern.name]
    return [
        reverse(f"admin:{pattern.name}", args=_ids(row, pattern.pattern.converters)).removeprefix("/admin/")
        for pattern in sorted(patterns, key=lambda pattern: not pattern.name.endswith("_changelist"))
        if bool(pattern.pattern.converters) == of_the_row
    ]


def _ids(row, names):
    with clinic_scope(row.clinic) if "file" in names else nullcontext():
        return [Media.objects.filter(message__chat=row).first().pk if name == "file" else row.pk for name in names]


def every_path(rows):
    of_models = [path for row in rows.values() for named in (False, True) for path in paths(row, of_the_row=named)]
    return [*site_paths(), *of_models]


def site_paths():
    """The admin's pages that belong to no model."""
    names = {url.name for url in admin.site.extra_urls() if not url.pattern.converters}
    return sorted(reverse(f"admin:{name}").removeprefix("/admin/") for name in names)


def searches(staff, rows, theirs):
    """Every autocomplete, and each list's search and its filters by another row, asked about `theirs`."""
    for model, row in rows.items():
        options, path = admin.site.get_model_admin(model), paths(row, of_the_row=False)[0]
        for field in options.autocomplete_fields:
            names = {"app_label": model._meta.app_label, "model_name": model._meta.model_name, "field_name": field}
            yield staff.get("autocomplete/", **names, term="Zebedeu")
        links = [field for field in model._meta.concrete_fields if field.related_model in theirs]
        for field in (field for field in links if field.name in (*options.list_filter, "clinic")):
            yield staff.get(path, **{f"{field.name}__id__exact": theirs[field.related_model].pk})
        if options.search_fields:
            yield staff.get(path, q="Zebede")


def own_pages(rows):
    """History and deletion are a third of a walk's time, so of the admins that leave them shut only one is tried."""
    shut = {path for model, row in rows.items() if _is_shut(model) for path in paths(row, of_the_row=True)}
    return [path for path in every_path(rows) if not (path in shut and path.endswith(("/history/", "/delete/")))]


def _is_shut(model):
    options, doors = type(admin.site.get_model_admin(model)), ("history_view", "delete_view", "has_delete_permission")
    return model is not Chat and all(getattr(options, door) is getattr(ServiceAdmin, door) for door in doors)
