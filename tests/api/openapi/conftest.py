import json

import pytest

from parlor.app import create_app
from parlor.settings import Settings
from tests.api.openapi.contract import Contract


@pytest.fixture(scope="session")
def contract(app):
    return Contract(json.loads(app.extensions["parlor.api"].document))


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    return create_app(Settings(data_dir=str(tmp_path_factory.mktemp("unused"))))


@pytest.fixture(scope="session")
def operations(app):
    """Each `Operation`, by its id."""
    blueprints = app.extensions["parlor.api"].routes
    return {operation.id: operation for routes in blueprints for operation in routes.operations}
