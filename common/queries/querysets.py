from collections.abc import Callable, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import Q, QuerySet
from django.db.models.deletion import Collector
from django.db.models.sql import Query
from django.db.models.sql.constants import ROW_COUNT

from common.queries.recipes import Recipe, Unusual, condition_shape, option_shape, replay
from common.queries.statements import MOST_VALUES, insert, template_after, template_of

# Much of what is overridden here is private to Django, and so is missing from its type stubs.
Ordinary: Any = QuerySet
NOT_BUILT = object()


def _filtering(method: str) -> Callable[..., Any]:
    def call(self: "RecipeQuerySet", *conditions: Any, **lookups: Any) -> Any:
        values: list[Any] = []
        try:
            shape = condition_shape(self.model, Q.create([*conditions, *sorted(lookups.items())]), values)
            return self._followed_by(method, (shape,) if conditions or lookups else (), values=values)
        except Unusual:
            return getattr(QuerySet, method)(self, *conditions, **lookups)

    return call


def _arranging(method: str) -> Callable[..., Any]:
    def call(self: "RecipeQuerySet", *arguments: Any, **options: Any) -> Any:
        try:
            named = tuple([("pair", name, option_shape(self.model, option)) for name, option in options.items()])
            return self._followed_by(method, tuple([option_shape(self.model, each) for each in arguments]), named)
        except Unusual:
            return getattr(QuerySet, method)(self, *arguments, **options)

    return call


class RecipeQuerySet(Ordinary):
    _result_cache: list[Any] | None

    def __init__(self, model: Any = None, query: Query | None = None, using: Any = None, hints: Any = None) -> None:
        super().__init__(model, query or NOT_BUILT, using, hints)
        self._template = template_of(model)
        self.recipe_values: Sequence[Any] = ()
        if query is None:
            del self._query

    @cached_property
    def _query(self) -> Query:
        """Whoever asks for it may change it, so the recipe is not used again."""
        values = iter(self.recipe_values)
        replayed: Any = replay(self.recipe, lambda _kind: next(values))
        self._sticky_filter = replayed._sticky_filter
        return replayed.query

    @property
    def is_a_recipe(self) -> bool:
        return "_query" not in self.__dict__

    @property
    def recipe(self) -> Recipe:
        return self._template.recipe

    def _followed_by(self, *call: Any, values: Sequence[Any] = ()) -> "RecipeQuerySet":
        if not self.is_a_recipe or len(self.recipe_values) + len(values) > MOST_VALUES:
            raise Unusual
        template = template_after(self._template, (*call, ())[:3])  # the first time, Django refuses a wrong call here
        made: Any = template.queryset
        self._defer_next_filter = False
        following = object.__new__(type(self))
        following.__dict__ = {
            **self.__dict__,
            "_template": template,
            "recipe_values": (*self.recipe_values, *values),
            "_result_cache": None,
            "_prefetch_done": False,
            "_iterable_class": made._iterable_class,
            "_fields": made._fields,
        }
        following.__dict__.pop("_query", None)  # another thread may have just asked for ours
        return following

    filter = _filtering("filter")
    exclude = _filtering("exclude")
    all = _arranging("all")
    annotate = _arranging("annotate")
    defer = _arranging("defer")
    distinct = _arranging("distinct")
    only = _arranging("only")
    order_by = _arranging("order_by")
    reverse = _arranging("reverse")
    select_for_update = _arranging("select_for_update")
    select_related = _arranging("select_related")
    values = _arranging("values")
    values_list = _arranging("values_list")
    _next_is_sticky = _arranging("_next_is_sticky")

    def using(self, alias: str | None) -> Any:
        same = self.all()
        same._db = alias
        return same

    def __getitem__(self, key: Any) -> Any:
        is_a_limit = type(key) is slice and key == slice(key.stop) and type(key.stop) is int
        if is_a_limit and self.is_a_recipe and self._result_cache is None:
            return self._followed_by("__getitem__", (("first", key.stop),))
        return super().__getitem__(key)

    @property
    def ordered(self) -> bool:
        return self._template.queryset.ordered if self.is_a_recipe else super().ordered

    def _check_ordering_first_last_queryset_aggregation(self, method: str) -> None:
        if not self.is_a_recipe:  # a recipe has no aggregation
            super()._check_ordering_first_last_queryset_aggregation(method)

    def _can_run(self) -> bool:
        """Django refuses a lock outside a transaction while it compiles, so it must see that case."""
        return self.is_a_recipe and (
            not self._template.query.select_for_update or connections[DEFAULT_DB_ALIAS].in_atomic_block
        )

    def _fetch_all(self) -> None:
        if self._result_cache is None and self._can_run():
            ready = SimpleNamespace(
                **self.__dict__, db=DEFAULT_DB_ALIAS, query=self._template.select(self.recipe_values)
            )
            self._result_cache = list(self._iterable_class(ready))
        super()._fetch_all()

    def get(self, *conditions: Any, **lookups: Any) -> Any:
        if not self.is_a_recipe or self._template.query.is_sliced:
            return super().get(*conditions, **lookups)
        found = list(self.filter(*conditions, **lookups).order_by()[:2])
        if not found:
            raise self.model.DoesNotExist(f"{self.model._meta.object_name} matching query does not exist.")
        if len(found) > 1:
            raise self.model.MultipleObjectsReturned(f"get() returned more than one {self.model._meta.object_name}.")
        return found[0]

    def exists(self) -> bool:
        if self._result_cache is None and self._can_run():
            return self._template.exists.bound(self.recipe_values).has_results()
        return super().exists()

    def update(self, **values: Any) -> int:
        changes = [(self.model._meta.get_field(name), None, value) for name, value in values.items()]
        if not self._can_update(changes):
            return super().update(**values)
        with transaction.mark_for_rollback_on_error():
            return self._update(changes)

    def _update(self, changes: list[tuple[Any, None, Any]]) -> int:
        """How a row is saved."""
        if not self._can_update(changes):
            return super()._update(changes)
        self._result_cache, connection = None, connections[DEFAULT_DB_ALIAS]
        assigned = [
            field.get_db_prep_save(
                value.prepare_database_save(field) if isinstance(value, models.Model) else value, connection
            )
            for field, _model, value in changes
        ]
        statement = self._template.update(tuple([field for field, _model, _value in changes]))
        return statement.bound(self.recipe_values, assigned).execute_sql(ROW_COUNT)

    def delete(self) -> tuple[int, dict[str, int]]:
        query: Any = self._template.query if self.is_a_recipe else None
        is_plain = query and not (query.is_sliced or query.select_related or query.select_for_update or self._fields)
        if not (is_plain and Collector(DEFAULT_DB_ALIAS).can_fast_delete(self)):  # it cascades, or someone listens
            return super().delete()
        with transaction.mark_for_rollback_on_error():
            count = self._template.delete.bound(self.recipe_values).execute_sql(ROW_COUNT) or 0
        self._result_cache = None
        return count, {self.model._meta.label: count} if count else {}

    def _insert(self, rows: list[Any], fields: list[Any], returning_fields: Any = None, **options: Any) -> list[Any]:
        is_plain = len(rows) == 1 and returning_fields == [self.model._meta.pk] and not options.get("on_conflict")
        if not is_plain or options.get("raw"):
            return super()._insert(rows, fields, returning_fields, **options)
        return insert(rows, fields)

    def _can_update(self, changes: list[tuple[Any, None, Any]]) -> bool:
        is_plain = not any(hasattr(value, "resolve_expression") for _field, _model, value in changes)
        return bool(changes) and is_plain and self.is_a_recipe and not self._template.query.is_sliced


class RecipeManager(models.Manager[Any]):
    _queryset_class = RecipeQuerySet
