"""A teacher's own problems on the printed sheets."""

import pytest

from plycheck import InputError, verify
from plycheck.exercises.key_sheets import key_sheets

FIXTURE = """\
id = "q1"
source = {{ document = "Midterm @CORNER@ & more", where = "question 1" }}
question = "Half of the marks, 50%, are for the working."
let = {{ tree = "{call}" }}
claims.size = {{ ask = "len(tree.nodes) > 0", expected = "{holds}" }}
"""


@pytest.fixture
def sheets(tmp_path):
    def make(call, holds="true"):
        (tmp_path / "q1.toml").write_text(FIXTURE.format(call=call, holds=holds), encoding="utf-8")
        return key_sheets(verify(tmp_path)).values()

    return make


@pytest.mark.parametrize(
    ("call", "asked", "answer"),
    [
        ("solve('[[3, 4], [2, 4]]', prune='strict')", "strict inequality", "2.2"),
        ("solve('[[3, 5], [2, 4]]', prune='equal')", "cuts on equality", "leaf 4"),
        ("solve('chance(1, 2)')", "What is the value of root?", "1.5"),
        ("solve('max(3, Z)', may_choose='2')", "For which values of Z", "3"),
        ("solve('max(?, min(?, ?))', can_prune='2.2')", "pruned?", "yes"),
        ("uct('2/5(3/4, 0/1)', c=1)", "C = 1 and", "Selected"),
        ("uct('2/5(3/4, 0/1)', result=['win', 'draw'], credit='root')", "1, then 0.5", "2"),
    ],
)
def test_any_tree_is_asked_and_answered(sheets, call, asked, answer):
    questions, solutions = sheets(call)
    assert asked in questions.replace("$", "")
    assert r"50\%" in questions
    assert r"Midterm @CORNER@ \& more" in questions
    assert r"\answer{" not in questions
    assert any(answer in line for line in solutions.split("\n") if r"\answer{" in line)


def test_a_key_that_fails_gets_no_sheets(sheets):
    with pytest.raises(InputError, match=r"q1\.size fails"):
        sheets("solve('max(1, 2)')", holds="false")


def test_each_problem_of_the_course_has_a_page():
    report = verify()
    solutions = key_sheets(report)["solutions.tex"]
    assert all(f"{{{problem.id}}}" in solutions for problem in report.problems)
