"""The course's Pac-Man demonstrations, on our own mazes and with exact probabilities."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from plycheck.answers.search.result import plain
from plycheck.arena.agents import Agent, AgentSpec, Searcher
from plycheck.games.mazes import load_maze
from plycheck.games.pacman import PacMan, State
from plycheck_spec.game import END, MIN

# Pac-Man's moves in one game, at most.
CAP = 40
HOSTILE = "alphabeta:rounds=2,evaluation=chase,ties=random"


@dataclass(frozen=True)
class Odds:
    """The probabilities of winning and losing, and the expected score.

    A game that is still going at the move cap is neither won nor lost, and keeps its score.
    """

    win: Fraction
    loss: Fraction
    score: Fraction
    # The expected number of Pac-Man's moves.
    moves: Fraction
    # The expected score of a game that is won, which is all that a lucky sample sees.
    winning_score: Fraction | None


def odds(game: PacMan, agents: Sequence[Agent], cap: int) -> Odds:
    """The exact odds over games of up to `cap` moves. The agents do not know of the cap."""
    pacman, ghosts = agents
    going: dict[State, Fraction] = {game.first: Fraction(1)}
    over: dict[State, Fraction] = defaultdict(Fraction)
    for _ in range(cap * (1 + len(game.maze.ghosts))):
        before, going = going, defaultdict(Fraction)
        for state, chance in before.items():
            agent = ghosts if game.turn(state) is MIN else pacman
            choices = agent.choices(game.untimed(state))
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


@dataclass(frozen=True)
class Design:
    """Pairs of agents, Pac-Man's first, and tests of what the course says about their odds."""

    pairs: tuple[tuple[str, str], ...]
    claims: Callable[..., dict[str, bool]]


def _ghosts(
    minimax_random: Odds, minimax_hostile: Odds, expectimax_random: Odds, expectimax_hostile: Odds
) -> dict[str, bool]:
    """The claims of the experiment "ghosts", from the odds of its four pairings."""
    return {
        "minimax-is-safe": minimax_random.loss == minimax_hostile.loss == 0,
        "optimism-loses": expectimax_hostile.win < Fraction(1, 2) < expectimax_random.win,
        "hostility-costs": minimax_hostile.score < minimax_random.score,
        "optimism-wins-faster": (expectimax_random.winning_score or 0)
        > (minimax_random.winning_score or 0),
        "optimism-scores-best": expectimax_random.score
        > max(minimax_random.score, minimax_hostile.score, expectimax_hostile.score),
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
class Pairing:
    """One Pac-Man agent against one agent for the ghosts, and their odds."""

    pacman: AgentSpec
    ghosts: AgentSpec
    # The first moves that Pac-Man may make.
    opening: tuple[str, ...]
    odds: Odds


@dataclass(frozen=True)
class Demonstration:
    """The result of one Pac-Man experiment."""

    name: str
    game: PacMan = field(repr=False, compare=False)
    cap: int
    rows: tuple[Pairing, ...]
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
    """Work out the odds of each pairing in the named experiment."""
    game, design = PacMan(load_maze(name)), DESIGNS[name]
    agents: dict[AgentSpec, Agent] = {}
    rows = []
    for pair in design.pairs:
        pacman, ghosts = map(AgentSpec.parse, pair)
        for spec in {pacman, ghosts} - agents.keys():
            at_random = spec.algorithm == "random"
            agents[spec] = Agent(game) if at_random else Searcher(game, spec, only)
        moves = game.moves(game.first)
        opening = tuple(moves[choice] for choice in agents[pacman].choices(game.first))
        rows.append(
            Pairing(pacman, ghosts, opening, odds(game, (agents[pacman], agents[ghosts]), CAP))
        )
    searchers = [agent for agent in agents.values() if isinstance(agent, Searcher)]
    checked_by = min((agent.checked_by for agent in searchers), key=len)
    claims = design.claims(*(row.odds for row in rows))
    return Demonstration(name, game, CAP, tuple(rows), claims, checked_by)
