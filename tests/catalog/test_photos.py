import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.models import Photo, Product
from stylespace.core.images import digest_of
from tests.helpers import load, picture

pytestmark = pytest.mark.django_db


def cover(sku):
    return Product.objects.get(sku=sku).cover


def test_a_cell_may_list_photos_of_any_kind(tmp_path):
    forms = {"a, front.jpeg": "JPEG", "b.WEBP": "WEBP", "c.heic": "HEIF", "d.png": "PNG"}
    for name, form in forms.items():
        (tmp_path / name).write_bytes(picture(form=form))
    assert not load("products", f'sku,image\nA,"{", ".join(forms)}"\n', tmp_path).warned
    assert Photo.objects.exclude(digest="").count() == 4


def test_a_path_is_read_below_the_files_folder_and_again_when_it_changes(tmp_path):
    (tmp_path / "photos").mkdir()
    text = "sku,image\nA,photos\\a.jpg\n"
    for colour in ("red", "blue"):
        (tmp_path / "photos/a.jpg").write_bytes(picture(colour))
        assert load("products", text, tmp_path).unchanged == 0
        assert cover("A") == digest_of(picture(colour))
    assert load("products", text, tmp_path).unchanged == 1


def test_a_path_never_leaves_the_folder(tmp_path):
    (outside := tmp_path / "private.jpg").write_bytes(picture())
    (folder := tmp_path / "import").mkdir()
    (folder / "link.jpg").symlink_to(outside)
    report = load("products", f"sku,image\nA,../private.jpg\nB,{outside}\nC,link.jpg\n", folder)
    assert (report.new, report.warned) == (3, 3)
    assert all("leaves the folder" in photo.error for photo in Photo.objects.all())
    assert not Product.objects.exclude(cover="").exists()


def test_an_uploaded_file_names_no_paths(tmp_path):
    (tmp_path / "a.jpg").write_bytes(picture())
    report = load("products", f"sku,image\nA,{tmp_path}/a.jpg\nB,b.jpg\n")
    assert (["cannot name paths" in note for note in report.notes], report.warned) == ([True], 0)
    assert not cover("A")


def test_a_broken_photo_is_listed_and_fails_nothing(tmp_path):
    (tmp_path / "a.jpg").write_text("not a photo")
    assert load("products", "sku,image\nA,a.jpg\n", tmp_path).warned == 1
    assert load("products", "sku,image\nA,a.jpg\n", tmp_path).unchanged == 1
    assert Photo.objects.get().state == "failed"


def test_a_zip_is_matched_by_sku():
    load("products", "sku,image\nR1,photos/R1.jpg\nR1-2,\nS,\n")
    buffer = io.BytesIO()
    files = {
        "R1_back.png": "red",
        "R1.jpg": "blue",
        "x/r1-2.JPG": "green",
        "S/any.jpg": "pink",
        "Z.jpg": "tan",
    }
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("__MACOSX/._R1.jpg", "litter")
        for name, colour in files.items():
            archive.writestr(name, picture(colour))
    report = load("photos", buffer.getvalue())
    assert (report.new, [w.cause for w in report.warnings]) == (
        4,
        ["Z.jpg is passed over. Its name is no product's SKU."],
    )
    assert [cover(sku) for sku in ("R1", "R1-2", "S")] == [
        digest_of(picture(c)) for c in ("blue", "green", "pink")
    ]
    assert not Photo.objects.filter(state="failed").exists()
    assert load("photos", buffer.getvalue()).unchanged == 4


def test_uploads_and_the_chosen_main_photo_outlast_an_import(admin, tmp_path):
    (tmp_path / "a.jpg").write_bytes(picture("red"))
    load("products", "sku,image\nA,a.jpg\n", tmp_path)
    file = SimpleUploadedFile("new.jpg", picture("blue"))
    admin.post(f"/catalogue/{Product.objects.get().pk}/photos/", {"photos": file})
    admin.post(f"/catalogue/photos/{Photo.objects.get(source='').pk}/", {"action": "main"})
    load("products", "sku,title,image\nA,Cuff,a.jpg\n", tmp_path)
    assert cover("A") == digest_of(picture("blue"))
