"""OpenSpiel's own searches, as a function for `plycheck diff`. It needs `pip install open_spiel`.

plycheck diff --task alphabeta examples/openspiel_adapter.py:answer
plycheck diff --game tic-tac-toe examples/openspiel_adapter.py:answer
"""

import pyspiel
from open_spiel.python.algorithms import mcts, minimax

SIMULATIONS = 5000
TIC_TAC_TOE = pyspiel.load_game("tic_tac_toe")


class TreeState:
    """A node of the request, with as much of `pyspiel.State` as the searches call."""

    def __init__(self, node):
        self.node = node

    def clone(self):
        return TreeState(self.node)

    def is_terminal(self):
        return self.node["kind"] == "leaf"

    def is_chance_node(self):
        return self.node["kind"] == "chance"

    def current_player(self):
        return 0 if self.node["kind"] == "max" else 1

    def legal_actions(self):
        return range(len(self.node["children"]))

    def chance_outcomes(self):
        return enumerate(self.node["weights"])

    def apply_action(self, action):
        self.node = self.node["children"][action]

    def player_return(self, player):
        return self.node["value"]


def select(node, c):
    """The descent by OpenSpiel's score. Its bot expands in another way, so no more is compared."""
    selected = []
    while node["children"] and not node["open"]:
        scores = []
        for child in node["children"]:
            record = mcts.SearchNode(None, 0, 1)
            record.total_reward, record.explore_count = child["u"], child["n"]
            scores.append(record.uct_value(node["n"], c))
        selected.append(scores.index(max(scores)))
        node = node["children"][selected[-1]]
    return {"selected": selected}


def play(position):
    cells, state = position.replace("/", ""), TIC_TAC_TOE.new_initial_state()
    marks = [[cell for cell in range(9) if cells[cell] == mark] for mark in "XO"]
    while marks[state.current_player()]:
        state.apply_action(marks[state.current_player()].pop())
    evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(TIC_TAC_TOE, evaluator, 2, SIMULATIONS, 100, True, 0, False)
    row, column = divmod(bot.step(state), 3)
    return {"move": f"{'abc'[column]}{row + 1}"}


def answer(request):
    if request["task"] == "play":
        return play(request["position"])
    if request["task"] == "uct":
        return select(request["tree"], request["c"])
    state = TreeState(request["tree"])
    if request["task"] == "alphabeta":
        # The game is asked only whether it is of a kind that alpha-beta can solve.
        value, move = minimax.alpha_beta_search(TIC_TAC_TOE, state, None, 1000, 0)
    else:
        value, move = minimax.expectiminimax(state, 1000, None, 0)
    return {"value": value, "move": move}
