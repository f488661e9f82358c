"""Draws a necklace. Long ones hang in from the top of the frame, to show the front large."""

import numpy as np

from stylespace.demo.pictures.bench import Bench
from stylespace.demo.pictures.outlines import arc, spaced


def draw(bench: Bench) -> None:
    _TYPES[bench.tag("Necklace type")](bench)


def _drape(bottom: float, spread: float, taut: bool = False) -> np.ndarray:
    """A chain's curve: a U under its own weight, a V when something pulls it `taut`."""
    x = np.linspace(-1, 1, 121)
    lift = 0.62 * (np.hypot(x, 0.05) - 0.05) / 0.95 + 0.38 * abs(x) ** 3
    if not taut:
        lift = (1 - np.sqrt(1 - 0.96 * x * x)) / 0.8
    return 320 + spread * x + 1j * (bottom - (bottom + 30) * lift)


def _hang(bench: Bench, top: float, spread: float, size: float) -> None:
    bench.chain(_drape(top, spread, taut=True), 7.5 * bench.scale**0.6)
    bench.loop(320 + 1j * (top + 10), 8, 17, 4.5)
    bench.ornament(320 + 1j * (top + 26), size, hung=True)


def _pendant(bench: Bench) -> None:
    size = 132 * bench.scale
    _hang(bench, 475 - size * (2.05 if bench.trim == "Fringe" else 1.5), 215, size)


def _layered(bench: Bench) -> None:
    bench.chain(_drape(105, 165), 8, bench.metal)
    _hang(bench, 205, 205, 44 * bench.scale)
    _hang(bench, 350 if bench.trim == "Fringe" else 395, 255, 76 * bench.scale)


def _lariat(bench: Bench) -> None:
    end = 320 + (350j if bench.trim == "Fringe" else 425j)
    bench.chain(_drape(225, 195, taut=True))
    bench.chain(np.array([320 + 225j, end + 8j]))
    bench.gem("Round", 320 + 228j, 22)
    bench.ornament(end, 84 * bench.scale, hung=True)


def _chain(bench: Bench) -> None:
    bench.chain(_drape(530, 235), 26 * bench.scale**1.5, bench.metal)


def _strand(bench: Bench) -> None:
    size = 28 * bench.scale
    for at, _ in spaced(_drape(535, 235), size * 1.8 + 7):
        bench.bead(at, size * 0.9 + 3, bench.stone)


def _station(bench: Bench) -> None:
    path = _drape(520, 235)
    bench.chain(path)
    for at, _ in spaced(path, 150):
        bench.ornament(at, 36 * bench.scale)


def _bib(bench: Bench) -> None:
    bench.chain(_drape(330, 245), 12)
    for at, _ in spaced(arc(320 + 105j, 255, 320, 50, 130), 124):
        bench.chain(np.array([at, at + (320 - at.real) / 4 - 85j]))
        bench.ornament(at, 66, (320 - at.real) / 6)
    for at, heading in spaced(arc(320 + 50j, 236, 285, 24, 156), 86):
        bench.ornament(at, 45, heading + 180)


def _choker(bench: Bench) -> None:
    bench.chain(arc(320 + 230j, 255, 115), 16 * bench.scale, bench.metal)
    bench.loop(320 + 365j, 8, 17, 4.5)
    bench.ornament(320 + 380j, 82 * bench.scale, hung=True)


def _collar(bench: Bench) -> None:
    gauge = 19 * bench.scale
    bench.loop(320 + 310j, 235, 245, gauge, gap=24, stuff=bench.metal)
    if bench.enamel:
        bench.loop(320 + 310j, 235, 245, gauge * 0.7, gap=95, stuff=bench.enamel)
    bench.dress(arc(320 + 310j, 235, 245, 20, 160), min(gauge, 17))


_TYPES = {
    "Pendant": _pendant,
    "Layered": _layered,
    "Lariat": _lariat,
    "Chain": _chain,
    "Strand": _strand,
    "Station": _station,
    "Bib": _bib,
    "Choker": _choker,
    "Collar": _collar,
}
