"""A product as a file would leave it, and how that differs from the shop's."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model

from catalog.models import Photo, Product, Variant
from catalog.tags import Given
from catalog.taxonomy.index import Taxonomy
from stylespace.core.tables.report import worded_change

States = dict[tuple[type[Model], int], dict[str, Any]]  # Stored rows' fields, by model and id.
_DERIVED = {"search", "in_stock", "cover", "position", "error", "state", "stale_stock"}
_UNSHOWN = {"category_id": "category", "filed_as_id": "category"}
_UNSHOWN |= {"digest": "photo", "description": "description"}
_NO_STOCK = dict.fromkeys(("stock", "stale_stock", "in_stock"))


def state(row: Model) -> dict[str, Any]:
    fields = vars(row).copy()
    del fields["_state"]
    return fields


@dataclass(slots=True)
class Draft:
    product: Product
    variants: list[Variant]
    photos: list[Photo]
    was: States  # Empty for a new product.
    keywords: list[str] | None = None  # None where they stay as they are.
    answers: dict[int, Given | None] = field(default_factory=dict)

    def rows(self) -> list[Model]:
        return [self.product, *self.variants, *self.photos]

    def states(self) -> States:
        return {(type(row), row.pk): state(row) for row in self.rows()}

    def differs(self) -> bool:
        return self._beyond_its_rows() or self.states() != self.was

    def differs_only_in_stock(self) -> bool:
        if self._beyond_its_rows() or (now := self.states()).keys() != self.was.keys():
            return False
        return all(now[key] | _NO_STOCK == was | _NO_STOCK for key, was in self.was.items())

    def moves(self) -> bool:
        """Whether it is new to its category."""
        was = self.was.get((Product, self.product.pk))
        return not was or was["category_id"] != self.product.category_id

    def _beyond_its_rows(self) -> bool:
        return not self.was or self.keywords is not None or bool(self.answers)


def describe(draft: Draft, taxonomy: Taxonomy) -> tuple[list[str], list[str]]:
    """Each change, and the kind of each thing that is lost."""
    was, rows, changes, losses = draft.was, draft.rows(), [], []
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
    for pk, given in draft.answers.items():
        changes.append(f"{'tag' if given else 'removes the tag'} {taxonomy.attribute(pk)}")
        losses += ["imported tag"] * (not given)
    changes += ["keywords"] * (draft.keywords is not None)
    return list(dict.fromkeys(changes)) or ["bookkeeping only"], losses
