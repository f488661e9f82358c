"""Faults that strike real processes mid-work. The tests share two shops, and leave them working."""

import os
import resource
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from redis import Redis
from urllib3.exceptions import HTTPError

from tests import processes
from tests.conftest import need
from tests.helpers import picture
from tests.processes import eventually, hung
from tests.stylespace.faults.rig import Rig, numbers

PAGES = ("/health/", "/", "/catalogue/", "/members/1/", "/api/v1/members/her/recommendations/")
STYLES = "SELECT file FROM recommender_stage WHERE name = 'style-space' ORDER BY id"


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("embedded")) as shop:
        shop.open()
        yield shop


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """On a PostgreSQL, a Redis and a bucket that no other test uses."""
    need("initdb"), need("redis-server")
    with ExitStack() as stack:
        enter = stack.enter_context
        shop = Rig(tmp_path_factory.mktemp("servers"))
        shop.database = enter(processes.postgres_server(enter(tempfile.TemporaryDirectory())))
        port = processes.free_port()
        shop.start_redis = lambda: enter(
            processes.redis_server(port, lambda process: setattr(shop, "redis", process))
        )
        shop.environment |= enter(processes.s3_server(lambda it: setattr(shop, "bucket", it)))
        shop.environment |= {"DATABASE_URL": shop.database(), "REDIS_URL": shop.start_redis()}
        enter(shop).open()
        yield shop


@pytest.fixture
def shop(request):
    shop = request.getfixturevalue(request.param)
    shop.log.clear()
    yield shop
    shop.settle()
    assert "Traceback" not in "".join(shop.log), "".join(shop.log)


def on(*kinds):
    return pytest.mark.parametrize("shop", kinds, indirect=True)


def assert_pages_answer(shop):
    assert {page: shop.ask("GET", page).status for page in PAGES} == dict.fromkeys(PAGES, 200)


def assert_turned_away(response):
    assert (response.status, response.headers["Retry-After"]) == (503, "5")
    if response.headers["Content-Type"] == "application/json":
        assert "Try again" in response.json()["detail"]
    else:
        assert b"<h1>Back in a moment</h1>" in response.data


@contextmanager
def half_an_import(shop):
    """Within it, one chunk of three is committed and the next is being written."""
    pk, start = shop.upload(1_100)
    shop.await_import(pk, "checked")
    products = f"catalog_product WHERE sku LIKE '{start}%'"
    with shop.stalling("INSERT ON catalog_product", f"NEW.sku = '{start}700'") as stalled:
        shop.api("POST", f"imports/{pk}/confirm/", {})
        stalled(lambda: shop.count(products))
        yield
        assert shop.count(products) == 500


def finished_import(shop):
    """The variants and the tags of the newest import's products, once it is done."""
    shop.await_import(shop.sql("SELECT max(id) FROM core_import")[0], "done")
    last = "SELECT id FROM catalog_product ORDER BY id DESC LIMIT 1100"
    return [shop.count(f"catalog_{t} WHERE product_id IN ({last})") for t in ("variant", "tag")]


def kill_the_server_during(shop, path, body, *write):
    with ThreadPoolExecutor() as pool, shop.stalling(*write) as stalled:
        reply = pool.submit(shop.api, "POST", path, body)
        stalled()
        shop.kill("server")
        assert isinstance(reply.exception(), HTTPError)
    shop.revive("server")
    if not shop.postgres:
        shop.skip_the_wait()


@pytest.mark.parametrize(
    ("shop", "victim"), [("embedded", "server"), ("servers", "slow")], indirect=["shop"]
)
def test_a_killed_import_goes_on_from_its_last_chunk(shop, victim):
    with half_an_import(shop):
        assert shop.ask("GET", "/catalogue/").status == 200
        shop.kill(victim)
    shop.skip_the_wait()
    shop.revive(victim)
    assert finished_import(shop) == [1_100, 1_100]


@on("embedded")
def test_a_worker_finishes_what_a_killed_import_command_began(shop):
    rows = "".join(f"command-{n},Finish: f{n % 3}\n" for n in range(1_100))
    (shop.folder / "new.csv").write_text(f"sku,tags\n{rows}")
    products = "catalog_product WHERE sku LIKE 'command-%'"
    with shop.stalling("INSERT ON catalog_product", "NEW.sku = 'command-700'") as stalled:
        command = shop.start("import", "products", "new.csv")
        stalled(lambda: shop.count(products))
        command.kill()
        assert shop.count(products) == 500
    shop.skip_the_wait()
    assert finished_import(shop) == [1_100, 1_100]


@on("embedded")
def test_a_killed_rebuild_leaves_the_last_snapshot_serving_and_is_done_again(shop):
    added = f"(SELECT count(*) FROM catalog_product) > {shop.count('catalog_product')}"
    publishing = f"NEW.name = 'style-space' AND {added}"
    with shop.stalling("INSERT ON recommender_stage", publishing) as stalled:
        rebuilt = shop.add_twin()
        stalled(lambda: shop.count("core_job WHERE name = 'style-space' AND lease != ''"))
        before = shop.sql(STYLES)
        shop.kill("quick")
    assert shop.sql(STYLES) == before
    assert shop.api("GET", "products/p0/similar/?by=tags")[0]["score"] > 0
    assert not rebuilt()
    shop.skip_the_wait()
    shop.revive("quick")
    eventually(rebuilt)


@on("embedded")
def test_a_merge_is_whole_or_absent_whichever_process_is_killed(shop):
    gone, kept = (shop.sql(f"SELECT id FROM catalog_value WHERE name = 'm{n}'")[0] for n in (6, 0))
    path = "attributes/1/restructure/"
    merge = {"action": "merge", "values": [gone], "to": kept}

    def state():
        tags = [shop.count(f"catalog_tag WHERE value_id = {pk}") for pk in (gone, kept)]
        return *tags, shop.count("catalog_change WHERE description LIKE 'Merged%'")

    kill_the_server_during(shop, path, merge, "INSERT ON catalog_unsettled")
    assert state() == (300, 300, 0)
    assert not shop.count("catalog_value WHERE merged_into_id IS NOT NULL")
    with shop.stalling("DELETE ON catalog_unsettled") as stalled:
        shop.api("POST", path, merge)
        stalled(lambda: shop.count("core_job WHERE name = 'tags' AND lease != ''"))
        shop.kill("quick")
    assert 0 < state()[0] < 300
    shop.skip_the_wait()
    shop.revive("quick")
    eventually(lambda: state() == (0, 600, 1))


@on("embedded", "servers")
def test_a_vote_counts_once_whichever_process_is_killed(shop):
    told, cut_off, path = shop.ballot(), shop.ballot(), "tagging/ballots/"
    shop.api("POST", path, told)
    asking = "NEW.name = 'consensus' AND NEW.wanted > OLD.wanted"  # A vote's last write.
    shop.settle()
    kill_the_server_during(shop, path, cut_off, "UPDATE ON core_job", asking)
    assert (shop.votes_of(told), shop.votes_of(cut_off)) == (2, 0)
    ending = "NEW.name = 'consensus' AND NEW.built > OLD.built"
    with shop.stalling("UPDATE ON core_job", ending) as stalled:
        assert [shop.api("POST", path, sent)["counted"] for sent in (told, cut_off)] == [0, 1]
        stalled(lambda: shop.count("core_job WHERE name = 'consensus' AND lease != ''"))
        shop.kill("slow")
    assert shop.owes("consensus")
    shop.skip_the_wait()
    shop.revive("slow")
    shop.settle()
    assert (shop.votes_of(told), shop.votes_of(cut_off)) == (2, 2)


@on("servers")
def test_a_file_that_kills_its_worker_every_time_lets_the_next_one_by(shop):
    deadly, start = shop.upload(3)
    shop.await_import(deadly, "checked")
    for attempt in range(3):
        with shop.stalling("INSERT ON catalog_product", f"NEW.sku = '{start}1'") as stalled:
            shop.revive("slow") if attempt else shop.api("POST", f"imports/{deadly}/confirm/", {})
            stalled()
            shop.kill("slow")
        shop.skip_the_wait()
    shop.revive("slow")
    shop.await_import(shop.upload(3)[0], "checked")
    assert "died 3 times" in shop.api("GET", f"imports/{deadly}/")["error"]
    shop.api("POST", f"imports/{deadly}/resume/")
    shop.await_import(deadly, "done")


@contextmanager
def stopped(shop):
    shop.redis.kill()
    yield
    shop.start_redis()


@contextmanager
def frozen(shop):
    with hung(shop.redis):
        yield


@contextmanager
def flushed(shop):
    """Over and over, so that it does catch a message on its way."""
    flush = "for n = 1, 50 do redis.call('FLUSHALL') end"
    with Redis.from_url(shop.environment["REDIS_URL"]) as redis, ThreadPoolExecutor() as pool:
        over = []
        flushing = pool.submit(eventually, lambda: redis.eval(flush, 0) or over, pause=0.01)
        try:
            yield
        finally:
            over.append(True)
        flushing.result()


@on("servers")
@pytest.mark.parametrize("fault", [flushed, frozen, stopped])
def test_work_goes_on_whatever_becomes_of_redis(shop, fault):
    first = shop.add_twin()
    with fault(shop):
        pk, second = shop.upload(3)[0], shop.add_twin()
        assert_pages_answer(shop)
        shop.await_import(pk, "checked")
        eventually(lambda: first() and second())
        assert fault is flushed or "Could not reach the broker" in "".join(shop.log)
    with Redis.from_url(shop.environment["REDIS_URL"]) as redis:
        eventually(lambda: redis.info()["blocked_clients"] == 2)  # Both workers listen again.
    eventually(shop.add_twin())


@on("servers")
def test_a_database_that_crashes_mid_import_costs_nothing_but_time(shop):
    told, turned_away = shop.ballot(), shop.ballot()
    shop.api("POST", "tagging/ballots/", told)
    running = shop.workers()
    with half_an_import(shop), shop.database.crashed():
        assert shop.ask("GET", "/health/").status == 503
        for page in PAGES[1:]:
            assert_turned_away(shop.ask("GET", page))
        assert_turned_away(shop.ask("POST", "/api/v1/tagging/ballots/", turned_away))
    assert_pages_answer(shop)
    assert finished_import(shop) == [1_100, 1_100]  # Here the lease runs out by itself.
    assert (shop.votes_of(told), shop.votes_of(turned_away)) == (2, 0)
    assert shop.workers() == running


def add_photo(shop):
    form = {"photo": ("a.png", picture((next(numbers), 0, 0), "PNG"))}
    return shop.ask("POST", "/api/v1/products/p0/photos/", fields=form)


def newest_photo(shop):
    digest = shop.sql("SELECT digest FROM catalog_photo ORDER BY id")[-1]
    return f"/photos/tile/{digest}.webp"


@on("servers")
def test_pages_answer_while_the_bucket_hangs(shop):
    assert add_photo(shop).status == 204
    photo, photos = newest_photo(shop), shop.count("catalog_photo")
    assert_pages_answer(shop)
    with hung(shop.bucket), ThreadPoolExecutor(12) as pool:
        rebuilt = shop.add_twin()
        for response in pool.map(shop.ask, ["GET"] * 24, [photo] * 24):
            assert_turned_away(response)
        assert_turned_away(add_photo(shop))
        assert_pages_answer(shop)
        eventually(lambda: shop.count("core_job WHERE error LIKE '%file storage%'"))
    eventually(lambda: shop.ask("GET", photo).status == 200)
    eventually(lambda: not shop.owes("style-space") and rebuilt())
    assert shop.count("catalog_photo") == photos


@contextmanager
def no_file_past(size, pids):
    """To these processes the disk is full: a write past that many bytes of any file fails."""
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    try:
        yield
    finally:
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@on("embedded")
def test_a_full_disk_turns_writes_away_and_work_goes_on_once_there_is_room(shop):
    told, turned_away, (pk, start) = shop.ballot(), shop.ballot(), shop.upload(2_600)
    products = f"catalog_product WHERE sku LIKE '{start}%'"
    shop.api("POST", "tagging/ballots/", told)
    assert add_photo(shop).status == 204
    shop.await_import(pk, "checked")
    shop.api("POST", "jobs/outcomes/run/", {})  # Wakes the long queue's worker.
    pids = [*eventually(lambda: len(shop.workers()) == 3 and shop.workers()), shop.server.pid]
    shop.api("POST", f"imports/{pk}/confirm/", {})
    eventually(lambda: shop.count(products), pause=0.01)
    with no_file_past(10, pids):
        assert_turned_away(shop.ask("POST", "/api/v1/tagging/ballots/", turned_away))
        assert_turned_away(add_photo(shop))
        assert_pages_answer(shop)
        assert shop.ask("GET", newest_photo(shop)).data[8:12] == b"WEBP"
        eventually(lambda: any("has to wait" in line for line in shop.log))
        assert shop.count(products) in range(500, 2_600, 500)
        shop.skip_the_wait()
    shop.await_import(pk, "done")
    assert (shop.count(products), shop.votes_of(told), shop.votes_of(turned_away)) == (2_600, 2, 0)
    assert not list(shop.folder.rglob("*.part"))


@on("embedded")
def test_damaged_snapshots_are_built_again_and_left_over_files_cleared(shop):
    files = shop.folder / "data/files"
    left = [files / name for name in ("snapshots/a.npz", "imports/b", "photos/c.jpg.1.part")]
    young, (waiting, _) = files / "imports/d", shop.upload(3)
    for path in (*left, young):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    for path in {*files.rglob("*")} - {young}:
        os.utime(path, (0, 0))
    for _ in range(2):  # The server must have read neither of the two that are kept.
        rebuilt = shop.add_twin()
        shop.settle()
    hold = "UPDATE core_job SET lease = 'test', lease_until = '2999-01-01 00:00:00'"
    eventually(lambda: shop.sql(f"{hold} WHERE name = 'style-space' AND lease = '' RETURNING 1"))
    older, newer = (files / name for name in shop.sql(STYLES))
    older.write_bytes(older.read_bytes()[:1_000])
    newer.write_bytes(newer.read_bytes().replace(b"vectors", b"vectorz"))
    assert not rebuilt()
    assert_pages_answer(shop)
    shop.skip_the_wait()
    eventually(rebuilt)
    shop.api("POST", "jobs/tidying/run/")
    eventually(lambda: not any(path.exists() for path in (*left, older, newer)))
    assert young.exists()
    shop.await_import(waiting, "checked")
    shop.api("POST", f"imports/{waiting}/confirm/", {})
    shop.await_import(waiting, "done")
