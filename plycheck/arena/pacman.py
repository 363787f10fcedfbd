"""The course's Pac-Man demonstrations, on our own mazes and with exact probabilities."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from plycheck.answers.search.result import plain
from plycheck.arena.agents import Agent, Recipe, Searcher
from plycheck.arena.odds import Odds, odds
from plycheck.games.mazes import load_maze
from plycheck.games.pacman import PacMan

# Pac-Man's moves in one game, at most.
CAP = 40
HOSTILE = "alphabeta:rounds=2,evaluation=chase,ties=random"


@dataclass(frozen=True)
class Design:
    """Pairs of agents, Pac-Man's first, and tests of what the course says about their odds."""

    pairs: tuple[tuple[str, str], ...]
    claims: Callable[..., dict[str, bool]]


def _ghosts(careful: Odds, wary: Odds, hopeful: Odds, reckless: Odds) -> dict[str, bool]:
    return {
        "minimax-is-safe": careful.loss == wary.loss == 0,
        "optimism-loses": reckless.win < Fraction(1, 2) < hopeful.win,
        "hostility-costs": wary.score < careful.score,
        "optimism-wins-faster": (hopeful.winning_score or 0) > (careful.winning_score or 0),
        "optimism-scores-best": hopeful.score > max(careful.score, wary.score, reckless.score),
    }


def _pacman(algorithm: str, rounds: int, ties: str = "random", evaluation: str = "food") -> str:
    return f"{algorithm}:rounds={rounds},evaluation={evaluation},ties={ties}"


DESIGNS = {
    "ghosts": Design(
        tuple(
            (_pacman(algorithm, 4), ghost)
            for algorithm in ("alphabeta", "expectimax")
            for ghost in ("random", HOSTILE)
        ),
        _ghosts,
    ),
    "trapped": Design(
        ((_pacman("minimax", 4), "random"), (_pacman("expectimax", 4), "random")),
        lambda rush, gamble: {
            "rushes": (rush.loss, rush.moves) == (1, 1),
            "gambles": gamble.win == Fraction(1, 2),
        },
    ),
    "thrashing": Design(
        tuple((_pacman("minimax", 2, "first", name), "random") for name in ("score", "food")),
        lambda bare, cured: {"thrashes": bare.score == -CAP, "cured": cured.win == 1},
    ),
    "lookahead": Design(
        tuple((_pacman("alphabeta", rounds, "first"), "random") for rounds in (2, 10)),
        lambda near, far: {"shallow-loses": near.loss == 1, "deep-wins": far.win == 1},
    ),
    "cooperation": Design(
        tuple(
            (_pacman("alphabeta", 3), f"alphabeta:{depth},evaluation=chase,ties=random")
            for depth in ("depth=1", "rounds=5")
        ),
        lambda chased, flanked: {"chasers-fail": chased.win == 1, "flanked": flanked.loss == 1},
    ),
}


@dataclass(frozen=True)
class Row:
    pacman: Recipe
    ghosts: Recipe
    # The first moves that Pac-Man may make.
    opening: tuple[str, ...]
    odds: Odds


@dataclass(frozen=True)
class Demonstration:
    name: str
    game: PacMan = field(repr=False, compare=False)
    cap: int
    rows: tuple[Row, ...]
    claims: dict[str, bool]
    checked_by: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        rows = [
            {"pacman": str(row.pacman), "ghosts": str(row.ghosts), "opening": list(row.opening)}
            | plain(vars(row.odds))
            for row in self.rows
        ]
        return {
            "maze": self.game.show(self.game.first).split("\n"),
            "cap": self.cap,
            "rows": rows,
            "claims": self.claims,
            "checked_by": list(self.checked_by),
        }


def demonstrate(name: str, only: str | None = None) -> Demonstration:
    game, design = PacMan(load_maze(name)), DESIGNS[name]
    agents: dict[Recipe, Agent] = {}
    rows = []
    for pair in design.pairs:
        pacman, ghosts = map(Recipe.parse, pair)
        for recipe in {pacman, ghosts} - agents.keys():
            at_random = recipe.algorithm == "random"
            agents[recipe] = Agent(game) if at_random else Searcher(game, recipe, only)
        moves = game.moves(game.first)
        opening = tuple(moves[choice] for choice in agents[pacman].choices(game.first))
        rows.append(Row(pacman, ghosts, opening, odds(game, (agents[pacman], agents[ghosts]), CAP)))
    searchers = [agent for agent in agents.values() if isinstance(agent, Searcher)]
    checked_by = min((agent.checked_by for agent in searchers), key=len)
    claims = design.claims(*(row.odds for row in rows))
    return Demonstration(name, game, CAP, tuple(rows), claims, checked_by)
