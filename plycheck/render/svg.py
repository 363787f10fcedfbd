"""Figures as SVG. Each has its own white ground and no style sheet, so it reads on any page."""

from collections.abc import Iterator, Sequence
from html import escape

from plycheck.render.figure import Drawable, Line, figure
from plycheck.render.glyphs import (
    ACCENT,
    CUT,
    FAINT,
    GLYPHS,
    INK,
    SOFT,
    TINT_OPACITY,
    glyph_path,
)
from plycheck.render.layout import BESIDE, LEADING, MARGIN, SIZES, Spot, lay_out, text_height

FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
BASELINE = 0.95  # in ems, from the top of a line
UNREAD = f' stroke="#{FAINT}" stroke-dasharray="4 3"'


def figure_svg(result: Drawable, question: bool = False) -> str:
    """The solution, or with `question` only what is given. Raises LimitError if it is too large."""
    drawn = figure(result, question)
    layout = lay_out(drawn)
    size = f'width="{layout.width}" height="{layout.height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        f'viewBox="0 0 {layout.width} {layout.height}" role="img" font-family="{FONTS}">',
        f"<title>{escape(drawn.title)}</title>",
        f'<rect {size} rx="8" fill="#fff"/>',
        f'<g fill="none" stroke="#{INK}" stroke-width="1.3" stroke-linejoin="round">',
        *(_arc(spot) for spot in sorted(layout.spots[1:], key=lambda spot: spot.mark.chosen)),
        *(_shape(spot) for spot in layout.spots if spot.width),
        *(_strike(spot) for spot in layout.spots if spot.mark.cut),
        "</g>",
    ]
    for spot in layout.spots:
        parts += _labels(spot)
    for y, title in layout.titles.items():
        parts += _text([title], MARGIN, y, "start")
    middle = layout.caption_top + text_height(drawn.caption) / 2
    parts += _text(drawn.caption, MARGIN, middle, "start")
    return "\n".join([*parts, "</svg>\n"])


def _n(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


def _arc(spot: Spot) -> str:
    mark, look, role = spot.mark, "", "arc"
    if mark.chosen:
        look, role = f' stroke="#{ACCENT}" stroke-width="3.6"', "arc chosen"
    elif mark.unread:
        look, role = UNREAD, "arc pruned"
    elif mark.kind == "untried":
        look, role = f' stroke="#{SOFT}" stroke-dasharray="4 3"', "arc untried"
    points = " ".join(dict.fromkeys(f"{_n(x)},{_n(y)}" for x, y in spot.arc))
    return f'<polyline class="{role}" points="{points}"{look}/>'


def _shape(spot: Spot) -> str:
    mark, glyph = spot.mark, GLYPHS.get(spot.mark.kind)
    look = UNREAD if mark.unread else ""
    if mark.selected:
        look = f' stroke="#{ACCENT}" stroke-width="3"'
    if (glyph or mark.selected) and not mark.unread:
        look += f' fill="#{glyph.tint if glyph else ACCENT}" fill-opacity="{TINT_OPACITY}"'
    role = f'class="node {mark.kind}"'
    if glyph:
        place = f'transform="translate({_n(spot.x)} {_n(spot.y)})"'
        return f'<path {role} d="{glyph_path(mark.kind)}" {place}{look}/>'
    corner = f'x="{_n(spot.x - spot.width / 2)}" y="{_n(spot.y - spot.height / 2)}"'
    size = f'width="{_n(spot.width)}" height="{_n(spot.height)}"'
    rounded = ' rx="10"' if mark.kind == "record" else ""
    return f"<rect {role} {corner} {size}{rounded}{look}/>"


def _strike(spot: Spot) -> str:
    x, y, angle = map(_n, spot.strike)
    place = f'transform="translate({x} {y}) rotate({angle})"'
    return f'<path class="cut" d="M-2.5-7v14M2.5-7v14" {place} stroke="#{CUT}" stroke-width="2.2"/>'


def _labels(spot: Spot) -> Iterator[str]:
    mark, side = spot.mark, spot.width / 2 + BESIDE
    colour = FAINT if mark.unread else None
    drop = GLYPHS[mark.kind].drop if mark.kind in GLYPHS else 0
    yield from _text(mark.inside, spot.x, spot.y + drop, "middle", colour or INK)
    yield from _text(mark.left, spot.x - side, spot.y, "end", colour)
    yield from _text(mark.right, spot.x + side, spot.y, "start", colour)
    if mark.arc:
        middle = spot.arc[2][1] + (text_height(mark.arc) + BESIDE) / 2
        yield from _text(mark.arc, spot.x + BESIDE, middle, "start", colour or INK)


def _text(
    lines: Sequence[Line], x: float, middle: float, anchor: str, colour: str | None = None
) -> Iterator[str]:
    top = middle - text_height(lines) / 2
    for text, style in lines:
        size, fill = SIZES[style], colour or (SOFT if style == "small" else INK)
        place = f'x="{_n(x)}" y="{_n(top + size * BASELINE)}" text-anchor="{anchor}"'
        weight = ' font-weight="bold"' if style == "strong" else ""
        look = f'font-size="{size}"{weight} fill="#{fill}"'
        yield f"<text {place} {look}>{escape(text, quote=False)}</text>"
        top += size * LEADING
