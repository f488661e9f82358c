"""Adds to the OpenAPI description what all endpoints have: their roles, and the error shape."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

from stylespace.core.models import Role

ERROR = {
    "type": "object",
    "properties": {
        "detail": {"type": "string"},
        "fields": {"type": "object", "description": "What is wrong, by field and list index."},
    },
    "required": ["detail"],
}


class Described(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        by_method = getattr(self.view, "roles_by_method", {})
        roles: Any = by_method.get(self.method) or getattr(self.view, "roles", ())
        names = ", ".join(dict.fromkeys([*roles, Role.ADMIN]))
        return f"{super().get_description()}\n\nRoles: {names}.".strip()


def add_error_shape(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"].setdefault("schemas", {})["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused.", "content": content}
    return result
