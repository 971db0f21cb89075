"""Draws the largest secure modulus against the ring's dimension, as SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from binary import estimate

DIMENSIONS = tuple(2**power for power in range(10, 18))
# For 128 bits and ternary secrets, from the security guidelines of Bossuat et al. (2024).
GUIDELINES = (26, 53, 106, 214, 430, 868, 1747, 3523)
LOG2_Q_TICKS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
LOG2_Q_RANGE = (10, 6000)

WIDTH, HEIGHT = 760, 560
LEFT, RIGHT, TOP, BOTTOM = 70, 725, 50, 505
INK = "#1f2328"


@dataclass(frozen=True)
class Series:
    """A value for each of DIMENSIONS. `dashes` tells lines apart without colour; None makes points."""

    label: str
    values: Sequence[float]
    colour: str
    dashes: str | None = "none"


def across_dimensions(key: str = "max_log2_q", **flags: str | float) -> list[float]:
    return [estimate(ring_dim=dimension, **flags)[key] for dimension in DIMENSIONS]


def all_series() -> list[Series]:
    quantum = across_dimensions(security=128, cost="core-svp-quantum")
    fatigue = across_dimensions("fatigue_log2_q", security=128, scheme="yashe")
    return [
        Series("bkz2, 128 bits", across_dimensions(security=128, model="bkz2"), "#d55e00", "9 4"),
        Series("modern, 128 bits", across_dimensions(security=128), "#0072b2"),
        Series("2024 guidelines, 128 bits", GUIDELINES, INK, None),
        Series("modern, quantum core-SVP, 128 bits", quantum, "#cc79a7", "4 3"),
        Series("modern, 192 bits", across_dimensions(security=192), "#009e73"),
        Series("modern, 256 bits", across_dimensions(security=256), "#e69f00"),
        Series("NTRU (YASHE) is overstretched above", fatigue, "#6e7781", "10 3 2 3"),
    ]


def on_log_axis(value: float, values: Sequence[float], start: float, end: float) -> float:
    share = math.log(value / values[0]) / math.log(values[-1] / values[0])
    return round(start + share * (end - start), 1)


def x_of(dimension: int) -> float:
    return on_log_axis(dimension, DIMENSIONS, LEFT, RIGHT)


def y_of(log2_q: float) -> float:
    return on_log_axis(log2_q, LOG2_Q_RANGE, BOTTOM, TOP)


def text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{more}>{words}</text>'


def draw_axes() -> Iterator[str]:
    for dimension in DIMENSIONS:
        yield f'<path d="M{x_of(dimension):g} {TOP}V{BOTTOM}" stroke="#e1e4e8"/>'
        yield text(x_of(dimension), BOTTOM + 19, dimension)
    for tick in LOG2_Q_TICKS:
        yield f'<path d="M{LEFT} {y_of(tick):g}H{RIGHT}" stroke="#e1e4e8"/>'
        yield text(LEFT - 8, y_of(tick) + 4, tick, "end")
    yield f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{INK}"/>'
    yield text((LEFT + RIGHT) / 2, BOTTOM + 42, "ring dimension n")
    yield text(-(TOP + BOTTOM) / 2, 22, "largest log2 q", more=' transform="rotate(-90)"')


def draw(series: Series, points: Sequence[tuple[float, float]]) -> Iterator[str]:
    if series.dashes is None:
        outline = f'fill="none" stroke="{series.colour}" stroke-width="1.5"'
        yield from (f'<circle cx="{x:g}" cy="{y:g}" r="4" {outline}/>' for x, y in points)
        return
    path = " ".join(f"{x:g},{y:g}" for x, y in points)
    yield (
        f'<polyline points="{path}" fill="none" stroke="{series.colour}" stroke-width="2" '
        f'stroke-dasharray="{series.dashes}"/>'
    )


def draw_picture(every: Sequence[Series]) -> Iterator[str]:
    title = "The largest secure modulus, for ternary secrets and sigma = 3.2"
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="sans-serif" font-size="13" fill="{INK}">'
    )
    yield f"<title>{title}</title>"
    # A background of its own keeps it readable on a page of any colour.
    yield f'<rect width="{WIDTH}" height="{HEIGHT}" rx="8" fill="#fff"/>'
    yield text(WIDTH / 2, 29, title, more=' font-size="16"')
    yield from draw_axes()
    yield (
        f'<rect x="{LEFT + 10}" y="{TOP}" width="305" height="{20 * len(every) + 10}" fill="#fff" '
        'stroke="#d0d7de"/>'
    )
    for position, series in enumerate(every):
        points = [(x_of(n), y_of(value)) for n, value in zip(DIMENSIONS, series.values, strict=True)]
        yield from draw(series, points)
        y = TOP + 15 + 20 * position
        yield from draw(series, [(LEFT + 18, y), (LEFT + 48, y)] if series.dashes else [(LEFT + 33, y)])
        yield text(LEFT + 56, y + 4, series.label, "start")
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(draw_picture(all_series())))
