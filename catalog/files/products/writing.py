"""Writing what differs about a chunk of a file's products."""

from collections.abc import Sequence
from typing import TypeVar

from django.db.models import Model

from catalog import photos, signals, tags
from catalog.files.products.differences import Draft, States, state
from catalog.models import Keyword, Photo, Product, Source, Variant
from catalog.tags import ProductKeyword
from stylespace.core import bulk, stamps
from stylespace.core.names import name_key
from stylespace.core.rows import Rows

M = TypeVar("M", bound=Model)


def write(drafts: Sequence[Draft]) -> None:
    before = {key: was for draft in drafts for key, was in draft.was.items()}
    only_stock = all(draft.differs_only_in_stock() for draft in drafts)
    moved = any(draft.moves() for draft in drafts)
    _save(Product, [draft.product for draft in drafts], before)
    by_id = {draft.product.pk: draft for draft in drafts}
    for pk, draft in by_id.items():
        for row in (*draft.variants, *draft.photos):
            vars(row)["product_id"] = pk
    _save(Variant, [variant for draft in drafts for variant in draft.variants], before)
    if only_stock:  # It comes often, and must not cost every process its snapshot.
        stamps.renew(signals.STOCK, by_id)
        return
    listed = [photo for draft in drafts for photo in draft.photos]
    _save(Photo, listed, before)
    covered = {pk for pk, draft in by_id.items() if draft.product.cover}
    photos.refresh_covers(covered | {photo.product_id for photo in listed if photo.digest})
    keywords = {pk: draft.keywords for pk, draft in by_id.items() if draft.keywords is not None}
    answers = {(pk, a): given for pk, draft in by_id.items() for a, given in draft.answers.items()}
    if keywords:
        _write_keywords(keywords)
        tags.settle([pk for pk in keywords if not by_id[pk].answers])
    tags.set_answers(Source.IMPORT, answers)
    signals.products_changed(list(by_id))
    if moved:
        signals.tags_changed(by_id)
    if any(photo.state == Photo.State.WAITING for photo in listed):
        photos.ask_to_fetch()


def _save(model: type[M], rows: list[M], before: States) -> None:
    if stored := {pk: was for (kind, pk), was in before.items() if kind is model}:
        for chunk in bulk.chunks(stored.keys() - {row.pk for row in rows}):
            model._default_manager.filter(pk__in=chunk).delete()
        rows = [row for row in rows if stored.get(row.pk) != state(row)]
    bulk.save(model, rows)


def _write_keywords(by_product: dict[int, list[str]]) -> None:
    names: dict[str, str] = {}
    for name in (name for listed in by_product.values() for name in listed):
        names.setdefault(name_key(name), name)
    bulk.insert(Keyword, ["key", "name"], names.items())
    ids: dict[str, int] = {}
    for chunk in bulk.chunks(names):
        ids.update(Keyword.objects.filter(key__in=chunk).values_list("key", "pk"))
    Rows(ProductKeyword, product__in=by_product).delete()
    links = ((pk, ids[name_key(name)]) for pk, listed in by_product.items() for name in listed)
    bulk.insert(ProductKeyword, ["product", "keyword"], links)
