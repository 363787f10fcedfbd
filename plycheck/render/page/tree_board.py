"""A game tree as cards, and what is written on it before the search."""

from collections.abc import Iterator

from plycheck.answers.tree.solution import Solution
from plycheck.render.glyphs import kind_of
from plycheck.render.page.board import Card
from plycheck.render.page.model import Cell
from plycheck.render.wording import address, turn_text, value_text, weights_text
from plycheck_spec.game import CHANCE, END, Belief, Noisy, Player
from plycheck_spec.tree import Tree


def cards(solution: Solution) -> list[Card]:
    return [_card(solution, node) for node in range(len(solution.tree))]


def _card(solution: Solution, node: int) -> Card:
    tree, turn = solution.tree, solution.tree.turns[node]
    card = Card(
        node, tree.parents[node] if node else None, address(tree, node), "leaf", [["value"]]
    )
    if turn is not END:
        card.kind, card.glyph, card.least = f"{turn_text(turn)} node", kind_of(turn), 46
        card.letter = f"P{turn.index + 1}" if isinstance(turn, Player) else None
        card.rows[:0] = [["alpha", "beta"]] if solution.pruning and solution.working else []
        card.rows[:0] = [["kind"]] if isinstance(turn, Belief | Noisy) else []
    return card


def givens(solution: Solution, *, assumed: bool) -> Iterator[Cell]:
    """`assumed` adds the equal weights of a chance node that has none written."""
    tree = solution.tree
    for node, turn in enumerate(tree.turns):
        if turn is END:
            yield node, "value", value_text(tree.values[node])
            continue
        if isinstance(turn, Belief | Noisy):
            yield node, "kind", turn_text(turn)
        shown = turn is CHANCE and (assumed or node in tree.arcs)
        written = weights_text(Tree.weights(tree, node)) if shown else []
        weights = dict(zip(tree.children(node), written, strict=False))
        for child in tree.children(node):
            if label := arc(solution, child, tree.arc_names.get(child) or weights.get(child)):
                yield child, "arc", label


def arc(solution: Solution, child: int, weight: str | None) -> str:
    """An edge's move and weight, and its turn to be searched where no rule tells it."""
    tree, question = solution.tree, solution.question
    rank = None
    if question.order == "best" or question.deepen:
        rank = f"#{tree.moves(tree.parents[child]).index(child) + 1}"
    return " ".join(filter(None, [rank, tree.actions.get(child), weight]))
