"""A model field for a small set of row ids."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db import models

Ids = tuple[int, ...]


def pack(ids: Iterable[int]) -> str:
    return ",".join(map(str, sorted(set(ids))))


@lru_cache(maxsize=20_000)
def unpack(text: str) -> Ids:
    return tuple(map(int, text.split(","))) if text else ()


if TYPE_CHECKING:
    Base = models.Field[Iterable[int], Ids]
else:
    Base = models.Field


class IdsField(Base):
    """Stores ids as sorted text ("3,7"), so that SQL can compare and group whole sets."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Ids | None:
        return None if value is None else unpack(value)

    def to_python(self, value: Any) -> Ids:
        return unpack(value if isinstance(value, str) else pack(value))

    def get_prep_value(self, value: Any) -> str | None:
        return value if value is None or isinstance(value, str) else pack(value)

    def value_to_string(self, obj: models.Model) -> str:
        return pack(self.value_from_object(obj))
