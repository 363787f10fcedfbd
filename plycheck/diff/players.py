"""The task of a whole player: a move that throws nothing away, in positions of a solved game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from random import Random
from typing import Any

from plycheck.crosscheck import check
from plycheck.diff import replies
from plycheck.diff.choices import Drawn
from plycheck.diff.program import Message
from plycheck.diff.task import Task, Verdict
from plycheck.games.rules import AnyGame
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number, Turn

# A Monte Carlo player is noisy, so a cause need not explain every move.
MOSTLY = 0.9
SIMPLER_TRIED = 200
LONGEST_GAME = 100


class Solver:
    """Each position's value, from a search one ply deep over values that are already known."""

    def __init__(self, game: AnyGame) -> None:
        self.game, self.value = game, cache(self._value)

    def _value(self, state: Any) -> Number:
        game = self.game
        if game.turn(state) is END:
            return game.result(state)
        known = {child: self.value(child) for child in children(game, state)}
        view = game.but(first=state, value=known.__getitem__)
        value: Number = check(lambda who, emit: who.searches.evaluate(view, 1, emit)).result.value
        return value


def children(game: AnyGame, state: Any) -> list[Any]:
    return [game.play(state, move) for move in game.moves(state)]


@dataclass(frozen=True)
class Player(Task[Any]):
    """A case is a state of the game."""

    game: AnyGame

    default_cases = 200

    @property
    def name(self) -> str:
        return "play"

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.game)

    def worth(self, state: Any, value: Callable[[Any], Number] | None = None) -> dict[str, Number]:
        """By the name of each move, what it is worth to the player who makes it."""
        game, value = self.game, value or self.solver.value
        sign = 1 if game.turn(state) is MAX else -1
        return {game.move_name(m): sign * value(game.play(state, m)) for m in game.moves(state)}

    def best(self, state: Any, value: Callable[[Any], Number] | None = None) -> list[str]:
        worth = self.worth(state, value)
        return [name for name in worth if worth[name] == max(worth.values())]

    @cached_property
    def positions(self) -> list[Any]:
        """All in which a move can throw something away, those with the least left to play first."""
        game, sizes = self.game, {}

        def size(state: Any) -> int:
            if state not in sizes:
                over = game.turn(state) is END
                sizes[state] = 1 + (0 if over else sum(map(size, children(game, state))))
            return sizes[state]

        size(game.first)
        unfinished = (state for state in sizes if game.turn(state) is not END)
        return sorted(
            (s for s in unfinished if len(set(self.worth(s).values())) > 1), key=sizes.__getitem__
        )

    def cases(self, seed: int, count: int) -> list[Drawn[Any]]:
        """One from each stretch of the list, so that endings and openings all have their turn."""
        positions, rng = self.positions, Random(seed)
        count = min(count, len(positions))
        edges = [len(positions) * number // count for number in range(count + 1)]
        return [Drawn(positions[rng.randrange(edges[at], edges[at + 1])]) for at in range(count)]

    def given(self, text: str) -> Any:
        state = self.game.parse(text)
        if self.game.turn(state) is END:
            raise InputError(f"the game is over in the position {text!r}")
        ahead = state
        for _ in range(LONGEST_GAME):
            if self.game.turn(ahead := children(self.game, ahead)[0]) is END:
                return state
        raise LimitError(f"the position is past the limit of {LONGEST_GAME} plies from the end")

    def shrink(self, drawn: Drawn[Any], fails: Callable[[Any], bool]) -> Any:
        simpler = self.positions[: self.positions.index(drawn.case)]
        stride = len(simpler) // SIMPLER_TRIED + 1
        return next(filter(fails, simpler[::stride]), drawn.case)

    def request(self, case: Any) -> Message:
        game = self.game
        return {
            "task": "play",
            "game": game.name,
            "position": game.write(case),
            "player": game.side(case),
            "moves": list(self.worth(case)),
        }

    def expected(self, case: Any) -> Message:
        return {"move": self.best(case)[0]}

    def accepted(self, case: Any) -> Message:
        return {"move": self.best(case)}

    def exposes(self, case: Any) -> list[str]:
        best = set(self.best(case))
        return [name for name, likes in self._causes.items() if best.isdisjoint(likes(case))]

    def played(self, case: Any, reply: Message) -> str:
        move, legal = replies.required(reply, "move"), list(self.worth(case))
        if str(move).lower() not in legal:
            raise replies.Malformed(
                f'"move" is {replies.brief(move)}, not one of the moves {replies.brief(legal)}'
            )
        return str(move).lower()

    def judge(self, case: Any, reply: Message) -> Verdict:
        return {"move": self.played(case, reply) in self.best(case)}

    def diagnose(self, tried: Sequence[tuple[Any, Message]]) -> list[str]:
        """The causes that explain most of its moves, and most of its mistakes."""
        moves = [(state, self.played(state, reply)) for state, reply in tried]
        mistakes = [(state, move) for state, move in moves if move not in self.best(state)]
        if len(moves) == 1:
            return []
        if len(mistakes) < (1 - MOSTLY) * len(moves) / 2:
            return ["too-few-iterations"]
        # Of the causes that fit, those that allow the fewest moves say the most.
        allowed = {
            name: sum(len(likes(state)) for state, _ in moves)
            for name, likes in self._causes.items()
            if all(
                sum(move in likes(state) for state, move in some) >= MOSTLY * len(some)
                for some in (moves, mistakes)
            )
        }
        ranked = sorted(allowed, key=allowed.__getitem__)
        return [name for name in ranked if MOSTLY * allowed[name] <= allowed[ranked[0]]]

    @cached_property
    def _causes(self) -> dict[str, Callable[[Any], list[str]]]:
        """The moves that a player with each fault would like."""
        game, true = self.game, self.solver.value

        def picturing(view: Callable[[Turn], AnyGame]) -> Callable[[Any], list[str]]:
            solvers = {mover: Solver(view(mover)) for mover in (MAX, MIN)}
            return lambda state: self.best(state, solvers[game.turn(state)].value)  # type: ignore[index]

        def opponent_as(kind: Turn | None) -> Callable[[Turn], AnyGame]:
            def turn(mover: Turn, state: Any) -> Turn:
                return own if (own := game.turn(state)) in (END, mover) else kind or mover

            return lambda mover: game.but(turn=lambda state: turn(mover, state))

        def siding_with(side: Turn) -> Callable[[Any], list[str]]:
            return lambda s: self.best(s, true if game.turn(s) is side else lambda c: -true(c))

        def hopeful(state: Any) -> list[str]:
            """Of the moves that win with the opponent's help, one that wins at once is surest."""
            return [move for move in helped(state) if move in self.best(state, game.zero)]

        helped = picturing(opponent_as(None))
        return {
            "plays-for-the-wrong-side": lambda state: self.best(state, lambda child: -true(child)),
            "always-plays-for-the-first-player": siding_with(MAX),
            "always-plays-for-the-second-player": siding_with(MIN),
            "win-and-loss-swapped": picturing(lambda _: game.but(result=lambda s: -game.result(s))),
            "opponent-helps": hopeful,
            "opponent-plays-at-random": picturing(opponent_as(CHANCE)),
            "looks-one-move-ahead": lambda state: self.best(state, game.zero),
        }

    def write(self, case: Any) -> str:
        return self.game.write(case)

    def arguments(self, case: Any = None) -> list[str]:
        return ["--game", self.game.name]
