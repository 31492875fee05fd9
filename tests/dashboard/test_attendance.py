from scheduling.models import Appointment
from tests.clock import march
from tests.dashboard.staff import button_on, words


def test_a_visit_is_confirmed_and_on_its_day_marked_as_missed_or_attended(receptionist, aurora, clock):
    page = f"scheduling/appointment/{aurora.book(march(12, 15)).pk}"

    def status_after(button):
        receptionist.press(f"{page}/{button}/")
        return Appointment.objects.get().status

    assert status_after("confirm") == "confirmed"
    assert "has not come yet" in words(receptionist.press(f"{page}/no-show/"))
    clock.jump_to(march(12, 16))
    assert status_after("no-show") == "no_show"
    receptionist.press(button_on(receptionist.get(f"{page}/change/"), "complete"))
    assert Appointment.objects.get().status == "completed"
