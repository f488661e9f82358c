"""What the recommender's endpoints share: who may send, and bodies that are bare lists."""

from typing import Any

from rest_framework import serializers as s

from stylespace.core import bulk
from stylespace.core.api.shapes import Shape, shape
from stylespace.core.models import Role

SENDERS = [Role.STYLIST, Role.STOREFRONT]
Stored = shape("Stored", received=s.IntegerField())


class Rows(s.ListSerializer):
    """Takes one object or up to a chunk of them, which an endpoint finds in `typed["rows"]`."""

    _declared_fields: dict[str, s.Field] = {}

    def to_internal_value(self, data: Any) -> Any:
        sent, self.max_length = data if isinstance(data, list) else [data], bulk.CHUNK
        rows, known = super().to_internal_value(sent), self.child.fields.keys()  # type: ignore[union-attr]
        # A mistyped “exclusions” must not pass for none.
        unknown = (dict.fromkeys(row.keys() - known, "No such field.") for row in sent)
        refuse_rows(dict(enumerate(unknown)))
        return {"rows": rows}


def rows_of(row: Shape) -> Any:
    return type(f"{row.__name__}Rows", (Rows,), {"child": row()})


def refuse_rows(faults: dict[int, dict[str, str]]) -> None:
    if bad := {
        str(at): {name: [why] for name, why in own.items()} for at, own in faults.items() if own
    }:
        raise s.ValidationError(bad)
