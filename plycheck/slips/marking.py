"""Is an answer right and, if not, which slips give it?"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from time import process_time
from typing import Any, Literal, NamedTuple, TypeAlias

from plycheck.answers.tree.question import Address, Written
from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck.slips import claims, uct_claims
from plycheck.slips.catalogue import CATALOGUE
from plycheck.slips.claims import Claim, Items, Move, Nodes
from plycheck.slips.reports import Report, SolveReport, UctReport
from plycheck.slips.slip import DEAD_ENDS, Slip
from plycheck_spec.errors import InputError
from plycheck_spec.shape import Shape

# Each slip is a search of its own, by the recursive reference.
MOST_NODES = 20_000
DEEPEST = 100
SECONDS = 3

Verdict: TypeAlias = Literal["right", "convention", "slip", "unexplained"]
# How far the search for an explanation got, if it had to stop short.
Untried: TypeAlias = Literal["all", "some", "pairs"]
Explanation: TypeAlias = tuple[Slip, ...]


class Part(NamedTuple):
    """One thing that was said, and whether it is right."""

    what: str
    node: str | None
    said: str
    right: bool


@dataclass(frozen=True)
class Marking:
    """Each explanation is a slip, or else a pair of slips, that gives all that was said."""

    parts: tuple[Part, ...]
    explanations: tuple[Explanation, ...] = ()
    untried: Untried | None = None

    @property
    def verdict(self) -> Verdict:
        if all(part.right for part in self.parts):
            return "right"
        return "convention" if self.conventions else "slip" if self.explanations else "unexplained"

    @property
    def conventions(self) -> list[str]:
        """The options under which the answer is right; each entry is enough alone."""
        found = filter(is_convention, self.explanations)
        return [" ".join(slip.convention or "" for slip in slips) for slips in found]

    @property
    def slips(self) -> list[str]:
        """The names of the entries that explain the answer alone."""
        return [slips[0].name for slips in self.explanations if len(slips) == 1]

    @property
    def pairs(self) -> list[list[str]]:
        return [[slip.name for slip in slips] for slips in self.explanations if len(slips) == 2]

    def to_json(self) -> dict[str, Any]:
        parts = [{k: v for k, v in part._asdict().items() if v is not None} for part in self.parts]
        fields = {
            "verdict": self.verdict,
            "parts": parts,
            "conventions": self.conventions,
            "slips": self.slips,
            "pairs": self.pairs,
            "untried": self.untried,
        }
        return {name: value for name, value in fields.items() if value}


def is_convention(explanation: Explanation) -> bool:
    return all(slip.convention for slip in explanation)


def mark_solution(
    solution: Solution,
    *,
    answer: Written | tuple[Written, ...] | None = None,
    pruned: Nodes | None = None,
    move: Move | None = None,
    best: Nodes | None = None,
    values: Items | None = None,
) -> Marking:
    """Mark a value or condition, the pruned nodes, the move, all best moves, and nodes' values."""
    said = [] if answer is None else list(claims.answer_claims(solution, answer))
    said += [] if values is None else claims.value_claims(solution, values)
    said += [] if move is None else [claims.move_claim(solution, move)]
    said += [] if best is None else [claims.best_claim(solution, best)]
    said += [] if pruned is None else [claims.pruned_claim(solution, pruned)]
    return _mark(said, SolveReport(solution), solution.written)


def mark_uct(
    trial: UctResult,
    *,
    answer: Address | None = None,
    play: Move | None = None,
    labels: Items | None = None,
    directions: Items | None = None,
    records: Items | None = None,
) -> Marking:
    """Mark the selected node, the move, and `NODE=WHAT` items, which `answer` may hold too."""
    said = [] if answer is None else list(uct_claims.answer_claims(trial, answer))
    said += [] if play is None else [uct_claims.play_claim(trial, play)]
    for given in labels, directions, records:
        said += [] if given is None else uct_claims.node_claims(trial, given)
    return _mark(said, UctReport(trial), trial.after)


def _mark(said: Sequence[Claim], right: Report, shape: Shape) -> Marking:
    if not said:
        raise InputError("there is no answer to mark")
    parts = tuple(Part(claim.what, claim.node, claim.said, claim.holds(right)) for claim in said)
    if all(part.right for part in parts):
        return Marking(parts)
    if len(shape) > MOST_NODES or max(shape.depths) > DEEPEST:
        return Marking(parts, untried="all")
    search = _Search(said, right)
    found = search.among((slip,) for slip in CATALOGUE.values())
    if found or search.stopped:
        return Marking(parts, found, "some" if search.stopped else None)
    # Nearly any small number is the result of some two bugs, so pairs keep to slips on paper.
    possible = [slips[0] for slips in search.possible if slips[0].by_hand]
    found = search.among(combinations(possible, 2))
    return Marking(parts, found, "pairs" if search.stopped else None)


class _Search:
    """Tries explanations until the time is up."""

    def __init__(self, said: Sequence[Claim], right: Report) -> None:
        self.said, self.right = said, right
        self.deadline, self.stopped = process_time() + SECONDS, False
        self.possible: list[Explanation] = []

    def among(self, explanations: Iterable[Explanation]) -> tuple[Explanation, ...]:
        """Those that give all that was said, the likeliest first."""
        ranks = {}
        for slips in sorted(explanations, key=is_convention, reverse=True):
            self.stopped = process_time() > self.deadline
            if self.stopped:
                break
            with suppress(*DEAD_ENDS):
                if slipped := self.right.with_slips(slips):
                    self.possible.append(slips)
                    if all(claim.holds(slipped) for claim in self.said):
                        ranks[slips] = self._rank(slips, slipped)
        return tuple(sorted(ranks, key=ranks.__getitem__))

    def _rank(self, slips: Explanation, slipped: Report) -> tuple[bool, bool, int]:
        """Conventions, then slips made on paper; among these, what gets least else wrong."""
        in_code = not all(slip.by_hand for slip in slips)
        return not is_convention(slips), in_code, len(list(self.right.differences(slipped)))
