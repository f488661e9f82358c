"""Writes a made-up piece's listing from its tags, leaving things out as suppliers do."""

from collections.abc import Mapping
from decimal import Decimal
from random import Random

Tags = Mapping[str, tuple[str, ...]]

# Joined at random, these make a few hundred collection names that belong to nobody.
_STEMS = "Mar Bel Cor Del El Fen Hal Isl Lar Lin Nor Or Ros Sel Tal Val Wil Ash Cal Ver"
_ENDINGS = "low ara ina den wyn ora ette ia mere isse ith ona"
_NAMES = [stem + ending for stem in _STEMS.split() for ending in _ENDINGS.split()]
_BRANDS = {
    "Boho": ("Dunewren", "Thistle & Tumbleweed"),
    "Glam": ("Maison Glimmerre", "Velvet Chandelle"),
    "Classic": ("Pemberwick & Lace", "Old Quillery"),
    "Chic": ("Studio Obliqua", "Plainform Nine"),
    "Edgy": ("Rivet & Rookery", "Cinderhex"),
}
_CLOSINGS = {
    "Boho": ("Made for linen and long weekends.", "Easy to layer with old favourites."),
    "Glam": ("Made for evenings out.", "Best with something simple and a late night."),
    "Classic": ("Right for the office and for dinner after.", "One to keep for years."),
    "Chic": ("Clean lines that sharpen a plain shirt.", "A quiet finish to a tailored look."),
    "Edgy": ("Best with black and a leather jacket.", "Gives a soft outfit some bite."),
}
_NOUNS = {"Stud": "Studs", "Huggie": "Huggies", "Hoop": "Hoops", "Jacket": "Ear Jackets"}
_NOUNS |= {"Threader": "Threaders", "Climber": "Climbers", "Ear cuff": "Ear Cuffs"}
_NOUNS |= {"Anklets": "Anklet", "Brooches": "Brooch", "Stacking": "Ring Stack"}
_NOUNS |= {form: form for form in ("Pendant", "Choker", "Collar", "Lariat", "Bangle", "Cuff")}
_SUFFIXES = {
    "Earring type": "Earrings",
    "Necklace type": "Necklace",
    "Bracelet type": "Bracelet",
    "Ring type": "Ring",
}
_TRIMS = {
    "Enamel": "glossy enamel",
    "Pavé": "a pavé surface",
    "Studded": "studded detail",
    "Fringe": "a swinging fringe",
    "Perforated": "a perforated pattern",
}
_ALLOYS = {
    "Gold": "14k gold-plated steel",
    "Silver": "Sterling silver",
    "Rose gold": "Rose gold-plated steel",
    "Gunmetal": "Gunmetal-plated zinc alloy",
    "Brass": "Raw brass",
    "Copper": "Copper",
    "Mixed metal": "Two-tone plated alloy",
}
_BASE_PRICES = {"Earrings": 34, "Necklaces": 48, "Bracelets": 40, "Rings": 36}
_MARKUPS = {"Delicate": 0.85, "Statement": 1.4, "Diamond": 3.5, "Pearl": 1.3, "Opal": 1.3}


def _noun(form: str, tags: Tags) -> str:
    return _NOUNS.get(form) or next(
        f"{form} {suffix}" for attribute, suffix in _SUFFIXES.items() if attribute in tags
    )


def title(rng: Random, form: str, tags: Tags) -> str:
    features = tags["Motif"][:1] or tags["Finish"][1:] or tags["Stone"][:1] + tags["Shape"]
    # Keeps out titles such as "Studded Studs" and "Round Hoops".
    fitting = [name for name in features if name != "Round" and form.lower() not in name.lower()]
    words = rng.choice(fitting or tags["Metal"]).split()
    return " ".join([rng.choice(_NAMES), *map(str.capitalize, words), _noun(form, tags)])


def brand(rng: Random, style: str) -> str:
    # A brand hints at a style without giving it away.
    return rng.choice(_BRANDS[style if rng.random() < 0.7 else rng.choice(list(_BRANDS))])


def description(rng: Random, category: str, form: str, tags: Tags) -> str:
    size = {"Delicate": "delicate ", "Statement": "bold "}.get(tags["Scale"][0], "")
    subject = f"{size}{_noun(form, tags).lower()}"
    if category != "Earrings":
        subject = _with_article(subject)
    surface = f"{tags['Finish'][0]} " if rng.random() < 0.6 else ""
    details = [_TRIMS[trim] for trim in tags["Finish"][1:]]
    details += [_with_article(f"{motif} motif") for motif in tags["Motif"][:1]]
    if "Crystal cluster" not in tags["Motif"]:
        details += [f"{stone} accents" for stone in tags["Stone"][:1]]
    details += [f"a {clasp} clasp" for clasp in tags.get("Clasp", ())]
    mentioned = [detail for detail in details if rng.random() < 0.75][:2]
    sentence = f"{subject} in {surface}{tags['Metal'][0]}"
    if mentioned:
        sentence += f", with {' and '.join(mentioned)}"
    closing = f" {rng.choice(_CLOSINGS[tags['Style'][0]])}" if rng.random() < 0.7 else ""
    return f"{sentence.capitalize()}.{closing}"


def _with_article(phrase: str) -> str:
    return f"{'an' if phrase[0].lower() in 'aeiou' else 'a'} {phrase}"


def composition(form: str, tags: Tags) -> str:
    parts = [_ALLOYS[tags["Metal"][0]], *(stone.lower() for stone in tags["Stone"])]
    if "Enamel" in tags["Finish"]:
        parts.append("enamel")
    if form == "Wrap":
        parts.append("leather")
    return ", ".join(parts)


def price(rng: Random, category: str, tags: Tags) -> Decimal:
    amount = _BASE_PRICES.get(category, 28) * rng.lognormvariate(0, 0.25)
    for value in tags["Scale"] + tags["Stone"]:
        amount *= _MARKUPS.get(value, 1)
    return Decimal(f"{2 * round(amount / 2)}.00")
