"""The database's rows as JSON, which either kind of database reads back the same."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import connection, connections
from django.db.models import AutoField, Field, Model

from stylespace.core.bulk import CHUNK, chunks

# Django's own hold only sessions and the like.
APPS = ("core", "catalog", "tagging", "recommender")
_AS_TEXT = ("DateTimeField", "DateField", "DecimalField")


def models_in(apps: Apps) -> dict[str, type[Model]]:
    every = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if model._meta.app_label in APPS}


def _fields(model: type[Model]) -> list[Field[Any, Any]]:
    return list(model._meta.concrete_fields)


def _plain(value: Any) -> str:
    binary = isinstance(value, bytes | memoryview)
    return base64.b64encode(value).decode() if binary else str(value)


def lines(model: type[Model]) -> Iterator[bytes]:
    """The columns' names, and then lists of rows."""
    names = [field.attname for field in _fields(model)]
    yield json.dumps(names).encode() + b"\n"
    bulky = any(field.get_internal_type() == "BinaryField" for field in _fields(model))
    size = 20 if bulky else CHUNK
    for rows in chunks(model._base_manager.order_by("pk").values_list(*names).iterator(size), size):
        yield json.dumps(rows, default=_plain, separators=(",", ":")).encode() + b"\n"


def _reader(field: Field[Any, Any]) -> Callable[[Any], Any] | None:
    """None where JSON's value is already the database's."""
    kind, database = field.get_internal_type(), connections[connection.alias]
    if kind in (*_AS_TEXT, "BinaryField"):
        return lambda text: field.get_db_prep_save(field.to_python(text), database)
    if kind == "JSONField" or hasattr(field, "from_db_value"):
        return lambda value: field.get_db_prep_save(value, database)
    return None


def load(model: type[Model], stored: Iterable[bytes]) -> int:
    rows, quote = map(json.loads, stored), connection.ops.quote_name
    by_name = {field.attname: field for field in _fields(model)}
    fields, count = [by_name[name] for name in next(rows)], 0
    readers = [(at, read) for at, field in enumerate(fields) if (read := _reader(field))]
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(f.column)) for f in fields)})"
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {quote(model._meta.db_table)}")  # What migrations put there.
        for chunk in rows:
            for row in chunk:
                for at, read in readers:
                    row[at] = read(row[at])
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in chunk:
                        copy.write_row(row)
            else:
                cursor.executemany(
                    f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", chunk
                )
            count += len(chunk)
    return count


def last_id(model: type[Model]) -> int:
    """The highest ever given. An erased member's id, or a deleted row's, is never given again."""
    if not isinstance(model._meta.pk, AutoField):
        return 0
    query = "SELECT seq FROM sqlite_sequence WHERE name = %s"
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    with connection.cursor() as cursor:
        cursor.execute(query, [model._meta.db_table])
        given = (cursor.fetchone() or [0])[0] or 0
    return max(given, model._base_manager.order_by("pk").values_list("pk", flat=True).last() or 0)


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
