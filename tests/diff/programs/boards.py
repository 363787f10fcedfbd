"""A player of any game of lines on a grid, by alpha-beta to a given depth."""

from functools import cache
from itertools import product
from math import inf

OTHER = {"X": "O", "O": "X"}
DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)
DEPTH = 4


class Grid:
    def __init__(self, width, height, run, falling):
        self.width, self.falling, self.lines = width, falling, {}
        for row, column, (down, right) in product(range(height), range(width), DIRECTIONS):
            line = [(row + down * i, column + right * i) for i in range(run)]
            if all(0 <= r < height and 0 <= c < width for r, c in line):
                cells = [r * width + c for r, c in line]
                for cell in cells:
                    self.lines.setdefault(cell, []).append(cells)
        self.search = cache(self.search)

    def moves(self, board):
        free = [cell for cell, mark in enumerate(board) if mark == "."]
        return [cell for cell in free if not (self.falling and cell + self.width in free)]

    def wins(self, board, cell):
        lines = self.lines.get(cell, ())
        return any(all(board[other] == board[cell] for other in line) for line in lines)

    def search(self, board, me, depth, alpha=-inf, beta=inf):
        best, move = -inf, None
        for cell in self.moves(board):
            after = board[:cell] + me + board[cell + 1 :]
            if self.wins(after, cell):
                score = depth
            elif depth == 1 or "." not in after:
                score = 0
            else:
                score = -self.search(after, OTHER[me], depth - 1, -beta, -max(alpha, best))[0]
            if score > best:
                best, move = score, cell
            if best >= beta:
                break
        return best, move


GRIDS = {"tic-tac-toe": Grid(3, 3, 3, False), "connect-four": Grid(7, 6, 4, True)}


def play(request):
    grid, board = GRIDS[request["game"]], request["position"].replace("/", "")
    cell = grid.search(board, request["player"], DEPTH if grid.falling else 9)[1]
    row, column = divmod(cell, grid.width)
    return {"move": str(column + 1) if grid.falling else "abc"[column] + str(row + 1)}
