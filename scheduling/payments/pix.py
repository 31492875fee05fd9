"""Pix keys, and the static copy-and-paste code (BR Code) that asks for an amount."""

import binascii
import re
import unicodedata
from decimal import Decimal

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.phones import InvalidNumber, parse_phone

RANDOM_KEY = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
CPF = re.compile(r"[0-9]{3}\.[0-9]{3}\.[0-9]{3}-[0-9]{2}")
EMAIL = re.compile(r"[a-z0-9._%+-]+@[a-z0-9.-]+\.[a-z]+")


def parse_key(typed: str) -> str:
    """One spelling for each key. Money sent to a misread key would go to a stranger."""
    key = typed.strip().lower()
    if RANDOM_KEY.fullmatch(key) or EMAIL.fullmatch(key):
        return key
    bare = re.sub(r"[\s./-]", "", key).upper()
    if re.fullmatch(r"[0-9A-Z]{12}[0-9]{2}", bare) and _has_check_digits(bare, highest_weight=9):
        return bare
    is_cpf = bool(re.fullmatch(r"[0-9]{11}", bare)) and _has_check_digits(bare, highest_weight=11)
    phone = None if CPF.fullmatch(key) else _mobile(key)
    if is_cpf and phone:
        raise Refusal(
            _("This could be a CPF or a phone. Write a CPF with its dots, or a phone with +55."), field="pix_key"
        )
    if not (is_cpf or phone):
        raise Refusal(_("A Pix key is a CPF, a CNPJ, a mobile number, an e-mail or a random key."), field="pix_key")
    return phone or f"{bare[:3]}.{bare[3:6]}.{bare[6:9]}-{bare[9:]}"  # with its dots, so that it reads the same again


def _mobile(typed: str) -> str | None:
    try:
        phone = parse_phone(typed, "BR")
    except InvalidNumber:
        return None
    return phone if re.fullmatch(r"\+55[1-9]{2}9[0-9]{8}", phone) and phone[-9:] in re.sub(r"\D", "", typed) else None


def _has_check_digits(number: str, *, highest_weight: int) -> bool:
    values = [ord(char) - ord("0") for char in number]
    for length in (len(values) - 2, len(values) - 1):
        total = sum(value * (2 + at % (highest_weight - 1)) for at, value in enumerate(reversed(values[:length])))
        if values[length] != total * 10 % 11 % 10:
            return False
    return True


def payment_code(key: str, amount: Decimal, *, name: str, city: str, reference: str) -> str:
    fields = {
        "00": "01",
        "26": _encode({"00": "br.gov.bcb.pix", "01": re.sub(r"[.-]", "", key) if CPF.fullmatch(key) else key}),
        "52": "0000",
        "53": "986",
        "54": f"{amount:.2f}",
        "58": "BR",
        "59": _plain(name, 25),
        "60": _plain(city, 15),
        "62": _encode({"05": reference}),
    }
    code = _encode(fields) + "6304"
    return f"{code}{binascii.crc_hqx(code.encode(), 0xFFFF):04X}"


def _encode(fields: dict[str, str]) -> str:
    return "".join(f"{tag}{len(value):02}{value}" for tag, value in fields.items())


def _plain(text: str, longest: int) -> str:
    return re.sub(r"[^A-Za-z0-9 ]", "", unicodedata.normalize("NFKD", text))[:longest].strip() or "BR"
