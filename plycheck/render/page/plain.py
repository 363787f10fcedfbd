"""Sentences for a search in which a step is done wrong.

The usual ones give the rule behind each number, which such a search has not followed. These say
only what went in and what came out.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.render.narration import Narrator, name
from plycheck.render.wording import listed, value_text, weights_text
from plycheck_spec.game import Value


def narrate_plainly(solution: Solution) -> Iterator[str]:
    narrator = _Plain(solution)
    for event, node, *numbers in solution.steps or ():
        yield getattr(narrator, event)(SolvedNode(solution, node), *numbers)


def plain_equation(place: SolvedNode) -> str:
    return _given(place, place.value, [child.value for child in place.children])


def _given(place: SolvedNode, value: Value, values: Sequence[Value]) -> str:
    text = f"{name(place)} is given {value_text(value)}, from {listed(values, value_text)}"
    weights = place.weights if len(values) == len(place.children) else None
    return f"{text} with the weights {listed(weights_text(weights))}" if weights else text


class _Plain(Narrator):
    def update(self, place: SolvedNode, v: Value) -> str:
        return f"{name(place)}: v is now {value_text(v)}."

    def bracket(self, place: SolvedNode, floor: Value, ceiling: Value) -> str:
        return super().bracket(place, floor, ceiling).replace("will lie", "is taken to lie")

    def weigh(self, place: SolvedNode, weights: Sequence[Fraction]) -> str:
        return f"{name(place)}: the weights are taken as {listed(weights_text(weights))}."

    def cut(self, place: SolvedNode, first: int) -> str:
        skipped = [
            SolvedNode(place.solution, child) for child in self.tree.moves(place.node)[first:]
        ]
        return f"{name(place)} stops here, and strikes out {listed(skipped, name)}."

    def leave(self, place: SolvedNode, value: Value, _move: int | None) -> str:
        values = [child.returned for child in place.children if child.returned is not None]
        return _given(place, value, values) + "."
