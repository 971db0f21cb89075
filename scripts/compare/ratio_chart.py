"""Draws the ratios as an SVG bar chart, with a panel for the transforms and one for the schemes."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from peers import PEERS
from race import Result

PANEL_WIDTH = 480
LABEL_WIDTH = 225
AXIS_WIDTH = 205
TOP = 92
FOOT = 50
BAR = 11
ROW_GAP = 5
LABEL_GAP = 6
INK = "#1f2328"
FAINT_INK = "#59636e"
COLOURS = {"tfhe-ntt": "#009e73", "lattigo": "#0072b2", "seal": "#e69f00"}


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12, fill: str = INK) -> str:
    style = f'text-anchor="{anchor}" font-size="{size}" fill="{fill}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, width: float, peer: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{BAR - 1}" fill="{COLOURS[peer]}"/>'


class Panel:
    """Its axis is linear from 0, and its rows are stretched to `height`."""

    def __init__(self, results: Sequence[Result], left: int) -> None:
        self.results = results
        self.left = left
        self.peers = list(results[0].peer_seconds)
        largest = max(1, *(result.ratio(peer) for result in results for peer in self.peers))
        steps = (digit * 10.0**power for power in range(-1, 9) for digit in (1, 2, 5))
        self.step = next(step for step in steps if largest <= 5 * step)
        self.steps = math.ceil(largest / self.step)
        self.gaps = LABEL_GAP * len({result.case.label for result in results})

    def least_height(self) -> int:
        return len(self.results) * (len(self.peers) * BAR + ROW_GAP) + self.gaps

    def x_of(self, ratio: float) -> float:
        return self.left + LABEL_WIDTH + AXIS_WIDTH * ratio / (self.steps * self.step)

    def draw_frame(self, height: int) -> Iterator[str]:
        for position, peer in enumerate(self.peers):
            x = self.x_of(0) + 115 * position
            yield bar(x, TOP - 22, BAR, peer)
            yield text(x + BAR + 5, TOP - 13, f"against {PEERS[peer].title}")
        yield text(self.x_of(0) - 7, TOP - 13, "n", "end", fill=FAINT_INK)
        for ratio in (self.step * count for count in range(self.steps + 1)):
            yield f'<path d="M{self.x_of(ratio):.1f} {TOP}v{height}" stroke="#e1e4e8"/>'
            yield text(self.x_of(ratio), TOP + height + 16, f"{ratio:g}", "middle", fill=FAINT_INK)

    def draw(self, height: int) -> Iterator[str]:
        yield from self.draw_frame(height)
        row_height = (height - self.gaps) / len(self.results)
        y, label = TOP - LABEL_GAP / 2, ""
        for result in self.results:
            if result.case.label != label:
                y, label = y + LABEL_GAP, result.case.label
                yield text(self.left + 16, y + row_height / 2 + 4, label)
            middle = y + row_height / 2
            yield text(self.x_of(0) - 7, middle + 4, str(result.case.task.dimension), "end", 11, FAINT_INK)
            for position, peer in enumerate(self.peers):
                top, ratio = middle + BAR * (position - len(self.peers) / 2), result.ratio(peer)
                yield bar(self.x_of(0), top, self.x_of(ratio) - self.x_of(0), peer)
                figure = f"{ratio:.{2 if ratio < 2 else 1}f}"
                yield text(self.x_of(max(ratio, 1)) + 4, top + BAR - 2, figure, size=10)
            y += row_height
        yield f'<path d="M{self.x_of(1):.1f} {TOP}v{height}" stroke="{INK}" stroke-dasharray="3 3"/>'


def chart_lines(results: Sequence[Result], caption: str) -> Iterator[str]:
    transforms = [result for result in results if result.case.group == "ntt"]
    schemes = [result for result in results if result.case.group != "ntt"]
    panels = [Panel(rows, PANEL_WIDTH * at) for at, rows in enumerate(filter(None, (schemes, transforms)))]
    inner = max(panel.least_height() for panel in panels)
    width, height = PANEL_WIDTH * len(panels), TOP + inner + FOOT
    title = "How many times as fast hetool is"
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif">'
    )
    yield f"<title>{title}</title>"
    # A background of its own keeps it readable on a page of any colour.
    yield f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>'
    yield text(width / 2, 29, title, "middle", 16)
    yield text(width / 2, 48, caption, "middle", fill=FAINT_INK)
    for panel in panels:
        yield from panel.draw(inner)
    yield text(
        width / 2, height - 12, "At the dashed line, both take the same time.", "middle", fill=FAINT_INK
    )
    yield "</svg>"
