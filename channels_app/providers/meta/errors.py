"""What Meta's error codes mean for the send queue. The same codes come in answers and in late statuses."""

from collections.abc import Container
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.providers.base import Blocked, ProviderError, TryLater, WindowClosed
from channels_app.providers.reading import dig, number

# Meta's own texts are left out, since they may quote a phone.
MEANINGS: list[tuple[Container[int | None], type[ProviderError], StrOrPromise]] = [
    ({4, 80007, 130429, 131056}, TryLater, _("Meta is limiting how fast this number sends.")),
    ({1, 2, 131000, 131016, 131057, 133004}, TryLater, _("Meta has a passing fault.")),
    ({131047}, WindowClosed, _("This person has not written in the last 24 hours, so only a template reaches them.")),
    ({131026, 131021}, ProviderError, _("WhatsApp could not deliver to this phone.")),
    (
        {130472, 131049, 131050},
        ProviderError,
        _("Meta held this message back, or the person turned such messages off."),
    ),
    ({0, 190, 3, 10, 131005, *range(200, 300)}, Blocked, _("Meta refused the access token, or it lacks a permission.")),
    ({131042}, Blocked, _("The Meta account has a problem with its payment.")),
    ({368, 131031, 131048, 130497}, Blocked, _("Meta has restricted this account.")),
    (range(132000, 132017), ProviderError, _("Meta refused the template. Check its name, language and parameters.")),
    ({131052, 131053}, ProviderError, _("Meta does not take this file's type or size.")),
    ({131030}, ProviderError, _("This phone is not on the test number's list of recipients.")),
]


def explain(error: Any) -> ProviderError:
    code = number(dig(error, "code"))
    found = ((kind, text) for codes, kind, text in MEANINGS if code in codes)
    kind, text = next(found, (ProviderError, _("Meta refused the request.")))
    return kind(f"{text} ({code})" if code is not None else text)
