import stat
import subprocess
import sys
import sysconfig
import urllib.request
from http.cookiejar import CookieJar
from pathlib import Path

from tests.conftest import DEMO
from tests.processes import ROOT, RealShop


def test_a_bad_row_is_named_and_nothing_is_written(real_shop):
    (real_shop.folder / "shop.csv").write_text("sku,price\nA,5\nB,cheap\n")
    done = real_shop.run("import", "products", "shop.csv", check=False)
    assert done.returncode == 1
    assert "shop.csv: row 3, column “price”: “cheap” is not a number" in done.stderr
    real_shop.run("import", "products", "shop.csv", "--skip-invalid", "--dry-run")
    assert real_shop.export("products") == []
    real_shop.run("import", "products", "shop.csv", "--skip-invalid")
    assert [row["sku"] for row in real_shop.export("products")] == ["A"]


def test_only_and_top_cut_an_export_down(real_shop):
    real_shop.load("products", "sku\nA\nB\nC\n")
    real_shop.load("members", "member\nm1\nm2\n")
    (real_shop.folder / "only.txt").write_text("\ufeffm2\r\n\r\n")
    rows = real_shop.export("recommendations", "--only", "only.txt", "--top", "2")
    assert [(row["member"], row["rank"]) for row in rows] == [("m2", "1"), ("m2", "2")]


def test_a_new_folder_is_closed_to_other_users(tmp_path):
    RealShop(tmp_path).run("export", "products")
    data = tmp_path / "data"
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [data, *data.iterdir()]} == {0}


def test_a_wrong_setting_is_named(real_shop):
    real_shop.environment["REDIS_URL"] = "localhost"
    assert "REDIS_URL must look like" in real_shop.run("rebuild", check=False).stderr


def test_the_demo_leaves_a_real_shop_alone(real_shop):
    real_shop.load("products", "sku\nA\n")
    assert "holds real data" in real_shop.run("demo", "--no-serve", check=False).stderr
    assert len(real_shop.export("products")) == 1


def test_the_same_seed_makes_the_same_demo(demo_shop, real_shop):
    real_shop.starter = None  # Two forks would share one order of sets.
    real_shop.run(*DEMO)
    assert real_shop.export("tags") == demo_shop.export("tags") != []
    assert len(real_shop.export("recommendations")) > 200


def test_the_wheel_serves_the_demo_outside_the_checkout(tmp_path):
    def run(*command):
        subprocess.run(command, check=True, capture_output=True)

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        *tmp_path.glob("*.whl"),
    )
    # A path in a .pth file lends the dependencies, but not the editable install beside them.
    site = next(Path(tmp_path / "env/lib").glob("*/site-packages"))
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    with RealShop(tmp_path / "shop", [tmp_path / "env/bin/stylespace"]) as shop:
        assert shop.python("import catalog; print(catalog.__file__)").startswith(str(site))
        link = shop.serve("demo", "--products", 20, "--members", 3).stdout.readline().split()[1]
        browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))
        assert "made up" in browser.open(link).read().decode()
        assert b"--accent" in browser.open(f"{shop.address}/static/css/base.css").read()
