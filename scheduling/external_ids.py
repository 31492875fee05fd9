from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from common.errors import Conflict


@contextmanager
def unique_external_id() -> Iterator[None]:
    """Turn the database's refusal of a repeated external id into ours."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        if "external_id" in str(error):
            raise Conflict(_("Another record already has this external id."), field="external_id") from error
        raise
