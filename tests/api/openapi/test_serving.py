import pytest
from openapi_spec_validator import validate

from tests.api.openapi.contract import Contract, examples_in
from tests.harness import Server, refused
from tests.harness.playing import at_once


@pytest.fixture(scope="module")
def fresh(migrated):
    """One worker that has not built its document yet, and that no other test uses."""
    with Server(migrated()) as server:
        yield server


def test_the_first_build_happens_once_and_blocks_nobody(fresh, contract):
    documents, answered = [], []

    def read():
        documents.append(fresh.anonymous.get("/openapi.json"))

    def poll():
        while not documents:
            answered.append(fresh.anonymous.get("/healthz").status_code)

    at_once(read, read, read, poll)
    assert len({(each.status_code, each.content) for each in documents}) == 1
    same = documents[0].json() == contract.document  # Kept from pytest, whose diff takes minutes.
    assert same, "The node serves another document."
    # A build that held the worker would let one or two through: before it, and after.
    assert len(answered) > 10


def test_it_is_compressed_and_revalidated(fresh):
    zipped = fresh.anonymous.get("/openapi.json")
    plain = fresh.anonymous.get("/openapi.json", headers={"Accept-Encoding": "identity"})
    assert (zipped.headers["Content-Encoding"], zipped.content) == ("gzip", plain.content)
    assert "Content-Encoding" not in plain.headers
    again = fresh.anonymous.get("/openapi.json", headers={"If-None-Match": zipped.headers["ETag"]})
    assert again.status_code == 304


@pytest.mark.parametrize(("asked", "tag"), [("tri-color", "Tri-Color"), ("Chat", "Chat")])
def test_one_game_or_feature_is_a_whole_document_by_itself(fresh, contract, asked, tag):
    document = fresh.anonymous.ok("GET", "/openapi.json", params={"tag": asked})
    validate(document)
    own = {name for name, each in contract.operations.items() if each["tags"] == [tag]}
    assert own
    assert Contract(document).operations.keys() == own | {"createGuest"}
    assert "GammutMatch" not in document["components"]["schemas"]


def test_an_unknown_section_is_refused_with_the_known_ones(fresh):
    response = fresh.anonymous.get("/openapi.json?tag=chess")
    assert refused(response) == (404, "not_found")
    assert "Gammut" in response.json()["detail"]


def test_each_operation_takes_its_own_examples(fresh, contract):
    """A guest may be refused, but only as documented, and never for a malformed request."""
    for name, operation in contract.operations.items():
        if operation["path"].endswith("/stream"):
            continue
        player = fresh.guest()
        given = {p["name"]: p for p in operation["parameters"] if "example" in p}
        path = {name: p["example"] for name, p in given.items() if p["in"] == "path"}
        query = {name: p["example"] for name, p in given.items() if p["in"] == "query"}
        if operation["path"].startswith("/v1/matches/"):
            path["match_id"] = player.create("anagrams", seats=3)["id"]
        content = operation.get("requestBody", {}).get("content", {}).get("application/json")
        for body in examples_in(content) if content else [None]:
            url = operation["path"].format(**path)
            response = player.send(operation["method"], url, body, params=query)
            reply = contract.check(response)
            assert response.is_success or reply["code"] != "invalid_request", name
            if name.endswith("CreateMatch"):
                assert reply["status"] == "playing"


def test_conditional_and_repeated_requests_are_documented(server, contract):
    match, [ada, _] = server.table("gammut")
    path = f"/v1/games/gammut/matches/{match['id']}"
    responses = [
        ada.get(path, headers={"If-None-Match": ada.get(path).headers["ETag"]}),
        ada.post(f"{path}/to-business", headers={"If-Match": '"0"'}),
        *(ada.post(f"{path}/to-business", key="once") for _ in range(2)),
        server.anonymous.get(path),
    ]
    ada.leave(match)
    last = {"Last-Event-ID": str(ada.read(match)["last_event_id"])}
    responses.append(ada.get(f"/v1/matches/{match['id']}/stream", headers=last))
    assert [response.status_code for response in responses] == [304, 412, 200, 200, 401, 204]
    for response in responses:
        contract.check(response)
