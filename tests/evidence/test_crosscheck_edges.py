"""The cross-check when one side runs alone, overflows, fails or is left behind."""

import threading

import pytest

from plycheck import crosscheck
from plycheck.crosscheck import CHUNK, ORACLE, REFERENCE, Checked, Disagreement, check
from plycheck_spec.errors import InputError, LimitError

BOTH = pytest.mark.parametrize("long", [False, True])


@pytest.mark.parametrize("who", [REFERENCE, ORACLE])
def test_each_side_has_its_own_modules(who):
    names = [module.__name__ for module in (who.searches, who.scores, who.mcts)]
    assert names == [f"plycheck_{who.name}{part}" for part in ("", ".scores", ".mcts")]


@pytest.mark.parametrize(
    ("only", "name"), [("reference", "reference"), ("oracle", "oracle"), (ORACLE, "oracle")]
)
def test_one_side_alone(only, name):
    assert check(lambda who, emit: emit(who.name), only=only, emit=str) == Checked(name, (name,))


def test_there_is_no_third_side():
    with pytest.raises(InputError, match="'reference' and 'oracle', not 'mine'"):
        check(print, only="mine")


def test_who_checked_an_answer_cannot_be_changed():
    with pytest.raises(AttributeError):
        check(lambda *_: 1).checked_by = ()


def overflowing(who, emit):
    for number in range(CHUNK + 1):
        if who is REFERENCE:
            raise RecursionError
        emit(("leaf", number, 0))
    return "deep"


@BOTH
def test_a_run_too_deep_for_the_reference_is_left_to_the_oracle(long):
    assert check(overflowing, long=long) == Checked("deep", ("oracle",))
    with pytest.raises(LimitError, match=r"^this is too deep .* the oracle can answer it$"):
        check(overflowing, only="reference")


@BOTH
def test_a_disagreement_says_who_has_what(long):
    with pytest.raises(Disagreement) as caught:
        check(lambda who, emit: emit(("enter", who.name)), long=long)
    steps = ("enter", "reference"), ("enter", "oracle")
    assert caught.value.args == (0, *steps)
    assert str(caught.value) == (
        "the implementations disagree at step 1: "
        "the reference has ('enter', 'reference'), the oracle has ('enter', 'oracle')"
    )


def test_steps_are_counted_across_many_chunks():
    def run(who, emit):
        for number in range(3 * CHUNK):
            emit(("enter", number))
        return who.name

    with pytest.raises(Disagreement, match=f"at step {3 * CHUNK + 1}:"):
        check(run, long=True)


@BOTH
def test_a_run_stays_in_the_callers_thread(long):
    checked = check(lambda *_: threading.current_thread(), long=long)
    assert checked.result is threading.current_thread()


def test_the_oracle_stops_soon_after_a_disagreement():
    emitted = []

    def run(who, emit):
        for _ in range(3 * CHUNK):
            emitted.append(who)
            emit(("enter", who.name))

    with pytest.raises(Disagreement):
        check(run, long=True)
    assert emitted.count(ORACLE) == CHUNK


def test_steps_before_the_reference_overflows_are_still_compared():
    def run(who, emit):
        for _ in range(CHUNK):
            emit(("enter", who.name))
        raise RecursionError

    with pytest.raises(Disagreement):
        check(run, long=True)


@BOTH
def test_a_run_that_ends_first_has_its_result_for_a_step(long):
    with pytest.raises(Disagreement) as caught:
        check(lambda who, emit: emit(("enter", 0)) if who is ORACLE else 7, long=long)
    assert caught.value.args == (0, ("result", 7), ("enter", 0))


def test_no_more_steps_are_kept_than_there_is_room_for(monkeypatch):
    monkeypatch.setattr(crosscheck, "ROOM", 2 * CHUNK)
    passes = []

    def run(who, emit):
        passes.append(who)
        for number in range(3 * CHUNK):
            emit(("enter", number))

    check(run, long=True)
    assert passes == [REFERENCE, ORACLE] * 2


def test_equal_steps_whose_fingerprints_differ_are_compared_as_they_are(monkeypatch):
    monkeypatch.setattr(crosscheck, "KEPT", 0)

    def run(who, emit):
        for _ in range(CHUNK):
            emit(("leaf", 0, 1.0 if who is ORACLE else 1))

    assert check(run, long=True).checked_by == ("reference", "oracle")
