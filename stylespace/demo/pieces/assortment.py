"""What the made-up shop stocks: how common each value is, and which style favours it."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


def _weights(text: str) -> dict[str, float]:
    pairs = (entry.rsplit(" ", 1) for entry in text.split(", "))
    return {name: float(weight) for name, weight in pairs}


TYPE_ATTRIBUTES = {
    "Earrings": "Earring type",
    "Necklaces": "Necklace type",
    "Bracelets": "Bracelet type",
    "Rings": "Ring type",
}

# Finish is drawn in two parts, Surface and Trim. Glass and Paint are the colours of
# imitation stones and of enamel.
WEIGHTS = {
    "Category": _weights(
        "Earrings 35, Necklaces 28, Bracelets 18, Rings 15, Anklets 2.5, Brooches 1.5"
    ),
    "Earring type": _weights(
        "Stud 5, Huggie 3, Hoop 5, Drop 9, Chandelier 2, Jacket 1.5, Threader 1, Climber 1, "
        "Ear cuff 0.5"
    ),
    "Necklace type": _weights(
        "Pendant 14, Chain 2, Choker 2, Collar 1, Bib 2, Lariat 2, Layered 3, Station 1.5, Strand 1"
    ),
    "Bracelet type": _weights("Bangle 4, Cuff 5, Chain 2, Charm 3, Beaded 2, Tennis 1, Wrap 0.7"),
    "Ring type": _weights(
        "Band 3, Stacking 2, Solitaire 2, Halo 1.5, Cocktail 3, Signet 1.5, Eternity 1, Open 2"
    ),
    "Metal": _weights(
        "Gold 12, Silver 7, Rose gold 3, Gunmetal 1.2, Brass 1, Copper 0.2, Mixed metal 0.7"
    ),
    "Stone": _weights(
        "Crystal 5, Cubic zirconia 3, Diamond 0.3, Pearl 3, Mother-of-pearl 1, Opal 1, "
        "Moonstone 1, Turquoise 2, Lapis lazuli 1, Jade 1, Onyx 2, Amethyst 1.5, Rose quartz 1, "
        "Citrine 0.7, Garnet 1, Carnelian 0.3, Tiger's eye 0.2"
    ),
    "Glass": _weights(
        "Clear 8, Black 1, Red 1.5, Yellow 0.5, Green 2, Teal 0.5, Blue 2, Purple 1, Pink 1.5"
    ),
    "Paint": _weights(
        "Black 3, White 2, Red 2, Orange 1, Yellow 0.5, Green 2, Teal 1, Blue 2, Purple 0.5, Pink 2"
    ),
    "Shape": _weights(
        "Round 6, Oval 3, Teardrop 4, Marquise 1.5, Square 2, Bar 1.5, Triangle 2, Rhombus 1.5, "
        "Hexagon 1, Fan 1"
    ),
    "Motif": _weights(
        "Chevron 3, Crystal cluster 2.5, Flower 2, Leaf 2, Feather 1, Butterfly 0.5, Heart 2, "
        "Star 2, Moon 1.5, Sunburst 1.5, Evil eye 0.6, Lightning 0.6"
    ),
    "Surface": _weights("Polished 12, Brushed 1.2, Hammered 1.5, Antiqued 0.8"),
    "Trim": _weights("Enamel 2.5, Pavé 2, Studded 1.2, Fringe 2, Perforated 1"),
    "Clasp": _weights(
        "Lobster 14, Spring ring 3, Toggle 1, Hook 0.6, Magnetic 0.4, Box 0.3, Slider 0.7"
    ),
    "Scale": _weights("Delicate 1, Medium 7, Statement 0.8"),
}

FAVOURITES = {
    "Boho": _names(
        "Hoop, Drop, Layered, Lariat, Beaded, Wrap, Charm, Stacking, Brass, Copper, Turquoise, "
        "Moonstone, Lapis lazuli, Carnelian, Tiger's eye, Teal, Orange, Teardrop, Fan, Feather, "
        "Leaf, Moon, Sunburst, Evil eye, Hammered, Antiqued, Fringe, Perforated, Hook"
    ),
    "Glam": _names(
        "Chandelier, Drop, Bib, Tennis, Cocktail, Halo, Rose gold, Crystal, Cubic zirconia, "
        "Amethyst, Pink, Green, Teardrop, Marquise, Crystal cluster, Butterfly, Polished, Pavé, "
        "Statement"
    ),
    "Classic": _names(
        "Stud, Pendant, Strand, Station, Tennis, Bangle, Solitaire, Eternity, Pearl, Diamond, "
        "Clear, Round, Oval, Heart, Flower, Polished, Spring ring, Delicate"
    ),
    "Chic": _names(
        "Huggie, Threader, Hoop, Collar, Lariat, Cuff, Bangle, Signet, Open, Mixed metal, "
        "Mother-of-pearl, Jade, Rose quartz, White, Bar, Square, Hexagon, Chevron, Brushed, "
        "Enamel, Toggle, Delicate"
    ),
    "Edgy": _names(
        "Jacket, Climber, Ear cuff, Choker, Chain, Cuff, Band, Gunmetal, Onyx, Garnet, Black, "
        "Triangle, Rhombus, Chevron, Lightning, Star, Antiqued, Studded, Statement"
    ),
}
NEIGHBOURS = {
    "Boho": ("Chic", "Edgy"),
    "Glam": ("Classic", "Edgy"),
    "Classic": ("Chic", "Glam"),
    "Chic": ("Classic", "Edgy", "Boho"),
    "Edgy": ("Chic", "Glam"),
}

# A piece's form is its type, or its category where that has no types.
UNADORNED = _names("Chain, Strand, Beaded, Tennis, Eternity")
BANDS = _names("Hoop, Huggie, Ear cuff, Collar, Bangle, Cuff, Band, Stacking")
HANGING = _names("Drop, Chandelier, Hoop, Pendant, Choker, Bib, Lariat, Layered, Brooches")
CENTRE_STONE = _names("Solitaire, Halo")
STONE_LED = CENTRE_STONE | _names("Strand, Beaded, Tennis, Eternity")
FIXED_SCALES = {"Bib": "Statement", "Cocktail": "Statement", "Threader": "Delicate"}

MOTIF_PARTNERS = {"Moon": "Star", "Flower": "Leaf", "Lightning": "Star"}
SPARKLERS = ("Crystal", "Cubic zirconia", "Diamond")
STONE_COLOURS = {
    "Cubic zirconia": "Clear",
    "Diamond": "Clear",
    "Pearl": "White",
    "Mother-of-pearl": "White",
    "Opal": "White",
    "Moonstone": "White",
    "Turquoise": "Teal",
    "Lapis lazuli": "Blue",
    "Jade": "Green",
    "Onyx": "Black",
    "Amethyst": "Purple",
    "Rose quartz": "Pink",
    "Citrine": "Yellow",
    "Garnet": "Red",
    "Carnelian": "Orange",
    "Tiger's eye": "Brown",
}
METAL_COLOURS = {
    "Gold": ("Gold",),
    "Silver": ("Silver",),
    "Rose gold": ("Rose gold",),
    "Gunmetal": ("Grey",),
    "Brass": ("Bronze",),
    "Copper": ("Bronze",),
    "Mixed metal": ("Gold", "Silver"),
}
RING_SIZES = (("6", "7", "8"), ("5", "6", "7", "8", "9"), ("6", "7", "8", "9"))
