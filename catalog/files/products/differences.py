"""Says in words what an import would change about a product."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Model

from catalog.models import Photo, Variant
from stylespace.core.tables.report import worded_change

States = dict[tuple[type[Model], int], dict[str, Any]]  # Stored rows' fields, by model and id.
_DERIVED = {"search", "in_stock", "cover", "position", "error", "state", "stale_stock"}
_UNSHOWN = {"category_id": "category", "digest": "photo", "description": "description"}


def state(row: Model) -> dict[str, Any]:
    return {name: value for name, value in vars(row).items() if name != "_state"}


def states(rows: Iterable[Model]) -> States:
    return {(type(row), row.pk): state(row) for row in rows}


def only_stock(was: States, rows: Sequence[Model]) -> bool:
    blank = dict.fromkeys(("stock", "stale_stock", "in_stock"))
    now = states(rows)
    return now.keys() == was.keys() and all(now[key] | blank == was[key] | blank for key in now)


def describe(
    was: States, rows: Sequence[Model], answers: Mapping[str, object], keywords: bool
) -> tuple[list[str], list[str]]:
    """Each change, and the kind of each thing that is lost."""
    changes, losses = [], []
    for row in rows:
        noun = type(row).__name__.lower()
        if row.pk is None:
            changes.append(f"adds a {noun}")
            continue
        of = f" of {row.label}" if isinstance(row, Variant) and row.label else ""
        for name, old in was[type(row), row.pk].items():
            if name in _DERIVED or old == (new := getattr(row, name)):
                continue
            if name in _UNSHOWN:
                changes.append(_UNSHOWN[name])
            else:
                changes.append(worded_change(name + of, old, new))
            if new in (None, "") and (name, noun) != ("price", "variant"):
                losses.append(_UNSHOWN.get(name, name))
    for model, _ in was.keys() - {(type(row), row.pk) for row in rows}:
        losses.append("photo" if model is Photo else "variant")
        changes.append(f"removes a {losses[-1]}")
    changes += [
        f"{'tag' if given else 'removes the tag'} {name}" for name, given in answers.items()
    ]
    losses += ["imported tag" for given in answers.values() if not given]
    return list(dict.fromkeys(changes + ["keywords"] * keywords)) or ["bookkeeping only"], losses
