"""What a process keeps in memory follows every kind of write, without reading it all again."""

import random

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from catalog import categories, changes, products, signals, stock
from catalog.browsing import listing, searching
from catalog.models import Change, Product, Variant
from recommender.space import snapshot
from stylespace.core import stamps
from tests.helpers import load

pytestmark = pytest.mark.django_db
WORDS = ("gold", "golf", "hoop", "cuff")


def in_memory():
    shop, options, words = listing.current(), stock.options(), searching.current()
    return {
        "products": [own.tolist() for own in (shop.status, shop.category, shop.cents, shop.listed)],
        "shelf": shop.shelf().tolist(),
        "tags": sorted(zip(*listing.all_tags(), strict=True)),
        "variants": sorted(zip(*vars(options).values(), options.available(), strict=True)),
        "words": [sorted(words.products_with(word)) for word in WORDS],
        "ties": snapshot.current().catalogue.order.tolist(),
    }


def read_afresh():
    signals.products_changed()
    signals.tags_changed()
    return in_memory()


def imports(draw):
    rows = (
        f"P{number},{' '.join(draw.sample(WORDS, 2))},{draw.choice(['', 5, 9])},"
        f"{draw.choice([6, 7])},{draw.randrange(3)},Metal: {draw.choice(['Gold', 'Tin'])}"
        for number in draw.sample(range(12), 4)
    )
    load("products", "sku,title,price,size,stock,tags\n" + "\n".join(rows))


def some(draw):
    return draw.sample(list(Product.objects.order_by("pk").values_list("pk", flat=True)), 2)


def counts_stock(draw):
    stock.adjust(draw.choice(list(Variant.objects.order_by("pk"))), draw.choice([-1, 1]))


def changes_status(draw):
    products.set_status(some(draw), draw.choice(listing.STATUSES), None)


def files_under(draw):
    categories.assign(some(draw), draw.choice(["Rings", "Cuffs"]), None)


def undoes(draw):
    if change := Change.objects.filter(undone_at=None).order_by("pk").last():
        changes.undo(change, None)


def is_rolled_back(draw):
    with transaction.atomic():
        changes_status(draw)
        in_memory()
        transaction.set_rollback(True)


def tidies(draw):
    stamps.forget_old_renewals()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_writes_it_holds_what_a_fresh_process_would(seed):
    draw = random.Random(seed)
    writes = [imports, counts_stock, changes_status, files_under, undoes, is_rolled_back, tidies]
    imports(draw)
    for _ in range(8):
        for write in draw.choices(writes, k=4):
            write(draw)
            if draw.random() < 0.5:
                in_memory()
        assert in_memory() == read_afresh()


def test_only_the_changed_products_are_read_again():
    load("products", "sku,title,tags\nA,Hoop,Metal: Gold\nB,Cuff,Metal: Gold\nC,Band,Metal: Tin\n")
    in_memory()
    load("products", "sku,title,price,tags\nB,Golf,5,Metal: Tin\n")
    with CaptureQueriesContext(connection) as queries:
        in_memory()
    tables = tuple(f'FROM "catalog_{name}"' for name in ("product", "variant", "tag"))
    reads = [query["sql"] for query in queries if any(table in query["sql"] for table in tables)]
    assert len(reads) == 7
    assert all(f"IN ({Product.objects.get(sku='B').pk})" in sql for sql in reads)


def test_sorting_puts_the_unknown_last_and_settles_ties_by_id():
    rows = "A,b,5,2024-01-02\nB,A,,1960-01-01\nC,c,9,2024-01-02\nD,a,5,2023-01-01\nE,d,0,2025-01-01"
    load("products", f"sku,title,price,listed_at\n{rows}")
    Product.objects.filter(sku="D").update(listed_at=None)
    signals.products_changed()
    skus = products.AllSkus()
    orders = {by: "".join(skus[pk] for pk in listing.current().order(by)) for by in listing.SORTS}
    assert orders == {"newest": "ECABD", "title": "BDACE", "cheapest": "EADCB", "dearest": "CDAEB"}


def test_new_words_keep_the_snapshot_and_a_new_price_does_not():
    load("products", "sku,title,price\nA,Ant,5\nB,Bee,5\n")
    before, (a, b) = snapshot.current(), listing.current().order("title")
    load("products", "sku,title\nA,Cat\n")
    assert snapshot.current() is before
    assert listing.current().order("title").tolist() == [b, a]
    load("products", "sku,price\nA,6\n")
    assert snapshot.current().catalogue.price[a] == 6
