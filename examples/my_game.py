"""A race to 8. Walk 2 steps, or leap: 4 steps with probability 1/3, and otherwise 1.

Search it with: plycheck game search examples/my_game.py:MyGame --algorithm expectiminimax
"""

from fractions import Fraction

from plycheck import CHANCE, END, MAX, MIN


class MyGame:
    # A state is (whose go it is, whether they are in mid-leap, their steps, the other's steps).
    def start(self):
        return MAX, False, 0, 0

    def turn(self, state):
        player, leaping, _, theirs = state
        return END if theirs >= 8 else CHANCE if leaping else player

    def moves(self, state):
        return [4, 1] if self.turn(state) is CHANCE else ["walk", "leap"]

    def weights(self, state):
        return [Fraction(1, 3), Fraction(2, 3)]

    def play(self, state, move):
        player, _, mine, theirs = state
        if move == "leap":
            return player, True, mine, theirs
        steps = 2 if move == "walk" else move
        return MIN if player is MAX else MAX, False, theirs, mine + steps

    def value(self, state):
        """For MAX: 1 for a win, -1 for a loss, and before the end a tenth per step ahead."""
        player, _, mine, theirs = state
        lead = -1 if theirs >= 8 else Fraction(mine - theirs, 10)
        return lead if player is MAX else -lead

    def show(self, state):  # optional
        player, _, mine, theirs = state
        return f"{player.name} has gone {mine} steps, and the other {theirs}"
