"""What a student says of a UCT exercise. A label or a record is that of the final tree."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import inf

from plycheck.answers.tree.question import Address
from plycheck.answers.uct.result import UctNode, UctResult
from plycheck.slips.claims import Claim, Items, Move, child_named, items
from plycheck.slips.reports import UctReport
from plycheck.values import typed
from plycheck.values.numbers import parse_number, quote
from plycheck_spec.errors import InputError
from plycheck_spec.shape import Path

DIRECTIONS = {"↑": "up", "↓": "down", "unchanged": "same"}
DIRECTIONS |= {word: word for word in ("up", "down", "same", "new")}


def answer_claims(trial: UctResult, answer: Address) -> Iterator[Claim]:
    """The selected node, then any `NODE=WHAT` items."""
    if isinstance(answer, str) and "=" in answer:
        first = re.match(r"\s*+([^\s,;=]++)[\s,;]++(?!=)", answer)
        if first:
            yield _selected(trial, first[1])
        yield from node_claims(trial, answer[first.end() if first else 0 :])
    else:
        yield _selected(trial, answer)


def _selected(trial: UctResult, address: Address) -> Claim:
    node = trial.before.find(address)
    path = trial.before.path(node)
    return Claim("selected", trial.before.address(node), lambda report: report.selected == path)


def play_claim(trial: UctResult, play: Move) -> Claim:
    """Where the most visited child is played, any with as many visits will do."""
    said = child_named(trial.after, play)

    def holds(report: UctReport) -> bool:
        after = report.trial.after
        visits = [after.n[child] for child in after.children(0)]
        if report.play is None or said >= len(visits):
            return False
        return said == report.play or visits[said] == visits[report.play] == max(visits)

    return Claim("play", trial.children[said].address, holds)


def node_claims(trial: UctResult, given: Items) -> Iterator[Claim]:
    """`2.1=1.68` is a label, `2.1=down` a direction, and `2.1=1/3` a record."""
    for name, said in items(given):
        if said.lower() in DIRECTIONS:
            if not trial.iterations:
                raise InputError("nothing goes up or down until a result is given: add --result")
            what, test = "direction", _direction_test(DIRECTIONS[said.lower()])
        elif "/" in said:
            what, test = "record", _record_test(said)
        else:
            what, test = "label", _label_test(said)
        yield Claim(what, said, _at(_path(trial, name), test), name)


def _path(trial: UctResult, name: str) -> Path:
    """A slip may grow a node that the right tree lacks, below any node of the figure."""
    try:
        return trial.at(name).path
    except InputError:
        parent, _, place = name.rpartition(".")
        if trial.iterations and re.fullmatch(r"[1-9][0-9]{0,8}", place):
            with suppress(InputError):
                row = trial.at(parent or "root")
                if int(place) == len(row.children) + 1:
                    return (*row.path, int(place) - 1)
        raise


def _at(path: Path, test: Callable[[UctNode], bool]) -> Callable[[UctReport], bool]:
    def holds(report: UctReport) -> bool:
        try:
            row = report.trial.at(path)
        except InputError:
            return False
        return test(row)

    return holds


def _direction_test(direction: str) -> Callable[[UctNode], bool]:
    return lambda row: row.change == direction


def _record_test(said: str) -> Callable[[UctNode], bool]:
    utility, _, visits = typed.tidy(said).rpartition("/")
    record = parse_number(utility.strip(" ()")), parse_number(visits)
    return lambda row: (row.trial.after.u[row.node], row.trial.after.n[row.node]) == record


def _label_test(said: str) -> Callable[[UctNode], bool]:
    # No score is in the thousands, so 1,633 has a decimal comma.
    text = typed.tidy(said.replace(",", "."))
    label = None if text.lower() == "none" else _label(text)
    places = next(iter(typed.decimals(text).values()), None)

    def test(row: UctNode) -> bool:
        score = row.trial.record(row.trial.after, row.node).ucb
        if score is None or label is None:
            return score is None and label is None
        if score.infinite or isinstance(label, float):
            return score.infinite and label == inf
        return (score.exact() if places is None else Fraction(score.label(places))) == label

    return test


def _label(text: str) -> Fraction | float:
    if text.lower().lstrip("+") in ("inf", "infinity"):
        return inf
    try:
        return Fraction(parse_number(text))
    except InputError:
        raise InputError(
            f"cannot read {quote(text)}; give a label (1.68), a record (1/3), or up, down or same"
        ) from None
