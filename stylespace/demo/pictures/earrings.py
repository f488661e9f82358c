"""Draws a pair of earrings."""

import numpy as np

from stylespace.demo.pictures.bench import SIZE, Bench
from stylespace.demo.pictures.outlines import arc, spaced

# The middle of the left earring.
X = 168
# Half width, half height and half thickness.
_HOOPS = {"Hoop": (114, 134, 13), "Huggie": (86, 104, 32), "Ear cuff": (96, 96, 22)}


def draw(bench: Bench) -> None:
    _TYPES[bench.tag("Earring type")](bench)
    # Copied, not mirrored, so that the light falls on both from the same side.
    one = bench.layer.crop((0, 0, SIZE // 2 + 10, SIZE))
    bench.put(one, complex(SIZE - 2 * X + one.width / 2, SIZE / 2))


def _hook(bench: Bench, at: complex) -> None:
    bench.loop(at + 28 - 56j, 32, 70, 3.2, angle=180, gap=64)
    bench.bead(at - 24j, 11)
    bench.loop(at - 3j, 9, 13, 3)


def _stud(bench: Bench) -> None:
    bench.ornament(X + 320j, 120 * bench.scale**0.8)


def _hoop(bench: Bench) -> None:
    kind, fringed = bench.tag("Earring type"), bench.trim == "Fringe"
    rx, ry, gauge = _HOOPS[kind]
    grow, centre = bench.scale**0.4, complex(X, 265 if fringed else 320)
    rx, ry, gauge = round(rx * grow), round(ry * grow), round(gauge * bench.scale)
    angle, gap = (90, 38) if kind == "Ear cuff" else (0, 24 if kind == "Hoop" else 30)
    if kind != "Ear cuff":
        bench.loop(centre, rx, ry, 3.5)
    bench.fringe(arc(centre, rx, ry, 45, 135), 110)
    bench.loop(centre, rx, ry, gauge, angle, gap, bench.metal)
    if bench.enamel:
        bench.loop(centre, rx, ry, gauge * 0.72, angle, gap + 6, bench.enamel)
    reach = 80 if kind == "Hoop" and bench.tag("Motif") else 165 - gap
    bench.dress(arc(centre, rx, ry, 90 + angle - reach, 90 + angle + reach), min(gauge, 22))


def _drop(bench: Bench) -> None:
    size = 112 * bench.scale
    top = complex(X, 375 - size * (1.45 if bench.trim == "Fringe" else 0.9))
    _hook(bench, top)
    bench.ornament(top + 10j, size, hung=True)


def _chandelier(bench: Bench) -> None:
    spread = 100 * bench.scale**0.6
    for step in (-2, 2, -1, 1, 0):
        start = X + step * spread / 2 + 1j * (275 + 11 * step**2)
        end = start + 1j * (215 - 75 * abs(step))
        bench.chain(np.array([start, end]))
        bench.ornament(end, 32 * bench.scale**0.6, hung=True)
    bench.loop(X + 335j, spread, 68, 6, angle=180, gap=96)
    bench.chain(np.array([X + 90j, X + 270j]))
    bench.gem("Round", X + 88j, 26)
    bench.ornament(X + 205j, 66 * bench.scale**0.6)


def _jacket(bench: Bench) -> None:
    bench.loop(X + 302j, 9, 76, 4)
    bench.loop(X + 295j, 80, 84, 6, gap=118)
    for at, heading in spaced(arc(X + 300j, 102, 112, 15, 165), 56):
        bench.gem("Marquise", at, 44 * bench.scale**0.5, heading)
    bench.ornament(X + 215j, 78 * bench.scale)


def _threader(bench: Bench) -> None:
    bench.chain(
        np.concatenate([[X + 410j], arc(X + 40 + 120j, 40, 50, 180, 360), [X + 80 + 290j]]), 6
    )
    bench.plate("Bar", X + 80 + 300j, 24, bench.wire, form="dome")
    bench.ornament(X + 410j, 78, hung=True)


def _climber(bench: Bench) -> None:
    at = X - 15 + 440j
    for step, size in enumerate(np.array([72, 58, 46, 36]) * bench.scale**0.5):
        bench.ornament(at, size, 12 * step - 15)
        at += size * complex(0.5 * step - 0.2, -1.42)


_TYPES = {
    "Stud": _stud,
    "Huggie": _hoop,
    "Hoop": _hoop,
    "Ear cuff": _hoop,
    "Drop": _drop,
    "Chandelier": _chandelier,
    "Jacket": _jacket,
    "Threader": _threader,
    "Climber": _climber,
}
