"""gunicorn, with the shipped config. Importing this patches the process for gevent."""

from parlor.server import config  # isort: skip

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from parlor.app import create_app


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, host: str, port: int, workers: int | None) -> None:
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        self._settings = {**vars(config), "bind": address, "workers": workers or config.workers}
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            if name in self.cfg.settings and name != "config":
                self.cfg.set(name, value)

    def load(self) -> Flask:
        return create_app()

    def run(self) -> None:
        Arbiter(self).run()
