"""Figures as LaTeX, in the brackets of the `forest` package, laid out as the SVG is."""

from collections.abc import Iterator, Sequence

from plycheck.kinds import Glyph
from plycheck.render import glyphs
from plycheck.render.figure import Drawable, Figure, Label, figure
from plycheck.render.glyphs import GLYPHS
from plycheck.render.layout import BESIDE, LEADING, MARGIN, SIZES, Layout, Spot, lay_out
from plycheck.render.tex import spelled, tex
from plycheck_spec.errors import LimitError

POINTS = 0.75  # in a pixel
LARGEST = 16_000  # points; no length in TeX reaches 16,384
DEEPEST = 60
COLOURS = {
    "plyink": glyphs.INK,
    "plysoft": glyphs.SOFT,
    "plyfaint": glyphs.FAINT,
    "plyaccent": glyphs.ACCENT,
    "plycut": glyphs.CUT,
} | {f"ply{kind}": glyph.tint for kind, glyph in GLYPHS.items()}


def _pt(pixels: float) -> str:
    return f"{round(pixels * POINTS, 1) + 0:g}pt"


def _glyph_style(kind: str, glyph: Glyph) -> str:
    path = f"(.center) circle ({_pt(glyphs.RADIUS)}) " if glyph.circle else ""
    if glyph.polygon:
        corners = "".join(f"+({_pt(x)},{_pt(-y)}) -- " for x, y in glyph.polygon)
        path += f"(.center) {corners}cycle"
    return f"  {kind}/.style={{glyph={{ply{kind}}}{{{path.strip()}}}}},"


def _font(style: str, size: int) -> str:
    font = rf"\fontsize{{{int(size * POINTS)}pt}}{{{_pt(size * LEADING)}}}\sffamily"
    if style == "strong":
        font += r"\bfseries"
    return rf"\def\ply{style}#1{{{{{font}\strut#1}}}}%"


# Every line ends in %, or inside braces, so that the definitions add no space to the page.
STYLES = "\n".join(
    [
        *(rf"\definecolor{{{name}}}{{HTML}}{{{code.upper()}}}%" for name, code in COLOURS.items()),
        *(_font(style, size) for style, size in SIZES.items()),
        r"\def\plylines#1#2{\begin{tabular}{@{}#1@{}}#2\end{tabular}}%",
        r"\forestset{",
        r"  placed/.style={pack stage/.style={}, for tree={anchor=center, inner sep=0pt,",
        r"    outer sep=0pt, line width=.9pt, edge={line width=.9pt, line join=round},",
        r"    parent anchor=south, child anchor=north}},",
        r"  declare toks={look}{},",
        r"  glyph/.style 2 args={"
        rf"minimum width={_pt(glyphs.WIDTH)}, minimum height={_pt(glyphs.HEIGHT)},",
        rf"    tikz+={{\draw[line width=.9pt, line join=round, fill=#1,"
        rf" fill opacity={glyphs.TINT_OPACITY},",
        r"      style/.expanded=\forestoption{look}] #2;}},",
        *(_glyph_style(kind, glyph) for kind, glyph in GLYPHS.items()),
        r"  leaf/.style 2 args={draw, minimum width=#1, minimum height=#2},",
        r"  finished/.style={leaf=#1},",
        r"  record/.style={leaf=#1, rounded corners=7pt},",
        r"  untried/.style={edge+={plysoft, dash pattern=on 3pt off 2pt}},",
        r"  chosen/.style={edge+={plyaccent, line width=2.6pt}},",
        r"  selected/.style={draw=plyaccent, line width=2.2pt, fill=plyaccent!16},",
        r"  unread/.style={look={plyfaint, dash pattern=on 3pt off 2pt, fill=none},",
        r"    color=plyfaint, dash pattern=on 3pt off 2pt,",
        r"    edge+={plyfaint, dash pattern=on 3pt off 2pt}},",
        r"  cut/.style n args=3{tikz+={\draw[plycut, line width=1.6pt]",
        r"    [shift=(.center), shift={(#1,#2)}, rotate=#3]",
        r"    (-2pt,-5pt) -- (-2pt,5pt) (2pt,-5pt) -- (2pt,5pt);}},",
        r"  via/.style 2 args={edge path'={(!u.south) -- ++(0pt,-#1)",
        r"    -- ([yshift=#2].north) -- (.north)}},",
        r"  note/.style n args=3{tikz+={\node[inner sep=0pt, outer sep=0pt, anchor=#1]",
        r"    at (#2) {#3};}},",
        rf"  on left/.style={{note={{east}}{{[xshift=-{_pt(BESIDE)}].west}}{{#1}}}},",
        rf"  on right/.style={{note={{west}}{{[xshift={_pt(BESIDE)}].east}}{{#1}}}},",
        rf"  on arc/.style={{note={{south west}}{{[shift={{({_pt(BESIDE)},1pt)}}].north}}{{#1}}}},",
        r"}%",
    ]
)


def figure_latex(result: Drawable, question: bool = False, standalone: bool = True) -> str:
    """A whole document whose page fits the figure, or else a part that shrinks to fit its page."""
    drawing = forest(figure(result, question))
    if standalone:
        head = f"\\documentclass[border=8pt]{{standalone}}\n\\usepackage{{forest}}\n{STYLES}"
        return f"{head}\n\\begin{{document}}\n{drawing}\n\\end{{document}}\n"
    head = "% Needs \\usepackage{forest,adjustbox}.\n\\begingroup"
    return f"{head}\n{STYLES}\n{fitted(drawing)}%\n\\endgroup\n"


def fitted(drawing: str, height: str = r".9\textheight") -> str:
    limits = rf"max width=\linewidth, max totalheight={height}"
    return f"\\begin{{adjustbox}}{{{limits}}}%\n{drawing}%\n\\end{{adjustbox}}"


def forest(drawn: Figure) -> str:
    """The environment alone, for a document that already has `STYLES`."""
    layout = lay_out(drawn, spelled)
    if max(layout.width, layout.height) * POINTS > LARGEST:
        raise LimitError(f"this figure is past LaTeX's limit of {LARGEST:,} pt; draw it as .svg")
    lines, open_nodes = [r"\begin{forest} placed"], [-1]
    for node, spot in enumerate(layout.spots):
        while open_nodes[-1] != spot.symbol.parent:
            open_nodes.pop()
            lines[-1] += "]"
        if len(open_nodes) > DEEPEST + 1:
            raise LimitError(f"a figure in LaTeX is at most {DEEPEST} deep; draw it as .svg")
        options = ", ".join(_options(spot, layout))
        lines.append(f"{'  ' * len(open_nodes)}[{{{_inside(spot)}}}, {options}")
        open_nodes.append(node)
    lines[-1] += "]" * (len(open_nodes) - 1)
    return "\n".join([*lines, *_margins(drawn, layout), r"\end{forest}"])


def _lines(lines: Sequence[Label], align: str) -> str:
    texts = [rf"\ply{style}{{{tex(text)}}}" for text, style in lines]
    return "".join(texts) if len(texts) < 2 else rf"\plylines{align}{{" + r"\\".join(texts) + "}"


def _inside(spot: Spot) -> str:
    text, glyph = _lines(spot.symbol.inside, "{c}"), GLYPHS.get(spot.symbol.kind)
    if not (glyph and glyph.drop and text):
        return text
    return rf"\raisebox{{{_pt(-glyph.drop)}}}[\height][\depth]{{{text}}}"


def _options(spot: Spot, layout: Layout) -> Iterator[str]:
    symbol = spot.symbol
    boxed = spot.width and symbol.kind not in GLYPHS
    yield symbol.kind + (f"={{{_pt(spot.width)}}}{{{_pt(spot.height)}}}" if boxed else "")
    yield from (flag for flag in ("chosen", "selected", "unread") if getattr(symbol, flag))
    for side, lines, align in (
        ("left", symbol.left, "{r}"),
        ("right", symbol.right, "{l}"),
        ("arc", symbol.arc, "{l}"),
    ):
        if lines:
            yield f"on {side}={{{_lines(lines, align)}}}"
    if spot.arc:
        parent, (foot, floor, ceiling, head) = layout.spots[symbol.parent], (y for _, y in spot.arc)
        yield f"s={_pt(spot.x - parent.x)}, l={_pt(spot.y - parent.y)}"
        if max(floor - foot, head - ceiling) > 0.1:
            yield f"via={{{_pt(floor - foot)}}}{{{_pt(head - ceiling)}}}"
    if symbol.cut:
        x, y, angle = spot.strike
        yield f"cut={{{_pt(x - spot.x)}}}{{{_pt(spot.y - y)}}}{{{-angle:.0f}}}"


def _margins(drawn: Figure, layout: Layout) -> Iterator[str]:
    """The row titles and the caption. The root stands at the origin."""
    root = layout.spots[0]
    notes = [("west", y, [title]) for y, title in layout.titles.items()]
    notes += [("north west", layout.caption_top, drawn.caption)] if drawn.caption else []
    for anchor, y, lines in notes:
        position = f"({_pt(MARGIN - root.x)},{_pt(root.y - y)})"
        text = _lines(lines, "{l}")
        yield rf"  \node[plysoft, inner sep=0pt, anchor={anchor}] at {position} {{{text}}};"
