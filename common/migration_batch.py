"""Many schema operations in one migration, without Django rebuilding every model class after each of them."""

from collections.abc import Iterator
from typing import Any

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ModelState, ProjectState
from django.db.migrations.utils import resolve_relation


class Batch(Operation):
    """Shows each operation only its own model, and the keys that this points at.

    Django rebuilds all related models, which through the clinic is every one: 0.1 s for each operation. A rename, a
    change to a primary key and `RunPython` need those other models, so they stay outside a batch.
    """

    def __init__(self, operations: list[Operation]) -> None:
        self.operations = operations

    def describe(self) -> str:
        return "; ".join(operation.describe() for operation in self.operations)

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        vars(state).pop("apps", None)  # a cached property: the classes are built again when next needed
        for operation in self.operations:
            operation.state_forwards(app_label, state)

    def database_forwards(
        self, app_label: str, schema_editor: BaseDatabaseSchemaEditor, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        for operation, before, after in self._steps(app_label, from_state):
            operation.database_forwards(app_label, schema_editor, before, after)

    def database_backwards(
        self, app_label: str, schema_editor: BaseDatabaseSchemaEditor, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        for operation, before, after in reversed(list(self._steps(app_label, to_state))):
            operation.database_backwards(app_label, schema_editor, after, before)

    def _steps(self, app_label: str, start: ProjectState) -> Iterator[tuple[Operation, ProjectState, ProjectState]]:
        state = ProjectState({key: model.clone() for key, model in start.models.items()})
        operation: Any
        for operation in self.operations:
            key = (app_label, getattr(operation, "model_name_lower", None) or operation.name_lower)
            before = _only(key, state)
            operation.state_forwards(app_label, state)
            yield operation, before, _only(key, state)


def _only(key: tuple[str, str], state: ProjectState) -> ProjectState:
    if key not in state.models:
        return ProjectState()
    model = state.models[key].clone()
    relations = [field.remote_field for field in model.fields.values() if field.remote_field]
    targets = {resolve_relation(relation.model, *key) for relation in relations}
    return ProjectState({**{target: _key_of(state.models[target]) for target in targets}, key: model})


def _key_of(model: ModelState) -> ModelState:
    fields = [(name, field) for name, field in model.fields.items() if field.primary_key]
    table = {name: value for name, value in model.options.items() if name == "db_table"}
    return ModelState(model.app_label, model.name, fields, table)
