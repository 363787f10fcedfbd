"""The arithmetic of a search of a tree, in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.render.wording import address, grouped, listed, relation, value_text, weights_text
from plycheck.values.forms import Span
from plycheck_spec.game import CHANCE, END, MAX, MIN, Belief, Noisy, Player, Value

TERMS = 40


def name(place: SolvedNode) -> str:
    """`B`, `root`, or `[2.1]`: the brackets keep positions apart from numbers."""
    text = address(place.solution.tree, place.node)
    return text if place.node == 0 or place.node in place.solution.tree.names else f"[{text}]"


def equation(place: SolvedNode) -> str:
    """How an inner node's value follows from its children's, as an exam wants it written."""
    values = [child.value for child in place.children[: TERMS + 1]]
    weights, turn = place.weights, place.turn
    if len(values) > TERMS:
        return f"{name(place)} {relation(place.value)}, from {len(place.children):,} children"
    if weights is not None:
        working = _weighted_sum(weights, values)
    elif isinstance(turn, Belief):
        working = _belief(Fraction(turn.p), values)
    elif isinstance(turn, Noisy):
        p, rest = weights_text([turn.p, 1 - turn.p])
        working = f"{p} × min({_row(values)}) + {rest} × mean({_row(values)})"
    elif isinstance(turn, Player):
        working = f"the best for player {turn.index + 1} of {_row(values)}"
    elif isinstance(values[0], tuple):
        working = f"the {'greatest' if turn is MAX else 'least'} believed part of {_row(values)}"
    else:
        working = f"{turn.value}({_row(values)})"
    return f"{name(place)} = {working} {relation(place.value)}"


def _row(values: Sequence[Value]) -> str:
    return ", ".join(map(grouped, values))


def _factor(value: Value) -> str:
    text = value_text(value)
    plain = isinstance(value, tuple) or not (
        " " in text or text[0] == "-" or isinstance(value, Span)
    )
    return text if plain else f"({text})"


def _weighted_sum(weights: Sequence[Fraction], values: Sequence[Value]) -> str:
    written = zip(weights_text(weights), values, strict=True)
    text = " + ".join(f"{weight} × {_factor(value)}" for weight, value in written)
    if len(values) > 1 and all(isinstance(value, Fraction) for value in values):
        products = (value_text(w * value) for w, value in zip(weights, values, strict=True))
        text += " = " + " + ".join(products).replace("+ -", "- ")
    return text


def _belief(p: Fraction, pairs: Sequence[Value]) -> str:
    believed, actual = map(_row, zip(*pairs, strict=True))
    low, high = weights_text([p, 1 - p])
    return f"({low} × min({believed}) + {high} × max({believed}), max({actual}))"


def narrate(solution: Solution) -> Iterator[str]:
    """One sentence for each of `solution.steps`."""
    narrator = Narrator(solution)
    for event, node, *numbers in solution.steps or ():
        yield getattr(narrator, event)(SolvedNode(solution, node), *numbers)


class Narrator:
    """A method for each event."""

    def __init__(self, solution: Solution) -> None:
        self.pruning, self.tree = solution.pruning, solution.tree
        self.strict = bool(self.pruning and self.pruning.strict)
        # By open node: its window, and the numbers of its latest step.
        self.windows: dict[int, tuple[Value, Value]] = {}
        self.latest: dict[int, Any] = {}
        self.child: Value = None

    def leaf(self, place: SolvedNode, value: Value) -> str:
        self.child = value
        return f"Read {name(place)} = {value_text(value)}."

    def enter(self, place: SolvedNode) -> str:
        return f"Enter {name(place)}, {_kind(place)}."

    def open(self, place: SolvedNode, alpha: Value, beta: Value) -> str:
        self.windows[place.node] = alpha, beta
        return f"Enter {name(place)}, {_kind(place)}, with {_window(alpha, beta)}."

    def update(self, place: SolvedNode, v: Value) -> str:
        before, self.latest[place.node] = self.latest.get(place.node), v
        if before is None or isinstance(v, tuple):
            return f"{name(place)}: v = {value_text(v)}."
        choose = "max" if place.turn is MAX else "min"
        return f"{name(place)}: v = {choose}({_row([before, self.child])}) = {value_text(v)}."

    def narrow(self, place: SolvedNode, v: Value, alpha: Value, beta: Value) -> str:
        if self.pruning and self.pruning.hard and place.node not in self.latest:
            self.latest[place.node] = self.windows[place.node][place.turn is MIN]
        self.windows[place.node] = alpha, beta
        return f"{self.update(place, v)[:-1]}; {_window(alpha, beta)}."

    def bracket(self, place: SolvedNode, floor: Value, ceiling: Value) -> str:
        self.latest[place.node] = floor, ceiling
        if floor == ceiling:
            return f"{name(place)}: the weighted sum comes to {value_text(floor)}."
        ends = f"{value_text(floor)} and {value_text(ceiling)}"
        return f"{name(place)}: the weighted sum will lie between {ends}."

    def weigh(self, place: SolvedNode, weights: Sequence[Fraction]) -> str:
        shares = listed(weights_text(weights))
        return f"{name(place)}: the least child is favoured, so the weights are {shares}."

    def cut(self, place: SolvedNode, first: int) -> str:
        (alpha, beta), latest = self.windows[place.node], self.latest[place.node]
        if place.turn is CHANCE:
            low = latest[1] < alpha if self.strict else latest[1] <= alpha
            what = f"the {'ceiling' if low else 'floor'} {value_text(latest[low])}"
        else:
            low, what = place.turn is MIN, f"v = {value_text(latest)}"
        sign, edge, player = ("≤<", "α", "MAX") if low else ("≥>", "β", "MIN")
        test = f"{what} {sign[self.strict]} {edge} = {value_text(alpha if low else beta)}"
        children = self.tree.moves(place.node)[first:]
        skipped = listed(children, lambda child: name(SolvedNode(place.solution, child)))
        return f"Cut: {test}, which {player} can already get elsewhere. Skip {skipped}."

    def leave(self, place: SolvedNode, value: Value, _move: int | None) -> str:
        self.child = value
        if self.pruning and place.value != value:
            known = f"{name(place)} {relation(place.value)}"
            why = "only a bound" if isinstance(place.value, Span) else "the edge of its window"
            return f"{name(place)} returns {value_text(value)}, which is {why}: {known}."
        exact = all(isinstance(child.value, Fraction) for child in place.children)
        if not self.pruning or (place.weights and exact):
            return equation(place) + "."
        return f"{name(place)} = {value_text(value)}."


def _kind(place: SolvedNode) -> str:
    turn = place.turn
    if isinstance(turn, Player):
        return f"a node of player {turn.index + 1}"
    if isinstance(turn, Belief | Noisy):
        return f"a {type(turn).__name__.lower()} node"
    return f"a {turn.value if turn in (CHANCE, END) else turn.name} node"


def _window(alpha: Value, beta: Value) -> str:
    return f"α = {value_text(alpha)}, β = {value_text(beta)}"
