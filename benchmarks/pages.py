"""Each page on a shop and on one ten times its size: python -m benchmarks.pages [PRODUCTS]."""

import sys

from benchmarks.shops import Visitor, demo_shop, milliseconds

PAGES = [
    "/",
    "/catalogue/?page={n}",
    "/catalogue/?tag={n}",
    "/catalogue/?q=gold+chevron&page={n}",
    "/catalogue/?sort=title&category=1&page={n}",
    "/catalogue/{n}/",
    "/catalogue/categories/",
    "/members/?page={n}",
    "/members/{n}/",
    "/desk/",
    "/desk/results/",
    "/space/",
    "/space/clusters/",
    "/agreement/",
    "/review/",
    "/campaigns/",
    "/tag/",
    "/taxonomy/",
    "/taxonomy/5/",
    "/api/v1/members/M{n:05}/recommendations/",
]


def measure(products):
    with demo_shop(products) as shop:
        shop.serve()
        admin = Visitor(shop, "Demo admin")
        return {
            page: milliseconds(
                lambda n, page=page: admin.request("GET", page.format(n=n)), range(1, 41)
            )
            for page in PAGES
        }


def main(products=2_000):
    small, large = measure(products), measure(10 * products)
    print(f"{'median ms at':50} {products:8,} {10 * products:8,}    ratio   p95")
    for page in sorted(PAGES, key=lambda page: -large[page][0]):
        (before, _), (after, slow) = small[page], large[page]
        print(f"{page:50} {before:8.1f} {after:8.1f} {after / before:7.1f}x {slow:5.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
