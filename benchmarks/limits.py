"""How soon input past each limit is refused, by the real command and server under a 1 GB cap."""

import tempfile
import time

from stylespace.core import limits
from tests import oversize
from tests.processes import RealShop


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, RealShop(folder, oversize.CAPPED) as shop:
        shop.load("products", "sku\nA\n")
        small = ("products", lambda: b"title\n", "is missing")
        for name, (kind, make, cause) in {"(start-up)": small, **oversize.FILES}.items():
            (shop.folder / "file").write_bytes(make())
            start = time.perf_counter()
            assert cause in shop.run("import", kind, "file", check=False).stderr
            print(f"{name:28}{time.perf_counter() - start:6.2f} s")
        token = shop.run("token", "Program", "--role", "admin").stdout.strip()
        shop.serve()
        for name, (make, status, _) in oversize.REQUESTS.items():
            request, start = make(), time.perf_counter()
            assert oversize.send(shop, token, *request)[0] == status
            print(f"{name:28}{time.perf_counter() - start:6.2f} s")
        for sent in range(2 * limits.REQUESTS_A_MINUTE):
            start = time.perf_counter()
            if oversize.send(shop, token, "GET", "settings/", None, {})[0] == 429:
                print(f"{f'rate, after {sent:,}':28}{time.perf_counter() - start:6.2f} s")
                break
        else:
            print("This machine does not reach the request rate.")


if __name__ == "__main__":
    main()
