from django.urls import path

from scheduling.web.pages import booking, choosing, visit

urlpatterns = [
    path("book/<slug:address>", choosing.book_view, name="book"),
    path("booking/<slug:secret>", booking.booking_view, name="web_booking"),
    path("booking/<slug:secret>/state", booking.state_view, name="web_booking_state"),
    path("visit/<slug:token>", visit.visit_view, name="visit"),
    path("visit/<slug:token>/move", visit.move_view, name="visit_move"),
    path("visit/<slug:token>/cancel", visit.cancel_view, name="visit_cancel"),
    path("visit/<slug:token>/visit.ics", visit.calendar_view, name="visit_calendar"),
]
