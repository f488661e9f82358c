"""Fixtures that any test may use."""

import os
import shutil
import tempfile

import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from stylespace.core import people
from tests import processes, warm

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """On PostgreSQL, leaves out what would only be the same again, and the models."""
    if "TEST_DATABASE_URL" in os.environ:
        slow = {"new_page", "vision", "sentence_model", "site"}
        stored = [t for t in items if "db" in t.fixturenames or t.get_closest_marker("django_db")]
        items[:] = [t for t in stored if slow.isdisjoint(t.fixturenames)]


@pytest.fixture(scope="session", autouse=True)
def _warm_starts():
    processes.RealShop.starter = starter = warm.Starter()
    yield
    starter.process.communicate()


def need(program):
    if path := processes.find_program(program):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@pytest.fixture
def vision(settings, monkeypatch):
    """The real photo models, in this process and in any `real_shop` that is asked for after it."""
    models = {
        "PHOTO_MODEL": "facebook/dinov2-small",
        "DETECTOR_MODEL": "google/owlvit-base-patch32",
    }
    for name, source in models.items():
        setattr(settings, name, source)
        monkeypatch.setenv(f"STYLESPACE_{name}", source)


@pytest.fixture
def sentence_model(settings, monkeypatch):
    """The real sentence model, here and in any `real_shop` that is asked for after it."""
    settings.SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
    monkeypatch.setenv("STYLESPACE_SENTENCE_MODEL", settings.SENTENCE_MODEL)


@pytest.fixture
def sign_in(db):
    def signed_in(name, *roles):
        client = Client()
        client.person = people.invite(name, roles)
        client.force_login(client.person, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def admin(sign_in):
    return sign_in("admin", "admin")


@pytest.fixture
def stylist(sign_in):
    return sign_in("stylist", "stylist")


@pytest.fixture
def tagger(sign_in):
    return sign_in("tagger", "tagger")


@pytest.fixture(scope="session")
def empty_shop(tmp_path_factory):
    """Set up once, since migrating and the first jobs take seconds."""
    shop = processes.RealShop(tmp_path_factory.mktemp("empty"))
    shop.run("rebuild")
    return shop.folder / "data"


@pytest.fixture
def real_shop(tmp_path, empty_shop):
    shutil.copytree(empty_shop, tmp_path / "data")
    with processes.RealShop(tmp_path) as shop:
        yield shop


@pytest.fixture(scope="session")
def new_postgres_database():
    need("initdb")
    with tempfile.TemporaryDirectory() as folder, processes.postgres_server(folder) as new:
        yield new


@pytest.fixture
def redis_url():
    need("redis-server")
    with processes.redis_server(processes.free_port()) as url:
        yield url


@pytest.fixture(params=["embedded", "postgres-and-redis"])
def either_shop(request, real_shop):
    """A real shop on each kind of deployment. `serve` is all that is left to start."""
    if request.param != "embedded":
        real_shop.environment["DATABASE_URL"] = request.getfixturevalue("new_postgres_database")()
        real_shop.environment["REDIS_URL"] = request.getfixturevalue("redis_url")
        real_shop.start("worker")
    yield real_shop
    real_shop.stop()


@pytest.fixture
def new_page():
    """Opens pages, each with its own cookies. A script error or a blocked script fails the test."""
    from playwright.sync_api import expect, sync_playwright

    errors = []
    expect.set_options(timeout=20_000)

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def new(address):
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", note)
        page.goto(address)
        return page

    chromium = need("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=processes.CHROMIUM_FLAGS
        )
        yield new
        browser.close()
    assert not errors
