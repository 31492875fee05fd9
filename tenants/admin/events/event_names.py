"""The events that a webhook can get, in plain words."""

from django.utils.translation import gettext_lazy as _

EVENT_NAMES = {
    "*": _("Every event"),
    "message.received": _("A message arrived"),
    "message.sent": _("A message was sent"),
    "message.reaction": _("Someone reacted to a message"),
    "message.status": _("A message's delivery changed"),
    "message.edited": _("A message was edited"),
    "message.revoked": _("A message was deleted"),
    "message.transcribed": _("A voice note was transcribed"),
    "appointment.created": _("A visit was booked"),
    "appointment.rescheduled": _("A visit was moved"),
    "appointment.updated": _("A visit's service or plan changed"),
    "appointment.confirmed": _("A visit was confirmed"),
    "appointment.cancelled": _("A visit was cancelled"),
    "appointment.no_show": _("A patient did not come"),
    "appointment.completed": _("A visit took place"),
    "appointment.arrived": _("A patient arrived"),
    "appointment.displaced": _("A visit needs a new time"),
    "appointment.deposit_paid": _("A deposit was paid"),
    "appointment.reopened": _("A visit went back to booked"),
    "call.ended": _("A phone call ended"),
    "agent.failed": _("The assistant could not answer"),
    "agent.handoff": _("A conversation was handed to a person"),
    "contact.opted_out": _("A contact asked for no more messages"),
    "contact.opted_in": _("A contact accepts messages again"),
    "instance.status": _("A number's connection changed"),
}
