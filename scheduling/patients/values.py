"""From a detail as someone typed it to the one way that it is stored. Each refusal is fit for a patient to read."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from stdnum.br import cpf

from common.errors import Refusal
from common.text import fold, storable, words_in
from scheduling.imports.reading.cells import MONTH_FIRST_COUNTRIES, OtherDateOrder, date_of
from scheduling.models.patient import Sex
from tenants.scope import current_clinic

LONGEST_TEXT = 200
WORDS_FOR_SEX = {
    Sex.FEMALE: "f, fem, feminino, feminina, femenino, femenina, female, mulher, mujer, woman",
    Sex.MALE: "m, masc, masculino, masculina, male, homem, hombre, varon, man",
    Sex.OTHER: "outro, otro, other, intersexo, intersex, nao binario, no binario, non binary",
}
SEXES = {word: sex.value for sex, words in WORDS_FOR_SEX.items() for word in words.split(", ")}
YES_OR_NO = {
    **dict.fromkeys(["sim", "s", "si", "yes", "y", "true", "verdadeiro"], "yes"),
    **dict.fromkeys(["nao", "n", "no", "false", "falso"], "no"),
}


def plain_words(text: str) -> str:
    return " ".join(words_in(text))


def without_punctuation(text: str) -> str:
    return re.sub(r"[\s./_–-]", "", text).upper()


def clean_cpf(text: str) -> str:
    """A spreadsheet eats the zeros that begin a number, so a short one is padded. Its check digits still decide."""
    digits = without_punctuation(text)
    padded = digits.zfill(11)
    if not re.fullmatch(r"[0-9]{8,11}", digits) or len(set(padded)) == 1 or not cpf.is_valid(padded):
        raise Refusal(_("This CPF is not valid. Please check its 11 digits."))
    return padded


def clean_email(text: str) -> str:
    address = text.strip().lower()
    try:
        validate_email(address if len(address) <= 254 else "")
    except ValidationError:
        raise Refusal(_("This e-mail address is not complete. Please check it.")) from None
    return address


def clean_sex(text: str) -> str:
    if sex := SEXES.get(plain_words(text)):
        return sex
    raise _not_among(sexes_in_words())


def sexes_in_words() -> list[str]:
    return [pgettext("sex", "female"), pgettext("sex", "male"), pgettext("sex", "other")]


def clean_card_number(text: str) -> str:
    number = without_punctuation(text)
    if not re.fullmatch(r"(?=.*[0-9])[0-9A-Z]{3,40}", number):
        raise Refusal(_("Please check the card's number: it has only digits and letters."))
    return number


def clean_text(text: str, limit: int = LONGEST_TEXT) -> str:
    words = " ".join(storable(text).split())
    if not 0 < len(words) <= limit:
        raise Refusal(_("Please write it in at most %(limit)s characters.") % {"limit": limit})
    return words


def clean_number(text: str) -> str:
    """Thousands are read as the clinic's country writes them. Any other comma or point begins the decimals."""
    number, mark = text.strip(), "," if current_clinic().country == "US" else "."
    if re.fullmatch(rf"-?[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+([^0-9{mark}][0-9]+)?", number):
        number = number.replace(mark, "")
    if not re.fullmatch(r"-?[0-9]{1,15}([.,][0-9]{1,6})?", number):
        raise Refusal(_("Please write only a number, in digits."))
    return written_number(Decimal(number.replace(",", ".")))


def written_number(number: Decimal) -> str:
    written = f"{number.normalize():f}"
    # A fourth decimal keeps 3.125 from being read again as thousands.
    return f"{written}0" if re.search(r"\.[0-9]{3}$", written) else written


def clean_date(text: str, *, is_birth: bool = False) -> str:
    day_first = current_clinic().country not in MONTH_FIRST_COUNTRIES
    text = re.sub(r"^([0-9]{2})([0-9]{2})((?:19|20)[0-9]{2})$", r"\1/\2/\3", text.strip()[:60])
    try:
        try:
            day = date_of(text, day_first=day_first, is_birth=is_birth)
        except OtherDateOrder:
            day = date_of(text, day_first=not day_first, is_birth=is_birth)
    except Refusal:
        day = None
    if day is None:
        raise Refusal(_("Please check the date, and write its day, month and four-digit year."))
    return day.isoformat()


def clean_yes_or_no(text: str) -> str:
    if answer := YES_OR_NO.get(plain_words(text)):
        return answer
    raise _not_among([_("yes"), _("no")])


def clean_choice(text: str, options: Sequence[str]) -> str:
    for option in options:
        if option_key(option) == option_key(text):
            return option
    raise _not_among(options)


def option_key(text: str) -> str:
    """Blind to case, accents and spaces, but not to the signs that tell "A+" from "A-"."""
    return "".join(fold(text).split()).rstrip(".!")


def _not_among(options: Sequence[str]) -> Refusal:
    return Refusal(_("Please choose one of these: %(options)s.") % {"options": ", ".join(options)})


# By the name of the patient's column.
OF_A_RECORD: dict[str, Callable[[str], str]] = {
    "cpf": clean_cpf,
    "email": clean_email,
    "sex": clean_sex,
    "plan_card_number": clean_card_number,
    "guardian": partial(clean_text, limit=120),
}
