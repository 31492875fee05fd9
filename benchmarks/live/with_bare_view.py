"""manage.py with one more address, /bare, which stores the body with Django's own ORM and does nothing else."""

import secrets

import django
from django.core.management import execute_from_command_line
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt


@csrf_exempt
def bare(request: HttpRequest) -> JsonResponse:
    from django.contrib.sessions.models import Session

    Session.objects.create(pk=secrets.token_hex(16), session_data=request.body.decode(), expire_date=timezone.now())
    return JsonResponse({"status": "ok"})


if __name__ == "__main__":
    django.setup()
    from config.urls import urlpatterns

    urlpatterns.insert(0, path("bare", bare))
    execute_from_command_line()
