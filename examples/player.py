"""A whole tic-tac-toe player, by Monte Carlo tree search. It imports nothing of plycheck's.

plycheck diff --game tic-tac-toe examples/player.py:play
"""

import math
import random

ITERATIONS = 3000
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
OTHER = {"X": "O", "O": "X"}


def winner(board):
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != ".":
            return board[a]
    return None


def moves(board):
    return [] if winner(board) else [cell for cell in range(9) if board[cell] == "."]


def after(board, cell, player):
    return board[:cell] + player + board[cell + 1 :]


class Node:
    def __init__(self, board, player, cell=None):
        self.board, self.player, self.cell = board, player, cell
        self.untried, self.children, self.wins, self.visits = moves(board), [], 0, 0

    def ucb(self, child):
        return child.wins / child.visits + math.sqrt(2 * math.log(self.visits) / child.visits)


def iterate(root, rng):
    node, path = root, [root]
    while node.children and not node.untried:
        node = max(node.children, key=node.ucb)
        path.append(node)
    if node.untried:
        cell = node.untried.pop()
        path.append(Node(after(node.board, cell, node.player), OTHER[node.player], cell))
        node.children.append(path[-1])
    board, player = path[-1].board, path[-1].player
    while cells := moves(board):
        board, player = after(board, rng.choice(cells), player), OTHER[player]
    won = winner(board)
    for node in path:
        credited = OTHER[node.player]  # the player who moved into the node
        node.visits += 1
        node.wins += 0.5 if won is None else won == credited


def play(request):
    root, rng = Node(request["position"].replace("/", ""), request["player"]), random.Random(0)
    for _ in range(ITERATIONS):
        iterate(root, rng)
    row, column = divmod(max(root.children, key=lambda child: child.visits).cell, 3)
    return {"move": f"{'abc'[column]}{row + 1}"}
