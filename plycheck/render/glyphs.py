"""The shape and the tint of each kind of node. The shape alone tells the kinds apart."""

from typing import NamedTuple

from plycheck_spec.game import Belief, Kind, Player, Turn

Point = tuple[float, float]

# Every glyph fills this box around (0, 0), with y downwards, and touches its top and bottom.
WIDTH, HEIGHT = 34, 30
RADIUS = HEIGHT / 2

INK, SOFT, FAINT, ACCENT, CUT = "1b1f24", "505a66", "7c858f", "0b62c4", "c4301c"
TINT_OPACITY = 0.16


class Glyph(NamedTuple):
    tint: str
    polygon: tuple[Point, ...] = ()
    circle: bool = False
    # How far below the centre a short text stands, to be where the shape is widest.
    drop: float = 0


GLYPHS = {
    "max": Glyph("0072b2", ((0, -15), (17, 15), (-17, 15)), drop=5),
    "min": Glyph("d55e00", ((-17, -15), (17, -15), (0, 15)), drop=-5),
    "chance": Glyph("009e73", circle=True),
    "noisy": Glyph("d55e00", ((-13, -7.5), (13, -7.5), (0, 15)), circle=True),
    "belief": Glyph("a0459b", ((0, -15), (17, 0), (0, 15), (-17, 0))),
    "player": Glyph("0072b2", ((-9, -15), (9, -15), (17, 0), (9, 15), (-9, 15), (-17, 0))),
}


def kind_of(turn: Turn) -> str:
    """A key of `GLYPHS`, or `leaf`."""
    if isinstance(turn, Kind):
        return turn.value
    return (
        "player" if isinstance(turn, Player) else "belief" if isinstance(turn, Belief) else "noisy"
    )


def glyph_path(kind: str) -> str:
    """SVG path data for the outline, around (0, 0)."""
    glyph, r = GLYPHS[kind], f"{RADIUS:g}"
    circle = f"M-{r} 0a{r} {r} 0 0 0 {HEIGHT} 0a{r} {r} 0 0 0 -{HEIGHT} 0Z"
    polygon = "M" + "L".join(f"{x:g} {y:g}" for x, y in glyph.polygon) + "Z"
    return circle * glyph.circle + polygon * bool(glyph.polygon)
