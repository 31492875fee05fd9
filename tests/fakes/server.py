"""A JSON server on loopback, for standing in for a provider."""

import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)

    @property
    def form(self):
        """Multipart fields: a text, or a file's name and bytes."""
        whole = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + self.raw)
        parts = {part.get_param("name", header="Content-Disposition"): part for part in whole.get_payload()}
        data = {name: part.get_payload(decode=True) for name, part in parts.items()}
        return {
            name: (part.get_filename(), data[name]) if part.get_filename() else data[name].decode()
            for name, part in parts.items()
        }


class HangUp(Exception):
    """Close the connection without answering."""


class FakeServer:
    """Subclasses write `handle(request) -> (status, body[, headers])`. A body is bytes, JSON data or a generator."""

    def __init__(self):
        self.requests = []
        self.errors = []
        # What every request meets instead of `handle`: "hang", "reset" or an answer.
        self.outage = None
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                url = urlsplit(self.path)
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, raw)
                fake.requests.append(request)
                try:
                    status, body, *headers = fake._meet_outage() if fake.outage else fake.handle(request)
                except HangUp:
                    return
                except Exception as error:  # the product would take it for an outage, so the fixture reports it
                    fake.errors.append(error)
                    status, body, headers = 500, {}, []
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in {"Content-Type": "application/json", **dict(*headers)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    if not hasattr(body, "__next__"):
                        body = [body if isinstance(body, bytes) else json.dumps(body).encode()]
                    for chunk in body:
                        self.wfile.write(chunk)

            do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = answer

            def log_message(self, *args):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._is_stopping = False

    def _meet_outage(self):
        outage = self.outage
        if isinstance(outage, tuple):
            return outage
        while outage == self.outage == "hang":
            time.sleep(0.01)
        raise HangUp

    def __enter__(self):
        self._accepting.start()
        return self

    def _accept(self):
        """`serve_forever` polls, so it either keeps waking or makes every test wait for it to stop."""
        while not self._is_stopping:
            self._server.handle_request()

    def __exit__(self, *exception):
        self.stop()
        if self.errors:
            raise self.errors[0]

    def stop(self):
        self.outage, self._is_stopping = None, True
        if self._accepting.is_alive():
            socket.create_connection(self._server.server_address).close()  # wakes it
            self._accepting.join()
        self._server.server_close()
