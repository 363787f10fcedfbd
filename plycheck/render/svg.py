"""Figures as SVG. Each has its own white ground and no style sheet, so it reads on any page."""

from collections.abc import Iterator, Sequence
from html import escape

from plycheck.render.figure import Drawable, Label, figure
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
        *(_arc(spot) for spot in sorted(layout.spots[1:], key=lambda spot: spot.symbol.chosen)),
        *(_shape(spot) for spot in layout.spots if spot.width),
        *(_strike(spot) for spot in layout.spots if spot.symbol.cut),
        "</g>",
    ]
    for spot in layout.spots:
        parts += _labels(spot)
    for y, title in layout.titles.items():
        parts += _text([title], MARGIN, y, "start")
    middle = layout.caption_top + text_height(drawn.caption) / 2
    parts += _text(drawn.caption, MARGIN, middle, "start")
    return "\n".join([*parts, "</svg>\n"])


def _number(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


def _arc(spot: Spot) -> str:
    symbol, look, role = spot.symbol, "", "arc"
    if symbol.chosen:
        look, role = f' stroke="#{ACCENT}" stroke-width="3.6"', "arc chosen"
    elif symbol.unread:
        look, role = UNREAD, "arc pruned"
    elif symbol.kind == "untried":
        look, role = f' stroke="#{SOFT}" stroke-dasharray="4 3"', "arc untried"
    points = " ".join(dict.fromkeys(f"{_number(x)},{_number(y)}" for x, y in spot.arc))
    return f'<polyline class="{role}" points="{points}"{look}/>'


def _shape(spot: Spot) -> str:
    symbol, glyph = spot.symbol, GLYPHS.get(spot.symbol.kind)
    look = UNREAD if symbol.unread else ""
    if symbol.selected:
        look = f' stroke="#{ACCENT}" stroke-width="3"'
    if (glyph or symbol.selected) and not symbol.unread:
        look += f' fill="#{glyph.tint if glyph else ACCENT}" fill-opacity="{TINT_OPACITY}"'
    role = f'class="node {symbol.kind}"'
    if glyph:
        at = f'transform="translate({_number(spot.x)} {_number(spot.y)})"'
        return f'<path {role} d="{glyph_path(symbol.kind)}" {at}{look}/>'
    corner = f'x="{_number(spot.x - spot.width / 2)}" y="{_number(spot.y - spot.height / 2)}"'
    size = f'width="{_number(spot.width)}" height="{_number(spot.height)}"'
    rounded = ' rx="10"' if symbol.kind == "record" else ""
    return f"<rect {role} {corner} {size}{rounded}{look}/>"


def _strike(spot: Spot) -> str:
    x, y, angle = map(_number, spot.strike)
    at = f'transform="translate({x} {y}) rotate({angle})"'
    return f'<path class="cut" d="M-2.5-7v14M2.5-7v14" {at} stroke="#{CUT}" stroke-width="2.2"/>'


def _labels(spot: Spot) -> Iterator[str]:
    symbol, side = spot.symbol, spot.width / 2 + BESIDE
    colour = FAINT if symbol.unread else None
    drop = GLYPHS[symbol.kind].drop if symbol.kind in GLYPHS else 0
    yield from _text(symbol.inside, spot.x, spot.y + drop, "middle", colour or INK)
    yield from _text(symbol.left, spot.x - side, spot.y, "end", colour)
    yield from _text(symbol.right, spot.x + side, spot.y, "start", colour)
    if symbol.arc:
        middle = spot.arc[2][1] + (text_height(symbol.arc) + BESIDE) / 2
        yield from _text(symbol.arc, spot.x + BESIDE, middle, "start", colour or INK)


def _text(
    lines: Sequence[Label], x: float, middle: float, anchor: str, colour: str | None = None
) -> Iterator[str]:
    top = middle - text_height(lines) / 2
    for text, style in lines:
        size, fill = SIZES[style], colour or (SOFT if style == "small" else INK)
        at = f'x="{_number(x)}" y="{_number(top + size * BASELINE)}" text-anchor="{anchor}"'
        weight = ' font-weight="bold"' if style == "strong" else ""
        look = f'font-size="{size}"{weight} fill="#{fill}"'
        yield f"<text {at} {look}>{escape(text, quote=False)}</text>"
        top += size * LEADING
