"""Draws what goes around a wrist, an ankle or a finger."""

import numpy as np

from stylespace.demo.pictures import solids
from stylespace.demo.pictures.bench import Bench
from stylespace.demo.pictures.materials import Material
from stylespace.demo.pictures.outlines import arc, spaced, turn

CENTRE = 320 + 320j


def _band(
    bench: Bench, at: complex, rx: int, ry: int, height: float, angle: int, gap: float = 0
) -> np.ndarray:
    """Draw a rigid band and return the line along its front, which is on top if `ry` < 0."""
    tall, gauge = round(height), min(9, 4 + height / 8)
    bench.put(solids.wall(rx, ry, tall, bench.wire, angle, -1, gap), at)
    # A rolled rim on each edge gives the band its thickness.
    rim, opening = (
        (1j if ry > 0 else -1j) * tall * turn(angle),
        round(np.degrees(np.arcsin(gap)) * 1.3),
    )
    bench.loop(at + rim, rx - 3, abs(ry), gauge, angle, opening)
    bench.put(solids.wall(rx, ry, tall, bench.metal, angle, 1, 0), at)
    if bench.enamel:
        bench.put(solids.wall(rx - 2, ry, round(tall * 0.72), bench.enamel, angle, 1, 0), at)
    bench.loop(at - rim, rx - 3, abs(ry), gauge, angle, opening)
    return at + arc(0, rx, ry, 150, 30) * turn(angle)


def _clasp(bench: Bench, at: complex) -> None:
    clasp = bench.tag("Clasp")
    if bench.tag("Adjustable") == "Yes":
        bench.chain(at + arc(20 + 75j, 55, 70, -90, 10), 8)
        bench.bead(at + 74 + 95j, 11)
    if clasp == "Toggle":
        bench.loop(at, 27, 27, 6)
        bench.loop(at, 50, 3, 4, angle=60)
    elif clasp in ("Lobster", "Spring ring", "Hook"):
        bench.loop(at + 24, 11, 11, 3.5)
        long = 16 if clasp == "Spring ring" else 25
        bench.loop(at - 6, long, 15, 6, gap=35 if clasp == "Hook" else 0)
        bench.bead(at - 18 + 18j, 6)
    elif clasp:
        bench.plate("Square" if clasp == "Box" else "Round", at, 28, bench.wire)


def bracelet(bench: Bench) -> None:
    kind, scale = bench.tag("Bracelet type"), bench.scale
    if kind in ("Bangle", "Cuff"):
        height, gap = (52 * scale**1.5, 0.36) if kind == "Cuff" else (22 * scale**1.5, 0)
        bench.dress(_band(bench, CENTRE, 255, 140, height, -12, gap), height)
    elif kind == "Wrap":
        leather = Material(bench.tag("Colour"), pattern="Brushed")
        for lift, angle in ((-40j, -7), (0, 5), (40j, -3)):
            bench.loop(CENTRE + lift - 15j, 240, 135, 12 * scale, angle, stuff=leather)
        bench.ornament(CENTRE + 125j, 78 * scale)
    elif kind in ("Beaded", "Tennis"):
        size = (38 if kind == "Beaded" else 25) * scale
        bench.loop(CENTRE, 225, 205, 4)
        for index, (at, _) in enumerate(spaced(arc(CENTRE, 225, 205, 81, 441), size * 1.8)):
            if kind == "Tennis":
                bench.gem("Round", at, size)
            else:
                bench.bead(at, size, bench.stone if index else bench.metal)
        _clasp(bench, CENTRE - 205j)
    elif kind == "Chain":
        bench.chain(arc(CENTRE, 225, 205, -85, 265), 25 * scale**1.5, bench.metal)
        _clasp(bench, CENTRE - 205j)
    else:
        _charms(bench, 205, 175, 14 * scale, 46 * scale)


def anklet(bench: Bench) -> None:
    _charms(bench, 235, 135, 8, 38 * bench.scale)


def _charms(bench: Bench, rx: int, ry: int, link: float, size: float) -> None:
    centre = CENTRE - 35j
    bench.chain(arc(centre, rx, ry, -85, 265), link)
    _clasp(bench, centre - 1j * ry)
    for at, _ in spaced(arc(centre, rx + 12, ry + 12, 12, 168), 108):
        bench.loop(at, 9, 9, 3)
        bench.ornament(at + 8j, size, (320 - at.real) / 7, hung=True)


def ring(bench: Bench) -> None:
    kind, scale = bench.tag("Ring type"), bench.scale
    if kind == "Stacking":
        for lift in (70j, 0, -70j):
            front = _band(bench, CENTRE + lift * turn(-18), 200, -115, 10 * scale, -18)
        bench.dress(front, 15 * scale)
    elif kind == "Band":
        bench.dress(_band(bench, CENTRE, 195, -125, 48 * scale, -18), 48 * scale)
    elif kind == "Eternity":
        bench.loop(CENTRE, 190, 190, 24 * scale, stuff=bench.metal)
        for at, _ in spaced(arc(CENTRE, 190, 190), 58 * scale):
            bench.gem("Round", at, 32 * scale)
    elif kind == "Open":
        bench.loop(CENTRE + 35j, 175, 175, 17 * scale, gap=30, stuff=bench.metal)
        bench.ornament(CENTRE - 92 - 118j, 86 * scale, -20)
        bench.gem("Round", CENTRE + 88 - 116j, 36 * scale)
    else:
        _headed_ring(bench, kind)


def _headed_ring(bench: Bench, kind: str) -> None:
    size = {"Solitaire": 96, "Halo": 118, "Signet": 92, "Cocktail": 132}[kind] * bench.scale
    centre = CENTRE + 0.42j * size
    height = (40 if kind == "Signet" else 17) * bench.scale
    _band(bench, centre, 178, -150, height, 0)
    head = centre - 150j
    if kind in ("Solitaire", "Halo"):
        bench.centre_stone(head, size, 0, halo=kind == "Halo")
        return
    if kind == "Signet":
        bench.plate("Oval", head, size * 1.55, bench.metal, 90)
    bench.ornament(head, size * (0.85 if kind == "Signet" else 1))
