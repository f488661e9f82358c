"""Backing up, restoring and upgrading, with the real commands."""

import csv
import io
import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.processes import ROOT, RealShop, eventually

STORED = sorted(Path(__file__).with_name("stored").glob("*/shop.zip"))
EXPORTS = f"""
import json, sys
sys.path.append({str(ROOT)!r})
from tests.helpers import EXPORTS, export_text
from stylespace.core.errors import Refused
def text(kind):
    try:
        return export_text(kind)
    except Refused as refusal:  # It needs a model.
        return str(refusal)
print(json.dumps({{kind: text(kind) for kind in EXPORTS}}))
"""
WRITER = """
from django.db import transaction
from recommender.models import Member
for n in range(10**6):
    with transaction.atomic():
        member = Member.objects.create(code=f"w{n}")
        member.events.create(product_id=1, kind=1, at="2026-01-01T00:00Z")
"""


def exports(shop):
    return json.loads(shop.python(EXPORTS))


@pytest.fixture
def shop(real_shop):
    real_shop.load("products", "sku,title\nA,First\n")
    real_shop.run("backup", "shop.zip")
    return real_shop


def test_a_shop_moves_to_postgresql_and_back_with_identical_exports(
    demo_shop, tmp_path, new_postgres_database
):
    first, last = demo_shop, RealShop(tmp_path / "last")
    second = RealShop(tmp_path / "second", DATABASE_URL=new_postgres_database())
    token = first.run("token", "site", "--role", "admin").stdout.strip()
    first.python(
        "from recommender.models import Member as M; M.objects.create(code='gone').delete()"
    )
    expected = exports(first)
    assert len(expected["votes"]) > 10_000
    for source, target in ((first, second), (second, last)):
        source.run("backup", tmp_path / "shop.zip")
        target.run("restore", tmp_path / "shop.zip")
        assert exports(target) == expected
    second.load("products", "sku,tags\nnew,Shape: Blob\n")
    add = "from recommender.models import Member as M; print(M.objects.create(code='x').pk)"
    assert second.python(add) == last.python(add) == first.python(add)
    with last:
        last.serve(workers=False)
        cover = json.loads(last.get("/api/v1/products/", token))["results"][0]["cover"]
        assert last.get(f"/api/v1/photos/tile/{cover}.webp", token)[8:12] == b"WEBP"


def test_a_backup_is_one_moment_while_someone_writes(either_database, tmp_path):
    either_database.load("products", "sku\nA\n")
    writer = either_database.start("shell", "--verbosity=0", "--command", WRITER)
    eventually(lambda: either_database.export("members"))
    either_database.run("backup", "shop.zip")
    assert writer.poll() is None
    writer.kill()
    restored = RealShop(tmp_path / "restored")
    restored.run("restore", either_database.folder / "shop.zip")
    assert 0 < len(restored.export("members")) == len(restored.export("events"))


def test_a_shop_in_use_is_replaced_only_when_told_and_is_kept(either_database):
    either_database.load("products", "sku\nA\n")
    either_database.run("backup", "shop.zip")
    either_database.load("products", "sku\nB\n")
    assert "--replace" in either_database.run("restore", "shop.zip", check=False).stderr
    data = (either_database.folder / "shop.zip").read_bytes()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        at = archive.getinfo("tables/catalog_variant.jsonl").header_offset + 90
    for damaged in (data[: len(data) // 2], data[:at] + b"????" + data[at + 4 :], b"sku\nA\n"):
        (either_database.folder / "bad.zip").write_bytes(damaged)
        assert (
            "damaged" in either_database.run("restore", "bad.zip", "--replace", check=False).stderr
        )
    assert not list(either_database.folder.glob("data/backups/*"))
    assert len(either_database.export("products")) == 2
    either_database.run("restore", "shop.zip", "--replace")
    assert len(either_database.export("products")) == 1
    either_database.run(
        "restore", max((either_database.folder / "data/backups").iterdir()), "--replace"
    )
    assert len(either_database.export("products")) == 2


def test_a_damaged_database_is_named_and_can_be_restored_over(shop):
    (shop.folder / "data/shop.sqlite3").write_bytes(b"not a database" * 1000)
    assert "restore" in shop.run("export", "products", check=False).stderr
    shop.run("restore", "shop.zip", "--replace")
    assert shop.export("products")[0]["title"] == "First"


def test_a_backup_overwrites_no_other_file(shop):
    assert "not a Stylespace backup" in shop.run("backup", "file.csv", check=False).stderr
    assert "could not be written" in shop.run("backup", "no/such/shop.zip", check=False).stderr
    assert (shop.folder / "shop.zip").stat().st_mode & 0o077 == 0


def test_a_wrong_folder_does_not_cost_the_last_backup(shop, new_postgres_database):
    def refusal():
        before = (shop.folder / "shop.zip").read_bytes()
        said = shop.run("backup", "shop.zip", check=False).stderr
        assert (shop.folder / "shop.zip").read_bytes() == before
        return said

    shop.environment["STYLESPACE_DATA"] += "-mistyped"
    assert "no shop to back up" in refusal()
    shop.environment["DATABASE_URL"] = new_postgres_database()
    shop.rows("CREATE TABLE auth_of_another_program AS SELECT 1")
    shop.run("restore", "shop.zip")
    assert shop.rows("SELECT * FROM auth_of_another_program") == [(1,)]
    shop.run("export", "products")
    shop.environment["STYLESPACE_DATA"] += "-again"
    assert "kept somewhere else" in refusal()


def test_nothing_is_restored_under_a_running_server(shop):
    server = shop.serve(workers=False)
    assert "is running" in shop.run("restore", "shop.zip", "--replace", check=False).stderr
    server.kill()
    server.wait()
    shop.run("restore", "shop.zip", "--replace")


def test_what_a_killed_backup_or_restore_left_is_cleared(shop):
    dead, live, restore = drafts = [
        shop.folder / name / "draft" for name in (".backup-a", ".backup-b", "data/.restore-a")
    ]
    for draft in drafts:
        draft.parent.mkdir()
        draft.touch()
    os.utime(dead, (0, 0))
    shop.run("backup", "shop.zip")
    shop.run("restore", "shop.zip", "--replace")
    assert [draft.parent.exists() for draft in (dead, live, restore)] == [False, True, False]


def test_the_database_is_copied_before_it_is_migrated(shop):
    shop.run("migrate", "tagging", "0001")
    assert "before-upgrade" in shop.run("export", "products").stderr
    [copy] = (shop.folder / "data/backups").iterdir()
    with closing(sqlite3.connect(copy)) as database:
        applied = database.execute("SELECT name FROM django_migrations WHERE app = 'tagging'")
        assert applied.fetchall() == [("0001_initial",)]
        assert database.execute("SELECT title FROM catalog_product").fetchall() == [("First",)]


def test_a_later_releases_shop_is_left_alone(shop):
    with closing(sqlite3.connect(shop.folder / "data/shop.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'core', '9999_x', '2030-01-01')"
        )
    assert "later release" in shop.run("rebuild", check=False).stderr
    assert "later release" in shop.run("restore", "shop.zip", "--replace", check=False).stderr


@pytest.mark.parametrize("backup", STORED, ids=lambda path: path.parent.name)
def test_each_releases_shop_opens_whole(backup, real_shop):
    """Later releases may add columns to an export, but must keep every row and cell."""
    real_shop.run("restore", backup)
    real_shop.run("backup", "again.zip")
    with zipfile.ZipFile(backup) as first, zipfile.ZipFile(real_shop.folder / "again.zip") as again:
        then, now = (json.loads(z.read("stylespace-backup.json"))["rows"] for z in (first, again))
        assert not {table for table in then if now[table] < then[table]}
        for name in (name for name in first.namelist() if name.startswith("files/")):
            assert again.read(name) == first.read(name)
    real_shop.run("rebuild")
    now = exports(real_shop)
    with zipfile.ZipFile(backup.with_name("exports.zip")) as stored:
        for name in stored.namelist():
            then = list(csv.DictReader(io.StringIO(stored.read(name).decode(), newline="")))
            rows = csv.DictReader(io.StringIO(now[name.removesuffix(".csv")], newline=""))
            assert [{column: row[column] for column in then[0]} for row in rows] == then, name
    assert len(now["recommendations"].splitlines()) > 20
