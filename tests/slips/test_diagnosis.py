"""Which slips are tried, in what order they are named, and when the search for them stops."""

from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import pytest

import plycheck
from plycheck.answers.worksheet import Cell
from plycheck.slips import CATALOGUE, diagnosis, mark, mark_solution, mark_uct, slips_that_matter
from plycheck.slips.marking import Marking, UnclearRoundingError
from plycheck.slips.replaying import replay
from plycheck_spec.errors import InputError

# Four nodes, worth 20/3.
THIRDS = "chance(8, 24, -12)"
RECORDS = "2/5(3/4, 0/1)"


def marked(tree, answer=None, **options):
    return plycheck.solve(tree, answer=answer, **options).marking


def named(causes):
    return [(*(slip.name for slip in cause.slips), cause.node) for cause in causes]


@pytest.fixture
def searches(monkeypatch):
    """The slips and the node of each search that a diagnosis makes."""
    made = []

    def counted(answer, slips, node, pins):
        if found := replay(answer, slips, node, pins):
            made.append(diagnosis.Cause(slips, node))
        return found

    monkeypatch.setattr(diagnosis, "replay", counted)
    return made


def test_the_manual_states_the_limits():
    manual = (Path(__file__).parents[2] / "docs/slips.md").read_text(encoding="utf-8")
    words = " ".join(manual.split())
    assert f"than {diagnosis.MOST_NODES:,} nodes or {diagnosis.DEEPEST} plies" in words
    assert f"once {diagnosis.NODES_SEARCHED:,} nodes" in words


@pytest.mark.parametrize(("limit", "size"), [("MOST_NODES", 4), ("DEEPEST", 1)])
def test_a_tree_just_at_a_limit_is_diagnosed(monkeypatch, limit, size):
    monkeypatch.setattr(diagnosis, limit, size)
    assert marked(THIRDS, "24").untried is None
    monkeypatch.setattr(diagnosis, limit, size - 1)
    assert marked(THIRDS, "24").untried == "all"
    assert marked(THIRDS, "6.7").untried is None


def test_past_a_limit_wrong_cells_are_in_the_order_of_the_search(monkeypatch):
    monkeypatch.setattr(diagnosis, "MOST_NODES", 0)
    assert marked("A=max(B=min(1, 2), 0)", "A=2 B=2").first_wrong.node == "B"


@pytest.mark.parametrize(("budget", "count"), [(8, 2), (9, 3)])
def test_each_search_is_charged_the_size_of_the_tree(monkeypatch, searches, budget, count):
    monkeypatch.setattr(diagnosis, "NODES_SEARCHED", budget)
    assert (marked(THIRDS, "77").untried, len(searches)) == ("some", count)
    assert marked(THIRDS, "6.7").untried is None


def test_pairs_are_tried_last_and_nothing_is_tried_twice(monkeypatch, searches):
    assert marked(THIRDS, "77").untried is None
    assert len(set(searches)) == len(searches)
    singles = sum(len(cause.slips) == 1 for cause in searches)
    monkeypatch.setattr(diagnosis, "NODES_SEARCHED", 4 * singles + 1)
    assert marked(THIRDS, "77").untried == "pairs"


def test_conventions_are_tried_first(monkeypatch):
    monkeypatch.setattr(diagnosis, "NODES_SEARCHED", 1)
    assert marked("max(1, min(1, 2))", "2.2.cut=no", prune="equal").conventions == [
        "--prune strict"
    ]


def test_slips_are_tried_at_the_node_then_above_then_below(searches):
    # In preorder the root is 0, C is 3, and its child is 4.
    marked("max(min(0), C=min(max(1, 2), 3), min(0))", "C=3")
    assert list(dict.fromkeys(cause.node for cause in searches)) == [None, 3, 0, 4]


# In preorder A is 1, B is 4 and C is 7. C is entered with α = 3, or with 8 if B alone maximises.
SIBLINGS = "max(A=min(20, 1), B=min(8, 3), C=min(5, K=7))"


@pytest.mark.parametrize("answer", ["C.alpha=8", "A=1 C.beta=inf K=-", "A=1 C.beta=inf C<=5"])
def test_a_slip_in_an_earlier_subtree_gives_a_wrong_window_or_cut(answer):
    marking = marked(SIBLINGS, answer, prune="equal")
    assert ("min-taken-for-max", 4) in named(marking.wrong_steps[0].causes)


def test_an_earlier_subtree_that_the_student_has_right_is_not_blamed():
    assert marked(SIBLINGS, "B=3 C.alpha=8", prune="equal").verdict == "unexplained"


@pytest.mark.parametrize(
    ("tree", "options", "answer", "nodes"),
    [
        (SIBLINGS, {"prune": "equal"}, "C.alpha=77", [7, 0, 4, 1]),
        (SIBLINGS, {"prune": "equal", "order": "reverse"}, "B.alpha=77", [4, 0, 7]),
        ("max(min(max(1, 2), 3), C=min(4, 5))", {"prune": "equal"}, "C.alpha=77", [6, 0, 1, 2]),
        # A slip at C gives 7, and without pruning nothing earlier bears on C.
        (SIBLINGS, {"prune": "equal"}, "C=7", [7, 0]),
        (SIBLINGS, {}, "C=77", [7, 0]),
    ],
)
def test_earlier_subtrees_are_tried_when_nothing_nearer_fits(
    searches, tree, options, answer, nodes
):
    marked(tree, answer, **options)
    assert list(dict.fromkeys(cause.node for cause in searches)) == [None, *nodes]


def test_a_condition_on_c_may_be_right_under_another_logarithm():
    # 3/4 + C√(L/4) < C√L where C > 1.5/√L: 1.18 with L = ln 5, and 0.98 with L = log₂ 5.
    marking = plycheck.uct(RECORDS, selects="2", answer="C > 0.98").marking
    assert (marking.verdict, marking.conventions) == ("convention", ["--log 2"])


@pytest.mark.parametrize(
    ("tree", "answer", "conventions"),
    [
        # From the right, C is entered with α = -∞, and B with α = 3, so that it stops at 2.
        ("max(B=min(1, 2), C=min(3, 4))", "B.alpha=3 C.alpha=-inf", ["--order reverse"]),
        ("min(B=max(3, 4), C=max(1, 2))", "B.beta=2 C.beta=inf", ["--order reverse"]),
        ("max(B=min(1, 2), C=min(3, 4))", "B.alpha=3 C.beta=inf", []),
        ("max(B=min(1, 2), C=min(3, 4))", "B.alpha=3 B<=2", []),
    ],
)
def test_another_order_is_named_for_two_wrong_windows_but_not_one(tree, answer, conventions):
    assert marked(tree, answer, prune="equal").conventions == conventions


def test_a_slip_is_made_on_the_students_own_earlier_value():
    # (5 + 12)/2
    steps = marked("A=chance(0.25: B=min(4, 8), 0.75: 12)", "B=5 A=8.5").wrong_steps
    assert "weights-ignored" in [name for name, _ in named(steps[1].causes)]
    # The gamble is worth 9, and its plain average of 5 is below the student's 7.
    steps = marked("max(chance(0.9: 10, 0.1: 0), C=min(1, 2))", "C=7", move="C").wrong_steps
    assert "weights-ignored" in [name for name, _ in named(steps[1].causes)]


GAMBLES = "max(B=chance(0.9: 1, 0.1: 5), C=chance(0.1: 2, 0.9: 8), D=9)"


def test_the_slip_that_gives_most_cells_comes_first():
    # 1 is both the least and the likeliest outcome of B; 8 is the likeliest of C.
    steps = marked(GAMBLES, "B=1 C=8 D=77").wrong_steps
    assert named(steps[0].causes)[:2] == [("likeliest-outcome", None), ("min-at-chance", 1)]


@pytest.mark.parametrize(
    ("tree", "answer", "first"),
    [
        # K is cut. It is also read if B is taken for MAX, which changes fewer cells.
        ("max(9, B=min(1, K=7))", "K=7", ("never-cuts", None)),
        # With the players swapped, K is cut at 5. It is 3 if nothing is cut, or if all minimise.
        ("max(9, min(8, K=max(5, 3)))", "K=3", ("players-swapped", "never-cuts", None)),
        # No cut is wrong here, so passing β up is not preferred, though it gives 3 as well.
        ("A=max(min(3, 3), min(6, 4))", "A=3", ("players-swapped", 0)),
    ],
)
def test_slips_in_pruning_come_first_for_a_wrong_cut_alone(tree, answer, first):
    assert named(marked(tree, answer, prune="equal").explanations)[0] == first


def test_of_two_slips_the_one_that_changes_fewer_cells_comes_first():
    marking = marked("A=max(min(9, 6), min(6, K=8))", "K.cut=no A=8", prune="equal")
    assert named(marking.explanations) == [("min-taken-for-max", 4), ("players-swapped", None)]


def test_a_slip_that_marking_leaves_out_is_not_named(monkeypatch):
    slip = CATALOGUE["max-at-chance"]
    monkeypatch.setitem(CATALOGUE, slip.name, replace(slip, marked=False))
    assert slip.name not in marked(THIRDS, "24").slips
    assert CATALOGUE[slip.name] not in slips_that_matter(plycheck.solve(THIRDS))


def test_the_likeliest_slip_of_each_step_comes_before_the_others():
    assert marked(GAMBLES, "B=1 C=5 D=77").slips[:2] == ["min-at-chance", "weights-ignored"]


def test_a_pair_that_gives_two_wrong_steps_is_named_at_the_first():
    # B is (8 + 20)/2, and C is (0 + 100)/2.
    tree = "max(B=chance(0.25: min(0, 8), 0.75: 20), C=chance(0.25: 0, 0.75: 100))"
    first, second = marked(tree, "B=14 C=50").wrong_steps
    assert ("min-taken-for-max", "weights-ignored", None) in named(first.causes)
    assert second == (Cell((1,), "value"), ())


def test_each_wrong_score_has_a_cause_at_its_own_node():
    # 3/4 + √(ln 5 / 4) and 2√(ln 5)
    steps = plycheck.uct(RECORDS, answer="1=1.38 2=2.54").marking.wrong_steps
    assert [named(step.causes)[0] for step in steps] == [("c-is-one", 1), ("c-is-two", 2)]


def test_a_step_after_a_move_from_a_rounding_has_its_causes():
    # The rounding makes a tie, which accounts for the move, but not for leaving 2 out of the best.
    marking = marked("max(chance(1, 2, 2), chance(3.34, 0))", "1=1.67", move="1", best="1")
    assert "min-at-chance" in marking.slips


def test_a_rounding_that_only_a_program_would_give_is_accepted():
    # Integer division gives 1 for 31/30.
    assert marked("chance(0.2, 0.6, 2.3)", "1.0").verdict == "right"


def test_an_unclear_rounding_names_its_cell():
    with pytest.raises(UnclearRoundingError, match=r"; write a fraction, or more decimals$") as why:
        marked("chance(7/15: 1, 8/15: 0)", "0.5")
    assert why.value.cell == Cell((), "value")
    assert why.value.args == (str(why.value),)


def test_rounded_scores_are_not_carried_forward():
    # The scores are 1.511 and 1.522.
    marking = plycheck.uct(RECORDS, c="1.2", answer="1 1=1.5 2=1.5").marking
    assert (marking.first_wrong.what, marking.first_wrong.note) == ("selected", None)


def test_a_wrong_score_that_is_not_the_earlier_one_has_no_note():
    marking = plycheck.uct(RECORDS, result="win", credit="root", answer="2=1.89").marking
    assert marking.first_wrong.note is None


@pytest.mark.parametrize(
    ("tree", "options", "answer"),
    [
        ("A=max(B=chance(8, 24, -12), 1)", {"prune": "equal"}, "B=6.7 A=1"),
        # B returns α = 6, but is known to be 2.
        ("A=max(6, B=min(7, 2))", {"prune": "equal", "fail": "hard"}, "B=2 A=9"),
    ],
)
def test_a_right_number_that_is_not_the_one_returned_is_no_wrong_step(tree, options, answer):
    marking = marked(tree, answer, **options)
    assert [step.cell for step in marking.wrong_steps] == [Cell((), "value")]


def test_a_marking_is_a_value_that_keeps_its_answer_aside():
    right = plycheck.solve("max(1, 2)")
    marking = mark_solution(right, answer="2")
    assert marking.answer is right
    assert marking == Marking(plycheck.solve("2"), marking.parts)
    assert repr(marking).startswith("Marking(parts=")
    with pytest.raises(FrozenInstanceError):
        marking.parts = ()


TREE, MARKED = plycheck.solve("max(1, 2)"), plycheck.uct(RECORDS, result=1, credit="root", at="1")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mark(1, {}), "the answer must be .*"),
        (lambda: mark(TREE, 1), "what was said must be .*"),
        (lambda: mark_solution(1), "the solution must be .*"),
        (lambda: mark_uct(1), "the result must be .*"),
        (lambda: mark(TREE, {}), "there is no answer to mark"),
        (lambda: mark_solution(TREE, answer="move=1", move="2"), "the move is given twice: .*"),
        (
            lambda: mark_uct(MARKED, answer="1", play="1"),
            "--at gives the selected node, so there is no selection to mark",
        ),
        (
            lambda: marked("max(?, ?)", "no", can_prune="2", move="1"),
            "the leaves are not given, so --can-prune takes only yes or no",
        ),
    ],
)
def test_refusals_name_the_cause(call, message):
    with pytest.raises(InputError, match=f"^{message}$"):
        call()
