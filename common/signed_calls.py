"""Signed POSTs to an address that a clinic entered: agent calls and webhooks alike."""

import hmac
import time

import httpx2

from common import http


def signature(secret: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(secret.encode(), b"%d.%b" % (timestamp, body), "sha256")
    return f"t={timestamp},v1={digest.hex()}"


def post_signed(
    url: str, secret: str, body: bytes, *, event_id: str, event_type: str, user_agent: str, timeout: float
) -> httpx2.Response:
    headers = {
        "Content-Type": "application/json",
        "User-Agent": user_agent,
        "X-LiteZap-Event-Id": event_id,
        "X-LiteZap-Event-Type": event_type,
        "X-LiteZap-Signature": signature(secret, int(time.time()), body),
    }
    return http.client(trusted=False).post(url, content=body, headers=headers, timeout=timeout)
