"""Every page, on an empty shop and on the demo."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Product
from recommender.models import Member
from stylespace.demo import shop
from tests.stylespace.test_doors import OPEN_TO

PAGES = [path for path in OPEN_TO if "1" not in path]


def test_every_page_of_an_empty_shop_opens(admin):
    for path in PAGES:
        assert admin.get(path, follow=True).status_code in (200, 405), path


def test_every_page_of_the_demo_opens_and_downloads(admin):
    shop.make(40, 5, 1, print)
    for path in PAGES:
        for query in ("", "?format=csv&page=x&q=%E2%80%AE'&tag=999999999999999999999&price=1-x"):
            response = admin.get(path + query, follow=True)
            assert response.status_code in (200, 405), path
            assert response.getvalue() or response.status_code == 405


@pytest.mark.parametrize("size", [20, 90])
def test_query_counts_do_not_grow_with_the_shop(admin, size):
    shop.make(size, size, 1, print)
    member = Member.objects.filter(events__kind=5).first()
    product = Product.objects.filter(tags__isnull=False).first()
    counts = {}
    for name, path in {
        "grid": "/catalogue/",
        "product": product.get_absolute_url(),
        "members": "/members/",
        "member": member.get_absolute_url(),
    }.items():
        admin.get(path)
        with CaptureQueriesContext(connection) as queries:
            assert admin.get(path).status_code == 200
        counts[name] = len(queries)
    # A few depend on her profile and her box, and none on the shop.
    assert counts.pop("member") <= 39
    assert counts == {"grid": 9, "product": 35, "members": 6}


def test_a_nul_in_an_address_is_a_bad_request(admin):
    assert admin.get("/catalogue/?q=%00").status_code == 400
