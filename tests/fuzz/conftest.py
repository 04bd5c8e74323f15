import json

import pytest

from tests.api.openapi.contract import Contract, codes_in
from tests.fuzz.setups import METRICS_TOKEN, Setups
from tests.harness import Server
from tests.harness.apps import Receiver


@pytest.fixture(scope="package")
def target(migrated):
    """A server of its own, since fuzzing leaves bots playing and tickets waiting."""
    with Server(migrated(), PARLOR_METRICS_TOKEN=METRICS_TOKEN) as server:
        yield server


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="package")
def setups(target):
    return Setups(target)


@pytest.fixture(scope="package")
def contract(target):
    return Contract(target.anonymous.ok("GET", "/openapi.json"))


@pytest.fixture(scope="package")
def fault_in(contract):
    """What is wrong with a reply, if anything. `default` excuses only the codes that it lists."""
    other = contract.document["components"]["responses"]["OtherProblem"]["description"]
    anywhere = codes_in(other)

    def fault_in(operation, status, media_type, body):
        if status < 400:
            return None if str(status) in operation["responses"] else f"undocumented {status}"
        if status >= 500 or media_type != "application/problem+json":
            return f"{status} {media_type} {body[:200]}"
        problem = json.loads(body)
        if problem["code"] not in contract.codes(operation["operationId"], status) + anywhere:
            return f"undocumented {status} {problem['code']}"
        return None if problem["detail"] and len(body) < 10_000 else "an unreadable problem"

    return fault_in


@pytest.fixture(autouse=True)
def nothing_logged(target):
    """Background work can fail on bad input too, and no reply would show it."""
    before = len(target.log)
    yield
    assert [line for line in target.log[before:].splitlines() if '"level":"error"' in line] == []
