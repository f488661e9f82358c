"""What colour a value's name stands for, if any."""

from PIL import ImageColor

from stylespace.core.names import words

# As they look on a piece in a studio photo. CSS's own gold, green or chocolate are far brighter.
_LOOKS = dict(
    entry.split("=")
    for entry in """
    gold=c9a45f silver=b4b4b4 rosegold=cf9f88 bronze=8f6a3c copper=b06f45 brass=b59a55
    gunmetal=55585c black=1e1e1e white=efede8 offwhite=e9e3d6 ecru=e0d3bb cream=ebdfc5 ivory=ece5d2
    beige=d2bd9f sand=c9b08a nude=dcb49c camel=b3854f tan=b98a5a taupe=8f7f70 brown=6f4a2f
    chocolate=4d3022 cognac=8f4f25 russet=8a4526 rust=a34f28 terracotta=b5593a grey=8c8c8c
    gray=8c8c8c charcoal=414245 red=b52a2a burgundy=641f2b wine=641f2b maroon=641f2b coral=e8705a
    orange=e07a2c peach=eeb08c salmon=e8917a yellow=e6c935 mustard=bf9427 lime=a5c23f green=3f8250
    olive=6b6b3a khaki=75704f mint=a8d8bd emerald=1f7a57 teal=237a7f turquoise=45b5b5 aqua=7fd0d0
    blue=3a68ad navy=222c4d indigo=33386e purple=683a8c violet=8660b3 lilac=b9a0d0 lavender=b9a8d8
    pink=e58fa8 blush=e8bcb8 fuchsia=d12f82 magenta=c42f82
    """.split()
)
_SHADES = {"pastel": 0.5, "pale": 0.5, "light": 0.4, "pearl": 0.45, "dark": -0.4, "deep": -0.3}


def colour_of(name: str) -> tuple[int, ...] | None:
    """Red, green and blue for “Gold”, “Pastel Green” or “Navy blue”; None for “Gold leaf”."""
    parts = words(name)
    known = [key for key in ("".join(parts), *parts) if key in _LOOKS]
    if not known or not {"".join(parts), parts[-1]} & _LOOKS.keys():
        return None
    shade = _SHADES.get(parts[0], 0)
    towards = 255 if shade > 0 else 0
    levels = ImageColor.getrgb(f"#{_LOOKS[known[0]]}")
    return tuple(round(level + abs(shade) * (towards - level)) for level in levels)
