import json
import re

import pytest
from jsonschema import ValidationError
from openapi_spec_validator import validate

from parlor.matches.catalogue import Catalogue
from tests.api.openapi.contract import SECRET_FIELD, examples_in
from tests.harness.commands import run
from tests.harness.servers import ROOT, STORED_DOCUMENT

GAMES = Catalogue.discover().games
JSON = "application/json"


def test_it_is_valid_openapi(contract):
    validate(contract.document)


def test_the_stored_copy_is_fresh_and_every_process_builds_the_same(contract):
    printed = json.loads(run("parlor", "openapi"))
    same = printed == contract.document  # Kept from pytest, whose diff of these takes minutes.
    assert same, "Two processes built different documents."
    fresh = printed == json.loads(STORED_DOCUMENT.read_text())
    assert fresh, "Run `make openapi`."


def test_every_route_of_the_api_is_in_it(contract, app):
    served = {
        (method, re.sub(r"<(\w+)>", r"{\1}", rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if not re.match(r"/(docs|play|openapi|$)|.*<unavailable:", rule.rule)
    }
    assert served == {(each["method"], each["path"]) for each in contract.operations.values()}


def test_every_operation_has_a_summary_and_examples_that_fit(contract):
    for name, operation in contract.operations.items():
        assert 0 < len(operation["summary"]) <= 80, name
        assert operation.get("description", "").rstrip(".") != operation["summary"], name
        for parameter in operation["parameters"]:
            examples = examples_in(parameter) or parameter["schema"]["examples"]
            contract.validate(examples[0], parameter["schema"])
        for part in (operation.get("requestBody", {}), *operation["responses"].values()):
            for content in part.get("content", {}).values():
                assert examples_in(content), name
                for example in examples_in(content):
                    contract.validate(example, content["schema"])


def test_each_error_example_has_a_status_and_a_code_of_its_response(contract):
    for name, operation in contract.operations.items():
        for status in (int(status) for status in operation["responses"] if status[0] in "45"):
            [content] = operation["responses"][str(status)]["content"].values()
            assert content["example"]["status"] == status
            assert content["example"]["code"] in contract.codes(name, status), name


def test_the_checks_here_notice_a_field_that_the_document_lacks(contract):
    with pytest.raises(ValidationError, match="'age' was unexpected"):
        contract.validate({"id": "1", "name": "A", "age": 9}, {"$ref": "#/components/schemas/Me"})


def test_replies_are_open_and_requests_closed(contract):
    for name, schema in contract.document["components"]["schemas"].items():
        assert (schema.get("additionalProperties") is False) == name.endswith("Request"), name


def test_each_game_is_a_group_with_its_rules(contract):
    tags = {tag["name"]: tag["description"] for tag in contract.document["tags"]}
    for game in GAMES.values():
        paths = [o for o in contract.operations.values() if f"/games/{game.id}/" in o["path"]]
        [tag] = {tag for operation in paths for tag in operation["tags"]}
        assert game.rules in tags[tag]
        assert game.api_notes in tags[tag]


def test_an_actions_example_is_the_reply_to_that_action(contract):
    """The opening position, which has no `events`, stands in for an action never reached."""
    unreached = [
        name
        for name, operation in contract.operations.items()
        if re.fullmatch(r"/v1/games/[\w-]+/matches/\{match_id\}/[\w-]+", operation["path"])
        and operation["method"] == "POST"
        and "events" not in examples_in(operation["responses"]["200"]["content"][JSON])[0]
    ]
    assert unreached == ["flinchePassTurn"]


def test_every_error_code_has_a_meaning(contract):
    bare = {
        code
        for operation in contract.operations.values()
        for response in operation["responses"].values()
        for code in re.findall(r"^- `(\w+)`$", response["description"], re.MULTILINE)
    }
    assert not bare, f"List each as {{code: meaning}} in one place: {sorted(bare)}"


@pytest.mark.parametrize(
    "name", ["updateMatch", "createChallenge", "createTicket", "createTournament", "createAppMatch"]
)
def test_an_operation_that_sets_any_games_terms_lists_the_refusals_of_terms(contract, name):
    assert {"invalid_clock", "bad_word_list", "partners_seats"} <= set(contract.codes(name, 422))


def test_one_operations_own_meaning_for_a_code_is_not_given_to_the_others(contract):
    def conflicts(operation_id):
        return contract.operations[operation_id]["responses"]["409"]["description"]

    assert "`match_over`: The match was cancelled." in conflicts("voidMatch")
    for operation_id in ("anagramsDraw", "takeSeat"):
        assert "`match_over`: The match has finished or been cancelled." in conflicts(operation_id)


def test_a_reply_with_a_secret_is_declared(contract, operations):
    """Otherwise the copy that is kept for retries would be stored unencrypted."""
    with_secrets = set()
    for name, operation in operations.items():
        fields = getattr(operation.returns, "__struct_fields__", ())
        if operation.method == "POST" and any(map(SECRET_FIELD.fullmatch, fields)):
            with_secrets.add(name)
            is_always_encrypted = not operation.credential
            assert operation.secret or is_always_encrypted, f"Give {name} secret=True."
    assert {"createGuest", "mintToken", "createWebhook"} <= with_secrets


def test_an_action_has_an_example_for_each_form_of_its_body(contract):
    trade = contract.operations["gammutTrade"]
    bodies = examples_in(trade["requestBody"]["content"][JSON])
    replies = examples_in(trade["responses"]["200"]["content"][JSON])
    happened = {"offer" in b: r["events"][0]["type"] for b, r in zip(bodies, replies, strict=False)}
    assert happened == {False: "offered", True: "traded"}


def test_links_lead_from_what_is_created_to_the_operations_that_take_its_id(contract):
    def targets(name):
        responses = contract.operations[name]["responses"]
        return set(responses[min(responses)].get("links", ()))

    assert {"gammutTrade", "gammutGetMatch"} <= targets("gammutCreateMatch")
    assert {"getMatch", "sendMessage"} <= targets("joinByCode")
    assert "acceptInvitation" in targets("invitePlayer")
    assert "pingWebhook" in targets("createWebhook")
    assert "mintToken" in targets("saveAppPlayer")
    assert not targets("signIn"), "Its reply's id is the player's, not a token's."


def test_every_status_filter_takes_several_values(contract):
    kinds = {
        name: parameter["schema"].get("type")
        for name, operation in contract.operations.items()
        for parameter in operation["parameters"]
        if (parameter["in"], parameter["name"]) == ("query", "status")
    }
    assert set(kinds.values()) == {"array"}, f"Type each as tuple[Status, ...]: {kinds}"


def test_the_index_links_each_games_rules():
    index = (ROOT / "docs" / "games.md").read_text()
    linked = {(ROOT / "docs" / path).read_text() for path in re.findall(r"\((\.\./.+?md)\)", index)}
    assert linked == {game.rules for game in GAMES.values()}
