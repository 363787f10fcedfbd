"""A figure of records as cards."""

from collections.abc import Container

from plycheck.answers.uct.result import UctResult
from plycheck.render.page.board import Card
from plycheck.render.wording import address

MOST_DANGLING = 3


def card_ids(trial: UctResult) -> list[int]:
    """By node of the final tree. A given node has its given number, wherever the new ones come."""
    new = iter(range(len(trial.before), len(trial.after)))
    return [next(new) if origin is None else origin for origin in trial.origins]


def cards(trial: UctResult, grown: Container[int]) -> list[Card]:
    """The given nodes, and those of the new ones that have `grown` so far."""
    records, ids, found = trial.after, card_ids(trial), list[Card]()

    def add(node: int, parent: int | None) -> None:
        children = records.children(node)
        drawn = [child for child in children if trial.origins[child] is not None or child in grown]
        untried = records.untried[node] + len(children) - len(drawn)
        kind = "node with an untried move" if untried else "node" if drawn else "finished game"
        scored = node or (trial.root.before and trial.root.before.ucb is not None)
        rows = [["record"], ["score"], ["change"]][: 2 + bool(trial.iterations) if scored else 1]
        name = address(records, node) + " · end" * (not untried and not drawn)
        dangling = bool(untried and not drawn) or None
        found.append(Card(ids[node], parent, name, kind, rows, open=dangling))
        for child in drawn:
            add(child, ids[node])
        for _ in range(min(untried, MOST_DANGLING) if drawn else 0):
            found.append(Card(-len(found), ids[node]))

    add(0, None)
    return found
