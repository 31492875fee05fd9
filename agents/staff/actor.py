"""Who is asking. Tools take this from the chat or the key, never from a model's arguments."""

from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from channels_app.instances.records import instances_in_use
from channels_app.models import Instance
from common.errors import Refusal
from scheduling.models import Source
from tenants.accounts.roles import Reach, Row, membership_of, reach_of, reach_of_key
from tenants.models import ApiKey, User


@dataclass(frozen=True)
class Actor:
    reach: Reach
    user: User | None = None
    key: ApiKey | None = None
    # The professional that "my visits" means.
    own_agenda: int | None = None

    @classmethod
    def person(cls, user: User) -> Self:
        member = membership_of(user)
        return cls(reach_of(user), user=user, own_agenda=member.professional if member else None)

    @classmethod
    def program(cls, key: ApiKey) -> Self:
        return cls(reach_of_key(key), key=key)

    @property
    def source(self) -> Source:
        return Source.API if self.key else Source.STAFF

    def may(self, permission: str) -> bool:
        return permission in self.reach.permissions

    def require(self, permission: str) -> None:
        if not self.may(permission):
            raise Refusal(_("Your role does not allow this."))

    def find(self, rows: QuerySet[Row], pk: int) -> Row:
        """A row out of reach is refused just as one that does not exist."""
        row = self.reach.narrow(rows).filter(pk=pk).first()
        if row is None:
            raise Refusal(_("Not found, or outside your role: %(what)s.") % {"what": rows.model._meta.verbose_name})
        return row

    def whatsapp_problem(self) -> str:
        """What is wrong with WhatsApp, or "" if every number within the actor's reach is connected."""
        own = list(self.reach.narrow(instances_in_use()))
        if not own:
            return _("WhatsApp is not connected: the clinic has no number yet.")
        return " ".join(not_connected(instance) for instance in own if instance.is_down)


def not_connected(instance: Instance) -> str:
    return _("WhatsApp is not connected (%(number)s).") % {"number": instance}
