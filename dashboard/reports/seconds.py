"""The time between two columns, worked out by the database itself."""

from typing import Any

from django.db.models import FloatField, Func


class SecondsBetween(Func):
    """`SecondsBetween(end, start)`, to the millisecond. On SQLite, the ORM's subtraction calls Python for each row."""

    arity = 2
    output_field = FloatField()
    template, arg_joiner = "CAST(EXTRACT(EPOCH FROM %(expressions)s) AS float)", " - "

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template, joiner = "(CAST((julianday(%(expressions)s)) * 864e5 + 0.5 AS integer) / 1e3)", ") - julianday("
        return self.as_sql(compiler, connection, template=template, arg_joiner=joiner, **context)
