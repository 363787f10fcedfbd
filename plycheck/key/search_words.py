"""The words by which people look for a problem or a claim, such as "slide 39" or "ex5"."""

import re

from plycheck.key.problems import Claim, Problem

# What a number may count, and the ways to say so.
NUMBERED = {
    "slide": ("slide", "slides", "page", "pages", "pp", "p"),
    "exercise": ("exercise", "exercises", "ex"),
    "section": ("section",),
    "question": ("question", "q"),
    "quiz": ("quiz",),
    "lecture": ("lecture",),
}
_KINDS = {word: kind for kind, words in NUMBERED.items() for word in words}
_NUMBERED = re.compile(
    rf"\b({'|'.join(_KINDS)})[. ]*([0-9]{{1,6}})(?:[-–]([0-9]{{1,6}}))?(?![\w:])", re.IGNORECASE
)
MOST_PAGES = 20


def _numbered(text: str) -> list[tuple[str, int]]:
    """Each numbered place in a text: "pp.20-21" gives slides 20 and 21."""
    return [
        (_KINDS[word.lower()], number)
        for word, first, last in _NUMBERED.findall(text)
        for number in range(int(first), int(last or first) + 1)[:MOST_PAGES]
    ]


def place_in_id(problem: Problem) -> str | None:
    """The numbered place that an id stands for: "Slide 39" for fai8-p39."""
    return next((f"{kind.capitalize()} {number}" for kind, number in _numbered(problem.id)), None)


def _spellings(text: str) -> list[str]:
    return [
        f"{word}{gap}{number}"
        for kind, number in _numbered(text)
        for word in NUMBERED[kind]
        for gap in ((" ",) if len(word) > 2 else ("", ".", " ", ". "))
    ]


def problem_words(problem: Problem) -> tuple[str, ...]:
    """Phrases in lower case. Any that is typed should find the problem."""
    words = [problem.id, problem.title, problem.document, problem.where]
    words += _spellings(f"{problem.id} {problem.where}")
    return tuple(dict.fromkeys(word.lower() for word in words))


def claim_words(problem: Problem, claim: Claim) -> tuple[str, ...]:
    """The same for a claim, beside those of its problem."""
    words = [claim.id, claim.what, claim.where, claim.by or ""]
    words += _spellings(claim.where) if claim.where != problem.where else []
    words += ["erratum", "errata"] if claim.erratum else []
    return tuple(dict.fromkeys(word.lower() for word in words if word))


def is_found(query: str, phrases: tuple[str, ...]) -> bool:
    """Whether each numbered place of the query is a phrase, and each other word starts a word."""
    places = {f"{kind} {number}" for kind, number in _numbered(query)}
    words = re.findall(r"\w+", _NUMBERED.sub(" ", query).lower())
    known = re.findall(r"\w+", " ".join(phrases))
    return bool(places or words) and places <= {*phrases} and all(_has(known, w) for w in words)


def _has(known: list[str], word: str) -> bool:
    return word in known if word.isdigit() else any(one.startswith(word) for one in known)
