import pytest

from catalog.models import Product
from recommender.models import Member
from tests.helpers import finish_short_jobs, load

SHELF = """\
sku,title,category,price,tags,size,stock
ring,Ring,Rings,40,Metal: Gold,6,1
ring,,,,,7,1
band,Band,Rings,30,Metal: Gold,6,1
hoop,Hoop,Earrings,20,Metal: Gold,,1
cuff,Cuff,Bracelets,50,Metal: Silver,,2
pin,Pin,Brooches,10,Metal: Nickel,,1
chain,Chain,Necklaces,90,Metal: Gold,,
charm,Charm,Necklaces,15,,,1
"""


def member(code="m"):
    return Member.objects.get(code=code)


def product(sku):
    return Product.objects.get(sku=sku)


def contents(box):
    return sorted(f"{item.product.sku}{item.size}" for item in box.items.all())


@pytest.fixture
def shelf(db):
    load("products", SHELF)
    load("members", "member,sizes\nm,Rings: Size 7\nother,\n")
    finish_short_jobs()
