"""Web and worker processes that share a database, a broker and a bucket, but no disk."""

import json
import threading
import time
import urllib.request
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.helpers import picture
from tests.processes import ROOT, RealShop, eventually, s3_server


class SlowPhotos(BaseHTTPRequestHandler):
    """Notes how many requests it holds at once. One worker makes eight at most."""

    held, most = [], [0]

    def do_GET(self):
        self.held.append(self)
        self.most.append(len(self.held))
        time.sleep(0.3)
        self.held.remove(self)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(picture((int(self.path[1:]), 0, 0), "PNG"))

    def log_message(self, *_):
        pass


@pytest.fixture
def photo_host():
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowPhotos) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def machine(tmp_path, new_postgres_database, redis_url, photo_host):
    with ExitStack() as stack:
        shared = stack.enter_context(s3_server()) | {
            "DATABASE_URL": new_postgres_database(),
            "REDIS_URL": redis_url,
            "STYLESPACE_FETCH_PHOTOS": "1",
            "STYLESPACE_PHOTO_HOSTS": photo_host,
        }
        yield lambda name, **own: stack.enter_context(RealShop(tmp_path / name, **shared | own))


def test_a_shop_works_across_machines(machine, photo_host, tmp_path):
    desk, web, other_web = map(machine, ("desk", "web", "other-web"))
    for number, queue in enumerate(("quick", "slow", "slow")):  # All at once, on an empty database.
        machine(f"worker{number}").start("worker", "--queue", queue)
    web.serve()
    other_web.serve()
    token = desk.run("token", "site", "--role", "admin").stdout.strip()
    rows = (f"p{n},Shape: {('Round', 'Oval')[n % 2]},http://{photo_host}/{n}" for n in range(100))
    desk.load("products", "sku,tags,image\n" + "\n".join(rows))

    def get(shop, path):
        return json.loads(shop.get(f"/api/v1/{path}", token))

    def covers():
        return {row["cover"] for row in get(web, "products/?page_size=100")["results"]}

    eventually(lambda: len(covers() - {""}) == 100)
    assert max(SlowPhotos.most) > 8
    assert other_web.get(f"/api/v1/photos/tile/{covers().pop()}.webp", token)[8:12] == b"WEBP"

    for shape, twin in (("Star", "p1"), ("Cube", "p2"), ("Cone", "p3")):
        desk.load("products", f"sku,tags\np0,Shape: {shape}\n{twin},Shape: {shape}\n")
        for shop in (web, other_web):
            eventually(
                lambda s=shop, t=twin: (
                    f'"{t}"' in json.dumps(get(s, "products/p0/similar/?by=tags"))[:120]
                )
            )
    desk.load("members", "member\n" + "\n".join(f"m{n:03}" for n in range(600)))
    machine("worker-long").start("worker", "--queue", "long")
    lists = desk.export("recommendations", "--top", 2)
    assert [row["member"] for row in lists] == [f"m{n // 2:03}" for n in range(1200)]
    listing = "from django.core.files.storage import default_storage as s; print(*s.listdir('snapshots')[1])"
    assert desk.python(listing).count("style-space") == 2
    assert not list(tmp_path.glob("*/data/files"))

    desk.run("backup", tmp_path / "shop.zip")
    laptop = RealShop(tmp_path / "laptop")
    laptop.run("restore", tmp_path / "shop.zip")
    assert len(list(laptop.folder.glob("data/files/photos/*/*"))) == 100
    apart = machine("apart", STYLESPACE_STORAGE="").run("rebuild", check=False)
    assert "same STYLESPACE_STORAGE" in apart.stderr
    nowhere = machine("nowhere", STYLESPACE_STORAGE="s3://other").run("rebuild", check=False)
    assert nowhere.returncode == 1


@pytest.mark.parametrize(
    ("wrong", "fix"),
    [
        ({"STYLESPACE_FETCH_PHOTO": "0"}, "Did you mean STYLESPACE_FETCH_PHOTOS?"),
        ({"STYLESPACE_FETCH_PHOTOS": "flase"}, "must be 1 or 0"),
        ({"STYLESPACE_URL": "shop.example.com"}, "must look like https://"),
        (
            {"STYLESPACE_URL": "https://a.example", "STYLESPACE_DEBUG": "1"},
            "Unset STYLESPACE_DEBUG",
        ),
        ({"DATABASE_URL": "postgres://127.0.0.1:port/shop"}, "must look like postgres://"),
        ({"DATABASE_URL": "postgres://127.0.0.1"}, "the database's name"),
        ({"DATABASE_URL": "postgres://127.0.0.1:1/shop?ssl=1"}, "no option “ssl”"),
        ({"STYLESPACE_STORAGE": "s3://bucket"}, "need one STYLESPACE_SECRET_KEY"),
        ({"REDIS_URL": "redis://127.0.0.1/x"}, "must look like redis://"),
        ({"STYLESPACE_PROXY": "nginx"}, "must be an IP address"),
        ({"STYLESPACE_TIME_ZONE": "Paris"}, "Europe/Paris"),
    ],
)
def test_a_wrong_setting_stops_start_up_with_the_fix(tmp_path, wrong, fix):
    done = RealShop(tmp_path, **wrong).run("serve", check=False)
    assert done.returncode == 1
    assert fix in done.stderr


def test_the_documented_deployment_is_clean_and_its_cookies_secure(tmp_path):
    documented = dict(
        line.split("=") for line in (ROOT / "deploy/stylespace.env").read_text().split()
    )
    with RealShop(tmp_path, STYLESPACE_URL=documented["STYLESPACE_URL"]) as shop:
        assert "no issues" in shop.run("check", "--deploy", "--fail-level", "WARNING").stdout
        shop.serve(workers=False)
        with urllib.request.urlopen(f"{shop.address}/sign-in/") as response:
            assert "Secure" in response.headers["Set-Cookie"]
            assert "max-age=31536000" in response.headers["Strict-Transport-Security"]
