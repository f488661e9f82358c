import time
from decimal import Decimal

import numpy as np
import pytest
from django.db import connection

from catalog.models import Product, Variant
from stylespace.core import bulk


def test_saved_rows_get_their_own_ids_and_read_back_as_they_were(db):
    products = [bulk.blank(Product, sku=f"{n}%s", price=Decimal(n) / 4) for n in range(150)]
    variants = [Variant(product=product, stock=np.int64(n)) for n, product in enumerate(products)]
    bulk.save(Product, products[50:])
    products[60].title = "Edited"
    bulk.save(Product, products)
    bulk.save(Variant, variants)
    stored = Variant.objects.values_list("pk", "stock", "product__sku", "product__price")
    assert list(stored) == [(v.pk, n, f"{n}%s", Decimal(n) / 4) for n, v in enumerate(variants)]
    assert Product.objects.get(title="Edited") == products[60]


def test_a_long_write_pauses_for_longer_than_a_waiting_writer_sleeps(monkeypatch):
    clock, pauses = [0.0], []
    monkeypatch.setattr(connection, "vendor", "sqlite")
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", pauses.append)
    for seconds in bulk.paced([0.06, 0.06, 0.01, 3, 3]):
        clock[0] += seconds
    assert pauses == pytest.approx([0.035, 0.105])
