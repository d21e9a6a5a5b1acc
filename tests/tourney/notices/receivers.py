"""What notices are sent to in tests: an HTTP server, an SMTP server and a browser's keys, all on loopback."""

import email.policy
import json
import secrets
import threading
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import http_ece
from aiosmtpd.controller import Controller
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tools.sites.processes import free_port


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Receiver:
    """Answers with each of `answers` in turn, and then 201. One is a status, or a function of the handler."""

    def __init__(self, tls=None):
        self.requests, self.answers, self.closing = [], [], threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                receiver.requests.append(Received(self.path, self.headers, body))
                answer = receiver.answers.pop(0) if receiver.answers else 201
                answer(self) if callable(answer) else self.answer(answer)

            do_GET = do_POST

            def answer(self, status, **headers):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name.replace("_", "-"), value)
                self.end_headers()

            def log_message(self, *details):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def messages(self):
        return [json.loads(request.body) for request in self.requests]


class Phone:
    """A browser's half of Web Push."""

    def __init__(self, receiver):
        self.receiver, self.path = receiver, f"/push/{secrets.token_hex(4)}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)

    @property
    def subscription(self):
        form = serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        keys = {"p256dh": self._key.public_key().public_bytes(*form), "auth": self._auth}
        keys = {name: urlsafe_b64encode(key).rstrip(b"=").decode() for name, key in keys.items()}
        return {"endpoint": self.receiver.url + self.path, "keys": keys}

    @property
    def messages(self):
        bodies = [request.body for request in self.receiver.requests if request.path == self.path]
        return [
            json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._auth))
            for body in bodies
        ]

    @property
    def titles(self):
        return [message["title"] for message in self.messages]


class MailServer:
    """`refusals` are its next answers to RCPT."""

    def __init__(self):
        self.messages, self.refusals, self.port = [], [], free_port()
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=30
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
