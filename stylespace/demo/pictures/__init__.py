"""Draws a product picture of a made-up piece from its tags."""

from PIL import Image, ImageFilter

from stylespace.demo.pictures import circlets, earrings, necklaces
from stylespace.demo.pictures.bench import SIZE, Bench
from stylespace.demo.pieces import Piece
from stylespace.demo.pieces.assortment import TYPE_ATTRIBUTES

GROUND = (246, 242, 236)
_SHADOW = (188, 175, 160)
_STONE_FAMILIES = {
    **dict.fromkeys(("Clear", "White"), "Pale"),
    **dict.fromkeys(("Black", "Brown"), "Dark"),
    **dict.fromkeys(("Green", "Teal", "Blue"), "Cool"),
    **dict.fromkeys(("Red", "Orange", "Yellow", "Pink", "Purple"), "Warm"),
}


def _brooch(bench: Bench) -> None:
    bench.loop(320 + 320j, 250, 12, 4, angle=-20)
    bench.bead(555 + 234j, 15)
    bench.ornament(320 + (270j if bench.trim == "Fringe" else 320j), 165 * bench.scale)


_CATEGORIES = {
    "Earrings": earrings.draw,
    "Necklaces": necklaces.draw,
    "Bracelets": circlets.bracelet,
    "Rings": circlets.ring,
    "Anklets": circlets.anklet,
    "Brooches": _brooch,
}


def draw(piece: Piece) -> Image.Image:
    """A square RGB picture, the same every time. Safe to call from several threads."""
    bench = Bench(piece)
    _CATEGORIES[piece.category](bench)
    # Blurring at a quarter of the size is far quicker and looks the same.
    shadow = bench.layer.getchannel("A").reduce(4).filter(ImageFilter.GaussianBlur(2.2))
    shadow = shadow.resize((SIZE, SIZE), Image.Resampling.BILINEAR, (0, 0, 158.5, 157))
    picture = Image.new("RGB", (SIZE, SIZE), GROUND)
    picture.paste(_SHADOW, mask=shadow)
    picture.paste(bench.layer, mask=bench.layer)
    return picture


def likeness(piece: Piece) -> tuple[str, ...]:
    """A coarse key: pieces that share it look enough alike to share a picture."""
    kind = piece.tags.get(TYPE_ATTRIBUTES.get(piece.category, ""), ())
    family = [_STONE_FAMILIES[colour] for colour in piece.tags.get("Stone colour", ())]
    return (piece.category, *kind, *piece.tags["Metal"], *family)
