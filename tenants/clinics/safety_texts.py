"""What is said to someone in danger when the clinic has written no text of its own."""

from django.utils.translation import gettext as _


def standard_emergency_text(country: str, *, alerted: bool = True) -> str:
    text = _(
        "This may be an emergency. Call %(number)s now, or go to the nearest emergency room. "
        "Do not wait for an answer here or for an appointment."
    ) % {"number": _emergency_number(country)}
    return text + " " + _("I have alerted our team.") if alerted else text


def standard_crisis_text(country: str, *, alerted: bool = True) -> str:
    text = _("I am sorry that you are going through this, and I am glad that you wrote. You are not alone.")
    text = f"{text} {_help_lines(country)}"
    return text + " " + _("I have alerted our team, so that a person can talk to you.") if alerted else text


def emergency_reminder(country: str) -> str:
    text = _("Please do not wait: call %(number)s now, or go to the nearest emergency room.")
    return text % {"number": _emergency_number(country)}


def crisis_reminder(country: str) -> str:
    return _("Thank you for writing again. Please do not face this alone.") + f" {_help_lines(country)}"


def _emergency_number(country: str) -> str:
    return {"BR": "192 (SAMU)", "US": "911"}.get(country, _("your local emergency number"))


def _help_lines(country: str) -> str:
    help_lines = {
        "BR": _("You can talk to CVV now, free and at any hour, on 188. If you are in danger, call 192 (SAMU)."),
        "US": _("You can call or text 988 now, free and at any hour. If you are in danger, call 911."),
    }
    return help_lines.get(country, _("If you are in danger, call your local emergency number now."))
