"""The box, the inks and the SVG outlines of nodes. Each kind's shape is in its row of kinds.py."""

from plycheck.kinds import KINDS

# Every glyph fills this box around (0, 0), with y downwards, and touches its top and bottom.
WIDTH, HEIGHT = 34, 30
RADIUS = HEIGHT / 2

INK, SOFT, FAINT, ACCENT, CUT = "1b1f24", "505a66", "7c858f", "0b62c4", "c4301c"
TINT_OPACITY = 0.16

GLYPHS = {row.name: row.glyph for row in KINDS.values() if row.glyph}


def glyph_path(kind: str) -> str:
    """SVG path data for the outline, around (0, 0)."""
    glyph, r, path = GLYPHS[kind], f"{RADIUS:g}", ""
    if glyph.circle:
        path += f"M-{r} 0a{r} {r} 0 0 0 {HEIGHT} 0a{r} {r} 0 0 0 -{HEIGHT} 0Z"
    if glyph.polygon:
        path += "M" + "L".join(f"{x:g} {y:g}" for x, y in glyph.polygon) + "Z"
    return path
