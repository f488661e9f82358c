"""Fixtures that any test may use."""

import os
import shutil
import tempfile

import pytest
from django.conf import settings as django_settings
from django.test import Client
from filelock import FileLock
from hypothesis import HealthCheck, settings

from stylespace.core import people
from tests import processes, warm

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
os.nice(19)  # As low as the `long` worker, which the other tests would otherwise starve.
SLOW_FIXTURES = {"real_shop", "demo_shop", "machine", "new_page", "site"}
DEMO = ("demo", "--no-serve", "--products", 60, "--members", 30)


def pytest_collection_modifyitems(items):
    """On PostgreSQL, leaves out what would only be the same again, and the models."""
    # Files with real processes are the longest, and would keep one core busy alone at the end.
    longest = {t.path for t in items if SLOW_FIXTURES.intersection(t.fixturenames)}
    longest |= {test.path for test in items if "faults" in test.nodeid}
    items.sort(key=lambda test: (test.path not in longest, "stylespace" not in test.nodeid))
    if "TEST_DATABASE_URL" in os.environ:
        slow = {"new_page", "vision", "sentence_model", "site"}
        stored = [t for t in items if "db" in t.fixturenames or t.get_closest_marker("django_db")]
        wanted = (t for t in stored if not t.get_closest_marker("on_one_database"))
        items[:] = [t for t in wanted if slow.isdisjoint(t.fixturenames)]


@pytest.fixture(scope="session", autouse=True)
def _warm_starts():
    processes.RealShop.starter = starter = warm.Starter()
    yield
    starter.process.communicate()


@pytest.fixture(autouse=True)
def _no_old_snapshots():
    """Their rows are rolled back, and each later build would look through the files."""
    yield
    shutil.rmtree(django_settings.MEDIA_ROOT / "snapshots", ignore_errors=True)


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


def copy_of_shop(folder, tmp_path_factory, *command):
    """The command runs once for all the test processes, since it takes seconds."""
    base = tmp_path_factory.getbasetemp()
    made = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"made-by-{command[0]}"
    with FileLock(made.with_suffix(".lock")):
        if not made.exists():
            draft = processes.RealShop(tmp_path_factory.mktemp("draft"))
            draft.run(*command)
            (draft.folder / "data").rename(made)
    shutil.copytree(made, folder / "data")
    return processes.RealShop(folder)


@pytest.fixture
def real_shop(tmp_path, tmp_path_factory):
    with copy_of_shop(tmp_path, tmp_path_factory, "rebuild") as shop:
        yield shop


@pytest.fixture
def demo_shop(tmp_path, tmp_path_factory):
    with copy_of_shop(tmp_path / "demo", tmp_path_factory, *DEMO) as shop:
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


@pytest.fixture(params=["embedded", "postgres"])
def either_database(request, real_shop):
    if request.param == "postgres":
        real_shop.environment["DATABASE_URL"] = request.getfixturevalue("new_postgres_database")()
    return real_shop


@pytest.fixture
def either_shop(request, either_database):
    """On PostgreSQL, it has Redis and workers too. `serve` is all that is left to start."""
    if "DATABASE_URL" in either_database.environment:
        either_database.environment["REDIS_URL"] = request.getfixturevalue("redis_url")
        either_database.start("worker")
    yield either_database
    either_database.stop()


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
