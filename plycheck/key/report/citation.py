"""Citations of a key, a problem or a claim."""

import re
from dataclasses import dataclass

from plycheck.render.tex import tex
from plycheck.version import __version__

AUTHOR = "The plycheck authors"
# The year of this version, as in CITATION.cff.
YEAR = 2027
DIGEST_DIGITS = 16


def short_digest(digest: str) -> str:
    return f"sha256:{digest[:DIGEST_DIGITS]}"


@dataclass(frozen=True)
class Citation:
    """With no id, it cites a whole key. An author is named only for the packaged one."""

    digest: str
    packaged: bool
    # "problem" or "claim", and its id.
    kind: str | None = None
    id: str | None = None
    # What is cited, in sentences that need nothing else.
    sentences: tuple[str, ...] = ()

    @property
    def _title(self) -> str:
        key = "plycheck answer key" if self.packaged else "Answer key"
        return f"{key}, {self.kind} {self.id}" if self.id else key

    @property
    def _note(self) -> str:
        edition = f"Version {__version__}"
        if not self.packaged:
            edition = f"Checked with plycheck {__version__} ({YEAR})"
        sentences = [*self.sentences, f"{edition}, key {short_digest(self.digest)}"]
        return " ".join(one if one.endswith((".", "?")) else f"{one}." for one in sentences)

    @property
    def text(self) -> str:
        cited = f"{self._title}. {self._note}"
        return f"{AUTHOR} ({YEAR}). {cited}" if self.packaged else cited

    @property
    def bibtex(self) -> str:
        name = re.sub("[^A-Za-z0-9_.-]", "-", self.id or "key")
        fields = {"author": f"{{{AUTHOR}}}", "year": str(YEAR)} if self.packaged else {"key": name}
        fields |= {"title": f"{{{tex(self._title)}}}", "note": tex(self._note.removesuffix("."))}
        lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items())
        return f"@misc{{plycheck:{name},\n{lines}}}"
