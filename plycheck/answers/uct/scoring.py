"""A node's selection score, with certified labels and exact comparisons."""

from fractions import Fraction
from math import inf

from plycheck.answers.reals import Operand, Real
from plycheck.crosscheck import Implementation, Only, check
from plycheck_spec.contract import Enclosure
from plycheck_spec.errors import InputError
from plycheck_spec.records import Tally
from plycheck_spec.rules import Formula, Ucb1


class Score(Real):
    def __init__(self, tally: Tally, formula: Formula, only: Only = None) -> None:
        super().__init__(self._enclose, only)
        self.tally, self.formula = tally, formula
        self._labels: dict[int, str] = {}

    def _enclose(self, who: Implementation, digits: int) -> Enclosure:
        if self.infinite:
            raise InputError("an unvisited child's score is infinite, and allows no arithmetic")
        return who.scores.enclose(self.tally, self.formula, digits)

    @property
    def infinite(self) -> bool:
        return self.tally.n == 0 and isinstance(self.formula, Ucb1)

    @property
    def rate(self) -> Fraction:
        """The first term: the mean result, or 0 before any visit."""
        return Fraction(self.tally.u, self.tally.n or 1)

    @property
    def exploration(self) -> "Score":
        """The second term."""
        return Score(self.tally._replace(u=0), self.formula, self.only)

    def label(self, places: int) -> str:
        if places not in self._labels:
            self._labels[places] = "inf" if self.infinite else super().label(places)
        return self._labels[places]

    def compare(self, other: Operand) -> int:
        if isinstance(other, Score) and other.formula == self.formula:
            return check(
                lambda who, _emit: who.scores.compare(self.tally, other.tally, self.formula),
                only=self.only,
            ).result
        return 1 if self.infinite else super().compare(other)

    def __str__(self) -> str:
        return "inf" if self.infinite else super().__str__()

    def __float__(self) -> float:
        return inf if self.infinite else super().__float__()
