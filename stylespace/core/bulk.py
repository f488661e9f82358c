"""Reading and writing many rows without a model instance for each."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, connections, models
from django.db.models.functions import Concat

from stylespace.core.fields import unpack

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)

# Well under the 32,766 variables that SQLite allows in one statement.
CHUNK = 2_000
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.ForeignKey)


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Like `bulk_create(ignore_conflicts=True)`, at a fifth of its cost. Name every column."""
    database = connections[connection.alias]
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    columns = ", ".join(database.ops.quote_name(str(field.column)) for field in fields)
    marks = f"({', '.join(['%s'] * len(fields))})"
    for chunk in chunks(rows, 900 // len(fields)):
        values = [value for row in chunk for value in row]
        for place, field in enumerate(fields):
            if not isinstance(field, _PLAIN):
                column = values[place :: len(fields)]
                stored = {value: field.get_db_prep_save(value, database) for value in set(column)}
                values[place :: len(fields)] = [stored[value] for value in column]
        with database.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {database.ops.quote_name(model._meta.db_table)} ({columns}) "
                f"VALUES {', '.join([marks] * len(chunk))} ON CONFLICT DO NOTHING",
                values,
            )


def save(model: type[M], rows: Sequence[M]) -> None:
    """Inserts the new rows and overwrites the others. `bulk_update` is far slower."""
    fields = [field.name for field in model._meta.concrete_fields if not field.primary_key]
    new, old = [row for row in rows if row.pk is None], [row for row in rows if row.pk is not None]
    model._default_manager.bulk_create(new, CHUNK)
    model._default_manager.bulk_create(
        old, CHUNK, update_conflicts=True, update_fields=fields, unique_fields=["pk"]
    )


def grouped(rows: models.QuerySet[Any], by: str, *columns: str) -> dict[int, list[Any]]:
    """For each value of `by`, the tuples of `columns`, or whole rows if none is named."""
    groups = defaultdict(list)
    for row in rows.values_list(by, *columns) if columns else rows:
        groups[row[0] if columns else getattr(row, f"{by}_id")].append(row[1:] if columns else row)
    return groups


class _Joined(models.Aggregate):
    function = "GROUP_CONCAT"
    output_field = models.TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')"
        )


class Seconds(models.Func):
    """A moment as whole seconds since 1970."""

    template = "CAST(strftime('%%%%s', %(expressions)s) AS INTEGER)"
    output_field = models.BigIntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="FLOOR(EXTRACT(EPOCH FROM %(expressions)s))::bigint"
        )


def columns(rows: models.QuerySet[Any], *numbers: Any, labels: str = "") -> list[Any]:
    """Whole-number columns with no NULLs, as arrays in one (unspecified) row order.

    Each travels as one string, which is ten times quicker than a Python tuple for each row.
    With `labels`, an IdsField, two more follow: each row's index into a list of sets, and the list.
    """
    import numpy as np

    wanted = [*numbers, Concat(labels, models.Value(";"), output_field=models.TextField())]
    asked = {f"c{at}": _Joined(c) for at, c in enumerate(wanted if labels else numbers)}
    joined = [text or "" for text in rows.aggregate(**asked).values()]
    arrays = [np.fromstring(text, np.int64, sep=",") for text in joined[: len(numbers)]]
    if not labels:
        return arrays
    texts = f"{joined[-1]},".split(";,")[:-1]
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    return [
        *arrays,
        np.fromiter(map(places.__getitem__, texts), np.int64),
        list(map(unpack, places)),
    ]


def let_others_write() -> None:
    """Between chunks. SQLite's waiting writers poll, and without a pause never get a turn."""
    if connection.vendor == "sqlite":
        time.sleep(0.05)
