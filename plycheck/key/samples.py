"""A formula that is known by its values at a few points, against which a printed one is tried."""

from dataclasses import dataclass
from typing import Any

from plycheck.key.expressions import formula
from plycheck.key.walker import Walker, is_rational
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number


@dataclass(frozen=True)
class Samples:
    names: tuple[str, ...]
    # Each row has a value for each name, and then the formula's value there.
    rows: tuple[tuple[Number, ...], ...]

    def fit(self, text: str) -> bool:
        """Whether the formula gives every value. One that cannot be read is an InputError."""
        function = formula(text, *self.names)
        try:
            return all(function(*point) == value for *point, value in self.rows)
        except InputError:
            return False  # it has no exact value at one of the points

    def __str__(self) -> str:
        return "; ".join(
            f"{value} at {', '.join(map('{} = {}'.format, self.names, point))}"
            for *point, value in self.rows
        )


def formula_of(walker: Walker, names: Any, rows: Any, /) -> Samples:
    """The function `formula_of('b, m', [(3, 2, 3), (2, 4, 4)])` of a question."""
    variables = tuple(name.strip() for name in walker.text(names).split(","))
    table = tuple(tuple(walker.items(row)) for row in walker.items(rows))
    whole = all(len(row) == len(variables) + 1 and all(map(is_rational, row)) for row in table)
    if not whole or len({row[:-1] for row in table}) < 2:
        raise InputError(
            "formula_of takes the variables' names, and two points or more: "
            "each an exact number for each variable, and then the value"
        )
    return Samples(variables, table)
