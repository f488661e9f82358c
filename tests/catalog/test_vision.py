import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from PIL import Image
from safetensors.numpy import save_file

from catalog.models import Encoding
from catalog.vision import colours, encoded, encoding, foreground
from stylespace.core import images
from stylespace.core.jobs import running
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import KINDS
from stylespace.core.models import Job
from tests.catalog.pictures import drawn, give, jpeg
from tests.helpers import load


def colours_of(photo):
    return colours.describe(foreground.find(photo))


@pytest.mark.parametrize("ground", ["white", "#d8d0c0", "black", "#3060b0"])
def test_colours_come_from_the_piece_and_not_its_background(ground):
    red = colours_of(drawn("ring", "#c02830", ground=ground))
    assert red @ colours_of(drawn("bar", "#c02830")) > 0.9
    assert red @ colours_of(drawn("ring", "#30904f", ground=ground)) < 0.4
    assert colours.NAMES[colours.main(red[None])[0]] == "red"


def test_a_piece_is_found_on_a_plain_and_on_a_busy_background():
    assert foreground.find(drawn("bar", "red")).box == pytest.approx(
        (0.4, 0.17, 0.6, 0.83), abs=0.02
    )
    greys = np.random.default_rng(0).integers(0, 256, (20, 20), np.uint8)
    busy = Image.fromarray(greys).resize((300, 300), Image.Resampling.NEAREST).convert("RGB")
    busy.paste("red", (90, 150, 210, 240))
    assert foreground.find(busy).box == pytest.approx((0.3, 0.5, 0.7, 0.8), abs=0.02)


@pytest.mark.parametrize("size", [(1, 1), (1, 2000), (2000, 1), (3, 7), (2400, 9)])
@pytest.mark.parametrize("levels", [1, 256])
def test_any_size_of_photo_is_described(size, levels):
    photo = Image.fromarray(np.random.default_rng(0).integers(0, levels, (*size, 3), np.uint8))
    piece = foreground.find(photo)
    assert piece.cut_from(photo, 140).size == (140, 140)
    assert piece.frame().shape == (encoded.FRAME,) and np.isfinite(piece.frame()).all()
    assert colours.describe(piece).shape == (encoded.COLOURS,)
    assert np.linalg.norm(colours.describe(piece)) == pytest.approx(1, abs=1e-3)


@pytest.fixture
def pieces(db):
    load("products", "sku\na\nb\nc\ntwin\nbare\n")
    looks = {"a": ("ring", "gold"), "b": ("ring", "red"), "c": ("bar", "blue")}
    return {sku: give(sku, drawn(*look)) for sku, look in (looks | {"twin": looks["a"]}).items()}


@pytest.fixture
def seen(vision, monkeypatch):
    """The number of photos in each call of the real model."""
    from catalog.vision import encoder

    sizes, describe = [], encoder.describe
    monkeypatch.setattr(encoder, "describe", lambda f, p: sizes.append(len(p)) or describe(f, p))
    return sizes


def encode():
    running.finish_owed(only=["encoding"])
    return encoded.current()


def test_each_photo_is_encoded_once_by_its_hash(pieces, seen):
    photos = encode()
    a, b, c, twin = (photos.vectors[piece.pk] for piece in pieces.values())
    assert (a == twin).all() and a @ b > a @ c
    assert np.linalg.norm(a) == pytest.approx(1, abs=1e-2)
    assert photos.has.sum() == 4 and encoded.notice() == ""
    bare = give("bare", drawn("bar", "blue"))
    assert "being read" in encoded.notice()
    assert encode().has[bare.pk] and seen == [3]


def test_encoding_shows_progress_and_resumes(pieces, seen, monkeypatch):
    monkeypatch.setattr(encoding, "SLICE", 2)
    monkeypatch.setattr(encoding, "STEP", 1)
    assert running.run("encoding").outcome == "1 of 3 photos to go."
    assert encoded.notice() == "New photos are being read: 2 of 3 so far."
    assert encode().has.sum() == 4 and seen == [1, 1, 1]


def test_another_model_encodes_everything_again(pieces, seen, settings):
    encode()
    settings.PHOTO_MODEL = str(encoding.MODEL.folder())
    assert encode().has.sum() == 4 and seen == [3, 3]
    assert set(Encoding.objects.values_list("model", flat=True)) == {settings.PHOTO_MODEL}


def test_a_lost_file_holds_up_nothing_and_is_encoded_once_it_is_back(pieces, seen):
    lost = pieces["c"]
    default_storage.delete(f"photos/{lost.cover[:2]}/{lost.cover}.jpg")
    assert encode().has.sum() == 3 and not encoding.waiting()
    images.store(jpeg(drawn("bar", "blue")))
    want("encoding")
    assert encode().has[lost.pk] and seen == [2, 1]


@pytest.mark.parametrize(
    ("files", "cause"), [((), "lacks"), (encoding.MODEL.files, "cannot be read")]
)
def test_rebuild_succeeds_without_its_model(pieces, settings, tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("damaged")
    settings.PHOTO_MODEL = str(tmp_path)
    call_command("rebuild")
    assert cause in encoded.notice()
    assert [job.name for job in running.owed()] == ["encoding"]


def test_a_model_of_another_kind_is_refused_and_not_filled_with_random_weights(
    pieces, vision, settings, tmp_path
):
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "num_attention_heads": 1}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "vit"} | sizes))
    save_file({"other": np.zeros(1, np.float32)}, tmp_path / "model.safetensors")
    settings.PHOTO_MODEL = str(tmp_path)
    assert not encode().has.any()
    assert "not of the right kind" in encoded.notice()


def test_a_job_is_owed_again_when_its_setup_changes(db, monkeypatch):
    runs = []
    for setup in ("one", "one", "two", "two"):
        kind = replace(encoding.JOB, work=lambda progress: "", setup=lambda own=setup: own)
        monkeypatch.setitem(KINDS, "encoding", kind)
        running.finish_owed(only=["encoding"])
        runs.append(Job.objects.get(name="encoding").runs)
    assert runs == [1, 1, 2, 2]
