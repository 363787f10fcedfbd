"""One HTML file with its styles, scripts and data inside it."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from plycheck.answers.answer import Answer
from plycheck.render.glyphs import GLYPHS, glyph_path
from plycheck.render.page.pool import Json, Pool, compact, present
from plycheck.render.page.views import view

STYLES = ("page.css", "board.css", "narrow.css")
SCRIPTS = ("dom", "numbers", "conditions", "marking", "board", "player", "practice", "key", "app")
# What could end the data's element early, and what UTF-8 cannot hold.
UNSAFE = re.compile("[<\ud800-\udfff]")


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """One problem on a page. The page opens it at `#id`."""

    id: str
    title: str
    result: Answer
    text: str | None = None


def page_html(exhibits: Sequence[Exhibit], title: str, *, practice: bool = False) -> str:
    """Raises LimitError for a tree that is too large to step through."""
    pool = Pool()
    problems = [
        present(
            id=one.id, title=one.title, text=one.text, claims=[], views=[view(one.result, pool)]
        )
        for one in exhibits
    ]
    return document(title, problems, pool, practice=practice)


def document(
    title: str, problems: list[Json], pool: Pool, *, practice: bool, key: Json = None
) -> str:
    data = present(
        title=title,
        practice=practice,
        key=key,
        problems=problems,
        slips=pool.slips,
        glyphs={kind: {"d": glyph_path(kind), "fill": f"#{g.tint}"} for kind, g in GLYPHS.items()},
        pool=pool.packed(),
    )
    styles, scripts = list(map(_asset, STYLES)), [_asset(f"{name}.js") for name in SCRIPTS]
    policy = (
        f"default-src 'none'; style-src {_hashes(styles)}; script-src {_hashes(scripts)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return Template(_asset("page.html")).substitute(
        title=escape(title.encode(errors="replace").decode()),
        policy=policy,
        styles="\n".join(f"<style>{text}</style>" for text in styles),
        scripts="\n".join(f"<script>{text}</script>" for text in scripts),
        data=UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", compact(data)),
    )


def _asset(name: str) -> str:
    return (files("plycheck.render.page") / "assets" / name).read_text(encoding="utf-8")


def _hashes(texts: list[str]) -> str:
    digests = (b64encode(sha256(text.encode()).digest()).decode() for text in texts)
    return " ".join(f"'sha256-{digest}'" for digest in digests)
