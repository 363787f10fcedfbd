"""What practice asks, what it takes as right, and that the sheet tells none of it."""

from fractions import Fraction

import pytest

from tests.page.pages import CLASSIC, DEEP, RECORDS, UNKNOWNS, data_of


def test_alpha_beta_answers():
    answers = data_of(DEEP, prune="equal").answers()
    assert answers["β on entering 1.2"] == [{"number": "10"}]
    assert answers["α on entering 1.2"][0] == {"number": "-inf"}
    assert answers["α on entering 2.1"][0] == {"number": "10"}
    assert answers["The value of 1.2"] == [
        {"number": "100", "bound": "≥"},
        {"number": "100", "remark": "returned"},
    ]
    assert answers["The value of root"][0] == {"number": "10"}
    assert answers["The value of 2.2"] == []
    cuts = [label.split()[-1] for label, answer in answers.items() if answer == [True]]
    assert cuts == ["1.2.2", "2.2", "2.2.1", "2.2.2"]


def test_questions_come_in_the_order_of_the_search():
    labels = list(data_of("max(min(1, 2), min(3, 4))", order="reverse").answers())
    assert labels == ["The value of 2", "The value of 1", "The value of root", "The move"]


@pytest.mark.parametrize(("last", "moves"), [(12, ["0", "1"]), (3, ["0"])])
def test_only_a_true_tie_is_another_right_move(last, moves):
    assert data_of(f"max(10, min(10, {last}))", prune="equal").answers()["The move"] == moves


def test_unknowns():
    answers = data_of(UNKNOWNS, chooses="D").answers()
    assert answers["The weight X"] == [{"number": "3/10"}]
    assert answers["The value of C"] == [{"linear": ["47/10", "3/10"], "name": "Y"}]
    assert answers["The condition under which D is strictly best"][0]["condition"] == "Y < 4"


def test_uct_answers():
    data = data_of(RECORDS, result="loss")
    answers, [selected] = data.answers(), data.answers()["The selected node"]
    [question] = [one for one in data.sheet()["questions"] if one["type"] == "node"]
    assert dict(question["options"])[selected] == "2.1"
    assert round(Fraction(answers["The score of 2"][0]["score"]), 7) == Fraction("1.6324640")
    assert answers["The change at 2.1.1"] == ["up"]
    assert answers["The move to play afterwards"] == ["0", "1"]


def visible(sheet, *, givens):
    questions = [
        {
            name: part
            for name, part in one.items()
            if name not in ("answer", "heading", "why", "step")
        }
        for one in sheet["questions"]
    ]
    assert {slot for _, slot, _ in sheet["set"]} == {givens}
    return sheet["task"], sheet["figure"], questions


def test_trees_that_prune_differently_have_the_same_sheet():
    one, other = (
        visible(data_of(tree, prune="equal").sheet(), givens="value")
        for tree in ("[[3, 4], [2, 9]]", "[[1, 4], [2, 9]]")
    )
    assert one == other


def test_records_that_select_differently_have_the_same_sheet():
    one, other = (
        visible(data_of(tree, result="win", credit="root").sheet(), givens="record")
        for tree in ("1/2(1/1, 0/1)", "1/2(0/1, 1/1)")
    )
    assert one == other


def test_the_missing_weight_is_not_shown():
    assert "X" in [text for _, _, text in data_of(UNKNOWNS).sheet()["set"]]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (CLASSIC, {"prune": "strict", "fail": "hard"}),
        ("max(chance(3, 12), chance(2, 4), noisy[0.8](1, 9))", {"prune": "equal", "bounds": "0,9"}),
        ("max(8, min(Y, 4))", {"prune": "equal", "prunes": "2.2"}),
        ("max(min@6(10, 8), min@9(4, 50))", {"depth": 1}),
        (CLASSIC, {"prune": "equal", "order": "best"}),
        (UNKNOWNS, {"may_choose": "C"}),
        ("1/3(1/1(end), 0/0, 0/2(0/1))", {"at": "3.1", "result": "loss", "credit": "root"}),
        ("0/0", {}),
        ("7", {}),
    ],
)
def test_every_question_has_its_step_and_its_reason(source, options):
    data = data_of(source, **options)
    for setting in data.view["questions"]:
        questions, count = data.sheet(setting)["questions"], len(data.run(setting)["steps"])
        assert all(0 < one["step"] < count and one["why"] for one in questions)
