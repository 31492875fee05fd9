"""A chain of queryset calls without its values, and the way back to a queryset."""

from collections.abc import Callable
from datetime import date, datetime
from enum import Enum
from functools import lru_cache
from typing import Any

from django.core.exceptions import FieldError
from django.db import models
from django.db.models import F, OrderBy, Q, QuerySet
from django.db.models.functions import Cast
from django.db.models.sql import Query

# Only where the SQL is the same for every value. `contains` escapes its value, and `date` depends on the time zone.
COMPARISONS = {(), ("exact",), ("gt",), ("gte",), ("lt",), ("lte",), ("in",)}
# A DateTimeField is a DateField too, so it comes first.
KINDS = {
    models.IntegerField: int,
    models.CharField: str,
    models.TextField: str,
    models.DateTimeField: datetime,
    models.DateField: date,
}
LONGEST_LIST = 32

# A model, and then (method, arguments, keyword arguments) for each call.
Recipe = tuple[Any, ...]
# The type of a value that was taken out, or a tuple that starts with what it describes.
Shape = Any


class Unusual(Exception):
    """This call cannot be written down."""


class Fixed(Q):
    """A condition of any kind that never changes, and so needs no taking apart. Make it once, in a module."""

    __hash__, __eq__ = object.__hash__, object.__eq__


def condition_shape(model: type[models.Model], condition: Any, values: list[Any]) -> Shape:
    """Of a Q or a (lookup, value) pair. Its values are added to `values`."""
    if type(condition) is tuple:
        lookup, value = condition
        return "pair", lookup, _value_shape(model, lookup, value, values)
    if type(condition) is Q:
        children = tuple(condition_shape(model, child, values) for child in condition.children)
        return "q", condition.connector, condition.negated, children
    if type(condition) is Fixed:
        return constant(condition)
    raise Unusual


def _value_shape(model: type[models.Model], lookup: str, value: Any, values: list[Any]) -> Shape:
    if not lookup.endswith("__in"):
        return _single_shape(model, lookup, value, values)
    if type(value) in (list, tuple, set) and len(value) <= LONGEST_LIST:
        return "list", tuple([_single_shape(model, lookup, each, values) for each in value])
    if getattr(value, "is_a_recipe", False):
        values += value.recipe_values
        return "query", value.recipe
    raise Unusual


def _single_shape(model: type[models.Model], lookup: str, value: Any, values: list[Any]) -> Shape:
    if value is None or isinstance(value, bool | Enum):  # few enough for each to have its own SQL
        return constant(value)
    kind, related = _compared_with(model, lookup)
    if related and isinstance(value, related):
        value = value.pk
    is_odd = (isinstance(value, int) and abs(value) >= 2**63) or (isinstance(value, datetime) and not value.tzinfo)
    if is_odd or type(value) is not kind:
        raise Unusual
    values.append(value)
    return kind


@lru_cache(maxsize=4096)
def _compared_with(model: type[models.Model], lookup: str) -> tuple[type | None, type[models.Model] | None]:
    """The type of value that the lookup takes and, for a relation, the model whose rows stand for one."""
    fields, rest = _path(model, lookup)
    if not fields or rest not in COMPARISONS or not type(fields[1]).__module__.startswith("django."):
        return None, None  # a field of our own converts its values
    return next((kind for base, kind in KINDS.items() if isinstance(fields[1], base)), None), fields[0].related_model


@lru_cache(maxsize=4096)
def _path(model: type[models.Model], name: str) -> tuple[Any, tuple[str, ...]]:
    """The field that it names with the column that holds its values, and the rest of the name."""
    try:
        _joins, field, targets, rest = Query(model).names_to_path(name.split("__"), model._meta)
    except FieldError:
        return None, (name,)
    return (field, targets[0]), tuple(rest)


def constant(value: Any) -> Shape:
    """With its type, since True, 1 and a choice worth 1 are all equal."""
    return "constant", type(value), value


def option_shape(model: type[models.Model], option: Any) -> Shape:
    """Of an argument that holds no value: names of fields, a switch, a fixed condition, or a field to sort or cast."""
    if type(option) is Fixed:
        return constant(option)
    if type(option) in (list, tuple):
        return "list", tuple([option_shape(model, each) for each in option])
    source: Any = option.get_source_expressions()[0] if type(option) in (OrderBy, Cast) else option
    name = getattr(source, "name", None) if type(source) is F and source is not option else option
    if type(name) is bool or (type(name) is str and ("__" not in name or not _path(model, name.lstrip("-"))[1])):
        return constant(option)
    raise Unusual


def replay(recipe: Recipe, next_value: Callable[[type], Any]) -> QuerySet[Any]:
    """An ordinary queryset, made by the same calls."""

    def filled(shape: Shape) -> Any:
        match shape:
            case ("constant", _, value):
                return value
            case ("pair", lookup, value):
                return lookup, filled(value)
            case ("list", items):
                return [filled(item) for item in items]
            case ("q", connector, negated, children):
                return Q.create([filled(child) for child in children], connector, negated)
            case ("query", inner):
                return replay(inner, next_value)
            case ("first", count):
                return slice(count)
        return next_value(shape)

    model, *calls = recipe
    queryset: QuerySet[Any] = QuerySet(model)
    for method, arguments, options in calls:
        queryset = getattr(queryset, method)(*map(filled, arguments), **dict(map(filled, options)))
    return queryset
