"""Stand-ins on loopback for FCM and APNs, which check what the real services say that they check.

with Fcm() as fcm:
    fcm.configure(backend)
    token = fcm.register(player)
    ...
    fcm.until(token, "your_turn").body
"""

import json
import re
import secrets
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler
from urllib.parse import parse_qsl

import h2.config
import h2.connection
import h2.events
import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.harness.clients import eventually
from tests.harness.providers import pem_of


@cache
def rsa_key(name="the app's"):
    return rsa.generate_private_key(65537, 2048)


@cache
def ec_key(name="the app's"):
    return ec.generate_private_key(ec.SECP256R1())


@dataclass
class Push:
    token: str
    title: str | None
    body: str
    data: dict
    topic: str
    sent: dict
    """The whole JSON body."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class StandIn:
    """`got` holds the pushes that it accepted. It answers only while `awake` is set."""

    def __init__(self, handler):
        self.got, self.requests, self.awake = [], 0, threading.Event()
        self.awake.set()
        self.installed, self.uninstalled = set(), set()
        self.bearers, self.connections, self._refusals = set(), [], []
        self._server = _Server(("127.0.0.1", 0), handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.awake.set()
        self._server.shutdown()
        self._server.server_close()
        self.hang_up()

    def hang_up(self):
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def configure(self, backend, **changes):
        credentials = self.credentials(**changes)
        return backend.ok("PATCH", "/v1/app", {"push": {self.platform: credentials}})

    def register(self, player, device_id=None, token=None):
        """Install the app on a new phone, and return its push token."""
        token = token or secrets.token_hex(32)
        self.installed.add(token)
        path = f"/v1/me/devices/{device_id or secrets.token_hex(12)}"
        player.ok("PUT", path, {"platform": self.platform, "push_token": token})
        return token

    def refuse_next(self, status, code, headers=None, times=1):
        self._refusals += [(*self._refusal(status, code), headers or {})] * times

    def pushes(self, token, kind=None):
        return [p for p in self.got if p.token == token and kind in (None, p.data["type"])]

    def until(self, token, kind, count=1):
        """The latest push of this type, once the phone has had `count` of them."""
        return eventually(lambda: self.pushes(token, kind)[count - 1 :])[-1]

    def answer(self, path, headers, body):
        self.requests += 1
        self.awake.wait(30)
        with suppress(IndexError):
            return self._refusals.pop(0)
        return *self._answer(path, headers, body), {}


class _Http1Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Otherwise each body waits 40 ms behind its headers.

    def setup(self):
        super().setup()
        self.server.stand_in.connections.append(self.request)

    def do_POST(self):
        body, fcm = self.rfile.read(int(self.headers["Content-Length"])), self.server.stand_in
        answer = fcm.grant if self.path == "/token" else fcm.answer
        status, reply, headers = answer(self.path, self.headers, body)
        content = json.dumps(reply).encode()
        with suppress(OSError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *line):
        pass


class Fcm(StandIn):
    """It is also Google's token endpoint. Clear `bearers` to revoke the access tokens."""

    platform, project, email = "fcm", "word-games", "push@word-games.example"

    def __init__(self):
        super().__init__(_Http1Handler)

    def credentials(self, key=None):
        account = {
            "type": "service_account",
            "project_id": self.project,
            "private_key_id": "1",
            "private_key": pem_of(key or rsa_key()),
            "client_email": self.email,
            "token_uri": f"{self.url}/token",
        }
        return {"service_account": account, "url": self.url}

    def grant(self, path, headers, body):
        form = dict(parse_qsl(body.decode()))
        if form.get("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer":
            return 400, {"error": "unsupported_grant_type"}, {}
        expected = {"audience": f"{self.url}/token", "issuer": self.email}
        try:
            claims = jwt.decode(form["assertion"], rsa_key().public_key(), ["RS256"], **expected)
        except jwt.InvalidTokenError:
            return 400, {"error": "invalid_grant"}, {}
        if claims["exp"] - claims["iat"] > 3600:
            return 400, {"error": "invalid_grant"}, {}
        if claims["scope"] != "https://www.googleapis.com/auth/firebase.messaging":
            return 400, {"error": "invalid_scope"}, {}
        self.bearers.add(token := secrets.token_urlsafe())
        return 200, {"access_token": token, "expires_in": 3599, "token_type": "Bearer"}, {}

    def _answer(self, path, headers, body):
        if headers.get("Authorization", "").removeprefix("Bearer ") not in self.bearers:
            return 401, {"error": {"code": 401, "status": "UNAUTHENTICATED"}}
        if path != f"/v1/projects/{self.project}/messages:send":
            return 403, {"error": {"code": 403, "status": "PERMISSION_DENIED"}}
        message = json.loads(body)["message"]
        token, data, android = message["token"], message["data"], message["android"]
        if token in self.uninstalled:
            return self._refusal(404, "UNREGISTERED")
        if token not in self.installed:
            return self._refusal(400, "INVALID_ARGUMENT", "message.token")
        well_formed = all(isinstance(value, str) for value in data.values()) and "from" not in data
        if not well_formed or len(body) > 4096 or not re.fullmatch(r"\d+s", android["ttl"]):
            return self._refusal(400, "INVALID_ARGUMENT", "message.data")
        shown, tag = message["notification"], android["notification"]["tag"]
        self.got.append(Push(token, shown.get("title"), shown["body"], data, tag, message))
        return 200, {"name": f"projects/{self.project}/messages/{len(self.got)}"}

    def _refusal(self, status, code, field=None):
        kind = "type.googleapis.com/google."
        details = [{"@type": f"{kind}firebase.fcm.v1.FcmError", "errorCode": code}]
        if field:
            violations = [{"field": field, "description": "Invalid"}]
            details.append({"@type": f"{kind}rpc.BadRequest", "fieldViolations": violations})
        return status, {"error": {"code": status, "message": "Refused.", "details": details}}


class _Http2Handler(BaseRequestHandler):
    def handle(self):
        self.server.stand_in.connections.append(self.request)
        config = h2.config.H2Configuration(client_side=False, header_encoding="ascii")
        self._h2, self._streams = h2.connection.H2Connection(config), {}
        self._h2.initiate_connection()
        with suppress(OSError):
            while data := self.request.recv(65536):
                for event in self._h2.receive_data(data):
                    self._on(event)
                self.request.sendall(self._h2.data_to_send())

    def _on(self, event):
        if isinstance(event, h2.events.RequestReceived):
            self._streams[event.stream_id] = dict(event.headers), bytearray()
        elif isinstance(event, h2.events.DataReceived):
            self._streams[event.stream_id][1].extend(event.data)
            self._h2.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
        elif isinstance(event, h2.events.StreamEnded):
            headers, body = self._streams.pop(event.stream_id)
            status, reply, more = self.server.stand_in.answer(headers[":path"], headers, body)
            sent = {":status": str(status), **{name.lower(): more[name] for name in more}}
            self._h2.send_headers(event.stream_id, list(sent.items()), end_stream=not reply)
            if reply:
                self._h2.send_data(event.stream_id, json.dumps(reply).encode(), end_stream=True)


class Apns(StandIn):
    """It speaks HTTP/2 alone. `bearers` collects the provider tokens that it has accepted."""

    platform, team, key_id, bundle = "apns", "TEAM123456", "KEY1234567", "example.words"

    def __init__(self, tls=None):
        super().__init__(_Http2Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)

    def credentials(self, key=None):
        ids = {"team_id": self.team, "key_id": self.key_id, "bundle_id": self.bundle}
        return {**ids, "private_key": pem_of(key or ec_key()), "url": self.url}

    def _answer(self, path, headers, body):
        bearer = headers.get("authorization", "").removeprefix("bearer ")
        if not bearer:
            return self._refusal(403, "MissingProviderToken")
        try:
            claims = jwt.decode(bearer, ec_key().public_key(), ["ES256"], issuer=self.team)
        except jwt.InvalidTokenError:
            claims = None
        if not claims or jwt.get_unverified_header(bearer).get("kid") != self.key_id:
            return self._refusal(403, "InvalidProviderToken")
        if claims["iat"] < time.time() - 3600:
            return self._refusal(403, "ExpiredProviderToken")
        self.bearers.add(bearer)
        token, topic = path.removeprefix("/3/device/"), headers["apns-collapse-id"]
        faults = {
            (400, "DeviceTokenNotForTopic"): headers.get("apns-topic") != self.bundle,
            (400, "InvalidPushType"): headers.get("apns-push-type") != "alert",
            (400, "BadCollapseId"): len(topic) > 64,
            (400, "BadExpirationDate"): not headers["apns-expiration"].isdigit(),
            (413, "PayloadTooLarge"): len(body) > 4096,
            (410, "Unregistered"): token in self.uninstalled,
            (400, "BadDeviceToken"): token not in self.installed,
        }
        for fault, found in faults.items():
            if found:
                return self._refusal(*fault)
        sent = json.loads(body)
        shown, data = sent["aps"]["alert"], {name: sent[name] for name in sent if name != "aps"}
        self.got.append(Push(token, shown.get("title"), shown["body"], data, topic, sent))
        return 200, None

    def _refusal(self, status, code):
        return status, {"reason": code}
