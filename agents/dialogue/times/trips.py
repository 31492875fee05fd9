"""Free times for several procedures of one patient, on one trip."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.requests import Request
from agents.dialogue.times.search import MayStart, Search, any_time
from scheduling.availability.itineraries import Itinerary, Stop, find_itineraries, itinerary_at
from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import candidates
from scheduling.wording import until

WAIT_WORTH_SAYING = timedelta(minutes=15)


class TripSearch(Search):
    """Its needs are the procedures. Each slot that it offers spans a whole trip."""

    is_a_trip = True

    @property
    def has_companions(self) -> bool:
        return False

    @property
    def what(self) -> str:
        return " + ".join(need.service.name for need in self.needs)

    def with_anyone(self) -> "TripSearch":
        return self  # choosing a time names no professional

    def notes(self, slot: Slot) -> list[str]:
        wait = slot.ends_at - slot.starts_at - sum((need.duration for need in self.needs), timedelta(0))
        waiting = wait >= WAIT_WORTH_SAYING and _("%(minutes)s min of waiting") % {"minutes": wait.seconds // 60}
        return [str(note) for note in (slot.location, until(slot.ends_at), waiting) if note]

    def choosing(self, request: Request, slot: Slot) -> Request:
        return request

    def slots(
        self, first_day: date | None = None, last_day: date | None = None, may_start: MayStart = any_time
    ) -> Iterator[Slot]:
        for days in self.fortnights(first_day, last_day):
            for found in find_itineraries(self.agenda, self.needs, *days, may_start=may_start, suits=self._suits):
                yield found.slots[0]._replace(ends_at=found.ends_at)

    def run_at(self, starts_at: datetime) -> list[Slot] | None:
        found = itinerary_at(self.agenda, self.needs, starts_at, self._suits)
        return self._by_need(found) if found else None

    def stops_at(self, places: Sequence[tuple[int, int, datetime]]) -> list[Stop] | None:
        """Exactly these services, professionals and times, in order. A Refusal says what is in the way of one."""
        needs, stops = list(self.needs), []
        for service, professional, start in places:
            need = next((each for each in needs if each.service.pk == service), None)
            person = next((each for each in candidates(need) if each.pk == professional), None) if need else None
            if need is None or person is None:
                return None
            needs.remove(need)
            day = timezone.localdate(start)
            stops.append((need, self.agenda.find_times(need, day, day).at(person, start)))
        return stops if not needs and self._suits(Itinerary(tuple(stops))) else None

    def _by_need(self, itinerary: Itinerary) -> list[Slot]:
        slots = {id(need): slot for need, slot in itinerary.stops}
        return [slots[id(need)] for need in self.needs]

    def _suits(self, itinerary: Itinerary) -> bool:
        current = min(
            (need.moving.starts_at for need in self.needs if need.moving and need.moving.is_active), default=None
        )
        is_where_it_is = current == itinerary.starts_at and all(
            each.moving and each.moving.is_active for each in self.needs
        )
        return not is_where_it_is and self.suits_everyone(self._by_need(itinerary))


def in_order(needs: Sequence[Need], run: Sequence[Slot]) -> list[Stop]:
    return sorted(zip(needs, run, strict=True), key=lambda stop: stop[1].starts_at)


def each_by_itself(request: Request) -> list[Request]:
    """The trip's procedures as requests of their own, in the same windows."""
    alone = request.without_time().but(one_at_a_time=True, intake_answers=())
    if request.goal == "move":
        return [alone.but(appointment=pk, whole_trip=False) for pk in request.visits]
    return [
        alone.for_procedures(procedure).but(professional=None, any_professional=True)
        for procedure in request.procedures
    ]
