"""Reading and writing many rows without a model instance for each."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from types import NoneType
from typing import Any, TypeVar

from django.db import connection, connections, models, transaction
from django.db.models import Field
from django.db.models.base import ModelState
from django.db.models.functions import Cast, Concat, Round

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


def blank(model: type[M], **columns: Any) -> M:
    """An unsaved row, at a tenth of its constructor's cost. Its defaults must be constants."""
    row = model.__new__(model)
    row.__dict__ = {**_defaults(model), "_state": ModelState(), **columns}
    return row


@cache
def _defaults(model: type[models.Model]) -> dict[str, Any]:
    return vars(model())


def insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Like `bulk_create(ignore_conflicts=True)`, at a fifth of its cost. Name every column."""
    by_name = {field.name: field for field in model._meta.concrete_fields}
    _insert([by_name[name] for name in names], rows, "ON CONFLICT DO NOTHING")


def save(model: type[M], rows: Sequence[M]) -> None:
    """Inserts the new rows, which get their ids, and overwrites the others."""
    key, quoted = model._meta.pk, connection.ops.quote_name
    fields = [field for field in model._meta.concrete_fields if field is not key]
    for field in (field for field in fields if isinstance(field, models.ForeignKey)):
        for row in rows:  # What it refers to may have been saved since it was assigned.
            if vars(row)[field.attname] is None and field.is_cached(row):
                setattr(row, field.name, getattr(row, field.name))
    new, old = [row for row in rows if row.pk is None], [row for row in rows if row.pk is not None]
    pk, own = quoted(str(key.column)), [quoted(str(field.column)) for field in fields]
    updates = ", ".join(f"{column} = EXCLUDED.{column}" for column in own)
    with transaction.atomic(savepoint=False):
        ids = _insert(fields, _values(fields, new), f"RETURNING {pk}")
        whole = [key, *fields]
        _insert(whole, _values(whole, old), f"ON CONFLICT ({pk}) DO UPDATE SET {updates}")
    for row, (given,) in zip(new, sorted(ids), strict=True):
        setattr(row, key.attname, given)


def _values(fields: Sequence[Field], rows: Sequence[models.Model]) -> Iterator[tuple[Any, ...]]:
    stored = list(map(vars, rows))
    return zip(*(map(itemgetter(field.attname), stored) for field in fields), strict=True)


def _insert(fields: Sequence[Field], rows: Iterable[Sequence[Any]], ending: str) -> list[Any]:
    database, returned = connections[connection.alias], list[Any]()
    names = ", ".join(database.ops.quote_name(str(field.column)) for field in fields)
    start = f"INSERT INTO {database.ops.quote_name(fields[0].model._meta.db_table)} ({names})"
    marks = f"({','.join(['%s'] * len(fields))})"
    for chunk in chunks(rows, 900 // len(fields)):
        values = list(chain.from_iterable(chunk))
        for at, field in enumerate(fields):
            values[at :: len(fields)] = _prepared(field, values[at :: len(fields)], database)
        with database.cursor() as cursor:
            cursor.execute(f"{start} VALUES {','.join([marks] * len(chunk))} {ending}", values)
            returned += cursor.fetchall() if cursor.description else ()
    return returned


def _prepared(field: Field, column: list[Any], database: Any) -> list[Any]:
    kinds = set(map(type, column))
    if isinstance(field, _PLAIN) and kinds <= {str, int, NoneType}:
        return column
    if isinstance(field, models.JSONField) or not all(kind.__hash__ for kind in kinds):
        return [field.get_db_prep_save(value, database) for value in column]
    stored = {value: field.get_db_prep_save(value, database) for value in set(column)}
    return list(map(stored.__getitem__, column))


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


def hundredths(number: Any) -> models.Func:
    """A price or a rating as a whole number."""
    return Cast(Round(number * 100), models.BigIntegerField())


class Seconds(models.Func):
    """A moment as whole seconds since 1970."""

    template = "CAST(strftime('%%%%s', %(expressions)s) AS INTEGER)"
    output_field = models.BigIntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="FLOOR(EXTRACT(EPOCH FROM %(expressions)s))::bigint"
        )


def joined(rows: models.QuerySet[Any], *wanted: Any) -> list[str]:
    """Each column as one text, parted by commas, in one (unspecified) row order."""
    asked = {f"c{at}": _Joined(column) for at, column in enumerate(wanted)}
    return [text or "" for text in rows.aggregate(**asked).values()]


def columns(rows: models.QuerySet[Any], *numbers: Any, labels: str = "") -> list[Any]:
    """Whole-number columns with no NULLs, as arrays in one (unspecified) row order.

    Each travels as one string, which is ten times quicker than a Python tuple for each row.
    With `labels`, an IdsField, two more follow: each row's index into a list of sets, and the list.
    """
    import numpy as np

    wanted = [*numbers, Concat(labels, models.Value(";"), output_field=models.TextField())]
    cells = joined(rows, *(wanted if labels else numbers))
    arrays = [np.fromstring(text, np.int64, sep=",") for text in cells[: len(numbers)]]
    if not labels:
        return arrays
    texts = f"{cells[-1]},".split(";,")[:-1]
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    return [
        *arrays,
        np.fromiter(map(places.__getitem__, texts), np.int64),
        list(map(unpack, places)),
    ]


def paced(work: Iterable[T]) -> Iterator[T]:
    """For a loop that writes each item in a transaction: pauses so that other writers get a turn.

    SQLite's waiting writers poll: every 25 ms at most for their first 128 ms, then ever less often,
    down to every 100 ms. A pause of a quarter of the time that they may have waited spans a poll.
    """
    since = time.monotonic()
    for item in work:
        if connection.vendor == "sqlite" and (busy := time.monotonic() - since) > 0.1:
            time.sleep(min(busy / 4, 0.1) + 0.005)
            since = time.monotonic()
        yield item
