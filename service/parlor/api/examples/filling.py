"""Puts an example on each request, parameter and reply of a finished document."""

from collections.abc import Iterator, Mapping

from parlor.api.examples.composed import Composer, Json
from parlor.api.examples.exchange import Exchange, as_json, problem_of
from parlor.api.problems import MEDIA_TYPE
from parlor.api.replies import JSON


def fill(document: Json, played: Mapping[str, Exchange]) -> None:
    replies = {name: as_json(exchange.reply) for name, exchange in played.items()}
    game = replies.get("getGame", {}).get("id")
    whole = {"Match": replies.get("getMatch")}
    for name, page in [("MatchSummary", "listMatches"), ("Event", "listEvents")]:
        whole[name] = replies.get(page, {"items": [None]})["items"][-1]
    composer = Composer(document["components"]["schemas"], whole, {"game": game})
    for parameters, operation in _operations(document):
        exchange = played.get(operation["operationId"], Exchange())
        for parameter in parameters:
            _fill_parameter(parameter, composer)
        body = _fill_request(operation, exchange, composer)
        for status, response in operation["responses"].items():
            content = response.get("content", {})
            if JSON in content and "example" not in content[JSON]:
                reply = replies.get(operation["operationId"])
                content[JSON]["example"] = reply or composer.value(
                    content[JSON]["schema"], "", body
                )
            elif MEDIA_TYPE in content and (refusal := exchange.refusals.get(int(status))):
                content[MEDIA_TYPE]["example"] = problem_of(refusal, refusal.status)


def _operations(document: Json) -> Iterator[tuple[list[Json], Json]]:
    for path in document["paths"].values():
        for method, operation in path.items():
            if method != "parameters":
                yield [*path.get("parameters", ()), *operation.get("parameters", ())], operation


def _fill_parameter(parameter: Json, composer: Composer) -> None:
    """Swagger UI sends whatever is in `example`, so an optional one's goes in its schema."""
    if "$ref" in parameter or "example" in parameter:
        return
    value = composer.value(parameter["schema"], parameter["name"])
    if parameter.get("required"):
        parameter["example"] = value
    else:
        parameter["schema"]["examples"] = [value]


def _fill_request(operation: Json, exchange: Exchange, composer: Composer) -> Json:
    if "requestBody" not in operation:
        return {}
    content = operation["requestBody"]["content"][JSON]
    body: Json = content.setdefault("example", composer.value(content["schema"]))
    if exchange.body is not None and as_json(exchange.body) != body:
        content["examples"] = {
            "played": {"summary": "The move that got the reply", "value": as_json(exchange.body)},
            "another": {"summary": "Another move", "value": content.pop("example")},
        }
    return body
