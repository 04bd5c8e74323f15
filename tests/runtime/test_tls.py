"""Parlor's worker can serve TLS itself, with gunicorn's `--certfile` and `--keyfile`."""

from contextlib import suppress

import httpx

from tests.harness import Server, eventually
from tests.harness.nginx import certify


def test_requests_on_one_tls_connection_are_each_answered(database, tmp_path):
    trust = certify(tmp_path)
    files = [f"--certfile={tmp_path}/fullchain.pem", f"--keyfile={tmp_path}/privkey.pem"]
    own_worker = "parlor.runtime.worker.worker.Worker"
    server = Server(database, worker_class=own_worker, arguments=files, PARLOR_GAMES="gammut")
    url = f"https://127.0.0.1:{server.port}"

    def is_ready():
        with suppress(httpx.ConnectError):
            return client.get("/readyz").is_success

    with httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=30) as client:
        server.launch()
        try:
            eventually(is_ready, seconds=90)
            replies = [client.post("/v1/players", json={"name": name}) for name in ("Ada", "Bo")]
            assert [reply.json()["name"] for reply in replies] == ["Ada", "Bo"]
            assert len({reply.extensions["network_stream"] for reply in replies}) == 1
        finally:
            server.stop()
