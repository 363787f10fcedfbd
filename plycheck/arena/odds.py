"""The exact outcome of a Pac-Man match: every game that can happen, each by its probability."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from plycheck.arena.agents import Agent
from plycheck.games.pacman import PacMan, State
from plycheck_spec.game import END, MIN


@dataclass(frozen=True)
class Odds:
    """What is neither won nor lost was still going at the move cap, and keeps its score."""

    win: Fraction
    loss: Fraction
    score: Fraction
    # The expected number of Pac-Man's moves.
    moves: Fraction
    # The expected score of a game that is won, which is all that a lucky sample sees.
    winning_score: Fraction | None


def odds(game: PacMan, agents: Sequence[Agent], cap: int) -> Odds:
    """The agents do not see the clock, so nobody plays for the cap."""
    going: dict[State, Fraction] = {game.first: Fraction(1)}
    over: dict[State, Fraction] = defaultdict(Fraction)
    for _ in range(cap * (1 + len(game.maze.ghosts))):
        before, going = going, defaultdict(Fraction)
        for state, chance in before.items():
            choices = agents[game.turn(state) is MIN].choices(game.untimed(state))
            share, moves = chance / len(choices), game.moves(state)
            for choice in choices:
                after = game.play(state, moves[choice])
                (over if game.turn(after) is END else going)[after] += share
    ends = [*over.items(), *going.items()]
    won = {state: p for state, p in over.items() if game.outcome(state) > 0}
    win = Fraction(sum(won.values()))
    return Odds(
        win=win,
        winning_score=sum(p * game.score(state) for state, p in won.items()) / win if win else None,
        loss=Fraction(sum(p for state, p in over.items() if game.outcome(state) < 0)),
        score=Fraction(sum(p * game.score(state) for state, p in ends)),
        moves=Fraction(sum(p * game.clock(state) for state, p in ends)),
    )
