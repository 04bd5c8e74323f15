import gc
import os
import time
from functools import partial
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from parlor.store.embedded.cluster import Cluster
from parlor.store.migrate import migrate
from tests.harness import Server, new_database
from tests.harness.browsers import chromium
from tests.harness.operating import only

SHARING_FOLDERS = ("runtime", "fuzz", "play", "api/openapi", "api/routes")
"""The files in each of these share servers or a browser of their own, so one process runs them."""
LONGEST_FIRST = (
    *("runtime", "fuzz", "secrecy/test_secrecy.py", "packaging/test_install.py"),
    *("play", "api/openapi", "strict_server", "clients/test_generated.py", "api/routes"),
    *("engine/test_clocks.py", "features/tournaments/test_running.py"),
)
"""The groups that must start early, or one process would finish long after the others."""


def pytest_configure():
    # Tests start many processes, which would each compile the source anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each full collection visits everything that the tests have imported, so they are made rare.
    gc.set_threshold(20_000, 10, 100)


def pytest_collection_modifyitems(items):
    """Put the tests in groups, each of which xdist gives to one process, and order the groups.

    The shared `server` runs from its first test to the end, and uses CPU even when it is idle. So
    the groups that don't need it go first.
    """
    strict_files = {item.path for item in items if "strict_server" in item.fixturenames}

    def group_of(item):
        file = item.path.relative_to(Path(__file__).parent)
        folders = (folder for folder in SHARING_FOLDERS if file.is_relative_to(folder))
        return next(folders, "strict_server" if item.path in strict_files else str(file))

    groups = {item: group_of(item) for item in items}
    need_server = {groups[item] for item in items if "server" in item.fixturenames}
    places = {group: place for place, group in enumerate(LONGEST_FIRST)}
    for item, group in groups.items():
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(
        key=lambda item: (groups[item] in need_server, places.get(groups[item], len(places)))
    )


@pytest.fixture
def stored(request):
    """Compare text with a file in playthroughs/ beside the test. REWRITE=1 writes it anew."""

    def compare(name, text):
        path = Path(request.path).parent / "playthroughs" / f"{name}.txt"
        if os.environ.get("REWRITE"):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        assert text.splitlines() == path.read_text().splitlines()

    return compare


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """It never waits for the disk. Tests of durability run clusters of their own."""
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    with cluster.running() as url:
        with psycopg.connect(url.render_as_string(), autocommit=True) as connection:
            connection.execute("ALTER SYSTEM SET fsync = off")
            connection.execute("SELECT pg_reload_conf()")
        yield cluster


@pytest.fixture(scope="session")
def migrated(cluster):
    """A function that gives the URL of a new database with Parlor's tables, by copying one."""
    migrate(template := new_database(cluster))
    return partial(new_database, cluster, make_url(template).database)


@pytest.fixture
def database(migrated):
    """A migrated database's URL, for a test that runs servers of its own."""
    return migrated()


@pytest.fixture
def empty_database(cluster):
    return new_database(cluster)


@pytest.fixture(scope="session")
def shared_database(migrated):
    return migrated()


@pytest.fixture(scope="session")
def server(shared_database):
    """A node of two workers that tests share, with limits off and seeds allowed."""
    with Server(shared_database, workers=2) as server:
        yield server


@pytest.fixture(scope="session")
def other_server(shared_database):
    """A second node on the same database."""
    with Server(shared_database) as other:
        yield other


@pytest.fixture(scope="session")
def strict_server(migrated):
    """A node with every default."""
    defaults = {"PARLOR_RATE_LIMITS": None, "PARLOR_SANDBOX": None, "PARLOR_WEBHOOK_NETWORKS": None}
    with Server(migrated(), **defaults) as server:
        yield server


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return only(tmp_path_factory.mktemp("toy"), toy="tests.toy:Toy")


@pytest.fixture
def away_from_midnight():
    """For a test that must begin and end in the same day, week or month, by UTC."""
    if (left := -time.time() % 86_400) < 45:
        time.sleep(left + 1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed:
        for name, value in getattr(item, "funcargs", {}).items():
            if isinstance(value, Server):
                report.sections.append((f"{name}'s log", value.errors[-6000:]))
    return report


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
