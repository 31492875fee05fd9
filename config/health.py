from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils.crypto import salted_hmac


def proof_of(challenge: str) -> str:
    """Only this install can work it out, which tells it from whatever else answers at an address."""
    return salted_hmac("healthz", challenge, algorithm="sha256").hexdigest()


def healthz(request: HttpRequest) -> JsonResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    challenge = request.GET.get("challenge")
    return JsonResponse({"status": "ok", **({"proof": proof_of(challenge)} if challenge else {})})
