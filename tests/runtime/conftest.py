import pytest

from tests.harness import Server
from tests.harness.servers import WORKER_CLASSES


@pytest.fixture(scope="package")
def nodes(migrated, toy):
    """Two nodes with the default limits: two workers behind a proxy, and one with nothing set."""
    common = {"database_url": migrated(), "PARLOR_RATE_LIMITS": None, **toy}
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


@pytest.fixture(scope="package")
def stock(nodes, toy):
    """Like `plain`, on gunicorn's stock gevent worker."""
    environ = {"PARLOR_RATE_LIMITS": None, **toy}
    with Server(nodes[0].database_url, worker_class="gevent", **environ) as server:
        yield server


@pytest.fixture(params=WORKER_CLASSES.values(), ids=WORKER_CLASSES.keys())
def either(request):
    """A node of one worker with the default limits, on each class of worker in turn."""
    return request.getfixturevalue("stock" if request.param else "plain")
