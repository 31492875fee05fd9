"""Which services a booking is for. Where many may be meant, the patient is helped to narrow them down."""

from django.utils.translation import gettext as _

from agents.dialogue.requests import MOST_OPTIONS, Option, Reply, Request, ask, page_of
from agents.dialogue.times import offers
from agents.models import Question
from channels_app.models import Chat
from scheduling.availability.rules import bookable_services
from scheduling.models import Service

CHOICE = Question.Kind.CHOICE


def chosen_services(chat: Chat, request: Request, list_from: int) -> list[Service] | Reply:
    """One for each procedure. The one that we ask about comes first in the request, where an answer finds it."""
    bookable = bookable_services()
    # On a trip, the professional who was asked for need not do every procedure.
    is_theirs_alone = request.professional and not request.more_services
    offered = (list(bookable.filter(professionals=request.professional)) if is_theirs_alone else []) or list(bookable)
    if not offered:
        return offers.no_times(chat)
    choices = [[each for each in offered if each.pk in meant] or offered for meant in request.procedures]
    known = list(dict.fromkeys(each[0] for each in choices if len(each) == 1))
    unclear = [(meant, each) for meant, each in zip(request.procedures, choices, strict=True) if len(each) > 1]
    if not unclear:
        return known
    meant, among = unclear[0]
    rest = [*((each.pk,) for each in known), *(other for other, _choices in unclear[1:])]
    return _ask_which(request.for_procedures(meant if len(meant) > 1 else (), *rest), among, known, list_from)


def _ask_which(request: Request, choices: list[Service], known: list[Service], list_from: int) -> Reply:
    def option(label: str, services: list[Service]) -> Option:
        return label, request.for_procedures(tuple(each.pk for each in services), *(request.more_services or ()))

    categories: dict[str, list[Service]] = {}
    for service in choices:
        categories.setdefault(service.category, []).append(service)
    options = [option(service.name, [service]) for service in choices]
    question = _("Which of these do you need?") if request.services else _("What would you like to book?")
    if len(choices) > MOST_OPTIONS:
        if len(categories) > 1:
            options = [option(name or _("Others"), services) for name, services in categories.items()]
            question += " " + _("Write its name, or choose the kind:")
        else:
            text = _(
                "We have %(count)s of that kind. Write its name as it is on your request, or the part of the body."
            )
            question = text % {"count": len(choices)} if request.services else question + " " + _("Write its name.")
            question += " " + _("These are some:")
        options = [*page_of(options, request, list_from), (_("Talk to a person"), Request(goal="staff"))]
    noted = _("Noted: %(services)s.") % {"services": " + ".join(map(str, known))} if known else ""
    return ask(CHOICE, f"{noted} {question}".strip(), request, options)
