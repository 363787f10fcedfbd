"""A print that is a phrase, such as "v = 4" or "at most 2", cut into parts that may be readable."""

import re
from collections.abc import Iterator

# Applied in order, each turns words into the signs that the readers of prints know.
PARAPHRASES = {
    r"\b(is )?(at most|no more than)\b": " <= ",
    r"\b(is )?(at least|no less than)\b": " >= ",
    r"\b(is )?(below|under|less than|smaller than)\b": " < ",
    r"\b(is )?(above|more than|greater than|larger than)\b": " > ",
    r"\b(about|roughly|approximately)\b|[$~≈]": " ",
    r"\b(minus|negative) ": "-",
    r"(?<=[0-9]) (wins? )?(out of|of|in) (?=[0-9])": "/",
    r"(?<=[0-9]) and a half": " and 1/2",
    r"(?<=[0-9]) per ?cent": "%",
    r"(?<=[0-9]) thousand": "e3",
    r"(?<=[0-9]) million": "e6",
    r"(?<=[0-9]) billion": "e9",
}
MOST_WORDS, LONGEST_PART = 60, 12
_WORD = re.compile(r"[<>]=?|=|[-+]?\.?[\w↑↓](?:[-\w.,/^]*\w)?%?|[-+*/]")


def in_signs(text: str) -> str:
    for words, signs in PARAPHRASES.items():
        text = re.sub(words, signs, text, flags=re.IGNORECASE)
    return " ".join(text.split())


def asserted_and_denied(text: str) -> tuple[str, str]:
    """What stands before a "not", and what follows it."""
    asserted, *denied = re.split(r"(?i)\bnot\b|n't\b", text, maxsplit=1)
    return asserted, "".join(denied)


def parts(text: str) -> Iterator[list[str]]:
    """The runs of words of each length, longest first. The article "a" is no part by itself."""
    words = _WORD.findall(text)[:MOST_WORDS]
    for length in range(min(len(words), LONGEST_PART), 0, -1):
        runs = (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
        yield [spelling for run in runs if run != "a" for spelling in _spellings(run)]


def _spellings(run: str) -> list[str]:
    """A comma between digits is a decimal mark or, before three of them, may part thousands."""
    marks = (r"(?<=[0-9]),(?=[0-9])", "."), (r"(?<=[0-9]),(?=[0-9]{3}\b)", "")
    return list(dict.fromkeys(re.sub(comma, mark, run) for comma, mark in marks))
