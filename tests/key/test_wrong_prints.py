"""No wrong print passes: not bare, not behind a `means`, and not as a slip in the last digit."""

import re
from dataclasses import replace

import pytest

from plycheck.key.lookup import load_problems
from plycheck.key.verify import verify_problems

# For each word that the key prints, another that the source might have printed.
RIVALS = {
    **{"true": "false", "false": "true", "down": "up"},
    **{"increase": "decrease", "decrease": "unchanged", "unchanged": "increase"},
    **{"rose": "fell", "rises": "falls"},
    **{"left": "right", "middle": "left", "right": "left", "left, right": "left, middle"},
    **{"middle-left": "middle", "middle, middle-left": "middle, left", "right-right": "right"},
    **{"bob-node": "1", "highest N": "highest rate", "L and G": "L and I"},
    **{"L": "W", "W": "L", "?": "2", "D": "C", "F": "E", "none": "1.63", "-inf": "0"},
    **{"zero": "one", "one": "two", "single": "two", "two": "three", "twice": "three"},
    **dict.fromkeys(("four", "six", "seven", "nine", "thirteen"), "twelve"),
    **{"a third": "a quarter", "one tenth": "one third", "a million": "a thousand"},
    **{"one third to two thirds": "two thirds to one third", "sqrt(k)": "k^2"},
}


def other_print(claim):
    """An erratum's right value, a rival word, or the print with its last digit changed."""
    if claim.erratum:
        return claim.expected
    if claim.printed in RIVALS:
        return RIVALS[claim.printed]
    return re.sub(r"[0-9](?=[^0-9]*$)", lambda digit: str(int(digit[0]) % 9 + 1), claim.printed)


@pytest.mark.parametrize("behind_means", [False, True], ids=["bare", "behind means"])
@pytest.mark.parametrize("problem", load_problems(), ids=lambda problem: problem.id)
def test_every_changed_print_fails(problem, behind_means):
    """Claims do not bear on each other, so one run tries each of a problem's in turn."""
    printed = [claim for claim in problem.claims if claim.printed and claim.ask]
    changed = [
        replace(claim, printed=other_print(claim), means=claim.printed if behind_means else None)
        for claim in printed
    ]
    assert all(new.printed != old.printed for new, old in zip(changed, printed, strict=True))
    report = verify_problems([replace(problem, claims=tuple(changed))])
    assert [finding.id for finding in report.claims if finding.verdict != "failed"] == []


CUT = "solve('max(3, min(2, 4, 5))', prune='equal')"
LINEAR = "solve('chance(2, U, U)').value"
PAIR = "solve('belief(1, 9)').value"


@pytest.mark.parametrize(
    ("ask", "means", "wrong", "restated"),
    [
        ("t.choice", "left", ["right", "2"], ["the first one", "0"]),
        (f"{CUT}.choice", "1", ["right", "2"], ["left", "the leaf"]),
        (PAIR, "(5, 9)", ["(9, 5)", "(6, Bob's best)", "(5, 9, 9)"], ["five for her"]),
        (f"{CUT}.pruned", "2.2, 2.3", ["2.2", "2.1, 2.3", "none"], ["the last two leaves"]),
        (f"{CUT}.at('2').value", "<= 2", [">= 2", "<= 3", "3"], ["at most 2", "2"]),
        ("r.after", "3/6", ["1/2", "3/7"], ["3 of 6"]),
        (LINEAR, "2/3 + 2U/3", ["1 + 2U/3", "(2 + 3U)/3", "U^2"], ["(2 + 2U)/3", "the mean"]),
        ("r.at('1').change", "up", ["down", "falls", "same"], ["rises", "a little more"]),
        ("'W' if t.value > 0 else 'loss'", "W", ["L", "loss"], ["a win"]),
        ("t.value", "9.5", ["9", "inf", "nine"], ["n/a", "V"]),
        ("formula_of('k', [(1, t.value), (2, 19)])", "9.5k", ["k^2"], ["linear in k"]),
    ],
)
def test_means_stands_in_only_for_what_cannot_be_read(judge, ask, means, wrong, restated):
    verdicts = {text: judge(ask, printed=text, means=means).verdict for text in wrong + restated}
    assert verdicts == dict.fromkeys(wrong, "failed") | dict.fromkeys(restated, "confirmed")


NAMED = "solve('A=max(B=min(3, 12, 8), C=min(2, 4, 6))', prune='equal')"
ABOVE_8 = "solve('max(5, chance(2, X))', chooses='2').condition"


@pytest.mark.parametrize(
    ("ask", "means", "wrong", "restated"),
    [
        (
            "t.value",
            "9.5",
            ["v = 4", "4 points", "about four", "≈ 4", "$4$", "(4)", "minus 9.5", "9,6", "not 9.5"],
            ["v=9.5", "9,5", "9 and a half", "9.5, not 4", "child 1 is worth 9.5"],
        ),
        (
            "t.value * 1000",
            "9500",
            ["9,600", "9.5 million", "thirty", "below 9500"],
            ["9,500", "9.5 thousand"],
        ),
        (f"{NAMED}.choice", "B", ["node C", "go right", "Right."], ["go left", "a move to B"]),
        (f"{NAMED}.line", "B, 1.1", ["A → C", "A -> B -> 1.2"], ["node B, then its first leaf"]),
        (f"{NAMED}.pruned", "2.2, 2.3", ["4, 5", "leaves 2.1 and 2.3"], ["4, 6", "6 and 4"]),
        (f"{NAMED}.at('C').value", "<= 2", ["at least 2", "v <= 3"], ["no more than 2"]),
        (f"{NAMED}.at('C').beta", "inf", ["β = 5"], ["β = +∞"]),
        ("r.at('1').change", "up", ["goes down", "does not rise"], ["goes up", "does not fall"]),
        ("r.after", "3/6", ["3 of 7", "2 wins in 6 visits"], ["3 wins out of 6"]),
        (ABOVE_8, "X > 8", ["X is below 8", "x < 8", "if X>=8"], ["x is above 8", "if X>8"]),
        ("t.value > 9", "true", ["False.", "not true", "No, it is less"], ["True.", "it is"]),
        (LINEAR, "2/3 + 2U/3", ["C = 2 + U"], ["C = (2 + 2U)/3", "a third of 2 + 2U"]),
    ],
)
def test_means_does_not_overrule_a_part_of_a_phrase(judge, ask, means, wrong, restated):
    verdicts = {text: judge(ask, printed=text, means=means).verdict for text in wrong + restated}
    assert verdicts == dict.fromkeys(wrong, "failed") | dict.fromkeys(restated, "confirmed")


@pytest.mark.parametrize(
    ("ask", "claim"),
    [
        ("t.value", {"printed": "v = 9.5", "means": "4", "expected": "9.5"}),
        ("r.at('1').change", {"printed": "increase", "expected": "up"}),
        (f"{NAMED}.line", {"printed": "A → B → 1.1", "expected": "B, 1.1"}),
        (f"{NAMED}.line", {"printed": "B -> 1.1", "expected": "root, B, 1.1"}),
        (f"{NAMED}.pruned", {"printed": "4, 6", "expected": "2.2, 2.3"}),
    ],
)
def test_a_right_print_is_no_erratum(judge, ask, claim):
    finding = judge(ask, erratum={"weight": "answer", "why": "Oh."}, **claim)
    assert finding.verdict == "failed"
    assert re.search("value is right|is a leaf's value", finding.reason)


@pytest.mark.parametrize(
    ("ask", "expected", "slight", "grave"),
    [
        ("ucb(3, 5, 13)", "1.6129", ["1.62", "1.6128"], ["1.70"]),
        ("t.choice", "left", [], ["right", "2"]),
        ("r.at('1').change", "up", [], ["down"]),
        ("t.value > 9", "true", [], ["false"]),
        (f"{CUT}.pruned", "2.2, 2.3", [], ["2.1, 2.3"]),
        ("t.at('left').terms", "4, 5.5", ["4, 5.4"], ["4, 6.5", "4"]),
        ("solve('chance(9.4, Y)').value", "4.7 + 0.5Y", ["4.6 + 0.5Y"], ["4.7 - 0.5Y", "7 + Y"]),
    ],
)
def test_a_last_digit_slip_is_in_a_number(judge, ask, expected, slight, grave):
    claim = {"expected": expected, "rounded": True, "erratum": {"weight": "digit", "why": "Oh."}}
    verdicts = {text: judge(ask, printed=text, **claim).verdict for text in slight + grave}
    assert verdicts == dict.fromkeys(slight, "erratum") | dict.fromkeys(grave, "failed")


def test_a_key_that_checks_nothing_does_not_pass(cli):
    result = cli("verify", "cs188-demos")
    assert (result.exit_code, "nothing was checked" in result.stdout) == (1, True)


MIXED = "solve('min(chance(p: 4, 1 - p: 0), chance(p: 0, 1 - p: 2))', optimise='max')"


@pytest.mark.parametrize(
    ("ask", "right", "wrong"),
    [
        ("solve('chance(x, y)').value", "x/2 + y/2", ["x/2", "x/2 + y"]),
        ("solve('chance(x + y, 2)').terms", "0.5x + 0.5y, 1", ["0.5x, 1"]),
        ("solve('chance(p: 4, 1 - p: 2)').terms", "4p, 2 - 2p", ["4p, 2p"]),
        ("solve('max(x, y)').value", "max(x, y)", ["min(x, y)", "x"]),
        ("solve('max(x, y)', chooses='1').condition", "y < x", ["x >= y", "x > 0", "always"]),
        ("solve('max(x, y)', given=['x=1', 'y=2']).value", "2", ["1"]),
        (f"{MIXED}.optimum", "p = 1/3", ["p = 1/2"]),
        (f"{MIXED}.cell('optimal_value')", "4/3", ["2"]),
    ],
)
def test_several_unknowns_and_an_optimum(judge, ask, right, wrong):
    finding = judge(ask, printed=right)
    assert (finding.reason, finding.basis) == (None, "cross-checked")
    for text in wrong:
        assert judge(ask, printed=text).verdict == "failed", text
        assert judge(ask, printed=text, means=right).verdict == "failed", text
