"""OpenSpiel reads the `.efg` files that we export, and judges each implementation's answers."""

import random
from fractions import Fraction
from itertools import pairwise, product

import pyspiel
import pytest
from open_spiel.python.algorithms.minimax import alpha_beta_search, expectiminimax

from plycheck.crosscheck import IMPLEMENTATIONS
from plycheck.formats import parse_tree, write_tree
from plycheck_spec.rules import Pruning
from tests.trees import text

TREES, DEPTH, BOUND = 1000, 5, 9
# Values are whole multiples of 1/(4·12^5), so this cannot merge two of them.
TOLERANCE = 1e-9
BOUNDS = [{}, {"low": -BOUND, "high": BOUND}]
RULES = [Pruning(*rule, **ends) for rule in product([False, True], repeat=2) for ends in BOUNDS]

pytestmark = pytest.mark.parametrize("who", IMPLEMENTATIONS.values(), ids=list(IMPLEMENTATIONS))


def random_tree(draw, kinds, depth):
    if depth == 0 or (depth < DEPTH and draw.random() < 0.3):
        return Fraction(draw.randint(-BOUND, BOUND), draw.choice([1, 1, 1, 4]))
    kind = draw.choice(kinds)
    children = tuple(random_tree(draw, kinds, depth - 1) for _ in range(draw.randint(1, 3)))
    cuts = [0, *sorted(draw.choices(range(13), k=len(children) - 1)), 12]
    return kind, children, [Fraction(b - a, 12) for a, b in pairwise(cuts)]


def games(*kinds):
    for seed in range(TREES):
        tree = parse_tree(text(random_tree(random.Random(seed), kinds, DEPTH)))
        yield tree, pyspiel.load_efg_game(write_tree(tree, "efg"))


def worth(state):
    return expectiminimax(state, DEPTH, None, 0)[0]


def actions(state):
    """In the file's order."""
    return sorted(state.legal_actions(), key=lambda action: int(state.action_to_string(action)))


def test_values_and_moves_with_chance(who):
    for tree, game in games("max", "min", "chance"):
        start = game.new_initial_state()
        value, move = worth(start), None
        if not start.is_chance_node():
            gaps = [abs(worth(start.child(action)) - value) for action in actions(start)]
            move = [gap < TOLERANCE for gap in gaps].index(True)
        searches = who.searches
        for found in [searches.evaluate(tree), *(searches.alphabeta(tree, r) for r in RULES)]:
            assert abs(found.value - value) < TOLERANCE, write_tree(tree)
            assert found.move == move, write_tree(tree)


class Watched:
    """A state that notes each child that is searched."""

    def __init__(self, state, searched):
        self.state, self.searched = state, searched

    def __getattr__(self, name):
        return getattr(self.state, name)

    def clone(self):
        self.searched.append(self)
        return Watched(self.state.clone(), self.searched)


def test_alpha_beta_searches_as_many_nodes(who):
    # Its search refuses a game that is not declared zero-sum, and reads no more of the game.
    zero_sum, pruned = pyspiel.load_game("tic_tac_toe"), 0
    for tree, game in games("max", "min"):
        start, searched = game.new_initial_state(), []
        value, action = alpha_beta_search(zero_sum, Watched(start, searched), None, DEPTH, 0)
        theirs = value, actions(start).index(action), len(searched)
        assert who.searches.alphabeta(tree, Pruning()) == theirs, write_tree(tree)
        pruned += len(searched) < len(tree)
    assert pruned > TREES / 3
