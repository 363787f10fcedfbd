"""A marked answer, and the catalogue of slips, as text."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from plycheck.render.wording import listed, relation, table_text, value_text
from plycheck.slips import TOPICS, Marking, Report, Slip, report
from plycheck.slips.marking import Explanation, Part, is_convention
from plycheck_spec.shape import Path

WIDTH = 88
MOST_EXPLAINED = 3

FIELDS = {
    "can_prune": "can be pruned",
    "best_moves": "best moves",
    "visited": "leaves read",
    "named": "value",
    "play": "move to play",
    "selected": "selected node",
    "pruned": "pruned nodes",
    "records": "record",
    "directions": "direction",
    "labels": "label",
}
UNTRIED = {
    "all": "The tree is too large for the slips to be tried on it.",
    "some": "The tree is large, so only some of the slips were tried.",
    "pairs": "The tree is large, so not every pair of slips was tried.",
}


def marking_text(marking: Marking) -> str:
    lines = [_headline(marking)]
    if len(marking.parts) > 1:
        other = "differs" if marking.verdict == "convention" else "wrong"
        rows = [("", _subject(p), p.said, "right" if p.right else other) for p in marking.parts]
        lines.append(table_text(rows))
    lines += _explanations(marking)
    if marking.untried:
        lines.append(UNTRIED[marking.untried])
    return "\n".join(lines)


def _headline(marking: Marking) -> str:
    if marking.verdict == "right":
        return "Your answer is right."
    if marking.verdict == "convention":
        options = ", or ".join(marking.conventions)
        return f"Your answer is right under another convention: {options}."
    if marking.verdict == "slip":
        cause = "two slips together give it" if marking.pairs else "a known slip gives it"
        return f"Your answer is wrong, and {cause}."
    searched = marking.untried in (None, "pairs")
    return f"Your answer is wrong{', and no known slip gives it' * searched}."


def _subject(part: Part) -> str:
    return FIELDS.get(part.what, part.what) + (f" of {part.node}" if part.node else "")


def _explanations(marking: Marking) -> Iterator[str]:
    found = marking.explanations
    for number, slips in enumerate(found[:MOST_EXPLAINED]):
        yield ""
        for slip in slips:
            opening = "and: " if slip is not slips[0] else _opening(found, number)
            yield f"{opening}{slip.title} ({slip.name})"
            yield _wrapped(slip.explanation, "  ")
    if rest := found[MOST_EXPLAINED:]:
        names = listed(rest, lambda slips: " with ".join(slip.name for slip in slips))
        yield from ("", _wrapped(f"Also: {names}."))


def _opening(found: tuple[Explanation, ...], number: int) -> str:
    if not number:
        return ""
    return "Or a slip: " if is_convention(found[0]) and not is_convention(found[number]) else "Or: "


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def catalogue_text() -> str:
    width = max(len(slip.name) for slips in TOPICS.values() for slip in slips)
    lines = []
    for topic, slips in TOPICS.items():
        lines += [topic, *(f"  {slip.name:{width}}  {_titled(slip)}" for slip in slips), ""]
    return "\n".join([*lines, "To see one at work: plycheck slips NAME"])


def _titled(slip: Slip) -> str:
    return f"{slip.title} ({slip.convention})" if slip.convention else slip.title


def slip_text(slip: Slip) -> str:
    """One slip, with what it changes on its witness."""
    right, wrong = slip.on_witness()
    heads = ("", "", "as asked", "this way") if slip.convention else ("", "", "right", "wrong")
    rows = [heads, *(("", *row) for row in _contrasts(report(right), report(wrong)))]
    blocks = [f"{slip.title} ({slip.name})", _wrapped(slip.explanation)]
    if slip.convention:
        blocks.append(f"This is no error, but another convention: {slip.convention}.")
    return "\n\n".join([*blocks, f"  {witness_command(slip)}", table_text(rows)])


def witness_command(slip: Slip) -> str:
    options = [word for name, value in slip.options.items() for word in (f"--{name}", value)]
    words = [word.replace("_", "-") for word in options]
    return f'plycheck {slip.command} "{slip.witness}" {shlex.join(words)}'.rstrip()


def _contrasts(ours: Report, theirs: Report) -> Iterator[tuple[str, str, str]]:
    for name in ours.differences(theirs):
        head, one, other = FIELDS.get(name, name), getattr(ours, name), getattr(theirs, name)
        if not isinstance(one, Mapping):
            yield head, _field(name, one), _field(name, other)
            continue
        for key in sorted(one.keys() | other.keys()):
            if one.get(key) != other.get(key):
                node = key if isinstance(key, str) else _positions(key)
                texts = _field(name, one.get(key)), _field(name, other.get(key))
                yield f"{head} of {node}", *texts


def _field(name: str, found: Any) -> str:
    if found is None or found == []:
        return "none"
    match name:
        case "move" | "play":
            return str(found + 1)
        case "best_moves":
            return listed([move + 1 for move in found])
        case "pruned" | "visited":
            return listed(found, _positions)
        case "selected":
            return _positions(found)
        case "records":
            return f"{value_text(found[0])}/{found[1]}"
        case "named":
            return relation(found).removeprefix("= ")
    return value_text(found)


def _positions(path: Path) -> str:
    return ".".join(str(position + 1) for position in path) or "root"
