"""Uploaded art reaches the game as a picture that it loads, and shows as the browser did."""

import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from cards.library.pictures import JPEG, PNG, for_game, is_common_jpeg
from cards.models import Artwork, Card
from tests.forms import admin_url
from tests.samples import add_cards, card, edit, picture, upload_art

ROTATED = (Path(__file__).parent.parent / "files/rotated.jpg").read_bytes()
ARITHMETIC = picture(format="JPEG").replace(b"\xff\xc0", b"\xff\xc9", 1)


def saved(image, format="PNG", **options):
    image.save(out := io.BytesIO(), format, **options)
    return out.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


def described(content):
    image = opened(content)
    return image.format, image.mode, image.size, dict(image.getexif())


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (picture(), PNG),
        (saved(Image.new("RGBA", (4, 4))), PNG),
        (saved(Image.new("RGB", (4, 4), "red").quantize()), PNG),
        (picture(format="JPEG"), JPEG),
        (saved(Image.new("RGB", (4, 4)), "JPEG", progressive=True, exif=b"Exif\0\0damaged"), JPEG),
    ],
    ids=["rgb", "rgba", "palette", "jpeg", "progressive"],
)
def test_a_good_picture_passes_unchanged(content, content_type):
    assert for_game(content, content_type) == content


@pytest.mark.parametrize("orientation", range(2, 9))
def test_every_orientation_comes_out_upright(orientation):
    image, exif = Image.frombytes("RGB", (3, 2), bytes(range(18))), Image.Exif()
    exif[274] = orientation
    content = saved(image, exif=exif)
    upright = opened(for_game(content, PNG))
    assert (upright.tobytes(), dict(upright.getexif())) == (ImageOps.exif_transpose(opened(content)).tobytes(), {})


@pytest.mark.parametrize(
    ("content", "pixel"),
    [
        (saved(Image.new("L", (2, 2), 90)), (90, 90, 90)),
        (saved(Image.new("L", (2, 2), 90), transparency=90), (90, 90, 90, 0)),
        (saved(Image.new("LA", (2, 2), (90, 7))), (90, 90, 90, 7)),
        (saved(Image.new("1", (2, 2), 1)), (255, 255, 255)),
        (saved(Image.new("I;16", (2, 2), 90 << 8)), (90, 90, 90)),
        (saved(Image.new("I;16", (2, 2), 90 << 8), transparency=90 << 8), (90, 90, 90, 0)),
        (saved(Image.new("CMYK", (2, 2), (0, 255, 255, 0)), "JPEG", quality=100), (255, 0, 0)),
    ],
    ids=["grey", "grey keyed", "grey and alpha", "one bit", "16 bits", "16 bits keyed", "cmyk"],
)
def test_other_modes_become_rgb_or_rgba_of_the_same_look(content, pixel):
    assert opened(for_game(content, PNG)).getpixel((0, 0)) == pixel


def test_what_the_game_cannot_load_is_written_anew():
    assert for_game(picture()[:-12], PNG) == picture()
    assert (is_common_jpeg(ARITHMETIC), is_common_jpeg(for_game(ARITHMETIC, JPEG))) == (False, True)


def test_transparency_is_white_in_a_jpeg():
    assert opened(for_game(saved(Image.new("RGBA", (2, 2))), JPEG)).getpixel((0, 0)) == (255, 255, 255)


def test_an_export_follows_the_paths_ending_and_keeps_the_upload(admin_client, run, tmp_path):
    add_cards(card())
    upload_art("jab", ROTATED)
    with zipfile.ZipFile(io.BytesIO(admin_client.get(admin_url("export"), {"as": "zip"}).content)) as archive:
        assert described(archive.read("images/cards/jab.png")) == ("PNG", "RGB", (20, 40), {})
    edit("jab", texture_path="jab.JPG")
    assert run("cards", "export", "--assets", "assets").code == 0
    assert described((tmp_path / "assets/jab.JPG").read_bytes()) == ("JPEG", "RGB", (20, 40), {})
    assert run("cards", "export", "--assets", "assets", "--check").code == 0
    assert (bytes(Card.objects.get().artwork.content), Artwork.objects.count()) == (ROTATED, 3)


def test_an_old_release_keeps_its_bytes_and_a_new_one_is_converted(client, db, run, tmp_path, monkeypatch):
    add_cards(card())
    upload_art("jab", ROTATED)
    with monkeypatch.context() as without_converting:
        without_converting.setattr("cards.library.pictures.for_game", lambda content, content_type: content)
        run("cards", "release", "old")
    run("cards", "release", "new")
    for name, size in (("old", (40, 20)), ("new", (20, 40))):
        with zipfile.ZipFile(io.BytesIO(client.get(f"/api/v1/releases/{name}/assets.zip").content)) as archive:
            content = archive.read("images/cards/jab.png")
        assert run("cards", "export", "--release", name, "--assets", "assets").code == 0
        assert (tmp_path / "assets/images/cards/jab.png").read_bytes() == content
        assert (opened(content).size, content == ROTATED) == (size, name == "old")


def test_a_stored_picture_that_cannot_be_read_is_refused_by_its_card(db, run):
    add_cards(card())
    edit("jab", artwork=Artwork.objects.create(sha256="0" * 64, content_type=PNG, content=b"junk"))
    assert "card jab: its picture cannot be read" in run("cards", "export", "--assets", "assets").err


def test_a_browser_gets_a_jpeg_that_it_can_show(admin_client):
    add_cards(card())
    upload_art("jab", ARITHMETIC)
    assert is_common_jpeg(admin_client.get(f"/art/uploads/{Card.objects.get().artwork_id}").content)
