import re

from channels_app.models import ConnectionState
from scheduling.booking.statuses import cancel_appointment
from scheduling.catalog.records import save_professional
from scheduling.models import Professional, Source
from tenants.attention import ask_for_attention, open_items
from tenants.models import AttentionKind
from tests.clock import march
from tests.dashboard.staff import words
from tests.world import weekday_hours


def test_urgent_items_come_first_and_then_the_oldest(receptionist, aurora, whatsapp, clock):
    ask_for_attention(AttentionKind.PAIRING, aurora.marina.contact, "oldest")
    clock.shift(minutes=1)
    ask_for_attention(AttentionKind.CALL_PATIENT, aurora.book(march(12, 15)), "newer")
    clock.shift(minutes=1)
    ask_for_attention(AttentionKind.DISCONNECTED, whatsapp.instance, "newest", urgent=True)
    for text in (receptionist.read(), receptionist.read("tenants/attentionitem/")):
        assert text.index("newest") < text.index("oldest") < text.index("newer")
        assert "Needs attention 3" in text


def test_one_click_resolves_an_item_and_returns_to_the_same_page(receptionist, aurora):
    item = ask_for_attention(AttentionKind.PAIRING, aurora.marina.contact)
    page = receptionist.press(f"tenants/attentionitem/{item.pk}/resolve/", next="/admin/")
    assert page.redirect_chain == [("/admin/", 302)]
    assert not open_items().exists()
    assert "Resolved by paula" in receptionist.read("tenants/attentionitem/", show="resolved")


def test_a_button_never_leads_to_another_site(receptionist, aurora):
    item = ask_for_attention(AttentionKind.PAIRING, aurora.marina.contact)
    page = receptionist.press(f"tenants/attentionitem/{item.pk}/resolve/", next="//elsewhere.invalid/")
    assert page.redirect_chain == [("/admin/tenants/attentionitem/", 302)]


def test_an_item_opens_where_it_can_be_dealt_with(owner, receptionist, aurora, whatsapp):
    whatsapp.say("oi")

    def lands(staff, kind, subject):
        return staff.get(f"tenants/attentionitem/{ask_for_attention(kind, subject).pk}/change/").request["PATH_INFO"]

    assert lands(receptionist, AttentionKind.HANDOFF, whatsapp.chat()).endswith(f"chat/{whatsapp.chat().pk}/change/")
    assert lands(owner, AttentionKind.NO_NUMBER, aurora.clinic).endswith("instance/add/")
    assert lands(owner, AttentionKind.DISCONNECTED, whatsapp.instance).endswith("/connection/")
    assert "attentionitem" in lands(receptionist, AttentionKind.DISCONNECTED, whatsapp.instance)


def test_visits_show_in_the_clinics_time_without_the_cancelled(receptionist, aurora):
    aurora.book(march(10, 15))
    aurora.book(march(12, 9, 30))
    cancel_appointment(aurora.book(march(10, 17)), by=Source.STAFF)
    text = receptionist.read()
    assert text.index("3:00 PM") < text.index("Next days") < text.index("9:30 AM")
    assert "5:00 PM" not in text


def test_the_first_page_shows_when_a_number_is_down(receptionist, whatsapp):
    assert "clinica-aurora Connected" in receptionist.read()
    whatsapp.instance.update(state=ConnectionState.LOGGED_OUT)
    assert "clinica-aurora Logged out" in receptionist.read()


def test_todays_visits_are_grouped_by_professional_and_checked_in_with_one_click(receptionist, aurora):
    other = save_professional(Professional(name="Dr. Otávio"), services=[aurora.service], hours=weekday_hours())
    first = aurora.book(march(10, 14))
    aurora.book(march(10, 15), professional=other)
    aurora.book(march(10, 16))
    text = receptionist.read()
    assert re.search("Dr. Otávio · 1 visit 3:00 PM .* Dra. Helena · 2 visits 2:00 PM .* 4:00 PM", text)
    for step in ("arrive", "complete"):
        path = f"scheduling/appointment/{first.pk}/{step}/"
        assert path in receptionist.get().text
        page = receptionist.press(path, next="/admin/")
    assert "2:00 PM Marina Teles Consulta Completed" in words(page)


def test_the_call_list_dials_and_confirms(receptionist, aurora):
    confirm = f"scheduling/appointment/{aurora.book(march(11, 9)).pk}/confirm/"
    page = receptionist.get().text
    assert 'href="tel:+5511955550101"' in page
    assert confirm in page
    assert "0 To call" in words(receptionist.press(confirm, next="/admin/"))


def test_monday_shows_what_was_booked_since_the_desk_closed_on_friday(receptionist, aurora, clock):
    for hour, (booked_at, by) in enumerate(
        [
            (march(13, 17), Source.ASSISTANT),
            (march(13, 19), Source.ASSISTANT),
            (march(14, 11), Source.STAFF),
            (march(16, 7), Source.API),
            (march(16, 9), Source.ASSISTANT),
        ]
    ):
        clock.jump_to(booked_at)
        aurora.book(march(23 + hour, 9), by=by)
    assert [appointment.starts_at for appointment in receptionist.get().context["overnight"]] == [
        march(26, 9),
        march(24, 9),
    ]
    assert receptionist.get("scheduling/appointment/", show="overnight").context["cl"].result_count == 2


def test_today_counts_who_arrived_was_seen_and_missed_as_they_are_marked(receptionist, aurora, clock):
    visits = [aurora.book(march(10, hour)) for hour in (14, 15, 16, 17)]
    clock.jump_to(march(10, 17, 30))
    for visit, mark in zip(visits, ["arrive", "complete", "complete", "no-show"], strict=True):
        receptionist.press(f"scheduling/appointment/{visit.pk}/{mark}/")
    assert "1 Arrived 2 Attended 1 Missed" in receptionist.read("today/live/")


def test_the_live_list_keeps_its_tab_and_search(receptionist, aurora):
    ask_for_attention(AttentionKind.PAIRING, aurora.marina.contact, "123456")
    live = {"path": "tenants/attentionitem/live/", "_clinic": aurora.clinic.pk}
    assert "123456" in receptionist.read(**live)
    assert "123456" not in receptionist.read(**live, show="resolved")
    assert "123456" not in receptionist.read(**live, q="Zebedeu")


def test_set_up_is_gathered_in_one_page_of_what_the_role_may_open(owner, receptionist):
    assert "API keys" not in owner.read("scheduling/patient/")
    assert "API keys" in owner.read("settings/")
    assert "API keys" not in receptionist.read("settings/")
    assert "Quick replies" in receptionist.read("settings/")
