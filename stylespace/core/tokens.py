"""API tokens. Only their hashes are stored."""

import hashlib
import secrets

from django.db import transaction

from stylespace.core import people
from stylespace.core.errors import Refused
from stylespace.core.models import Token


@transaction.atomic
def issue(name: str, role: str) -> str:
    owner = people.account(name)
    if not owner.is_active:
        raise Refused(f"{owner.username} is deactivated.")
    secret = f"ssp_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=owner, role=role, digest=_digest(secret))
    return secret


def revoke(token: Token) -> None:
    token.delete()


def find(secret: str) -> Token | None:
    live = Token.objects.select_related("user").filter(user__is_active=True)
    return live.filter(digest=_digest(secret)).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
