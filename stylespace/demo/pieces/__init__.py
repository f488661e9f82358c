"""Makes up believable pieces of jewelry whose true tags are known."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import accumulate
from random import Random

from stylespace.demo.pieces import assortment as shop
from stylespace.demo.pieces import listings

STYLES: tuple[str, ...] = ("Boho", "Glam", "Classic", "Chic", "Edgy")

Tags = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Piece:
    """`tags` has a key for each attribute that applies; an empty tuple is "None of these"."""

    sku: str
    title: str
    category: str
    brand: str
    description: str
    composition: str
    price: Decimal
    tags: dict[str, tuple[str, ...]]
    sizes: tuple[str, ...]


def make_pieces(count: int, seed: int) -> list[Piece]:
    """The same seed gives the same pieces, and a larger count only adds to them."""
    rng = Random(seed)
    return [_make_piece(rng, number) for number in range(1, count + 1)]


def _make_piece(rng: Random, number: int) -> Piece:
    style = rng.choice(STYLES)
    category = _pick(rng, "Category", style)
    tags: Tags = {}
    form = category
    if attribute := shop.TYPE_ATTRIBUTES.get(category):
        form = _pick(rng, attribute, style)
        tags[attribute] = (form,)
    tags["Metal"] = (_pick(rng, "Metal", style),)
    _decorate(rng, tags, form, style)
    _set_stones(rng, tags, form, style)
    _colour(rng, tags, form, style)
    _fasten(rng, tags, category, form, style)
    tags["Scale"] = (shop.FIXED_SCALES.get(form) or _pick(rng, "Scale", style),)
    tags["Style"] = (style, rng.choice(shop.NEIGHBOURS[style])) if rng.random() < 0.2 else (style,)
    return Piece(
        sku=f"{category[:2].upper()}-{number:06}",
        title=listings.title(rng, form, tags),
        category=category,
        brand=listings.brand(rng, style),
        description=listings.description(rng, category, form, tags),
        composition=listings.composition(form, tags),
        price=listings.price(rng, category, tags),
        tags=tags,
        sizes=rng.choice(shop.RING_SIZES) if category == "Rings" else (),
    )


@cache
def _odds(table: str, style: str) -> tuple[list[str], list[float]]:
    weights = shop.WEIGHTS[table]
    liked = shop.FAVOURITES[style]
    boosted = (weight * (10 if value in liked else 1) for value, weight in weights.items())
    return list(weights), list(accumulate(boosted))


def _pick(rng: Random, table: str, style: str) -> str:
    values, running_totals = _odds(table, style)
    return rng.choices(values, cum_weights=running_totals)[0]


def _decorate(rng: Random, tags: Tags, form: str, style: str) -> None:
    """Choose shape, motif and finish, as far as the form has a surface to carry them."""
    motif = trim = shape = ""
    if form not in shop.UNADORNED:
        motif = _pick(rng, "Motif", style) if rng.random() < 0.45 else ""
        if motif in ("", "Chevron") and rng.random() < 0.55:
            trim = _pick(rng, "Trim", style)
        if trim == "Fringe" and form not in shop.HANGING:
            trim = ""
    if form in shop.CENTRE_STONE:
        motif, trim = ("Heart" if motif == "Heart" else ""), ""
    if form in ("Hoop", "Huggie", "Strand", "Beaded"):
        shape = "Round"
    elif not motif and form not in shop.UNADORNED | shop.BANDS:
        shape = _pick(rng, "Shape", style)
    partner = shop.MOTIF_PARTNERS.get(motif, "") if rng.random() < 0.35 else ""
    tags["Shape"] = _present(shape)
    tags["Motif"] = _present(motif, partner)
    tags["Finish"] = _present(_pick(rng, "Surface", style), trim)


def _set_stones(rng: Random, tags: Tags, form: str, style: str) -> None:
    stone = accent = ""
    if "Crystal cluster" in tags["Motif"]:
        stone = "Crystal"
    elif "Pavé" in tags["Finish"] or form in ("Tennis", "Eternity"):
        stone = rng.choices(shop.SPARKLERS, (8, 8, 1))[0]
    elif form in shop.STONE_LED or (
        form != "Chain"
        and not {"Enamel", "Perforated", "Studded"}.intersection(tags["Finish"])
        and rng.random() < (0.9 if style == "Glam" else 0.55)
    ):
        stone = _pick(rng, "Stone", style)
        if form in ("Strand", "Beaded") and stone in ("Diamond", "Cubic zirconia"):
            stone = "Pearl"
        framed = tags["Shape"] and form not in shop.UNADORNED | shop.BANDS | shop.CENTRE_STONE
        if form == "Halo" or (framed and rng.random() < 0.2):
            accent = "" if stone in shop.SPARKLERS else "Cubic zirconia"
    if stone == "Pearl" and tags["Shape"] not in ((), ("Oval",), ("Teardrop",)):
        tags["Shape"] = ("Round",)
    tags["Stone"] = _present(stone, accent)
    if stone:
        tags["Stone colour"] = (shop.STONE_COLOURS.get(stone) or _pick(rng, "Glass", style),)


def _colour(rng: Random, tags: Tags, form: str, style: str) -> None:
    """Rank the colours of the materials already chosen by how much of the piece they cover."""
    colours = list(shop.METAL_COLOURS[tags["Metal"][0]])
    for colour in tags.get("Stone colour", ()):
        leads = form in shop.STONE_LED or "Crystal cluster" in tags["Motif"]
        colours.insert(0 if leads else 1, "White" if colour == "Clear" else colour)
    if "Enamel" in tags["Finish"]:
        colours.insert(0, _pick(rng, "Paint", style))
    elif form == "Wrap":
        colours.insert(0, "Black" if style == "Edgy" else "Brown")
    ranked = tuple(dict.fromkeys(colours))
    tags["Colour"], tags["Secondary colour"] = ranked[:1], ranked[1:2]


def _fasten(rng: Random, tags: Tags, category: str, form: str, style: str) -> None:
    if category in ("Earrings", "Brooches"):
        return
    clasp = ""
    if category != "Rings":
        if form not in ("Bangle", "Cuff", "Collar", "Beaded"):
            clasp = "Box" if form == "Tennis" else _pick(rng, "Clasp", style)
        tags["Clasp"] = _present(clasp)
    has_extender = clasp in ("Lobster", "Spring ring") and rng.random() < 0.65
    adjustable = has_extender or clasp == "Slider" or form in ("Open", "Cuff")
    tags["Adjustable"] = ("Yes" if adjustable else "No",)


def _present(*values: str) -> tuple[str, ...]:
    return tuple(filter(None, values))
