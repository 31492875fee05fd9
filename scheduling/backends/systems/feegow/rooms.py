"""Feegow places a free time in a room, and a room in a unit."""

from functools import cached_property

from pydantic import BaseModel

from scheduling.backends.systems.feegow.api import Api
from scheduling.backends.systems.feegow.formats import Id, Text

MAIN_UNIT = NO_ROOM = "0"


class Room(BaseModel):
    id: Id
    unidade_id: Text = ""


class Rooms:
    def __init__(self, api: Api, known: dict[str, str]) -> None:
        """`known` has each room's unit as the catalog last showed it. Feegow is asked only about a newer room."""
        self.api, self.known = api, {"": MAIN_UNIT, NO_ROOM: MAIN_UNIT, **known}

    @cached_property
    def current(self) -> dict[str, str]:
        return {room.id: room.unidade_id or MAIN_UNIT for room in self.api.rows("company/list-local", Room)}

    def unit_of(self, room: str) -> str:
        return self.known[room] if room in self.known else self.current.get(room, "")
