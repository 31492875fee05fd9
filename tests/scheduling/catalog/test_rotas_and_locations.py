"""Rotas and locations in the admin."""

from datetime import time

import pytest

from common.errors import Refusal
from common.maps import coordinates_in
from scheduling.models import Location, Resource, Service, WaitlistEntry, WaitlistOffer, WorkingHours
from scheduling.waitlist.entries import join_waitlist
from tests.clinic_day.people import OTAVIO, colleague, free, patient, service
from tests.clock import march
from tests.dashboard.staff import Staff, errors, hire, page_of, words

ADD = "scheduling/workinghours/add/"
PLACE = (-22.9056, -47.0608)


def test_the_desk_opens_extra_hours_from_the_agenda_and_the_waitlist_is_offered_them(aurora, whatsapp, clock):
    join_waitlist(WaitlistEntry(patient=aurora.marina, service=aurora.service))
    desk = Staff(hire(aurora, "paula").user)
    assert f"{ADD}?day=2026-03-14" in desk.get("scheduling/appointment/agenda/", day="2026-03-14").text
    desk.save(ADD, professional=aurora.doctor.pk, day="2026-03-14", start="08:00", end="09:00")
    clock.run()
    assert WaitlistOffer.objects.get().starts_at == march(14, 8)
    shaded = [desk.get("scheduling/appointment/agenda/events/", day=f"2026-03-{day}").json() for day in (14, 21)]
    assert [[each["title"] for each in day["events"]][:1] for day in shaded] == [["Extra hours"], []]


def test_the_desk_cannot_change_the_usual_week(aurora):
    desk, monday = Staff(hire(aurora, "paula").user), aurora.doctor.hours.first()
    assert desk.press(page_of(monday)).status_code == 403
    assert desk.press(f"scheduling/workinghours/{monday.pk}/remove/").status_code == 403


def test_the_rota_outlives_a_change_of_the_usual_week_and_is_not_removed_under_a_visit(aurora):
    owner, scan = Staff(aurora.owner), service("Eco", aurora.doctor)
    saturdays = {"professional": aurora.doctor.pk, "weekday": 5, "repeat": "third", "start": "08:00", "end": "09:00"}
    owner.save(ADD, **saturdays, services=f"{scan.pk},{aurora.service.pk}")
    assert "overlaps" in errors(owner.submit(ADD, **saturdays))["__all__"]
    period = WorkingHours.objects.get(weekday=5)
    owner.save(page_of(aurora.doctor), **{"hours-0-start": "10:00", "hours-0-end": "11:00"})
    owner.save(page_of(period), end="08:30")
    assert free(aurora, 21) == ["08:00"]
    assert "Saturday, third of the month" in owner.read("scheduling/workinghours/")
    assert "third of the month" not in owner.read("scheduling/workinghours/", show="usual")
    aurora.book(march(21, 8))
    assert "Marina Teles" in words(owner.press(f"scheduling/workinghours/{period.pk}/remove/"))


def test_removing_a_service_never_opens_the_hours_kept_for_it(aurora):
    owner, scan = Staff(aurora.owner), service("Eco", aurora.doctor)
    WorkingHours.objects.create(professional=aurora.doctor, weekday=5, start=time(8), end=time(9), services=[scan.pk])
    assert "kept for it" in words(owner.press(f"scheduling/service/{scan.pk}/remove/"))
    assert Service.objects.filter(pk=scan.pk).exists()


def test_each_page_can_be_narrowed_to_a_location(aurora):
    centre, park = Location.objects.create(name="Centro"), Location.objects.create(name="Taquaral")
    aurora.doctor.hours.update(location=centre)
    scan, ivo = service("Eco"), patient("Ivo Lemos", OTAVIO)
    caio = colleague("Dr. Caio", scan, location=park)
    aurora.book(march(10, 15))
    aurora.book(march(10, 15), ivo, professional=caio, service=scan)
    for who, what, place in [(aurora.marina, aurora.service, centre), (ivo, scan, park)]:
        join_waitlist(WaitlistEntry(patient=who, service=what))
        Resource.objects.create(name=f"Sala {who.first_name}", location=place)
    owner = Staff(aurora.owner)
    of_patients = ["", "today/live/", "scheduling/appointment/agenda/events/", "scheduling/appointment/agenda/print/"]
    for path in [*of_patients, "scheduling/waitlistentry/", "scheduling/resource/"]:
        page = owner.get(path, location=centre.pk).text
        assert "Marina" in page, path
        assert "Ivo" not in page, path
    for path in ["scheduling/professional/", "scheduling/service/", "scheduling/appointment/agenda/"]:
        page = owner.read(path, location=park.pk)
        assert "Dr. Caio" in page, path
        assert "Dra. Helena" not in page, path


@pytest.mark.parametrize(
    "text",
    [
        "-22.9056, -47.0608",
        "-22,9056; -47,0608",
        "https://www.google.com/maps/place/X/@-22.91,-47.07,17z/data=!4m6!8m2!3d-22.9056!4d-47.0608!16s",
        "https://www.google.com/maps/@-22.9056,-47.0608,17z",
        "https://www.google.com/maps/search/?api=1&query=-22.9056%2C-47.0608",
        "https://www.google.com/maps/search/-22.9056,+-47.0608",
        "https://maps.apple.com/?ll=-22.9056,-47.0608&q=Centro",
        "https://www.openstreetmap.org/?mlat=-22.9056&mlon=-47.0608#map=17/-22.91/-47.07",
    ],
)
def test_coordinates_are_read_from_what_maps_give(text):
    assert coordinates_in(text) == PLACE


@pytest.mark.parametrize("text", ["https://maps.app.goo.gl/AbC123", "-122.4, 37.7", "Rua Barão, 12", "22,47"])
def test_what_names_no_place_is_refused(text):
    with pytest.raises(Refusal):
        coordinates_in(text)


def test_a_pasted_pin_reaches_the_api(aurora):
    Staff(aurora.owner).save("scheduling/location/add/", name="Centro", pin="-22.9056, -47.0608")
    [found] = aurora.api.get("locations").json()["results"]
    assert (found["latitude"], found["longitude"]) == PLACE
    assert aurora.api.patch(f"locations/{found['id']}", {"latitude": None}).status_code == 400
