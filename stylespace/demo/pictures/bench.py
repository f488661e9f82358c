"""A jeweller's bench: lays out parts in one piece's metal, stone and finish."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from stylespace.demo.pictures import solids
from stylespace.demo.pictures.materials import Material
from stylespace.demo.pictures.outlines import OUTLINES, core, lattice, spaced, turn
from stylespace.demo.pieces import Piece

SIZE = 640
_FACETED = ("Crystal", "Cubic zirconia", "Diamond", "Amethyst", "Citrine", "Garnet")
_DOTTED = ("Pavé", "Studded", "Perforated")
_SPARKLE = Material("Clear", "facets")
# Motifs built of several parts: outline, distance from the centre, size, and bearings.
_ROSETTES: dict[str, list[tuple[str, float, float, Sequence[int]]]] = {
    "Flower": [("Teardrop", 0.52, 0.48, range(0, 360, 60))],
    "Butterfly": [("Teardrop", 0.38, 0.4, (140, 220)), ("Teardrop", 0.5, 0.54, (58, 302))],
    "Crystal cluster": [
        ("Marquise", 0.66, 0.36, range(0, 360, 72)),
        ("Round", 0.6, 0.24, range(36, 360, 72)),
        ("Round", 0, 0.42, (0,)),
    ],
}
# From the point a figure hangs by to its centre, where that is not the usual.
_HANGS = {"Butterfly": 0.3j, "Chevron": 0.05j, "Heart": 0.42j, "Evil eye": 0.55j, "Fan": 0.68j}
_HANGS |= {"Moon": -0.1 + 0.95j, "Lightning": -0.3 + 0.9j, "Square": 0.74j}


class Bench:
    """Sizes are radii in pixels, and angles are degrees clockwise."""

    def __init__(self, piece: Piece) -> None:
        self.layer = Image.new("RGBA", (SIZE, SIZE))
        tags = self.tags = piece.tags
        metal, finishes = self.tag("Metal") or "Silver", tags.get("Finish", ())
        mixed = metal == "Mixed metal"
        self.metal = Material("Gold" if mixed else metal, "metal", self.tag("Finish"))
        self.wire = Material("Silver" if mixed else metal, "metal")
        self.trim = finishes[1] if len(finishes) > 1 else ""
        self.enamel = Material(self.tag("Colour")) if self.trim == "Enamel" else None
        stone = self.tag("Stone")
        lustre = "facets" if stone in _FACETED else "gloss"
        self.stone = Material(self.tag("Stone colour"), lustre, stone) if stone else None
        self.figure = self.tag("Motif") or self.tag("Shape") or "Round"
        self.scale = {"Delicate": 0.8, "Statement": 1.18}.get(self.tag("Scale"), 1.0)

    def tag(self, attribute: str) -> str:
        return next(iter(self.tags.get(attribute, ())), "")

    def put(self, part: Image.Image, at: complex) -> None:
        corner = round(at.real - part.width / 2), round(at.imag - part.height / 2)
        self.layer.alpha_composite(part, corner)

    def plate(
        self,
        name: str,
        at: complex,
        size: float,
        stuff: Material,
        angle: float = 0,
        inset: float = 0,
        form: str = "flat",
    ) -> None:
        # Rounding the angle lets a row of parts share a few cached pictures.
        angle = 0 if name == "Round" else 5 * round(angle / 5) % 360
        self.put(solids.plate(name, max(2, round(size)), stuff, angle, round(inset), form), at)

    def loop(
        self,
        at: complex,
        rx: float,
        ry: float,
        gauge: float,
        angle: float = 0,
        gap: int = 0,
        stuff: Material | None = None,
    ) -> None:
        parts = round(rx), round(ry), round(gauge, 1), stuff or self.wire, round(angle), gap
        self.put(solids.loop(*parts), at)

    def bead(self, at: complex, size: float, stuff: Material | None = None) -> None:
        self.plate("Round", at, size, stuff or self.wire, form="dome")

    def gem(
        self, name: str, at: complex, size: float, angle: float = 0, stone: Material | None = None
    ) -> None:
        """A stone in a bezel, or a drop of metal if the piece has no stone."""
        stone = stone or self.stone
        if stone and stone.pattern == "Pearl" and name == "Round":
            return self.bead(at, size, stone)
        self.plate(name, at, size, self.metal, angle, form="flat" if stone else "dome")
        if stone:
            self.plate(name, at, size, stone, angle, inset=2 + size * 0.06, form="dome")

    def chain(self, path: np.ndarray, link: float = 7, stuff: Material | None = None) -> None:
        links = spaced(path, link * 1.5)
        for at, heading in links[::2]:
            self.loop(at, link, link * 0.62, link * 0.25, round(heading, -1) % 180, stuff=stuff)
        for at, heading in links[1::2]:
            self.plate(
                "Bar", at, link * 1.08, self.wire, round(heading + 90, -1) % 180, form="dome"
            )

    def fringe(self, path: np.ndarray, length: float) -> None:
        if self.trim == "Fringe":
            for at, _ in spaced(path, 15):
                self.chain(np.array([at, at + 1j * length]), 5.5)
                self.plate("Marquise", at + 1j * length, 14, self.wire, form="dome")

    def dot(self, at: complex, size: float, angle: float = 0) -> None:
        """One unit of a pavé, studded or perforated surface."""
        if self.trim == "Pavé":
            self.gem("Round", at, size * 1.15)
        elif self.trim == "Studded":
            self.plate("Square", at, size, self.wire, angle, form="point")
        elif self.trim == "Perforated":
            self.bead(at - 0.5 - 1j, size * 0.7 + 1.5, self.wire._replace(pattern="Shadow"))
            hole = solids.plate("Round", max(2, round(size * 0.7)), self.wire, 0, 0, "flat")
            corner = round(at.real - hole.width / 2), round(at.imag - hole.height / 2)
            self.layer.paste((120, 105, 90, 0), corner, hole)

    def ornament(self, at: complex, size: float, angle: float = 0, hung: bool = False) -> None:
        """The piece's motif or shape, with its stone and finish. If `hung`, `at` is its top."""
        name, spin = self.figure, size * turn(angle)
        if hung:
            at += _HANGS.get(name, 0.82j) * spin
        if size > 58:
            self.fringe(at + size * np.array([-0.42 + 0.25j, 0.5j, 0.42 + 0.25j]), size * 0.75 + 55)
        if name in _ROSETTES:
            self._rosette(at, size, angle)
        elif self.stone and self.trim != "Pavé" and name in (self.tag("Shape"), "Heart"):
            self.centre_stone(at, size, angle, halo=len(self.tags["Stone"]) > 1)
        else:
            self._face(name, at, size, angle)
        for partner in self.tags.get("Motif", ())[1:]:
            self.plate(
                partner,
                at + spin * (-0.05 if name == "Moon" else 0.45 + 0.4j),
                size * 0.42,
                self.metal,
                angle - 35,
            )

    def centre_stone(self, at: complex, size: float, angle: float, halo: bool) -> None:
        if halo and size > 35:
            self.plate(self.figure, at, size * 0.9, self.metal, angle)
            border = OUTLINES[self.figure] * size * 0.88 * turn(angle)
            for point, _ in spaced(at + np.append(border, border[0]), size * 0.25):
                self.gem("Round", point, size * 0.15, stone=_SPARKLE)
            size *= 0.76
        self.gem(self.figure, at, size, angle)

    def _rosette(self, at: complex, size: float, angle: float) -> None:
        for name, distance, part, bearings in _ROSETTES[self.figure]:
            for bearing in bearings:
                place = at - 1j * distance * size * turn(angle + bearing)
                self.gem(name, place, part * size, angle + bearing + 180)
        if self.figure == "Flower":
            self.bead(at, size * 0.22)
        elif self.figure == "Butterfly":
            self.plate("Marquise", at, size * 0.36, self.wire, angle, form="dome")

    def _face(self, name: str, at: complex, size: float, angle: float) -> None:
        spin, (centre, radius) = size * turn(angle), core(name)
        # A dark edge keeps a motif readable on a band of the same metal.
        self.plate(name, at + 0.5 + 1j, size, self.wire._replace(pattern="Shadow"), angle, inset=-1)
        self.plate(name, at, size, self.metal, angle, form="dome" if name == "Heart" else "flat")
        if name == "Evil eye":
            self.plate(name, at, size, Material("White"), angle, inset=size * 0.08)
            self.gem("Round", at, size * 0.46, stone=self.stone or Material("Blue"))
            self.bead(at, size * 0.19, Material("Black"))
        elif self.enamel:
            self.plate(name, at, size, self.enamel, angle, inset=2 + size * 0.06)
        elif self.trim in _DOTTED:
            pitch = round(min(0.5, radius, 0.08 + (14 if self.trim == "Pavé" else 24) / size), 2)
            for point in lattice(name, pitch):
                self.dot(at + point * spin, pitch * size * 0.46, angle)
        elif self.stone or name == "Sunburst":
            self.gem("Round", at + centre * spin, size * radius * 0.8)

    def dress(self, path: np.ndarray, width: float) -> None:
        """Repeat the piece's finish, motif or stones along a band of this half width."""
        if self.trim in _DOTTED and not self.tag("Motif"):
            rows = max(1, round(width / (12 if self.trim == "Pavé" else 24)))
            size = width / rows * 0.86
            for row in range(rows):
                for at, heading in spaced(path + 2j * size * (row - (rows - 1) / 2), size * 2.15):
                    self.dot(at, size, heading)
        elif self.tag("Motif"):
            size = max(30, width * 0.95)
            nested = self.figure == "Chevron"
            for at, heading in spaced(path, size * (1.3 if nested else 2.3)):
                self.ornament(at, min(size, 45), heading + 90 if nested else 0)
        elif self.stone:
            for at, _ in spaced(path, 45 + width * 1.5):
                self.gem("Round", at, 10 + width * 0.55)
