"""How well a colour that is known only by name explains each piece's colours."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from catalog.vision.colours import shares_of
from catalog.vision.foreground import to_lab

DRAWS = 300
SHARE = 0.3  # Of a piece that the colour it is named for need cover.
_PAPER = np.array([90, 0, 3])  # Thin pieces blend into a pale backdrop.


def _as_photographed(colour: tuple[int, ...]) -> np.ndarray:
    """Its shares of the palette, under varied light."""
    random = np.random.default_rng(0)
    blend = random.uniform(0, 0.6, (DRAWS, 1))
    lab = to_lab(Image.new("RGB", (1, 1), colour))[0] * (1 - blend) + blend * _PAPER
    tint = (lab[:, 1] + 1j * lab[:, 2]) * np.exp(
        random.normal(0, [0.25, 0.2], (DRAWS, 2)) @ [1, 1j]
    )
    lab = np.column_stack([lab[:, 0], tint.real, tint.imag]) + random.normal(
        0, [12, 2, 2], lab.shape
    )
    return shares_of(lab).mean(axis=0)


def fits(
    colours: np.ndarray, has: np.ndarray, named: Sequence[tuple[int, ...] | None]
) -> np.ndarray:
    """Pieces × names: the log odds for each, against the colours of the whole shop."""
    shares = np.square(colours)
    known = {colour: _as_photographed(colour) for colour in named if colour}
    # As if the shop also had three pieces of mixed colours, or a lone piece would fit no name.
    usual = (shares.sum(axis=0) + 3 * np.mean([*known.values()], axis=0)) / (has.sum() + 3) + 1e-4
    looks = np.array([known[colour] if colour else usual for colour in named])
    return shares @ np.log(1 - SHARE + SHARE * looks / usual).T.astype(np.float32)
