"""API tokens. Only their hashes are stored."""

import hashlib
import secrets

from django.db import transaction

from stylespace.core import people
from stylespace.core.errors import Refused
from stylespace.core.models import Token, User
from stylespace.core.rows import Rows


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
    for token in Rows(Token, digest=_digest(secret)).instances():
        if owners := Rows(User, pk=token.user_id, is_active=True).instances():
            token.user = owners[0]
            return token
    return None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
