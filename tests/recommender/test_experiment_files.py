import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from tests.helpers import Api

OPTIONS = "--outcome value --metrics visits,likes --control-arm old".split()


def table(effect=0, bypass=0, count=400):
    random, new = np.random.default_rng(effect), np.arange(count) % 2
    visits, likes = random.normal(5 + effect * new), random.poisson(3, count)
    value = random.normal(3 * visits + likes + bypass * new)
    rows = zip(np.array(["old", "new"])[new], visits, likes, value, strict=True)
    return "arm,visits,likes,value\n" + "".join("{},{:.2f},{},{:.2f}\n".format(*r) for r in rows)


@pytest.fixture
def run(tmp_path):
    def command(history, experiment, *more):
        out, said, paths = io.StringIO(), io.StringIO(), (tmp_path / "h.csv", tmp_path / "e.csv")
        for path, text in zip(paths, (history, experiment), strict=True):
            path.write_text(text)
        call_command("experiment", *map(str, paths), *OPTIONS, *more, stdout=out, stderr=said)
        return [line.split(",") for line in out.getvalue().splitlines()], said.getvalue()

    return command


def test_a_planted_effect_is_found_however_the_file_is_saved(run):
    (header, expected, observed), said = run(table(), table(2))
    assert header == ["arm", "estimate", "effect", "standard_error"]
    assert expected[:2] == ["new", "surrogate"] and observed[:2] == ["new", "observed"]
    assert float(expected[2]) == pytest.approx(6, abs=1) and said.startswith("Validated")
    german = "Our trial\n\n" + table(2).replace(",", ";").replace(".", ",").replace("old", "Old")
    assert run(table(), german)[0] == [header, expected, observed]


def test_without_the_outcome_the_index_is_not_validated(run):
    rows, said = run(table(), table(2).replace("value", "other"))
    assert [row[1] for row in rows[1:]] == ["surrogate"] and said.startswith("Not validated")


@pytest.mark.parametrize(
    ("history", "experiment", "cause"),
    [
        (table() + "old,,1,2\n", table(), "h.csv: row 402, column “visits”: The number is missing"),
        (table(), table() + ",1,1,2\n", "e.csv: row 402, column “arm”: It is empty"),
        (table(count=4), table(), "too few rows: 4"),
        (table(), table() + "nwe,1,1,1\n", "“nwe” has too few rows"),
        (table(), table().replace("old", "a"), "control arm “old”. The arms are: a, new"),
        (table().replace("likes", "x"), table(), "“likes” is missing"),
        ("visits,likes,value\n" + "1,2,3\n2,2,4\n" * 5, table(), "“likes” is the same in every"),
        ("visits,likes,value\n" + "1,2,3\n2,4,4\n" * 5, table(), "collinear.*from “visits”"),
    ],
    ids=range(8),
)
def test_bad_files_are_refused_with_the_cause(run, history, experiment, cause):
    with pytest.raises(CommandError, match=cause):
        run(history, experiment)


def test_bad_rows_can_be_left_out(run):
    rows, said = run(table() + "old,,1,2\n", table(2), "--skip-invalid")
    assert rows == run(table(), table(2))[0] and "1 bad row" in said


def test_the_command_reports_a_contradiction_and_makes_no_shop(real_shop, tmp_path):
    (tmp_path / "h.csv").write_text(table())
    (tmp_path / "e.csv").write_text(table(2, bypass=-12))
    real_shop.environment["STYLESPACE_DATA"] = str(tmp_path / "none")
    done = real_shop.run("experiment", str(tmp_path / "h.csv"), str(tmp_path / "e.csv"), *OPTIONS)
    assert "wrong sign" in done.stderr and not (tmp_path / "none").exists()


def test_the_page_and_the_api_say_first_that_it_failed(stylist):
    def form():
        texts = {"history": table(), "experiment": table(2, bypass=-12)}
        sent = {key: SimpleUploadedFile("f.csv", text.encode()) for key, text in texts.items()}
        return sent | {"outcome": "value", "metrics": "visits, likes", "control_arm": "old"}

    page = stylist.post("/insights/experiments/files/", form()).text
    assert page.index("failed its back-test") < page.index("effect: not validated")
    report = Api("stylist").client.post("/api/v1/experiments/analysis/", form()).json()
    assert report["back_tests"][0]["verdict"] == "failed" and not report["validated"]


def test_the_command_warns_of_an_uneven_split(run):
    assert "uneven" not in run(table(), table(2))[1]
    lopsided = table(2).replace("new", "old", 100)
    assert "uneven: 300 in “old”, 100 in “new”" in run(table(), lopsided)[1]
