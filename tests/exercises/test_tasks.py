"""What a sheet asks of the rarer questions."""

from plycheck import solve, uct
from plycheck.exercises.tasks import assignment, legend


def test_the_legend_explains_a_median_node():
    assert "middle one" in legend(solve("max(median(1, 2, 3), 0)"))


def test_a_best_case_asks_only_what_is_pruned():
    best_case = solve("max(min(?, ?), min(?, ?))", prune="equal", order="best")
    [blank] = assignment("", "", best_case).blanks
    assert (blank.cell.slot, blank.text) == ("pruned", "2.2")


def test_the_values_of_c_are_asked_for():
    result = uct("A=3/5(B=3/4, D=0/1)", selects="B")
    [part] = (part for part in assignment("", "", result).parts if "values of C" in part.text)
    assert part.text.endswith("reach B?")
    # 3/4 + C·√(ln 5 / 4) = C·√(ln 5) at C = 1.1824.
    assert "1.1824" in part.blanks[0].text
