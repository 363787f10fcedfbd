"""The table of options, and all that must agree with it."""

import inspect
from dataclasses import fields
from fractions import Fraction

import pytest

import plycheck
from plycheck import InputError
from plycheck.answers.tree.question import Question
from plycheck.answers.uct.question import UctQuestion
from plycheck.cli import main
from plycheck.key.calls import Call
from plycheck.options import OPTIONS, SOLVE, UCT, with_role

TREE, RECORDS = "max(min(3, 5), min(2, 9))", "2/5(3/4, 0/1)"
LEADING = {
    "solve": TREE,
    "uct": RECORDS,
    "draw": TREE,
    "view": TREE,
    "generate": "minimax",
    "search": "nim",
}


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p for p in parameters if p.kind is p.KEYWORD_ONLY}


def options_of(command):
    return {parameter.name for parameter in main.get_command(None, command).params}


@pytest.mark.parametrize(("name", "question"), [("solve", Question), ("uct", UctQuestion)])
def test_the_table_the_question_and_the_signature_agree(name, question):
    rows, parameters = OPTIONS[name], keywords(getattr(plycheck, name))
    assert {part.name for part in fields(question)} == set(with_role(rows, "question", "check"))
    assert list(parameters) == [row.name for row in rows]
    assert set(parameters) <= options_of(name)
    for row in rows:
        unset = () if row.repeats else False if row.type is bool else None
        annotation = row.type | None if unset is None else row.type
        assert (parameters[row.name].default, parameters[row.name].annotation) == (
            unset,
            annotation,
        )
        assert row.needs in (None, *parameters)


@pytest.mark.parametrize("name", ["draw", "view", "generate"])
def test_a_command_and_its_function_take_the_same_options(name):
    passed_on = with_role(SOLVE + UCT, "input", "question") if name != "generate" else {}
    own = options_of(name) - {"source", "more", "kind", "as_json"}
    assert own == {*keywords(getattr(plycheck, name)), *passed_on}


def every_keyword():
    for name in LEADING:
        for option in keywords(getattr(plycheck, name)):
            yield name, option
    for option in with_role(SOLVE + UCT, "input", "question", "check"):
        yield from [("draw", option), ("view", option)]


@pytest.mark.parametrize(("name", "option"), list(every_keyword()))
def test_a_wrong_type_is_refused_by_name(name, option):
    for value in object(), b"1", 1j, [None]:
        with pytest.raises(InputError, match=f"^{option} must be"):
            getattr(plycheck, name)(LEADING[name], **{option: value})


@pytest.mark.parametrize("name", OPTIONS)
def test_no_value_raises_anything_but_an_input_error(name):
    values = [None, True, -1, 5, 0.5, float("nan"), "", "x", (), [1], ["x", 2], {1}, len]
    base = {"prune": "equal"} if name == "solve" else {"credit": "root"}
    refused = 0
    for row in OPTIONS[name]:
        for value in values:
            if (row.name, value) == ("map", len):
                continue  # what a user's own function raises is theirs to see
            try:
                str(getattr(plycheck, name)(LEADING[name], **base | {row.name: value}))
            except InputError:
                refused += 1
    assert refused > len(OPTIONS[name]) * len(values) / 2


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("solve", {"prune": "equal", "bounds": 5}, "bounds must be text in quotes or a list"),
        ("solve", {"prune": 3}, "prune must be text in quotes, not 3"),
        ("solve", {"prune": "yes"}, "prune is equal or strict, not 'yes'"),
        ("solve", {"depth": "x"}, "depth must be a whole number, not 'x'"),
        ("solve", {"depth": True}, "depth must be a whole number, not True"),
        ("solve", {"deepen": "no"}, "deepen must be True or False"),
        ("solve", {"update": "first"}, "--update needs a cut rule"),
        ("solve", {"chooses": "1", "may_choose": "2"}, "one of --chooses, .* at a time"),
        ("uct", {"result": None}, "result must be"),
        ("draw", {"prunne": "equal"}, "--prunne does not apply"),
    ],
)
def test_messages(name, options, message):
    with pytest.raises(InputError, match=message):
        getattr(plycheck, name)(LEADING[name], **options)


def test_values_that_look_unset_are_kept():
    assert plycheck.uct(RECORDS, result=0, credit="root").after.n[0] == 6
    assert plycheck.uct(RECORDS, result=1, at=(), credit="root").after.n[1:] == [4, 1]
    assert plycheck.solve(TREE, answer=0).marking.verdict != "right"
    blank = "max(min(?, ?), min(?, ?))"
    assert plycheck.solve(blank, can_prune="2.2", answer=False).marking.verdict != "right"


def test_a_fixture_takes_the_options_of_the_question_and_no_others():
    call = Call("solve", TREE, {"prune": "equal", "update": "first", "depth": Fraction(2)})
    assert call.result().question == Question(prune="equal", update="first", depth=2)
    for option in "only", "answer":
        with pytest.raises(Exception, match=f"solve has no option '{option}'"):
            Call("solve", TREE, {option: "oracle"})


def test_the_paths_to_verify_are_checked():
    with pytest.raises(InputError, match="each of the paths must be"):
        plycheck.verify(["quiz.toml"])
