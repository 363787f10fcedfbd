"""The task of a whole player: a move that throws nothing away, in positions of a solved game."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, starmap, zip_longest
from random import Random
from statistics import fmean
from typing import Any, TypeAlias

from plycheck.crosscheck import ORACLE, check
from plycheck.diff import replies
from plycheck.diff.choices import Drawn
from plycheck.diff.program import Message
from plycheck.diff.task import DiffTask, Verdict
from plycheck.games.rules import AnyGame
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number, Turn

# A Monte Carlo player is noisy, so a cause need not explain every move.
MOSTLY, SELDOM = 0.9, 1 / 6
SIMPLER_TRIED = 200
LONGEST_GAME = 100

# The moves that some kind of player would like in a position.
Likes: TypeAlias = Callable[[Any], list[str]]
# Positions, each with the move that was played there.
Moves: TypeAlias = list[tuple[Any, str]]


class Solver:
    """The exact value of every position of a small game, worked out on demand and cached.

    Each comes from a cross-checked search one ply deep, over the values of the position's children.
    """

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


def _allows(likes: Likes, moves: Moves) -> bool:
    """Whether a player with these likes could have made nearly all of these moves."""
    return sum(move in likes(state) for state, move in moves) >= MOSTLY * len(moves)


@dataclass(frozen=True)
class PlayerTask(DiffTask[Any]):
    """Tests a program that plays a whole game. A case is a position."""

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
        """Every position in which some move is a mistake, those nearest the end first."""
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
        """A sample with equally many positions from each stage of the game.

        A uniform sample would miss the openings, which are few but occur in every game.
        """
        shuffled, stages = self.positions.copy(), defaultdict(list)
        Random(seed).shuffle(shuffled)
        for state in shuffled:
            stages[len(self.game.moves(state))].append(state)
        dealt = (state for hand in zip_longest(*stages.values()) for state in hand if state)
        chosen = set(islice(dealt, count))
        return [Drawn(state) for state in self.positions if state in chosen]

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
            raise replies.MalformedReply(
                f'"move" is {replies.brief(move)}, not one of the moves {replies.brief(legal)}'
            )
        return str(move).lower()

    def judge(self, case: Any, reply: Message) -> Verdict:
        return {"move": self.played(case, reply) in self.best(case)}

    def diagnose(self, tried: Sequence[tuple[Any, Message]]) -> list[str]:
        """The causes that explain most of its moves, and that would go wrong as it does."""
        if len(tried) == 1:
            return []
        moves = [(state, self.played(state, reply)) for state, reply in tried]
        mistakes = [move for move in moves if self._is_mistake(*move)]
        # Of the causes that fit, those that allow the fewest moves say the most.
        allowed = {
            name: sum(len(likes(state)) for state, _ in moves)
            for name, likes in self._causes.items()
            if _allows(likes, moves) and _allows(likes, mistakes) and self._errs_as(likes, moves)
        }
        if not allowed and sum(starmap(self._is_blunder, mistakes)) < SELDOM * len(mistakes):
            return ["too-few-iterations"]
        ranked = sorted(allowed, key=allowed.__getitem__)
        return [name for name in ranked if MOSTLY * allowed[name] <= allowed[ranked[0]]]

    def _errs_as(self, likes: Likes, moves: Moves) -> bool:
        """Whether the program errs about as often as a player with this fault would.

        Without this test, a fault that allows many moves would also fit a good player.
        """
        for wrong in self._is_mistake, self._is_blunder:
            expected = sum(fmean(wrong(state, move) for move in likes(state)) for state, _ in moves)
            if sum(starmap(wrong, moves)) < SELDOM * expected:
                return False
        return True

    def _is_mistake(self, state: Any, move: str) -> bool:
        return move not in self.best(state)

    def _is_blunder(self, state: Any, move: str) -> bool:
        """A mistake that a search of two plies would not make."""
        game = self.game.evaluated_by("zero")

        def after_reply(child: Any) -> Number:
            value: Number = ORACLE.searches.evaluate(game.at(child), 1, None).value
            return value

        return self._is_mistake(state, move) and move not in self.best(state, after_reply)

    @cached_property
    def _causes(self) -> dict[str, Likes]:
        """The moves that a player with each fault would like."""
        game, true = self.game, self.solver.value

        def believing(view: Callable[[Turn], AnyGame]) -> Likes:
            solvers = {mover: Solver(view(mover)) for mover in (MAX, MIN)}
            return lambda state: self.best(state, solvers[game.turn(state)].value)  # type: ignore[index]

        def opponent_as(kind: Turn | None) -> Callable[[Turn], AnyGame]:
            def turn(mover: Turn, state: Any) -> Turn:
                return own if (own := game.turn(state)) in (END, mover) else kind or mover

            return lambda mover: game.but(turn=lambda state: turn(mover, state))

        def worst(state: Any) -> list[str]:
            return self.best(state, lambda child: -true(child))

        def siding_with(side: Turn) -> Likes:
            def likes(state: Any) -> list[str]:
                one, other = (self.best, hopeful) if game.turn(state) is side else (worst, losing)
                return list({*one(state), *other(state)})

            return likes

        def hopeful(state: Any) -> list[str]:
            """Of the moves that win with the opponent's help, one that wins at once is surest."""
            moves = helped(state)
            return [move for move in moves if move in self.best(state, game.zero)] or moves

        helped = believing(opponent_as(None))
        losing = believing(lambda _: game.but(result=lambda state: -game.result(state)))
        return {
            "plays-for-the-wrong-side": losing,
            "picks-the-worst-move": worst,
            "always-plays-for-the-first-player": siding_with(MAX),
            "always-plays-for-the-second-player": siding_with(MIN),
            "opponent-helps": hopeful,
            "opponent-plays-at-random": believing(opponent_as(CHANCE)),
            "looks-one-move-ahead": lambda state: self.best(state, game.zero),
        }

    def write(self, case: Any) -> str:
        return self.game.write(case)

    def arguments(self, case: Any = None) -> list[str]:
        return ["--game", self.game.name]
