"""Alpha-beta: slips in keeping α and β, and in handing them on."""

from plycheck.slips.catalogue.pruning import ALPHABETA, EQUAL
from plycheck.slips.preconditions import minimax, pruned
from plycheck.slips.slip import Slip
from plycheck_reference.pruned import AlphaBeta, Window
from plycheck_reference.search import Outcome, State
from plycheck_spec.game import MAX, MIN, Kind, Turn, Value
from plycheck_spec.tree import Tree


class ShallowCuts(AlphaBeta):
    game: Tree

    def child_window(self, child: State, ply: int, window: Window) -> Window:
        window = super().child_window(child, ply, window)
        parent = self.game.turn(self.game.parents[child])
        return Window(alpha=window.alpha) if parent is MAX else Window(beta=window.beta)


class FreshAtRoot(AlphaBeta):
    def child_window(self, child: State, ply: int, window: Window) -> Window:
        return Window() if ply == 1 else super().child_window(child, ply, window)


class StopsWhenEmpty(AlphaBeta):
    """Also stops on α ≽ β, as most programs do. That differs only once a window has gone wrong."""

    def stops(self, turn: Kind, v: Value, window: Window) -> bool:
        return super().stops(turn, v, window) or self.cuts(window.alpha, window.beta)


class SwapsWindow(StopsWhenEmpty):
    def child_window(self, child: State, ply: int, window: Window) -> Window:
        return Window(window.beta, window.alpha)


def never_narrowed_by(side: Kind) -> type[AlphaBeta]:
    class Stuck(AlphaBeta):
        def narrow(self, turn: Kind, v: Value, window: Window) -> None:
            if turn is not side:
                super().narrow(turn, v, window)

    return Stuck


def leaking_from(side: Kind) -> type[AlphaBeta]:
    """A search in which a node of this side narrows its parent's window as well as its own."""

    class Leaks(StopsWhenEmpty):
        latest: tuple[Turn, Value]

        def value(self, state: State, ply: int, window: Window) -> Outcome:
            outcome = super().value(state, ply, window)
            self.latest = self.game.turn(state), outcome.value
            return outcome

        def stops(self, turn: Kind, v: Value, window: Window) -> bool:
            if self.latest[0] is side:
                self.narrow(side, self.latest[1], window)
            return super().stops(turn, v, window)

    return Leaks


SLIPS = [
    Slip(
        "deep-cuts-missed",
        "Only the parent's bound is used",
        "Each node is compared with its parent alone. α and β hold the best choices along the "
        "whole path, so a bound from far above can cut too.",
        "max(5, min(9, max(min(4, 7), 6)))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        step=ShallowCuts,
    ),
    Slip(
        "fresh-window-at-root",
        "Each child of the root starts afresh",
        "The root searches every move with (-∞, +∞). The answer is right, but what the earlier "
        "moves secured cuts nothing. The root must update its own bound and pass it down.",
        "max(2, min(1, 3))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        step=FreshAtRoot,
    ),
    Slip(
        "alpha-never-updated",
        "α is never raised",
        "α stays at -∞, so no MIN node ever stops early. After each child, MAX raises α to its "
        "best value so far.",
        "max(2, min(1, 3))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        step=never_narrowed_by(MAX),
    ),
    Slip(
        "beta-never-updated",
        "β is never lowered",
        "β stays at +∞, so no MAX node ever stops early. After each child, MIN lowers β to its "
        "best value so far.",
        "min(2, max(3, 1))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        step=never_narrowed_by(MIN),
    ),
    Slip(
        "beta-passed-up",
        "β is passed up to the parent",
        "A MIN node's β is kept after it returns, and cuts its parent's other moves. α and β only "
        "go down the tree; a value is all that comes back.",
        "max(min(3, 5), min(7, 9))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned, minimax),
        step=leaking_from(MIN),
    ),
    Slip(
        "alpha-passed-up",
        "α is passed up to the parent",
        "A MAX node's α is kept after it returns, and cuts its parent's other moves. α and β only "
        "go down the tree; a value is all that comes back.",
        "min(max(7, 9), max(3, 5))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned, minimax),
        step=leaking_from(MAX),
    ),
    Slip(
        "window-swapped",
        "α and β change places in the call",
        "The child gets β as its α and α as its β, so its window is empty and it stops too soon. "
        "Only negamax swaps them, and it negates them too.",
        "max(min(5, 1), 3)",
        EQUAL,
        tasks=ALPHABETA,
        by_hand=False,
        needs=(pruned, minimax, lambda _, question: question.fail != "hard"),
        step=SwapsWindow,
    ),
]
