"""Citations of a key, a problem or a claim."""

import re

from plycheck.key.problems import Problem
from plycheck.key.report.problem import source_text
from plycheck.key.report.verdicts import value_text, verdict_text
from plycheck.key.verdicts import Finding
from plycheck.render.tex import tex
from plycheck.version import __version__

AUTHOR = "The plycheck authors"
DIGEST_DIGITS = 16


def short_digest(digest: str) -> str:
    return f"sha256:{digest[:DIGEST_DIGITS]}"


def citation(cited: Problem | Finding | None, digest: str, *, packaged: bool, bibtex: bool) -> str:
    """A citation as text or BibTeX.

    `digest` is that of the whole key. An author is named only for the packaged key.
    """
    title = "plycheck answer key" if packaged else "Answer key"
    version = f"{'Version' if packaged else 'Checked with plycheck'} {__version__}"
    note = f"{version}, key {short_digest(digest)}"
    if isinstance(cited, Finding):
        answer = value_text(cited) or cited.printed
        printed = f", printed {cited.printed}" if cited.verdict == "erratum" else ""
        title += f", claim {cited.id}"
        source = source_text(cited.problem, cited.claim.where)
        note = f"{cited.claim.what}: {answer} ({verdict_text(cited)}{printed}). {source}. {note}"
    elif cited:
        title += f", problem {cited.id}"
        note = f"{cited.title}. {source_text(cited, cited.where)}. {note}"
    if not bibtex:
        return f"{AUTHOR}. {title}. {note}." if packaged else f"{title}. {note}."
    name = re.sub("[^A-Za-z0-9_.-]", "-", cited.id) if cited else "key"
    fields = {"author": f"{{{AUTHOR}}}"} if packaged else {"key": name}
    fields |= {"title": f"{{{tex(title)}}}", "note": tex(note)}
    lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items())
    return f"@misc{{plycheck:{name},\n{lines}}}"
