"""Fetching, against servers of our own on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from catalog.models import Photo, Product
from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.fetching import fetch, is_public
from stylespace.core.jobs.running import finish_owed
from tests.helpers import load, picture


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        target = self.path.partition("?to=")[2] or ("/loop" if self.path == "/loop" else "")
        self.send_response(302 if target else 404 if self.path == "/gone.jpg" else 200)
        self.send_header("Location", target)
        self.end_headers()
        self.wfile.write(picture())

    def log_message(self, *_):
        pass


@contextmanager
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def listed(settings):
    with server() as running:
        settings.PHOTO_HOSTS = [running.url.removeprefix("http://")]
        yield running


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_never_contacted(host):
    with server() as private, pytest.raises(Refused, match="private address"):
        fetch(f"http://{host}:{private.server_port}/a.jpg")
    assert private.asked == []


def test_a_redirect_cannot_reach_one_either(listed):
    with server() as private, pytest.raises(Refused, match="private address"):
        fetch(f"{listed.url}/?to={private.url}/a.jpg")
    assert (len(listed.asked), private.asked) == (1, [])


def test_a_listed_host_is_fetched_through_its_redirects(listed):
    assert fetch(f"{listed.url}/?to=/a.jpg") == picture()


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/loop", "redirects"), ("/gone.jpg", "404"), ("/?to=file:///a.jpg", "Only http")],
)
def test_failures_name_their_cause(listed, path, cause):
    with pytest.raises(Refused, match=cause):
        fetch(listed.url + path)


def test_an_oversized_download_is_cut_off(listed, monkeypatch):
    monkeypatch.setattr(limits, "PHOTO_BYTES", 100)
    with pytest.raises(Refused, match="larger"):
        fetch(listed.url)


def test_wrapped_and_private_addresses_are_not_public():
    """Only classifies the text: nothing is contacted."""
    private = "10.0.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert is_public("1.2.3.4")


def test_a_job_fetches_photos_and_lists_those_that_fail(listed, settings, admin):
    settings.FETCH_PHOTOS = True
    load("products", f"sku,image\nA,{listed.url}/a.jpg\nB,{listed.url}/gone.jpg\n")
    assert listed.asked == []
    finish_owed()
    assert admin.get(f"/photos/tile/{Product.objects.get(sku='A').cover}.webp").status_code == 200
    assert "The server answered 404" in admin.get("/catalogue/photos/").text


def test_addresses_are_only_kept_when_fetching_is_off(listed, db):
    load("products", f"sku,image\nA,{listed.url}/a.jpg\n")
    finish_owed()
    assert (listed.asked, Photo.objects.get().state) == ([], "waiting")
