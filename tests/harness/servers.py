import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import psycopg

from tests.harness.clients import Client, eventually

ROOT = Path(__file__).parents[2]
STORED_DOCUMENT = ROOT / "openapi/openapi.json"
"""It saves a node the seconds of building one. test_document.py checks that it is fresh."""
PARLOR = str(Path(sys.executable).parent / "parlor")
GUNICORN = [
    str(Path(sys.executable).parent / "gunicorn"),
    *(f"--config={ROOT}/gunicorn.conf.py", f"--pythonpath={ROOT}", "wsgi:app"),
]
WORKER_CLASSES = {"own-worker": None, "stock-worker": "gevent"}
"""The values of `worker_class` that the service must run whole on, by their names in test ids."""
OPEN_HOUSE = {
    "PARLOR_RATE_LIMITS": "off",
    "PARLOR_SANDBOX": "on",
    "PARLOR_WEBHOOK_NETWORKS": "127.0.0.1",
}


def new_database(cluster, template="template1"):
    """The URL of a copy of the template, which by default is an empty database."""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(cluster.url.render_as_string(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return cluster.url.set(database=name).render_as_string()


def plugin_path(folder, **games):
    """A PYTHONPATH on which these "module:Class" of the tests are installed games."""
    info = folder / "test_games-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: test-games\nVersion: 1\n")
    lines = [f"{name.replace('_', '-')} = {target}" for name, target in games.items()]
    (info / "entry_points.txt").write_text("\n".join(["[parlor.games]", *lines]))
    return f"{folder}{os.pathsep}{ROOT}"


def free_ports(count):
    """The first of `count` free ports in a row, below the range that the kernel hands out."""
    while True:
        first = random.SystemRandom().randrange(10_000, 30_000)
        with suppress(OSError), ExitStack() as probes:
            for port in range(first, first + count):
                probes.enter_context(socket.create_server(("127.0.0.1", port)))
            return first


class Server:
    """`parlor serve` on a free port. Keywords in capitals are environment variables, and None
    unsets one.

    With a `worker_class`, such as "gevent", it is `gunicorn --worker-class ... wsgi:app` instead.
    `arguments` are added to either command, and `command` replaces it.
    """

    def __init__(
        self,
        database_url=None,
        workers=1,
        command=None,
        cwd=None,
        user=None,
        worker_class=None,
        arguments=(),
        **environ,
    ):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PARLOR_")}
        merged = {**inherited, **OPEN_HOUSE, "DATABASE_URL": database_url, **environ}
        self.environ = {name: str(value) for name, value in merged.items() if value is not None}
        self.database_url = database_url
        # A socket that is bound and not listening lets the server listen there. It keeps the kernel
        # from giving the port to anyone else while the server restarts.
        reservation = socket.socket()
        weakref.finalize(self, reservation.close)
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        self.port = reservation.getsockname()[1]
        self._command = command
        self.worker_class = worker_class
        self._arguments = [f"--workers={workers}", *arguments]
        self._options = {"cwd": cwd, "user": user, "start_new_session": True}
        self._log = tempfile.NamedTemporaryFile("a", suffix=".log")  # noqa: SIM115

    def launch(self):
        """Start without waiting. A restart takes the same port."""
        self._skip = len(self.log)
        serve = [PARLOR, "serve", f"--port={self.port}"]
        if self.worker_class:
            serve = [*GUNICORN, f"--bind=127.0.0.1:{self.port}", "-k", self.worker_class]
        self.process = subprocess.Popen(
            self._command or [*serve, *self._arguments],
            env=self.environ,
            stdout=self._log,
            stderr=self._log,
            **self._options,
        )
        return self

    def wait(self):
        def serving():
            assert self.process.poll() is None, self.log
            return re.search(r"docs are at (http://\S+:(\d+))/docs", self.log[self._skip :])

        found = eventually(serving, seconds=90)
        self.url, self.port = found[1], int(found[2])
        self.anonymous = Client(self.url)
        eventually(lambda: self.anonymous.get("/readyz").status_code == 200, seconds=60)
        return self

    def start(self):
        self.launch()
        try:
            return self.wait()
        except BaseException:
            self.kill()
            raise

    def stop(self, how=signal.SIGINT):
        if self.process.poll() is None:
            self.process.send_signal(how)
        return self.process.wait(timeout=60)

    def kill(self):
        """kill -9, for the master and its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *details):
        self.stop()
        if failure:
            print(self.errors)

    @property
    def log(self):
        return Path(self._log.name).read_text()

    @property
    def errors(self):
        """The log, without its request lines."""
        return "\n".join(line for line in self.log.splitlines() if '"request"' not in line)

    @property
    def workers(self):
        return psutil.Process(self.process.pid).children()

    def guest(self, name="Ada"):
        created = self.anonymous.ok("POST", "/v1/players", {"name": name})
        return Client(self.url, created["token"], created["id"])

    def table(self, game, people=2, **body):
        """A match with this many new guests seated, as its host last saw it, and the guests."""
        players = [self.guest(f"Player {n}") for n in range(people)]
        match = players[0].create(game, **{"seats": people + body.get("bots", 0), **body})
        for player in players[1:]:
            player.join(match)
        return players[0].read(match), players

    def sql(self, query, *parameters):
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description is not None else None
