import threading

import pytest

import plycheck_oracle
from plycheck.crosscheck import CHUNK, Disagreement, check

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
    before = set(threading.enumerate())
    with pytest.raises(Disagreement) as caught:
        check(counting(lengths, odd_one), long=long)
    assert caught.value.index == index
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive()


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
