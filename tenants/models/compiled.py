"""SQL that is compiled once and run many times, for the statements that every message needs.

Django takes several times longer to build a statement than the database takes to run it. Use this module only where a
profile shows that it pays. Everything else is the ordinary ORM.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from functools import cache, lru_cache, wraps
from inspect import signature
from types import NoneType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, models, transaction
from django.db.models import Expression, QuerySet
from django.db.models.query import get_related_populators
from django.db.models.signals import post_save, pre_save
from django.db.models.sql import UpdateQuery
from django_scopes import ScopeError, scope, scopes_disabled

from common.id_lists import id_list
from tenants.models.clinic import Clinic

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

FIELDS: dict[type, models.Field[Any, Any]] = {
    int: models.BigIntegerField(),
    str: models.TextField(),
    date: models.DateField(),
    datetime: models.DateTimeField(),
}
CLINIC = "the clinic in scope"
SHAPES_KEPT = 1024
# Fields that hand a value of their own type, or None, to the database as it is.
PLAIN: dict[type, type] = {
    **dict.fromkeys([models.CharField, models.TextField], str),
    **dict.fromkeys([models.BigIntegerField, models.PositiveIntegerField, models.PositiveSmallIntegerField], int),
    models.ForeignKey: int,
    models.BooleanField: bool,
    models.DateTimeField: NoneType,
}


def _prepared(field: models.Field[Any, Any], value: Any, connection: Any) -> Any:
    own_type = PLAIN.get(type(field))
    if own_type and (value is None or type(value) is own_type):
        return value
    return field.get_db_prep_save(value, connection)


class Placeholder(Expression):
    """Stands for a value while the SQL is compiled, and stays among its parameters to show where the value goes."""

    def __init__(self, name: str, output_field: models.Field[Any, Any], position: int | None = None) -> None:
        super().__init__(output_field)
        self.name, self.position = name, position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def filled(self, values: dict[str, Any], connection: Any) -> Any:
        value = values[self.name] if self.position is None else values[self.name][self.position]
        return _prepared(self.output_field, value, connection)


class IdsPlaceholder(Placeholder):
    """Stands for a set of ids, for `__in`. Unlike a list, one of any size has the same SQL."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return f"({id_list([]).sql})", [self]

    def filled(self, values: dict[str, Any], connection: Any) -> Any:
        return id_list(values[self.name]).params[0]


def _kind_of(value: Any) -> Any:
    """None and the booleans are their own kind, so a query may branch on them."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, list):
        return tuple(map(_kind_of, value))
    if type(value) not in FIELDS and type(value) is not set:
        raise TypeError(f"A compiled query takes ids, text, dates, times, lists and sets, not {type(value).__name__}.")
    return type(value)


def _stand_in(name: str, kind: Any, position: int | None = None) -> Any:
    if isinstance(kind, tuple):
        return [_stand_in(name, each, position) for position, each in enumerate(kind)]
    if kind is set:
        return IdsPlaceholder(name, FIELDS[int])
    return Placeholder(name, FIELDS[kind], position) if kind in FIELDS else kind


class Shape(NamedTuple):
    """All that a query's SQL depends on. For each argument that is its `_kind_of`."""

    build: Callable[..., QuerySet[Any, Any]]
    arguments: tuple[tuple[str, Any], ...]
    across_clinics: bool

    def queryset(self) -> QuerySet[Any, Any]:
        given = {name: _stand_in(name, kind) for name, kind in self.arguments}
        # The scoped managers then filter by this placeholder, in subqueries too, and no real clinic is in reach.
        with scopes_disabled() if self.across_clinics else scope(clinic=Placeholder(CLINIC, FIELDS[int])):
            return self.build(**given)


class Statement:
    def __init__(self, query: Any, shape: Shape) -> None:
        self.compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        names = [each.name for each in self.parameters if isinstance(each, Placeholder)]
        if CLINIC not in names and not shape.across_clinics:
            raise ScopeError(f"{shape.build.__name__} does not start from a scoped manager.")

    def execute(self, cursor: Any, values: dict[str, Any]) -> None:
        filled = [each.filled(values, cursor.db) if isinstance(each, Placeholder) else each for each in self.parameters]
        cursor.execute(self.sql, filled)


class Select(Statement):
    """It makes its results as Django's own iterables do."""

    def __init__(self, shape: Shape, limit: int | None) -> None:
        queryset = shape.queryset()
        if limit is not None:
            queryset = (queryset if queryset.ordered else queryset.order_by("pk"))[:limit]
        super().__init__(queryset.query, shape)
        self.model, self.gives_tuples = queryset.model, not queryset.query.default_cols
        self.locks = queryset.query.select_for_update
        columns, layout = self.compiler.select, self.compiler.klass_info
        self.converters = self.compiler.get_converters([column for column, _sql, _alias in columns])
        if not self.gives_tuples:
            self.own = slice(layout["select_fields"][0], layout["select_fields"][-1] + 1)
            self.names = [column.target.attname for column, _sql, _alias in columns[self.own]]
            self.related = get_related_populators(layout, columns, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def run(self, values: dict[str, Any]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        if self.locks and not connection.in_atomic_block:
            raise transaction.TransactionManagementError("select_for_update cannot be used outside of a transaction.")
        with connection.cursor() as cursor:
            self.execute(cursor, values)
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        return list(map(tuple if self.gives_tuples else self._instance, rows))

    def _instance(self, row: list[Any]) -> models.Model:
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[self.own])
        for related in self.related:
            related.populate(row, instance)
        for name, place in self.compiler.annotation_col_map.items():
            setattr(instance, name, row[place])
        return instance


class Update(Statement):
    def __init__(self, shape: Shape, names: tuple[str, ...]) -> None:
        query: Any = shape.queryset().query.chain(UpdateQuery)
        query.add_update_values({name: Placeholder(f"new {name}", query.get_meta().get_field(name)) for name in names})
        super().__init__(query, shape)

    def run(self, values: dict[str, Any]) -> int:
        with transaction.mark_for_rollback_on_error(), connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            self.execute(cursor, values)
            return cursor.rowcount


_select, _update = lru_cache(SHAPES_KEPT)(Select), lru_cache(SHAPES_KEPT)(Update)


class CompiledQuery(Generic[Row]):
    """A query with its arguments. Nothing is read until it is asked for, and nothing is kept."""

    def __init__(self, build: Callable[..., Any], arguments: dict[str, Any], across_clinics: bool) -> None:
        self.arguments = arguments
        self.shape = Shape(build, tuple([(name, _kind_of(value)) for name, value in arguments.items()]), across_clinics)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.at_most(None))

    def at_most(self, limit: int | None) -> list[Row]:
        values = self._values()
        try:
            return _select(self.shape, limit).run(values)
        except EmptyResultSet:  # Django writes no SQL for `__in` an empty list
            return []

    def first(self) -> Row | None:
        return next(iter(self.at_most(1)), None)

    def update(self, **changes: Any) -> int:
        """To plain values, not expressions."""
        values = self._values() | {f"new {name}": value for name, value in changes.items()}
        return _update(self.shape, tuple(sorted(changes))).run(values)

    def _values(self) -> dict[str, Any]:
        return self.arguments if self.shape.across_clinics else {**self.arguments, CLINIC: Clinic.in_scope().pk}


def compiled(
    build: Callable[Arguments, QuerySet[Any, Row]], *, across_clinics: bool = False
) -> Callable[Arguments, CompiledQuery[Row]]:
    """Reuse the SQL of the queryset that `build` returns. Each run is confined to the clinic then in scope.

    `build` is called once for each `Shape`, with placeholders. So all that varies, the time included, must be an
    argument. It returns model instances or the tuples of `values_list`.
    """
    names = list(signature(build).parameters)

    @wraps(build)
    def with_arguments(*args: Arguments.args, **kwargs: Arguments.kwargs) -> CompiledQuery[Row]:
        return CompiledQuery(build, dict(zip(names, args, strict=False), **kwargs), across_clinics)

    return with_arguments


def compiled_across_clinics(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, CompiledQuery[Row]]:
    """As under `all_clinics`: for finding the clinic that a webhook or a task belongs to."""
    return compiled(build, across_clinics=True)


def insert_rows(rows: Sequence[models.Model]) -> None:
    """A few rows of one model."""
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insert(type(rows[0]), len(rows))
    values = [_prepared(field, field.pre_save(row, True), connection) for row in rows for field in fields]
    with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
        cursor.execute(sql, values)
        for row, (pk,) in zip(rows, sorted(cursor.fetchall()), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


@cache
def _insert(model: Any, count: int) -> tuple[str, list[Any]]:
    _refuse_listeners(model)
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, places = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    rows = ", ".join([f"({places})"] * count)
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {rows} RETURNING id", fields


def update_row(row: models.Model, names: list[str]) -> None:
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    if not _by_id(type(row))(row.pk).update(**{field.attname: field.pre_save(row, False) for field in fields}):
        raise DatabaseError(f"This {row._meta.model_name} no longer exists.")


@cache
def _by_id(model: Any) -> Callable[[int], CompiledQuery[Any]]:
    _refuse_listeners(model)
    return compiled(lambda pk: model.objects.filter(pk=pk))


def _refuse_listeners(model: Any) -> None:
    if pre_save.has_listeners(model) or post_save.has_listeners(model):
        raise TypeError(f"A compiled write sends no signal, and something listens to the saves of {model.__name__}.")
