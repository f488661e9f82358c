"""Who changed what."""

from typing import Any

from rest_framework import serializers as s

from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import model_shape, row_id, shape
from stylespace.core.audit import actions, reading
from stylespace.core.models import Entry

Row = model_shape(
    "AuditEntry",
    Entry,
    "id at via kind action changes",
    by=s.CharField(source="user", allow_null=True),
    subject=s.CharField(source="name"),
)
Which = shape(
    "AuditFilter",
    person=row_id(required=False),
    kind=s.ChoiceField(actions.kinds(), required=False),
    before=row_id(required=False, help_text="An entry's id. Unlike `page`, it holds still."),
)


@endpoint(ADMINS, takes=Which, lists=Row, load=reading.named)
def entries(call: Call) -> Any:
    """The newest first."""
    return reading.entries(**call.typed)
