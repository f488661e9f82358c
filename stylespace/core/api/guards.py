"""What holds for every API request: a rate limit, bounded JSON, and errors that are JSON."""

import io
import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import IO, Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from stylespace.core import limits
from stylespace.core.models import Token

JSON = "application/json"


class RateLimit(SimpleRateThrottle):
    def get_rate(self) -> str:
        return f"{limits.REQUESTS_A_MINUTE}/minute"

    def get_cache_key(self, request: Request, view: Any) -> str:
        token = request.auth
        return f"rate:{token.digest if isinstance(token, Token) else request.user.pk}"


class TooLarge(APIException):
    status_code = 413
    default_detail = f"The body is larger than {limits.JSON_BYTES >> 20} MB. Send it in parts."


class BoundedJson(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(limits.JSON_BYTES + 1)
        if len(body) > limits.JSON_BYTES:
            raise TooLarge
        too_deep = ParseError(f"The JSON is nested more than {limits.JSON_DEPTH} deep.")
        try:
            parsed = super().parse(io.BytesIO(body))  # As UTF-8, whatever the request claims.
        except RecursionError:
            raise too_deep from None
        level = [parsed]
        for _ in range(limits.JSON_DEPTH):
            inner = (part.values() if isinstance(part, dict) else part for part in _nests(level))
            level = [item for items in inner for item in items]
        if _nests(level):
            raise too_deep
        try:  # Half a surrogate pair could be neither stored nor quoted in an error.
            json.dumps(parsed, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise ParseError("The JSON holds text that is not Unicode.") from None
        return parsed


def _nests(parts: list[Any]) -> list[Any]:
    return [part for part in parts if isinstance(part, dict | list)]


class JsonErrorsMiddleware(MiddlewareMixin):
    """Django answers unknown addresses, bad requests and crashes with pages of its own."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        failed = request.path.startswith("/api/") and response.status_code >= 400
        if failed and response.get("Content-Type") != JSON:
            plain = {"detail": f"{HTTPStatus(response.status_code).phrase.capitalize()}."}
            response.content = json.dumps(getattr(response, "data", plain))
            response["Content-Type"], response["Content-Length"] = JSON, len(response.content)
        return response
