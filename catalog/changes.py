"""Admins' edits that are logged and can be undone."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from catalog import signals, tags
from catalog.models import Change, Keyword, Product
from stylespace.core import stamps
from stylespace.core.bulk import CHUNK, chunks
from stylespace.core.errors import Refused
from stylespace.core.models import User
from stylespace.core.turns import take_turn


class Recorder:
    def __init__(self, change: Change) -> None:
        self.change = change

    def set(self, rows: QuerySet[Any] | Model, **fields: Any) -> None:
        """Updates the rows, and notes what each field held before."""
        if isinstance(rows, Model):
            rows = type(rows)._default_manager.filter(pk=rows.pk)
        before = list(rows.values_list("pk", *fields))
        for place, (field, new) in enumerate(fields.items(), 1):
            groups: dict[str, tuple[Any, list[int]]] = {}  # By repr, since a list is no key.
            for row in before:
                if _plain(old := row[place]) != _plain(new):
                    groups.setdefault(repr(old), (old, []))[1].append(row[0])
            for old, ids in groups.values():
                step = {"model": rows.model._meta.label, "ids": ids, "field": field}
                self.change.steps.append(step | {"old": old, "new": new})
                for chunk in chunks(ids):
                    rows.model._default_manager.filter(pk__in=chunk).update(**{field: new})

    def added(self, model: type[Model], ids: list[int]) -> None:
        """Notes new rows, which an undo deletes."""
        if ids:
            self.change.steps.append({"model": model._meta.label, "ids": ids, "field": ""})

    def retag(self, *attributes: int) -> None:
        self.change.attributes = (*self.change.attributes, *attributes)


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


@contextmanager
def recording(user: User | None, description: str) -> Iterator[Recorder]:
    """One transaction. Edits take turns, so what is checked inside it stays true."""
    with transaction.atomic():
        take_turn()
        recorder = Recorder(Change(user=user, description=description))
        yield recorder
        if recorder.change.steps:
            recorder.change.save()
        _follow_up(recorder.change)


def importing(what: str, write: bool) -> AbstractContextManager[Recorder | None]:
    """A preview has nothing to record."""
    return recording(None, f"Imported {what}") if write else nullcontext()


def undo(change: Change, user: User) -> None:
    try:
        with transaction.atomic():
            take_turn()
            pending = Change.objects.filter(pk=change.pk, undone_at=None)
            if not pending.update(undone_at=timezone.now(), undone_by=user):
                raise Refused("This has already been undone.")
            for step in reversed(change.steps):
                _revert(step)
            _follow_up(change)
    except IntegrityError:
        raise Refused("This cannot be undone while something else has the old name.") from None


def _revert(step: dict[str, Any]) -> None:
    model, field = apps.get_model(step["model"]), step["field"]
    for chunk in chunks(step["ids"]):
        if not field:
            model._default_manager.filter(pk__in=chunk).delete()
            continue
        now = model._default_manager.filter(pk__in=chunk).values_list("pk", field)
        untouched = [pk for pk, value in now if _plain(value) == step["new"]]
        # A product that was edited since keeps that edit. A half-undone taxonomy would be broken.
        leaving = (field, step["old"]) == ("retired", True)
        merged_in = leaving and model._default_manager.filter(merged_into__in=chunk).exists()
        if merged_in or (len(untouched) < len(chunk) and model is not Product):
            raise Refused("A later change builds on this one. Undo that first.")
        model._default_manager.filter(pk__in=untouched).update(**{field: step["old"]})


def _follow_up(change: Change) -> None:
    def touched(model: type[Model]) -> list[int]:
        steps = (step for step in change.steps if step["model"] == model._meta.label)
        return sorted({pk for step in steps for pk in step["ids"]})

    stamps.renew(signals.TAXONOMY)
    if change.attributes:
        tags.settle_attributes(change.attributes, touched(Keyword))
    products = touched(Product)
    if 0 < len(products) <= CHUNK and all(s["model"] == Product._meta.label for s in change.steps):
        signals.products_changed(products)
        signals.tags_changed(products)
    else:
        signals.products_changed()
        signals.taxonomy_changed(change.attributes)
