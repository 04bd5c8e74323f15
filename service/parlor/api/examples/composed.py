"""Examples for what can't be played without a database, put together from their schemas.

A field's value is its `Meta(examples=...)`, or else the usual one for its name or its type.
"""

from typing import Any

from parlor import ids
from parlor.api.examples import stage
from parlor.api.examples.exchange import as_json

Json = dict[str, Any]

_ADA = stage.people(1)[0]
_SECRET = "q3Vx8LmTz0aRk5HcW1nYd7BfJp2sEu9GiXo4tNe6AhM"
_USUAL: Json = {
    "id": _ADA.id,
    "player_id": _ADA.id,
    "name": _ADA.name,
    "match_id": stage.MATCH_ID,
    "invite_code": stage.INVITE_CODE,
    "token": _SECRET,
    "ticket": _SECRET,
    "secret": _SECRET,
    "key": _SECRET,
    "seat": 1,
}
_BY_TYPE: Json = {"integer": 1, "number": 1.0, "boolean": True, "object": {}}


class Composer:
    def __init__(self, schemas: Json, played: Json, usual: Json) -> None:
        """`played` holds whole examples by schema name; `usual` more values by field name."""
        self._schemas = schemas
        self._played = played
        self._usual = _USUAL | usual

    def value(self, schema: Json, name: str = "", given: Json | None = None) -> Any:
        """`given` is the request's body: a reply's field of the same name repeats it."""
        if "$ref" in schema:
            named = schema["$ref"].rpartition("/")[2]
            return self._played.get(named) or self.value(self._schemas[named], name, given)
        if "properties" in schema:
            return self._record(schema, given or {})
        if choices := schema.get("examples") or schema.get("enum"):
            return choices[0]
        if schema.get("format") == "date-time":
            return as_json(ids.moment(stage.START))
        if schema.get("type") == "array":
            return [self.value(schema["items"], name.removesuffix("s"), given)]
        usual = self._usual.get(name)
        if schema.get("type") == "string":
            return stage.id_of(name) if usual is None else str(usual)
        if isinstance(usual, int):
            return usual
        return schema.get("default", schema.get("minimum", _BY_TYPE.get(schema.get("type", ""))))

    def _record(self, schema: Json, given: Json) -> Json:
        return {
            name: given[name] if name in given else self.value(member, name, given)
            for name, member in schema["properties"].items()
            if name in schema.get("required", ()) or name in given or "examples" in member
        }
