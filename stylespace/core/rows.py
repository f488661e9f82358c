"""The simplest queries, in plain SQL, for paths that make dozens of them.

Casting a vote makes some fifty. The database answers each in 20 µs; the ORM takes 300 to word it.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)


@cache
def _field(model: type[Model], name: str) -> Any:
    return model._meta.pk if name == "pk" else model._meta.get_field(name)


class Rows(Generic[M]):
    """`Rows(Vote, product__in=ids, current=True)`: as `filter`, on the table's own columns.

    It knows equality and `__in`, gives no fixed order, and its `delete` does not cascade.
    """

    def __init__(self, model: type[M], **conditions: Any) -> None:
        self._model, self._table = model, f'"{model._meta.db_table}"'
        self._database, self._given, tests = connections[DEFAULT_DB_ALIAS], [], []
        for key, wanted in conditions.items():
            name, among, _ = key.partition("__in")
            if wanted is None or wanted is True:  # Bare, or SQLite passes over a partial index.
                tests.append(self._column(name) + " IS NULL" * (wanted is None))
                continue
            values = self._stored(name, wanted if among else [wanted])
            marks = ", ".join(["%s"] * len(values))
            tests.append(f"{self._column(name)} IN ({marks})" if values else "FALSE")
            self._given += values
        self._where = " AND ".join(tests)

    def values(self, *names: str) -> list[Any]:
        """As `values_list`."""
        database, found = self._database, self._select(", ".join(map(self._column, names)))
        columns = list(zip(*found, strict=True))
        for at, name in enumerate(names if found else ()):
            column = _field(self._model, name).cached_col
            for read in database.ops.get_db_converters(column) + column.get_db_converters(database):
                columns[at] = tuple(read(cell, column, database) for cell in columns[at])
        return list(zip(*columns, strict=True))

    def flat(self, name: str) -> list[Any]:
        return [cell for (cell,) in self.values(name)]

    def grouped(self, by: str, *names: str) -> dict[int, list[Any]]:
        groups = defaultdict(list)
        for row in self.values(by, *names):
            groups[row[0]].append(row[1:])
        return groups

    def instances(self) -> list[M]:
        names = [field.attname for field in self._model._meta.concrete_fields]
        return [self._model.from_db(DEFAULT_DB_ALIAS, names, row) for row in self.values(*names)]

    def count(self) -> int:
        return int(self._select("COUNT(*)")[0][0])

    def update(self, *raised: str, **changes: Any) -> int:
        """Adds 1 to each column that is `raised`. Returns the number of rows."""
        settings = [f"{column} = {column} + 1" for column in map(self._column, raised)]
        settings += [f"{self._column(name)} = %s" for name in changes]
        values = [self._stored(name, [value])[0] for name, value in changes.items()]
        return self._write(f"UPDATE {self._table} SET {', '.join(settings)}", values)

    def delete(self) -> int:
        return self._write(f"DELETE FROM {self._table}", [])

    def _column(self, name: str) -> str:
        return f'"{_field(self._model, name).column}"'

    def _stored(self, name: str, values: Iterable[Any]) -> list[Any]:
        store = _field(self._model, name).get_db_prep_value
        return [value if type(value) is int else store(value, self._database) for value in values]

    def _select(self, columns: str) -> list[Any]:
        with self._database.cursor() as cursor:
            cursor.execute(f"SELECT {columns} FROM {self._table} WHERE {self._where}", self._given)
            return list(cursor.fetchall())

    def _write(self, start: str, values: list[Any]) -> int:
        with self._database.cursor() as cursor:
            cursor.execute(f"{start} WHERE {self._where}", [*values, *self._given])
            return int(cursor.rowcount)
