"""Reads settings from the environment. A wrong one stops start-up, and says what would be right."""

import os
from difflib import get_close_matches
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

_asked = {"STYLESPACE_DATA"}


def text(name: str, default: str = "") -> str:
    _asked.add(name)
    return os.environ.get(name, "").strip() or default


def flag(name: str, default: bool) -> bool:
    said = text(name, str(int(default))).lower()
    if said not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0.")
    return said in ("1", "true", "yes", "on")


def address(name: str, example: str, *schemes: str) -> SplitResult | None:
    if not (said := text(name)):
        return None
    try:
        parts = urlsplit(said)
        if parts.scheme in schemes and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must look like {example}")


def site() -> SplitResult | None:
    example = "https://stylespace.example.com"
    parts = address("STYLESPACE_URL", example, "http", "https")
    if parts and (not parts.hostname or parts.path.strip("/") or parts.query):
        raise ImproperlyConfigured(f"STYLESPACE_URL must look like {example}, with no path.")
    return parts


def proxy(tls: bool) -> str:
    """TLS needs a proxy, and that is usually on the same machine."""
    said = text("STYLESPACE_PROXY", "127.0.0.1" * tls)
    try:
        return said if said in ("", "*") else str(ip_address(said))
    except ValueError:
        raise ImproperlyConfigured("STYLESPACE_PROXY must be an IP address, or *.") from None


def time_zone() -> str:
    try:
        return ZoneInfo(text("STYLESPACE_TIME_ZONE", "UTC")).key
    except (KeyError, ValueError, OSError):
        raise ImproperlyConfigured(
            "STYLESPACE_TIME_ZONE must be a name such as Europe/Paris"
        ) from None


def redis() -> str:
    example = "redis://host:6379/0"
    parts = address("REDIS_URL", example, "redis", "rediss")
    if parts and not (parts.path.strip("/") or "0").isdecimal():
        raise ImproperlyConfigured(f"REDIS_URL must look like {example}")
    return parts.geturl() if parts else ""


def _need_the_server_extra(name: str, module: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(f"{name} needs the “server” extra: pip install '.[server]'")


def _refuse_unknown_options(options: dict[str, Any]) -> None:
    from psycopg.pq import Conninfo

    djangos = {"assume_role", "isolation_level", "pool", "prepare_threshold", "server_side_binding"}
    known = djangos | {option.keyword.decode() for option in Conninfo.get_defaults()}
    if unknown := sorted(options.keys() - known):
        raise ImproperlyConfigured(
            f"PostgreSQL has no option “{unknown[0]}”. Mend or remove it in DATABASE_URL."
        )


def database(folder: Path) -> dict[str, Any]:
    if address("DATABASE_URL", "postgres://user@host/database", "postgres", "postgresql"):
        _need_the_server_extra("DATABASE_URL", "psycopg")
        config = environ.Env.db_url_config(text("DATABASE_URL"))
        if not config["NAME"]:
            raise ImproperlyConfigured("DATABASE_URL must end with the database's name.")
        options = {"connect_timeout": 5} | config.get("OPTIONS", {})
        _refuse_unknown_options(options)
        return {**config, "OPTIONS": options, "CONN_HEALTH_CHECKS": True}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "shop.sqlite3",
        # WAL alone still fails under load: a reader that becomes a writer does not wait its turn.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; "
            "PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def storage() -> dict[str, Any]:
    example = "s3://bucket or s3://bucket/folder"
    if (bucket := address("STYLESPACE_STORAGE", example, "s3")) is None:
        return {"BACKEND": "stylespace.core.storage.WholeFileStorage"}
    if not bucket.netloc or bucket.username:
        raise ImproperlyConfigured(f"STYLESPACE_STORAGE must look like {example}")
    _need_the_server_extra("STYLESPACE_STORAGE", "storages")
    if not text("STYLESPACE_SECRET_KEY"):
        raise ImproperlyConfigured(
            "Machines that share no disk need one STYLESPACE_SECRET_KEY between them. Make it "
            "with: python -c 'import secrets; print(secrets.token_urlsafe(50))'"
        )
    # Always in a folder: a restore clears it, and the bucket may hold other things.
    options = {"bucket_name": bucket.netloc, "location": bucket.path.strip("/") or "stylespace"}
    return {"BACKEND": "stylespace.core.bucket.BucketStorage", "OPTIONS": options}


def refuse_misspelt() -> None:
    """Call it last. Other names that start with STYLESPACE_ may be a script's own."""
    known = [name.removeprefix("STYLESPACE_") for name in _asked]
    for name in sorted(os.environ.keys() - _asked):
        prefix, _, rest = name.partition("_")
        if prefix == "STYLESPACE" and (meant := get_close_matches(rest, known, 1, 0.9)):
            right = meant[0] if meant[0] in _asked else f"STYLESPACE_{meant[0]}"
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean {right}?")
