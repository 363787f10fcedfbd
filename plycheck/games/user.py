"""A user's game, checked at every call, so that its faults are named and never become answers."""

import reprlib
from collections.abc import Sequence, Set
from copy import deepcopy
from fractions import Fraction
from numbers import Integral
from random import Random
from time import process_time
from typing import Any, NoReturn

from plycheck.games.loading import FAULTS, explain
from plycheck.games.rules import Rules, sign
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, Kind, Number, uniform

REQUIRED = ("start", "turn", "moves", "play", "value")
# The trial games that are played before any search.
TRIALS, TRIAL_PLIES, TRIAL_SECONDS = 100, 500, 1.0

_brief = reprlib.Repr()
_brief.maxother = _brief.maxstring = 80
_brief.maxtuple = _brief.maxlist = 12


class UserGame(Rules[Any, Any]):
    evaluations = ("own", "zero")
    evaluation = "own"

    def __init__(self, game: Any) -> None:
        self.game, self.name = game, type(game).__name__
        if missing := [name for name in REQUIRED if not callable(getattr(game, name, None))]:
            raise InputError(
                f"{self.name} is not a game: it lacks {', '.join(missing)}; "
                f"a game has the methods {', '.join(REQUIRED)}"
            )
        self.first = self._call("start")
        self._hash(self.first)
        self.declared = self._declared_results()
        # What no evaluation may pass, where that is known.
        self.wins = self.declared

    def turn(self, state: Any, /) -> Kind:
        turn = self._call("turn", state)
        if not isinstance(turn, Kind):
            self._refuse("turn", state, f"gave {turn!r}, not plycheck's MAX, MIN, CHANCE or END")
        return turn

    def moves(self, state: Any, /) -> Sequence[Any]:
        moves = self._listed("moves", state)
        if not moves:
            self._refuse("moves", state, "gave no move, though turn() does not give END there")
        return moves

    def play(self, state: Any, move: Any, /) -> Any:
        before = self._hash(state)
        after = self._call("play", state, move)
        if self._hash(state) != before:
            self._refuse("play", state, "changed the state that it was given; return a new one")
        if after is None:
            self._refuse("play", state, "returned None, not the next state")
        return after

    def weights(self, state: Any, /) -> Sequence[Number]:
        count = len(self.moves(state))
        if not hasattr(self.game, "weights"):
            return uniform(count)
        weights = [self._exact(w, "weights", state) for w in self._listed("weights", state)]
        if len(weights) != count:
            self._refuse("weights", state, f"gave {len(weights)} weights for {count} moves")
        if min(weights) < 0:
            self._refuse("weights", state, f"gave the negative weight {min(weights)}")
        if sum(weights) != 1:
            self._refuse("weights", state, f"gave weights that sum to {sum(weights)}, not 1")
        return weights

    def value(self, state: Any, /) -> Number:
        value = self._exact(self._call("value", state), "value", state)
        if self.wins and not self.wins[0] <= value <= self.wins[1]:
            low, high = self.wins
            if self.turn(state) is not END:
                self._refuse(
                    "value",
                    state,
                    f"gave {value} for an unfinished game, which outranks a win; keep "
                    f"evaluations within {low}..{high}, or declare `results = (LOW, HIGH)`",
                )
            if self.declared:
                self._refuse("value", state, f"gave {value}, outside results = ({low}, {high})")
        return value

    own = result = value

    def outcome(self, state: Any, /) -> int:
        return sign(2 * self.result(state) - sum(self.declared or ()))

    def move_name(self, move: Any, /) -> str:
        return str(self._call("move_name", move) if hasattr(self.game, "move_name") else move)

    def show(self, state: Any, /) -> str:
        return str(self._call("show", state)) if hasattr(self.game, "show") else self.write(state)

    def parse(self, text: str, /) -> Any:
        if not hasattr(self.game, "parse"):
            return super().parse(text)
        state = self._call("parse", text)
        self._hash(state)
        return state

    def try_out(self) -> None:
        """Play trial games, to find faults early and to learn what the game does not declare."""
        stream, deadline = Random(0), process_time() + TRIAL_SECONDS
        results, alternates = set(), True
        for _ in range(TRIALS):
            state = self.first
            for _ in range(TRIAL_PLIES):
                turn = self.turn(state)
                if turn is END:
                    results.add(self._steady("value", state))
                if turn is END or process_time() > deadline:
                    break
                moves = self._steady("moves", state)
                if turn is CHANCE:
                    self._steady("weights", state)
                state = self._steady("play", state, stream.choice(moves))
                alternates &= turn is not CHANCE and self._steady("turn", state) is not turn
        self.plies_per_round = getattr(self.game, "plies_per_round", 2 if alternates else None)
        if len(results) > 1:
            low, high = self.results = min(results), max(results)
            if low == -high and results <= {low, 0, high}:
                self.wins = self.declared or self.results
        self.results = self.declared or self.results

    def _steady(self, method: str, state: Any, *args: Any) -> Any:
        """Call twice, and insist on the same answer and an untouched state."""
        try:
            before = deepcopy(state)
            comparable = bool(before == state)
        except FAULTS as error:
            self._refuse(method, state, f"has a state that cannot be compared: {explain(error)}")
        if not comparable:
            raise InputError(
                f"{self.name}: a state is not == to a copy of itself; "
                "use tuples, strings, numbers or a frozen dataclass"
            )
        one = getattr(self, method)(state, *args)
        if state != before:
            self._refuse(method, before, "changed the state that it was given; return a new one")
        if method == "play":
            self._hash(one)
        other = getattr(self, method)(state, *args)
        # Moves go by position, so they need not be comparable.
        if len(one) != len(other) if method == "moves" else one != other:
            self._refuse(
                method,
                state,
                "gave two answers that are not ==; it may depend on nothing but its arguments, "
                "and luck belongs in a CHANCE turn",
            )
        return one

    def _call(self, method: str, *args: Any) -> Any:
        try:
            return getattr(self.game, method)(*args)
        except FAULTS as error:
            written = ", ".join(map(_brief.repr, args))
            raise InputError(f"{self.name}.{method}({written}) raised {explain(error)}") from error

    def _listed(self, method: str, state: Any) -> list[Any]:
        given = self._call(method, state)
        if isinstance(given, Set) and not hasattr(given, "mapping"):
            self._refuse(method, state, "gave a set, which has no fixed order; return a list")
        try:
            return list(given)
        except FAULTS as error:
            self._refuse(method, state, f"did not give a list: {explain(error)}")

    def _hash(self, state: Any) -> int:
        try:
            return hash(state)
        except FAULTS as error:
            raise InputError(
                f"{self.name}: the state {_brief.repr(state)} cannot be hashed ({error}); "
                "use tuples, strings, numbers or a frozen dataclass"
            ) from error

    def _exact(self, number: object, method: str, state: Any) -> Number:
        if type(number) is int or isinstance(number, Fraction):
            return number
        if isinstance(number, bool) or not isinstance(number, Integral):
            what = "None" if number is None else f"the {type(number).__name__} {number!r}"
            self._refuse(method, state, f"gave {what}; use an int or a Fraction, which are exact")
        return int(number)

    def _declared_results(self) -> tuple[Number, Number] | None:
        match getattr(self.game, "results", None):
            case None:
                return None
            case [int() | Fraction() as low, int() | Fraction() as high] if low < high:
                return low, high
        raise InputError(f"{self.name}.results must be (LOW, HIGH): ints or Fractions, LOW < HIGH")

    def _refuse(self, method: str, state: Any, fault: str) -> NoReturn:
        raise InputError(f"{self.name}.{method}() at the state {_brief.repr(state)} {fault}")
