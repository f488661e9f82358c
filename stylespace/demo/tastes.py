"""The made-up members' hidden tastes, which benchmarks can work out again from the seed."""

from collections.abc import Sequence

import numpy as np

from stylespace.demo.pieces import Piece

# How much each attribute sways a member.
SWAY = {"Style": 1.0, "Metal": 0.7, "Stone colour": 0.4, "Motif": 0.4, "Scale": 0.5, "Finish": 0.3}


class Tastes:
    """How much each member would like each piece: about 0 ± 1, before the luck of the day."""

    def __init__(self, pieces: Sequence[Piece], members: int, seed: int) -> None:
        random = np.random.default_rng([seed, 1])
        described = [[(a, v) for a in SWAY for v in piece.tags.get(a, ())] for piece in pieces]
        traits = sorted({trait for own in described for trait in own})
        place = {trait: at for at, trait in enumerate(traits)}
        self.traits = np.zeros((len(pieces), len(traits)), np.float32)
        for row, own in enumerate(described):
            self.traits[row, [place[trait] for trait in own]] = 1
        sway = np.array([SWAY[attribute] for attribute, _ in traits]) / 1.6
        self.leanings = (random.normal(size=(members, len(traits))) * sway).astype(np.float32)
        self.appeal = random.normal(0, 0.4, len(pieces))

    def of(self, member: int, pieces: np.ndarray) -> np.ndarray:
        return self.traits[pieces] @ self.leanings[member] + self.appeal[pieces]
