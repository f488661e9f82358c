import pytest

from catalog.models import Product, Value
from tests.helpers import export, load

SHOP = """\
sku,title,category,price,tags,stock,status,keywords
A,Crème Ring,Rings,10,Metal: Gold; Style: Boho,1,,
B,Hoop 金指輪,Earrings,30,Metal: Gold,0,,handmade
C,<script>Band,Rings,20,Metal: Silver; Style: Boho,,,
D,Idea ĐẸP Cœur ذَهَب,Rings,5,Metal: Gold,,draft,
"""


@pytest.fixture(autouse=True)
def shop(db):
    load("products", SHOP)


def tag(name):
    return f"tag={Value.objects.get(name=name).pk}"


def found(client, query):
    return "".join(product.sku for product in client.get(f"/catalogue/?{query}").context["page"])


def test_search_filters_and_sorting(stylist):
    expected = {
        "sort=cheapest": "ACB",
        "sort=dearest&status=any": "BCAD",
        "q=CREME": "A",
        "q=dep+coeur+ذهب&status=any": "D",
        "q=ring": "CA",
        "q=handm": "B",
        "q=handmaid": "",
        "q=band": "C",
        "q=指輪": "B",
        "q=gold+boho": "A",
        "stock=out": "B",
        "price=10-30": "CA",
        f"{tag('Gold')}&{tag('Silver')}": "CBA",
        f"{tag('Gold')}&{tag('Boho')}": "A",
    }
    assert {query: found(stylist, query) for query in expected} == expected


def test_each_count_says_what_ticking_it_would_give(stylist):
    facets = stylist.get(f"/catalogue/?{tag('Gold')}").context["facets"]
    counts = {facet.title: {o.label: o.products for o in facet.options} for facet in facets}
    assert counts["Metal"] == {"Gold": 2, "Silver": 1}
    assert counts["Style"] == {"Boho": 1}
    assert counts["Category"] == {"Rings": 1, "Earrings": 1}
    assert counts["Stock"] == {"In stock": 1, "Out of stock": 1}
    assert sum(counts["Price"].values()) == 2


def test_a_title_stays_text_and_prices_use_the_shops_currency(admin):
    admin.post("/settings/", {"name": "Shop", "currency": "VND", "box_size": 3, "interval": 30})
    page = admin.get(Product.objects.get(sku="C").get_absolute_url()).text
    assert "<script>Band" not in page
    assert "&lt;script&gt;Band" in page
    assert "₫20" in page


def filled(response, **changes):
    forms = [
        response.context["form"],
        response.context["variants"].management_form,
        *response.context["variants"],
    ]
    shown = {field.html_name: field.value() for form in forms for field in form}
    return {name: value for name, value in (shown | changes).items() if value is not None}


def test_a_product_is_created_edited_and_archived(admin):
    typed = {"sku": "N", "title": "New", "category_name": "rings", "variants-0-size": "Size 7"}
    page = admin.post("/catalogue/new/", filled(admin.get("/catalogue/new/"), **typed)).url
    admin.post(
        f"{page}edit/", filled(admin.get(f"{page}edit/"), **{"variants-0-stock": 0, "price": 9})
    )
    admin.post("/catalogue/change/", {"product": page.split("/")[2], "status": "archived"})
    row = export("products", "sku", "category", "size", "stock", "price", "status")[-1]
    assert row == ("N", "Rings", "7", "0", "9.00", "archived")


def test_an_edit_never_silently_overwrites_a_newer_one(admin):
    address = f"/catalogue/{Product.objects.get(sku='A').pk}/edit/"
    form = filled(admin.get(address), title="Mine")
    load("products", "sku,stock\nA,7\n")
    assert "Someone else changed this" in admin.post(address, form).text
    assert export("products", "title", "stock")[0] == ("Crème Ring", "7")


def test_saving_a_product_unedited_keeps_its_line_breaks(admin):
    load("products", 'sku,description\nA,"One\nTwo"\n')
    address = f"/catalogue/{Product.objects.get(sku='A').pk}/edit/"
    admin.post(address, filled(admin.get(address), description="One\r\nTwo"))
    assert Product.objects.get(sku="A").description == "One\nTwo"
