"""Public ids carry a prefix, such as inst_7."""

import re
from typing import Any

from rest_framework import serializers


def public_id(prefix: str, pk: int) -> str:
    return f"{prefix}_{pk}"


def primary_key(prefix: str, public: str) -> int:
    """The primary key in a public id. A malformed id gives 0, which matches no row."""
    match = re.fullmatch(rf"{prefix and f'{prefix}_'}([0-9]{{1,18}})", public)
    return int(match[1]) if match else 0


class PublicId(serializers.CharField):
    def __init__(self, prefix: str, **options: Any) -> None:
        self.prefix = prefix
        super().__init__(read_only=True, **options)

    def to_representation(self, value: Any) -> str:
        return public_id(self.prefix, value)
