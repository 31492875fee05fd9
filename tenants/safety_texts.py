"""What is said to someone in danger when the clinic has written no text of its own."""

from django.utils.translation import gettext as _


def standard_emergency_text(country: str) -> str:
    number = {"BR": "192 (SAMU)", "US": "911"}.get(country, _("your local emergency number"))
    return _(
        "This may be an emergency. Call %(number)s now, or go to the nearest emergency room. "
        "Do not wait for an answer here or for an appointment. I have alerted our team."
    ) % {"number": number}


def standard_crisis_text(country: str) -> str:
    help_lines = {
        "BR": _("You can talk to CVV now, free and at any hour, on 188. If you are in danger, call 192 (SAMU)."),
        "US": _("You can call or text 988 now, free and at any hour. If you are in danger, call 911."),
    }
    return _(
        "I am sorry that you are going through this, and I am glad that you wrote. You are not alone. "
        "%(help)s I have alerted our team, so that a person can talk to you."
    ) % {"help": help_lines.get(country, _("If you are in danger, call your local emergency number now."))}
