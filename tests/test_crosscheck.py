import tracemalloc
from collections import namedtuple
from fractions import Fraction

import pytest

import plycheck_oracle
from plycheck import crosscheck
from plycheck.crosscheck import CHUNK, Disagreement, check
from plycheck_spec.game import MAX, MIN

BOTH = pytest.mark.parametrize("long", [False, True])


def counting(lengths, odd_one=None):
    def run(who, emit):
        for number in range(lengths[who.name == "oracle"]):
            emit(("leaf", number, who.name if number == odd_one else 0))
        return "done"

    return run


@BOTH
@pytest.mark.parametrize("length", [0, CHUNK - 1, CHUNK, CHUNK + 1])
def test_agreed_steps_are_passed_on_once(long, length):
    steps = []
    checked = check(counting([length, length]), emit=steps.append, long=long)
    assert (checked.result, checked.checked_by) == ("done", ("reference", "oracle"))
    assert steps == [("leaf", number, 0) for number in range(length)]


@BOTH
@pytest.mark.parametrize(
    ("lengths", "odd_one", "index"),
    [([CHUNK * 3] * 2, CHUNK + 5, CHUNK + 5), ([CHUNK, CHUNK + 1], None, CHUNK), ([9, 4], None, 4)],
)
def test_the_first_step_that_differs_is_named(long, lengths, odd_one, index):
    with pytest.raises(Disagreement) as caught:
        check(counting(lengths, odd_one), long=long)
    assert caught.value.index == index


@BOTH
def test_results_are_compared_too(long):
    with pytest.raises(Disagreement):
        check(lambda who, _emit: who.name, long=long)


def test_a_disagreement_gives_no_answer(cli, monkeypatch):
    right = plycheck_oracle.evaluate
    monkeypatch.setattr(
        plycheck_oracle, "evaluate", lambda *a, **k: right(*a, **k)._replace(value=9)
    )
    result = cli("solve", "max(1, 2)")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "disagree at step 7" in result.stderr


class Opaque:
    """A state whose hash and repr tell nothing."""

    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return self.number == other.number

    def __hash__(self):
        return 0


Pair = namedtuple("Pair", "left right")
LENGTH = 7 * CHUNK + 3


@pytest.fixture
def little_room(monkeypatch):
    monkeypatch.setattr(crosscheck, "KEPT", CHUNK)
    monkeypatch.setattr(crosscheck, "ROOM", 2 * CHUNK)


def parting(place, reference, oracle, state=int):
    def run(who, emit):
        own = oracle if who.name == "oracle" else reference
        for number in range(LENGTH):
            emit(("leaf", state(number), own if number == place else 0))
        return "done"

    return run


@pytest.mark.parametrize("state", [int, Opaque])
@pytest.mark.parametrize("place", [5, 4 * CHUNK + 1, LENGTH - 1])
@pytest.mark.parametrize(
    "pair",
    [
        (-1, -2),
        (0, 2**61 - 1),
        (float("inf"), 314159),
        (Fraction(1, 3), Fraction(1, 4)),
        (Fraction(1, 3), (1, 3)),
        ((MAX, -1), (MAX, -2)),
        ((MAX, 1), (MIN, 1)),
        (Opaque(1), Opaque(2)),
        (Pair(1, Opaque(1)), Pair(1, Opaque(2))),
    ],
)
def test_steps_that_hash_alike_are_told_apart(little_room, state, place, pair):
    with pytest.raises(Disagreement) as caught:
        check(parting(place, *pair, state), long=True)
    assert caught.value.args == (place, *(("leaf", state(place), own) for own in pair))


@pytest.mark.parametrize("state", [int, Opaque])
@pytest.mark.parametrize(
    "pair", [(3, Fraction(3)), (1, 1.0), (Opaque(1), Opaque(1)), (Pair(1, 2), (1, 2))]
)
def test_equal_steps_agree_whatever_their_types(little_room, state, pair):
    steps = []
    checked = check(parting(3 * CHUNK, *pair, state), emit=steps.append, long=True)
    assert checked.checked_by == ("reference", "oracle")
    assert [step[1] for step in steps] == [state(number) for number in range(LENGTH)]


@pytest.mark.parametrize(("state", "passes"), [(int, 1), (lambda n: Pair(MAX, n), 1), (Opaque, 4)])
def test_only_objects_that_fill_the_room_cost_another_pass(little_room, state, passes):
    calls, run = [], parting(3 * CHUNK, Fraction(1, 3), Fraction(1, 3), state)
    check(lambda who, emit: calls.append(who.name) or run(who, emit), long=True)
    assert calls == ["reference", "oracle"] * passes


def test_steps_that_are_shared_otherwise_cost_one_more_pass(little_room):
    calls, shared = [], (1, 2)

    def run(who, emit):
        calls.append(who.name)
        for number in range(LENGTH):
            emit(("leaf", shared if who.name == "oracle" else (*shared,), number))

    check(run, long=True)
    assert len(calls) == 4


def test_memory_does_not_grow_with_the_run(little_room):
    def peak(length):
        tracemalloc.start()
        check(counting([length, length]), long=True)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(30 * CHUNK) < 1.5 * peak(3 * CHUNK)
