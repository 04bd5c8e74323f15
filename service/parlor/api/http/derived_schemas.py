"""Marshmallow schemas, derived from the dataclass or struct that declares each shape.

A request's schema refuses unknown fields and loads an instance of the class. A response's schema
only documents what msgspec encodes: a field is required there unless it can be None.

Beside msgspec's own constraints, a field's `Meta(extra=...)` may hold:

verbatim  True for text that must not be trimmed
clean     a function that checks and tidies text: see `fields.Text`
message   what a player is told when the text does not match the `pattern`
name      the schema's name, for a Literal that is built at run time and so has no alias
any_of    a schema's name and the classes that the value may be, for a response
"""

import dataclasses
import inspect
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, get_args, get_origin, get_type_hints

import msgspec.inspect as types
from marshmallow import RAISE, Schema, validate
from marshmallow.fields import AwareDateTime, Date, Dict, Nested
from msgspec import NODEFAULT, Struct, to_builtins

from parlor.api.http import fields
from parlor.api.http.fields import AnyField

Use = Literal["request", "query", "response"]

LARGEST = 2**31 - 1
"""The default bound on a request's integers, so that each fits a Postgres `integer`."""
MAX_TEXT_LENGTH = 2000
_PUBLIC_NAMES = {"ShownMatch": "Match", "ShownEvent": "Event"}
_SUPPORTED = (
    "Use bool, int, float, str, a Literal, an Enum, a tuple, a dict or a frozen dataclass, "
    "each with or without `| None`."
)
_MENDS: dict[type, str] = {
    types.ListType: "Use tuple[X, ...] in place of a list or a Sequence.",
    types.SetType: "Use a sorted tuple[X, ...], since a set has no stable order.",
    types.FrozenSetType: "Use a sorted tuple[X, ...], since a set has no stable order.",
    types.NamedTupleType: "Use a frozen dataclass in place of a NamedTuple.",
    types.TypedDictType: "Use a frozen dataclass in place of a TypedDict.",
    types.AnyType: "Say which type it holds, as in tuple[int, ...].",
}


class UnsupportedShape(TypeError):
    """Its message names the class, the field and what to write instead."""


class _UnsupportedType(Exception):
    """Holds the advice, until a caller that knows the class and the field adds them."""


class DerivedSchema(Schema):
    """Loads an instance of `shape`. A null, or an empty list that is not allowed, means unset."""

    shape: ClassVar[Any]
    none_if_unset: ClassVar[dict[str, None]]
    """The fields that may be None but have no default."""
    unset_values: ClassVar[dict[str, tuple[object, ...]]]
    """By each field's name in JSON."""
    error_messages = {  # noqa: RUF012
        "type": "Must be a set of named values.",
        "unknown": "Is not recognised.",
    }

    def load(self, data: Any, **options: Any) -> Any:
        if isinstance(data, Mapping):
            unset = self.unset_values
            data = {name: value for name, value in data.items() if value not in unset.get(name, ())}
        return self.shape(**self.none_if_unset | super().load(data, **options))


class Schemas:
    """Derives the schemas of one game, whose names get its prefix, or of the service itself."""

    _by_name: ClassVar[dict[str, tuple[object, type[DerivedSchema]]]] = {}
    """Shared by all instances, because all the names go into one OpenAPI document."""

    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix
        self._being_derived: set[object] = set()

    def of(self, shape: Any, use: Use) -> type[DerivedSchema]:
        if not _is_record(get_origin(shape) or shape):
            raise UnsupportedShape(f"{shape} can't be used in the API. Make it a frozen dataclass.")
        return self._cached(shape, use) or self._schema(_type_info(shape), use)

    def _name(self, shape: Any, use: Use) -> str:
        if origin := get_origin(shape):
            return self._name(get_args(shape)[0], use) + str(origin.__name__)
        name = _PUBLIC_NAMES.get(shape.__name__, shape.__name__)
        is_shared = shape.__module__.startswith("parlor.") or name.startswith(self.prefix)
        return f"{'' if is_shared else self.prefix}{name}{'' if use == 'response' else use.title()}"

    def _cached(self, shape: Any, use: Use) -> type[DerivedSchema] | None:
        name = self._name(shape, use)
        if name not in self._by_name:
            return None
        first, schema = self._by_name[name]
        if first != shape:
            clash = f"{first} and {shape} would both be called {name} in the API."
            raise UnsupportedShape(f"{clash} Rename one of them.")
        return schema

    def _schema(self, record: Any, use: Use) -> type[DerivedSchema]:
        if cached := self._cached(record.cls, use):
            return cached
        if record.cls in self._being_derived:
            raise _UnsupportedType("A class can't contain itself. Use a flat tuple and indexes.")
        self._being_derived.add(record.cls)
        try:
            members = [(each, self._member(record.cls, each, use)) for each in record.fields]
        finally:
            self._being_derived.remove(record.cls)
        meta = {"register": False, "unknown": RAISE}
        doc = inspect.cleandoc((get_origin(record.cls) or record.cls).__doc__ or "")
        # A dataclass with no docstring gets its signature as one.
        if doc and not doc.startswith(f"{getattr(record.cls, '__name__', '')}("):
            meta["description"] = doc
        attributes = {
            # The prefix keeps a field called `load` or `fields` from hiding the schema's own.
            **{f"field_{field.data_key}": field for _, field in members},
            "Meta": type("Meta", (), meta),
            "shape": record.cls,
            "none_if_unset": {each.name: None for each, _ in members if each.required},
            "unset_values": {field.data_key: _unset_values(field) for _, field in members},
        }
        name = self._name(record.cls, use)
        schema = type(name, (DerivedSchema,), attributes)
        self._by_name[name] = (record.cls, schema)
        return schema

    def _member(self, owner: Any, member: types.Field, use: Use) -> AnyField:
        try:
            field = self._field(member.type, use)
        except _UnsupportedType as advice:
            raise _unsupported(owner, member.name, str(advice)) from None
        field.attribute = member.name
        # A request says `from` for the field `from_`. msgspec encodes a response's names unchanged.
        field.data_key = member.name if use == "response" else member.name.removesuffix("_")
        field.required = not field.allow_none and (use == "response" or member.required)
        field.allow_none = False  # A member that is None is left out of the JSON.
        if use != "response" and member.default not in (None, NODEFAULT):
            field.metadata = {**field.metadata, "default": to_builtins(member.default)}
        return field

    def _field(self, kind: types.Type, use: Use) -> AnyField:
        if isinstance(kind, types.Metadata):
            return self._annotated(kind, use)
        if isinstance(kind, types.UnionType):
            return self._union(kind, use)
        field = self._plain(kind, use)
        field.error_messages |= fields.MESSAGES
        return field

    def _annotated(self, kind: types.Metadata, use: Use) -> AnyField:
        extra = kind.extra or {}
        field = self._field(kind.type, use)
        field.metadata = {**field.metadata, **(kind.extra_json_schema or {})}
        if isinstance(field, fields.Text):
            field.verbatim = extra.get("verbatim", field.verbatim)
            field.clean = extra.get("clean", field.clean)
            for validator in field.validators:
                if isinstance(validator, validate.Regexp):
                    validator.error = extra.get("message", validator.error)
        if isinstance(field, fields.Choice):
            field.title = extra.get("name", field.title)
        if "any_of" in extra:
            title, classes = extra["any_of"]
            union = fields.AnyOf([Nested(self.of(each, use)) for each in classes], title)
            union.allow_none = field.allow_none
            return union
        return field

    def _union(self, union: types.UnionType, use: Use) -> AnyField:
        kinds = [each for each in union.types if not isinstance(each, types.NoneType)]
        choices = [self._field(each, use) for each in kinds]
        if len(choices) == 1:
            field = choices[0]
        elif {type(each) for each in choices} == {fields.Integer, fields.Number}:
            field = next(each for each in choices if isinstance(each, fields.Number))
            field.keep_whole = True
        else:
            field = fields.AnyOf(choices)
            field.error_messages |= fields.MESSAGES
        field.allow_none = field.allow_none or union.includes_none
        return field

    def _plain(self, kind: types.Type, use: Use) -> AnyField:
        from_text, is_input = use == "query", use != "response"
        match kind:
            case types.BoolType():
                return fields.Boolean(from_text)
            case types.IntType():
                return fields.Integer(from_text, validate=_integer_range(kind, is_input))
            case types.FloatType():
                return fields.Number(from_text, validate=_float_range(kind))
            case types.StrType(min_length=low, max_length=high, pattern=pattern):
                checks = _length(low, high or (MAX_TEXT_LENGTH if is_input else None), "characters")
                if pattern:
                    checks.append(validate.Regexp(pattern, error="Is not in the right form."))
                return fields.Text(validate=checks)
            case types.LiteralType(values=values):
                present = {value: value for value in values if value is not None}
                field = fields.Choice(present, from_text)
                field.allow_none = None in values
                return field
            case types.EnumType(cls=enum):
                return fields.Choice({member.value: member for member in enum}, from_text)
            case types.VarTupleType(item_type=item, min_length=low, max_length=high):
                return fields.Items(self._field(item, use), validate=_length(low, high, "entries"))
            case types.TupleType(item_types=items):
                return fields.FixedItems([self._field(item, use) for item in items])
            case types.DictType(value_type=types.AnyType()):
                return Dict(error_messages={"invalid": "Must be a set of named values."})
            case types.DictType(key_type=key, value_type=value):
                keys = self._field(key, "query")  # JSON writes every key as text.
                return Dict(keys, self._field(value, use))
            case types.DataclassType() | types.StructType():
                return Nested(self._schema(kind, use))
            case types.DateTimeType():
                message = "Must be a date and time with its zone, such as 2026-05-02T19:30:00Z."
                return AwareDateTime(
                    error_messages={"invalid": message, "invalid_awareness": message}
                )
            case types.DateType():
                return Date(error_messages={"invalid": "Must be a date, such as 2026-05-02."})
        raise _UnsupportedType(_MENDS.get(type(kind), _SUPPORTED))


def _is_record(kind: object) -> bool:
    return isinstance(kind, type) and (dataclasses.is_dataclass(kind) or issubclass(kind, Struct))


def _unsupported(owner: Any, field_name: str, advice: str) -> UnsupportedShape:
    where = f"{(get_origin(owner) or owner).__name__}.{field_name}"
    return UnsupportedShape(f"The type of {where} can't be used in the API. {advice}")


def _type_info(shape: Any) -> types.Type:
    try:
        return types.type_info(shape)
    except TypeError as error:
        raise _refused_field(shape, set()) or error from None


def _refused_field(kind: Any, visited: set[object]) -> UnsupportedShape | None:
    """msgspec does not say where it met a type that it refuses, so try each field on its own."""
    for inner in get_args(kind):
        if found := _refused_field(inner, visited):
            return found
    if not _is_record(kind) or kind in visited:
        return None
    visited.add(kind)
    for name, hint in get_type_hints(kind, include_extras=True).items():
        try:
            types.type_info(hint)
        except TypeError as error:
            advice = (
                f"{error}. {_SUPPORTED} In place of a union, give each type a field of its own."
            )
            return _refused_field(hint, visited) or _unsupported(kind, name, advice)
    return None


def _unset_values(field: AnyField) -> tuple[object, ...]:
    """Generated Java and Dart clients send a list that was never set as an empty one."""
    needs_entries = isinstance(field, fields.FixedItems) or (
        isinstance(field, fields.Items)
        and any(isinstance(each, validate.Length) and each.min for each in field.validators)
    )
    return (None, []) if needs_entries and not field.required else (None,)


def _integer_range(kind: types.IntType, is_input: bool) -> list[validate.Validator]:
    low = kind.ge if kind.gt is None else kind.gt + 1
    high = kind.le if kind.lt is None else kind.lt - 1
    if is_input:
        low, high = -LARGEST if low is None else low, LARGEST if high is None else high
    return _range(low, high)


def _float_range(kind: types.FloatType) -> list[validate.Validator]:
    checks = _range(kind.ge, kind.le)
    if kind.gt is not None:
        checks.append(validate.Range(kind.gt, min_inclusive=False, error="Must be over {min}."))
    if kind.lt is not None:
        checks.append(
            validate.Range(max=kind.lt, max_inclusive=False, error="Must be under {max}.")
        )
    return checks


def _range(low: float | None, high: float | None) -> list[validate.Validator]:
    checks: list[validate.Validator] = []
    if low is not None:
        checks.append(validate.Range(min=low, error=f"Must be at least {low:,.15g}."))
    if high is not None:
        checks.append(validate.Range(max=high, error=f"Must be at most {high:,.15g}."))
    return checks


def _length(low: int | None, high: int | None, unit: str) -> list[validate.Validator]:
    checks: list[validate.Validator] = []
    if low is not None:
        message = "Must not be empty." if low == 1 else f"Must have at least {low} {unit}."
        checks.append(validate.Length(min=low, error=message))
    if high is not None:
        checks.append(validate.Length(max=high, error=f"Must have at most {high} {unit}."))
    return checks
