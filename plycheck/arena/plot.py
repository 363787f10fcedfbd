"""The plot of the convergence experiment, as plain SVG that also reads without colour."""

from collections.abc import Iterator
from html import escape
from math import log

from plycheck.arena.convergence import Convergence, Curve
from plycheck.arena.report import curve_name

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 64, 570, 56, 340
INK, GRID = "#222", "#ddd"
COLOURS = ("#0072b2", "#c05000")
LABEL_GAP = 17


def convergence_svg(result: Convergence) -> str:
    title = f"Share of {result.seeds} seeds with which the move is a minimax move"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="sans-serif" font-size="13">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        _text(LEFT, 30, title, extra=' font-size="16" font-weight="bold"'),
        *_axes(result),
        *_curves(result),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _x(result: Convergence, budget: int) -> float:
    least, most = result.budgets[0], result.budgets[-1]
    return round(LEFT + (RIGHT - LEFT) * log(budget / least) / log(most / least), 1)


def _y(share: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)


def _text(
    x: float, y: float, text: str, anchor: str = "start", fill: str = INK, extra: str = ""
) -> str:
    position = f'x="{x:g}" y="{y:g}" text-anchor="{anchor}"'
    return f'<text {position} fill="{fill}"{extra}>{escape(text)}</text>'


def _axes(result: Convergence) -> Iterator[str]:
    for quarter in range(5):
        y = _y(quarter / 4)
        yield f'<path d="M{LEFT} {y:g}H{RIGHT}" stroke="{GRID}"/>'
        yield _text(LEFT - 12, y + 4, f"{25 * quarter}%", "end")
    for budget in result.budgets:
        yield _text(_x(result, budget), BOTTOM + 22, f"{budget:,}", "middle")
    yield _text((LEFT + RIGHT) / 2, BOTTOM + 46, "iterations (logarithmic scale)", "middle")


def _curves(result: Convergence) -> Iterator[str]:
    games = list(dict.fromkeys(curve.game for curve in result.curves))
    free = 0.0
    for curve in sorted(result.curves, key=lambda curve: -curve.hits[-1]):
        series = games.index(curve.game) % len(COLOURS)
        yield from _curve(result, curve, COLOURS[series], square=bool(series))
        # Each name stands at its curve's end, or just below the name above it.
        y = max(_y(curve.hits[-1] / result.seeds) + 4, free)
        free = y + LABEL_GAP
        yield _marker(RIGHT + 20, y - 4.5, COLOURS[series], square=bool(series))
        yield _text(RIGHT + 30, y, curve_name(curve), fill=COLOURS[series])


def _curve(result: Convergence, curve: Curve, colour: str, *, square: bool) -> Iterator[str]:
    points = [
        (_x(result, budget), _y(hits / result.seeds))
        for budget, hits in zip(result.budgets, curve.hits, strict=True)
    ]
    line = " ".join(f"{x:g},{y:g}" for x, y in points)
    dash = "" if curve.algorithm == "uct" else ' stroke-dasharray="5 4"'
    yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"{dash}/>'
    for x, y in points:
        yield _marker(x, y, colour, square=square)


def _marker(x: float, y: float, colour: str, *, square: bool) -> str:
    if square:
        return f'<path d="M{x - 4:g} {y - 4:g}h8v8h-8z" fill="none" stroke="{colour}"/>'
    return f'<circle cx="{x:g}" cy="{y:g}" r="3" fill="{colour}"/>'
