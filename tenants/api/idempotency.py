import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.db import transaction
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from common.errors import Conflict, Refusal
from common.round_trips import with_round_trips
from tenants.models import IdempotentRequest, OperatorRequest
from tenants.scope import all_clinics

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(days=7)

Handler = Callable[..., Response]


def idempotent(handler: Handler) -> Handler:
    """Make a repeat of a successful request, under the same Idempotency-Key, get its answer and do nothing."""

    @extend_schema(parameters=[OpenApiParameter(HEADER, str, OpenApiParameter.HEADER)])
    @wraps(handler)
    @with_round_trips
    def once(view: Any, request: Request, *args: Any, **kwargs: Any) -> Response:
        key = request.headers.get(HEADER)
        if not key:
            return handler(view, request, *args, **kwargs)
        if len(key) > 255 or not key.isprintable():
            raise Refusal("Use at most 255 printable characters.", field=HEADER)
        fingerprint = hashlib.sha256(
            json.dumps([view.only_instance, request.method, request.path, request.data], sort_keys=True).encode()
        ).hexdigest()
        # A concurrent repeat waits on the unique key until this commits. A refusal rolls the key back with it.
        with transaction.atomic():
            record, is_new = view.kept_answers.objects.get_or_create(key=key, defaults={"fingerprint": fingerprint})
            if is_new:
                response = handler(view, request, *args, **kwargs)
                record.status, record.answer = response.status_code, json.dumps(response.data, cls=JSONEncoder)
                record.save(update_fields=["status", "answer"])
                return response
        if record.fingerprint != fingerprint:
            raise Conflict("This key was already used for a different request.", field=HEADER)
        return Response(json.loads(record.answer), status=record.status)

    return once


def forget_old_requests() -> None:
    with all_clinics():
        for model in (IdempotentRequest, OperatorRequest):
            model.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
