"""Clients are generated from the API's document, as docs/clients.md has a user do."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.harness.commands import run
from tests.harness.servers import STORED_DOCUMENT


@pytest.fixture
def project(tmp_path):
    """A copy of one of the folders here, with the document in it."""

    def copy(language):
        folder = shutil.copytree(Path(__file__).parent / language, tmp_path / language)
        shutil.copy(STORED_DOCUMENT, folder)
        return folder

    return copy


def test_python(server, project):
    here = {"cwd": project("python")}
    generate = "generate --path openapi.json --meta none --output-path parlor_client"
    run("openapi-python-client", *generate.split(), "--fail-on-warning", **here)
    run("mypy", f"--cache-dir={os.devnull}", "play.py", "parlor_client", **here)
    seen = json.loads(run("python", "play.py", server.url, **here))
    assert (seen["refused"], seen["unknown"]) == ("no_corner", "UnknownEvent")
    assert seen["trades"] > 0
    assert seen["winners"] == [seen["cornered"]]


def test_typescript(server, project):
    here = {"cwd": project("typescript")}
    run("npm", "install", "--no-package-lock", "--no-audit", "--prefer-offline", **here)
    printed = run("npx", "openapi-typescript", "openapi.json", "-o", "parlor.d.ts", **here)
    assert len(printed.strip().splitlines()) == 2, printed  # Its name, and what it wrote.
    run("npx", "tsc", **here)
    seen = json.loads(run("node", "play.js", server.url, **here))
    assert (seen["status"], seen["refused"]) == ("finished", "not_a_word")
    assert len(seen["played"]) >= 2
    assert seen["played"] == seen["heard"] == seen["onTable"]
