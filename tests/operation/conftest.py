import pytest

from tests.harness import Server, new_database
from tests.operation.tools import only


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return only(tmp_path_factory.mktemp("toy"), toy="tests.toy:Toy")


@pytest.fixture(scope="session")
def nodes(cluster, toy):
    """Two nodes with the default limits: two workers behind a proxy, and one with nothing set."""
    common = {"database_url": new_database(cluster), "PARLOR_RATE_LIMITS": None, **toy}
    proxied = Server(workers=2, PARLOR_TRUSTED_PROXIES=1, PARLOR_METRICS_TOKEN="sesame", **common)
    both = [proxied.launch(), Server(**common).launch()]
    try:
        yield [node.wait() for node in both]
    finally:
        for node in both:
            node.stop()


@pytest.fixture
def proxied(nodes):
    return nodes[0]


@pytest.fixture
def plain(nodes):
    return nodes[1]
