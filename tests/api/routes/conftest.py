import pytest

from tests.harness import Server
from tests.harness.servers import WORKER_CLASSES


@pytest.fixture(scope="package")
def stock_server(shared_database):
    with Server(shared_database, workers=2, worker_class="gevent") as stock:
        yield stock


@pytest.fixture(params=WORKER_CLASSES.values(), ids=WORKER_CLASSES.keys())
def worker_class(request):
    """As a parameter of `server` itself, it would make pytest restart the shared node."""
    return request.param


@pytest.fixture
def server(server, worker_class, request):
    """These tests run on the shared node, and again on one with gunicorn's stock worker."""
    return request.getfixturevalue("stock_server") if worker_class else server
