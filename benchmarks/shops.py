"""Demo shops of a given size, and a signed-in client for one that is being served."""

import json
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from http.cookies import SimpleCookie

import numpy as np

from tests.processes import RealShop

SEED = 20_270  # No setting was chosen on this seed.


@contextmanager
def demo_shop(products, members=None):
    with tempfile.TemporaryDirectory() as folder, RealShop(folder) as shop:
        members = products // 2 if members is None else members
        shop.run("demo", "--no-serve", "--seed", SEED, "--products", products, "--members", members)
        yield shop


class Visitor:
    def __init__(self, shop, name):
        self.connection, self.cookies = HTTPConnection("127.0.0.1", shop.port), SimpleCookie()
        self.request("GET", shop.sign_in_link(name).removeprefix(shop.address))

    def request(self, method, path, body=None, content_type="application/json"):
        headers = {"Cookie": self.cookies.output([], "", ";"), "Content-Type": content_type}
        if "csrftoken" in self.cookies:
            headers["X-CSRFToken"] = self.cookies["csrftoken"].value
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        content = response.read()
        assert response.status < 400, (path, response.status, content[:300])
        return content

    def json(self, path, body=None):
        return json.loads(
            self.request("POST" if body is not None else "GET", path, json.dumps(body))
        )


def milliseconds(action, arguments):
    """The median and the 95th percentile."""
    times = []
    for argument in arguments:
        started = time.perf_counter()
        action(argument)
        times.append(1000 * (time.perf_counter() - started))
    return np.percentile(times, [50, 95])
