"""A recipe's SQL. Django compiles it with a marker for each value, and the markers show where the values go."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache, cached_property, lru_cache
from types import SimpleNamespace
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.expressions import RawSQL
from django.db.models.sql import DeleteQuery, Query, UpdateQuery

from common.queries.recipes import Recipe, replay

MARKERS = {
    int: lambda number: 31_000 + number,  # fits the smallest column, and is no choice of ours
    str: lambda number: f"\N{OBJECT REPLACEMENT CHARACTER}{number}",
    date: lambda number: date(1234, 1, 1) + timedelta(number),
    datetime: lambda number: datetime(1234, 1, 1, tzinfo=UTC) + timedelta(seconds=number),
}
MOST_VALUES = 200


def _adapted(value: Any, operations: Any) -> Any:
    if type(value) is datetime:
        return operations.adapt_datetimefield_value(value)
    return operations.adapt_datefield_value(value) if type(value) is date else value


class Statement:
    def __init__(self, query: Query, markers: list[Any]) -> None:
        self.compiler: Any = query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self.sql, self.parameters = self.compiler.as_sql()
        except EmptyResultSet:
            self.sql, self.parameters = "", ()
        adapted = [_adapted(marker, self.compiler.connection.ops) for marker in markers]
        self.places = [(at, adapted.index(each)) for at, each in enumerate(self.parameters) if each in adapted]
        self.converters = self.compiler.get_converters([column[0] for column in self.compiler.select or ()])

    def bound(self, values: Sequence[Any], assigned: Sequence[Any] = ()) -> Any:
        """A compiler for this thread, that has nothing left to do but run."""
        connection, parameters = connections[DEFAULT_DB_ALIAS], [*assigned, *self.parameters[len(assigned) :]]
        for place, number in self.places:
            parameters[place] = _adapted(values[number], connection.ops)
        compiler = object.__new__(type(self.compiler))
        compiler.__dict__ = {
            **vars(self.compiler),
            "connection": connection,
            "as_sql": lambda: (self.sql, parameters),
            "get_converters": lambda _columns: self.converters,
        }
        return compiler


class Template:
    """All that one recipe compiles to."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.markers = recipe, list[Any]()
        self.queryset = replay(recipe, self._next_marker)
        self.query = self.queryset.query
        self.updates: dict[tuple[models.Field[Any, Any], ...], Statement] = {}

    def _next_marker(self, kind: type) -> Any:
        self.markers.append(MARKERS[kind](len(self.markers)))
        return self.markers[-1]

    @cached_property
    def _select(self) -> Statement:
        return Statement(self.query.clone(), self.markers)

    @cached_property
    def exists(self) -> Statement:
        return Statement(self.query.exists(), self.markers)

    @cached_property
    def delete(self) -> Statement:
        return Statement(self.queryset.order_by().query.chain(DeleteQuery), self.markers)

    def select(self, values: Sequence[Any]) -> Any:
        """As much of a query as Django's iterables ask for."""
        compiler, query = self._select.bound(values), self.query
        names = {"extra_select": (), "annotation_select": query.annotation_select, "values_select": query.values_select}
        return SimpleNamespace(get_compiler=lambda using: compiler, selected=query.selected, **names)

    def update(self, fields: tuple[models.Field[Any, Any], ...]) -> Statement:
        if fields not in self.updates:
            query: Any = self.query.chain(UpdateQuery)
            query.add_update_fields([(field, None, RawSQL("%s", [None])) for field in fields])
            query.clear_select_clause()
            self.updates[fields] = Statement(query, self.markers)
        return self.updates[fields]


@cache
def template_of(model: Any) -> Template:
    return Template((model,))


@lru_cache(maxsize=4096)
def template_after(template: Template, call: tuple[Any, ...]) -> Template:
    """Keyed by the template itself, since hashing a whole recipe at each of its calls is slow."""
    return Template((*template.recipe, call))


def insert(rows: Sequence[models.Model], fields: Sequence[Any]) -> list[tuple[int]]:
    """A few rows of one model, in one statement. Gives back their ids."""
    connection = connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for row in rows for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(_insert_sql(type(rows[0]), tuple(fields), len(rows)), values)
        return cursor.fetchall()


@lru_cache(maxsize=1024)
def _insert_sql(model: type[models.Model], fields: tuple[Any, ...], count: int) -> str:
    quoted: Any = connections[DEFAULT_DB_ALIAS].ops.quote_name
    options = model._meta
    columns, row = ", ".join(quoted(field.column) for field in fields), f"({', '.join(['%s'] * len(fields))})"
    rows = ", ".join([row] * count)
    return f"INSERT INTO {quoted(options.db_table)} ({columns}) VALUES {rows} RETURNING {quoted(options.pk.column)}"
