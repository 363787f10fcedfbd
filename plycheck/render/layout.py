"""Where each part of a figure stands, in pixels with y downwards.

Nodes and all text keep to rows, and arcs slant only in the bands between, so nothing can cross.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import atan2, ceil, degrees, fsum

from plycheck.kinds import KINDS, Point
from plycheck.render import glyphs
from plycheck.render.figure import Figure, Label, Style, Symbol
from plycheck.render.glyphs import GLYPHS
from plycheck.render.tidy import tidy

SIZES: dict[Style, int] = {"plain": 14, "strong": 14, "small": 12}
LEADING = 1.2
MARGIN, PADDING, BESIDE = 14, 6, 4
AIR = 8  # beyond a label, so that it is not taken for the neighbour's
LEAST_BAND, MOST_BAND, SLOPE = 36, 180, 0.25
DANGLE, DANGLE_ROOM = 20, 12
STRIKE_AT = 0.62
# A kind with a parameter is labelled at each node instead.
ROW_TITLES = {
    kind.name: kind.name.upper() if kind.wants else kind.name
    for kind in KINDS.values()
    if kind.glyph and not kind.parameter
}

# Widths in ems. They are no less than those of DejaVu Sans, the widest common sans-serif.
EMS = (
    dict.fromkeys(" !'(),-./:;I[\\]fijlrt|·", 0.42)
    | dict.fromkeys("0123456789?abcdeghknopqsuvxyzαβ", 0.66)
    | dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ+<=>≤≥∞→↗↘√w", 0.85)
)
WIDEST_EM, BOLD = 1.1, 1.12

# The text as an output will print it, where that differs from the text itself.
Spelling = Callable[[str], str]


@dataclass
class Spot:
    """A symbol in its place: the centre and size of its shape, and its arc from the parent."""

    symbol: Symbol
    width: float
    height: float
    x: float = 0
    y: float = 0
    # From the parent's foot down to the band, across it, and down to this node's head.
    arc: list[Point] = field(default_factory=list)

    @property
    def strike(self) -> tuple[float, float, float]:
        """Where a cut crosses the arc, and the arc's angle there."""
        (x0, y0), (x1, y1) = self.arc[1:3]
        angle = degrees(atan2(y1 - y0, x1 - x0))
        return x0 + (x1 - x0) * STRIKE_AT, y0 + (y1 - y0) * STRIKE_AT, angle


@dataclass
class Layout:
    spots: list[Spot]
    # The rows whose inner nodes are all of one kind, by their y.
    titles: dict[float, Label]
    caption_top: float
    width: int
    height: int


def text_width(lines: Sequence[Label], spell: Spelling = str) -> float:
    """The widest line's width. It uses `fsum`, as `sum` rounds differently between Pythons."""
    return max(
        (
            fsum(map(_ems, spell(text))) * SIZES[style] * (BOLD if style == "strong" else 1)
            for text, style in lines
        ),
        default=0,
    )


def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    return EMS.get(character, 1.3 if unicodedata.east_asian_width(character) == "W" else WIDEST_EM)


def text_height(lines: Sequence[Label]) -> float:
    return fsum(SIZES[style] * LEADING for _, style in lines)


def lay_out(figure: Figure, spell: Spelling = str) -> Layout:
    spots = [Spot(symbol, *_size(symbol, spell)) for symbol in figure.symbols]
    lefts, rights = zip(*(_reach(spot, spell) for spot in spots), strict=True)
    xs = tidy([symbol.parent for symbol in figure.symbols], lefts, rights)
    rows = _rows(spots)
    titles = [_title(row) for row in rows]
    gutter = text_width([title for title in titles if title], spell)
    left = MARGIN + (gutter + MARGIN if gutter else 0)
    for spot, x in zip(spots, xs, strict=True):
        spot.x = left + x
    floor = _stack(rows, spots)
    right = max(spot.x + reach for spot, reach in zip(spots, rights, strict=True))
    foot = floor + (MARGIN + text_height(figure.caption) if figure.caption else 0)
    return Layout(
        spots,
        {row[0].y: title for row, title in zip(rows, titles, strict=True) if title},
        floor + MARGIN,
        ceil(max(right, MARGIN + text_width(figure.caption, spell)) + MARGIN),
        ceil(foot + MARGIN),
    )


def _size(symbol: Symbol, spell: Spelling) -> tuple[float, float]:
    if symbol.kind == "untried":
        return 0, 0
    width = text_width(symbol.inside, spell)
    if symbol.kind in GLYPHS:
        return max(glyphs.WIDTH, width), glyphs.HEIGHT
    height = text_height(symbol.inside) + 1.5 * PADDING
    return max(glyphs.HEIGHT, ceil(width + 2 * PADDING)), max(glyphs.HEIGHT, ceil(height))


def _reach(spot: Spot, spell: Spelling) -> tuple[float, float]:
    """The room that a node and its labels need, to the left and to the right of its centre."""
    symbol, half = spot.symbol, spot.width / 2 or DANGLE_ROOM
    left, right, arc = (
        BESIDE + text_width(lines, spell) if lines else 0
        for lines in (symbol.left, symbol.right, symbol.arc)
    )
    left_air, right_air = (AIR if side else 0 for side in (left, right))
    return half + left + left_air, max(half + right + right_air, arc)


def _rows(spots: list[Spot]) -> list[list[Spot]]:
    depths, rows = {-1: -1}, defaultdict(list)
    for node, spot in enumerate(spots):
        depths[node] = depths[spot.symbol.parent] + 1
        rows[depths[node]].append(spot)
    return list(rows.values())


def _title(row: list[Spot]) -> Label | None:
    kinds = {spot.symbol.kind for spot in row} - {"leaf"}
    title = ROW_TITLES.get(kinds.pop()) if len(kinds) == 1 else None
    return Label(title, "small") if title else None


def _stack(rows: list[list[Spot]], spots: list[Spot]) -> float:
    """Give each spot its y and its arc. Returns the bottom of the last row."""
    floor: float = MARGIN
    for row in rows:
        symbols = [spot.symbol for spot in row]
        half = (
            max(max(s.height, *map(text_height, (s.symbol.left, s.symbol.right))) for s in row) / 2
        )
        labels = max(text_height(symbol.arc) for symbol in symbols)
        ceiling = floor + _band(row, spots)
        y = ceiling + (labels + BESIDE if labels else 0) + half
        for spot in row:
            spot.y = y
            if spot.symbol.parent >= 0:
                _connect(spots[spot.symbol.parent], spot, floor, ceiling)
        floor = y + half if half else floor + DANGLE
    return floor


def _band(row: list[Spot], spots: list[Spot]) -> float:
    """Wide fans get a deeper band, so that their arcs stay apart."""
    if row[0].symbol.parent < 0:
        return 0
    widest = max(abs(spot.x - spots[spot.symbol.parent].x) for spot in row)
    return round(min(max(LEAST_BAND, SLOPE * widest), MOST_BAND))


def _connect(parent: Spot, spot: Spot, floor: float, ceiling: float) -> None:
    if spot.symbol.kind == "untried":
        spot.x = parent.x + (spot.x - parent.x) * DANGLE / (ceiling - floor)
        spot.y = ceiling = floor + DANGLE
    foot, head = parent.y + parent.height / 2, spot.y - spot.height / 2
    spot.arc = [(parent.x, foot), (parent.x, floor), (spot.x, ceiling), (spot.x, head)]
