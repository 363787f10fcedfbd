"""Claims that must not pass by accident, and right prints that must not be called wrong."""

import pytest

CUT = "solve('max(3, min(2, 4, 5))', prune='equal')"
CASES = "solve('max(a=3, A=2)')"
# 0.7 + 0.3Y < 5.9 when Y < 52/3 = 17.333...
CHOSEN = "solve('max(5.9, chance(0.7: 1, 0.3: Y))', chooses='1').condition"
THIRDS = "solve('chance(1, Y, 0)').value"
WRONG = "the printed value is wrong"


def erratum(expected, weight="answer"):
    return {"expected": expected, "erratum": {"weight": weight, "why": "A slip."}}


@pytest.mark.parametrize(
    ("ask", "claim", "reason"),
    [
        ("solve('max(3, min(2, 4))').pruned", {"printed": "none"}, "has no value"),
        ("solve('max(3, min(Y, 4))', prune='equal').pruned", {"printed": "none"}, "has no value"),
        ("solve('max(3, Y)').move == solve('max(Y, 3)').move", {"printed": "true"}, "has no value"),
        ("uct('2/5(3/4, 0/1)').at('1').change", {"printed": "none"}, "no result"),
        (f"{CASES}.choice", {"printed": "A"}, WRONG),
        (f"{CASES}.choice.name", {"printed": "A"}, WRONG),
        (f"{CUT}.choice", {"printed": "left", **erratum("1")}, "no node is named"),
        (f"{CUT}.value == 3", {"printed": "false", "means": "true"}, WRONG),
        (CHOSEN, {"printed": "Y <= 52/3", "means": "Y < 52/3"}, WRONG),
        (f"{CUT}.value", {"printed": "3", "means": "4", **erratum("3")}, "says something else"),
        (f"{CUT}.value", {"printed": "99", **erratum("3", "digit")}, "more than the last digit"),
        (f"{CUT}.pruned", {"printed": "2.3, 2.2", **erratum("2.2, 2.3")}, "value is right"),
        (f"{CUT}.pruned", {"printed": "2.2, 2.2"}, WRONG),
        (f"{CUT}.at('2').value", {"printed": "≥ 2"}, WRONG),
        (CHOSEN, {"printed": "Y < 17.33"}, "only when rounded"),
        (CHOSEN, {"printed": "Y < 17.34", "rounded": True}, WRONG),
        (CHOSEN, {"printed": "Y <= 17.33", "rounded": True}, WRONG),
        (THIRDS, {"printed": "0.33 + 0.34Y", "rounded": True}, WRONG),
    ],
)
def test_a_claim_that_fails(judge, ask, claim, reason):
    finding = judge(ask, **claim)
    assert finding.verdict == "failed"
    assert reason in finding.reason


@pytest.mark.parametrize(
    ("ask", "claim"),
    [
        (f"{CASES}.choice", {"printed": "a"}),
        ("t.choice", {"printed": "Left"}),
        (f"{CUT}.pruned", {"printed": "2.3 and 2.2"}),
        ("solve('max(1, 1)').best", {"printed": "2, 1"}),
        ("solve('max(1, 2)', prune='equal').pruned", {"printed": "none"}),
        (f"{CUT}.at('2').value", {"printed": "≤ 2"}),
        ("solve('max(4, ?)').value", {"printed": ">= 4"}),
        (CHOSEN, {"printed": "Y < 17.33", "rounded": True}),
        (THIRDS, {"printed": "0.33 + 0.33Y", "rounded": True}),
    ],
)
def test_a_claim_that_is_confirmed(judge, ask, claim):
    assert judge(ask, **claim).verdict == "confirmed"


def test_a_leaf_is_read_and_not_cross_checked(judge):
    finding = judge("t.at('1.1').value", printed="8")
    assert (finding.verdict, finding.basis, finding.checked_by) == ("confirmed", "read", ())
