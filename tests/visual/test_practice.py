"""Practice mode, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.page.pages import CLASSIC, GAMBLES, RECORDS, UNKNOWNS

SMALL = "[[3, 12], [2, 4]]"
RIGHT = {
    "α on entering root": "-inf",
    "β on entering root": "∞",
    "α on entering 1": "−∞",
    "β on entering 1": "+Infinity",
    "The value of 1": "3",
    "α on entering 2": "3,0",
    "β on entering 2": "inf",
    "Cut the edge to 2.2": True,
    "The value of 2": "<= 2",
    "The value of root": "6/2",
    "The move": "child 1",
}
HEADINGS = {
    "Cut the edge to 2.2": "The edge to 2.2 is cut",
    "Cut the edge to 1.2": "The edge to 1.2 is not cut",
}


def reply(page, replies):
    for label, text in replies.items():
        control = page.get_by_label(label, exact=True)
        if isinstance(text, bool):
            control.set_checked(text)
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=text)
        else:
            control.fill(text)
    page.get_by_role("button", name="Check").click()
    return page.locator("#feedback")


def test_a_right_sheet(view):
    page = view(SMALL, "--prune", "equal", "--practice")
    expect(reply(page, {})).to_contain_text("Nothing to check yet")
    expect(reply(page, dict(list(RIGHT.items())[:7]))).to_contain_text("Right so far")
    expect(reply(page, RIGHT)).to_contain_text("All right")


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        ({"α on entering 2": "-inf", "The value of root": "9"}, "[2] is entered with α = 3"),
        ({"Cut the edge to 2.2": False}, "Cut: v = 2 ≤ α = 3"),
        ({"Cut the edge to 1.2": True}, "a cut needs v ≤ α = -∞, but v = 3"),
        ({"The value of 2": "≥ 2"}, "[2] returns 2"),
        ({"The move": "child 2"}, "comes from [1]"),
    ],
)
def test_the_first_wrong_step_is_pointed_at(view, wrong, why):
    page, first = view(SMALL, "--prune", "equal", "--practice"), next(iter(wrong))
    feedback = reply(page, RIGHT | wrong)
    heading = HEADINGS.get(first, first)
    expect(feedback).to_contain_text(f"First wrong step: {heading}")
    expect(feedback).to_contain_text(why)
    expect(page.get_by_label(first, exact=True)).to_be_focused()


def test_a_slip_is_named_and_can_be_replayed(view):
    page = view(GAMBLES, "--practice")
    reply(page, {"The value of 1": "12", "The value of 2": "6", "The value of root": "15"})
    expect(page.locator("#culprit")).to_contain_text("A chance node takes its greatest child")
    page.get_by_role("button", name="Replay it").click()
    expect(page.locator("#parting")).to_contain_text("The luckiest outcome")
    page.get_by_role("button", name="Practise").click()
    expect(page.get_by_label("The value of 2")).to_have_value("6")
    expect(reply(page, {"The value of 1": "77"})).to_contain_text("First wrong step")
    expect(page.locator("#culprit")).to_have_count(0)


def test_a_rounding_that_a_slip_gives_exactly_is_not_passed(view):
    page = view("chance(0.51: 2, 0.49: 3)", "--practice")
    expect(reply(page, {"The value of root": "2.5"})).to_contain_text("more decimals")
    expect(reply(page, {"The value of root": "2.49"})).to_contain_text("All right")


def test_an_accepted_rounding_gets_a_note(view):
    feedback = reply(view("chance(2, 9, 9)", "--practice"), {"The value of root": "6.67"})
    expect(feedback).to_contain_text("All right")
    expect(feedback).to_contain_text("6.67 is accepted as a rounding")


def test_switching_a_slip_off_shows_the_step_that_was_named(view):
    page = view("fai8-ex3")
    page.get_by_role("button", name="A chance node takes its greatest child").click()
    named = page.locator("#parting .sides p").first.inner_text()
    page.get_by_role("button", name="None: the right working").click()
    expect(page.locator("#sentence")).to_have_text(named)


def test_unknowns(view):
    page = view(UNKNOWNS, "--chooses", "D", "--practice")
    condition = "The condition under which D is strictly best"
    values = {"The value of B": "2,2", "The value of C": "0.3Y + 4.7", "The value of D": "59/10"}
    reply(page, values | {"The weight X": "X = 30%", condition: "Y <= 4"})
    expect(page.locator("#culprit")).to_contain_text("≤ where < is needed")
    expect(reply(page, {condition: "4 > Y"})).to_contain_text("All right")


def test_selection_and_directions(view):
    page = view(RECORDS, "--result", "loss", "--practice")
    reply(page, {"2.1.1": True})
    expect(page.locator("#culprit")).to_contain_text("passes a node with an untried move")
    ways = {
        "↑ up": "1 3 2.2 2.1.1",
        "↓ down": "2 2.1",
        "= same": "1.1 1.1.1 1.2 1.2.1 3.1 3.1.1 3.2",
    }
    right = {f"The change at {node}": way for way, nodes in ways.items() for node in nodes.split()}
    right |= {"2.1": True, "The score of 2": "1,632", "The move to play afterwards": "2"}
    expect(reply(page, right)).to_contain_text("All right")
    reply(page, {"The change at 2.1.1": "= same"})
    expect(page.locator("#culprit")).to_contain_text("The new node's siblings are forgotten")


def test_by_keyboard_alone(view):
    page = view("max(5, min(2, 4))", "--prune", "equal", "--practice")
    page.get_by_role("button", name="α-β, cut on >").focus()
    for text in "-inf", "inf", "", "", "5", "inf", "", " ", "2", "5", "child 1", "":
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_have_css("outline-style", "solid")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("All right")


def test_no_answer_is_in_the_page_while_it_is_hidden(view):
    page = view("max(chance(101, 207), chance(0.25: 10, X: 30))")
    for shown in True, False:
        markup = page.locator("main").inner_html() + page.locator("body").aria_snapshot()
        assert ["154" in markup, "0.75" in markup] == [shown, shown]
        page.get_by_role("button", name="Practise").click()


THIRDS, MINUS = {"number": "20/3"}, {"number": "-9/4"}
LINEAR = {"linear": ["47/10", "3/10"], "name": "Y"}
PAIR = {"tuple": [{"number": "11/2"}, {"number": "9"}]}
# An answer, then what is right, what is wrong, and what cannot be read.
TYPED = [
    (
        THIRDS,
        "20/3|40 / 6|6 2/3|6⅔|6.67|6,667|6.7|≈ 6.67|20/3 = 6.67|v=20/3",
        "7|6.66|6.670|6.|3/20",
    ),
    (THIRDS, "２０／３", "-20/3|20/3 = 6.5|≤ 20/3|inf|62/3", "abc|20/0|6..7|6,6,7|1 000|6²|-|.|/3"),
    (MINUS, "-2.25|−2,25|– 9/4|-2.3|-2¼|(-2.25)|-225%|-2.250", "2.25|-2.2|-2|-inf", "--2.25"),
    ({"number": "0"}, "0|-0|0.0|.0|0/5", "0.1|inf", "0/0"),
    ({"number": "-inf"}, "-inf|−∞|- Infinity|-oo", "inf|0|-99999", "-in"),
    ({"number": "9007199254740993"}, "9007199254740993", "9007199254740992", ""),
    ({"number": "2", "bound": "≤"}, "2|≤2|<= 2|v ≤ 2", "≥ 2|≤ 3", "< 2"),
    (LINEAR, "4.7+0.3Y|0,3y + 4,7|47/10 + 3/10*Y|(3/10)Y+4.7|4.7 + 3Y/10|2+2.7+Y×0.3", "4.7|5Y"),
    (LINEAR, "4.7 + 0.3 Y", "4.7 - 0.3Y|0.3 + 4.7Y|4.7 + Y", "4.7 + 0.3Z|4.7 + Y*Y|4.7 +|1/Y"),
    (PAIR, "(5.5, 9)|5.5,9|(5,5; 9)|5,5, 9|[11/2 9]", "(9, 5.5)|(5, 9)", "5.5|5,5,9|(1, 2, 3)"),
    (
        {"condition": "Y < 4", "name": "Y"},
        "Y<4|4 > y|-inf < Y < 4",
        "Y ≤ 4|Y > 4|always|never",
        "4|Z<4",
    ),
    (
        {"condition": "Y = 0 or 2 <= Y < 10/3", "name": "Y"},
        "2 ≤ Y < 10/3 or Y = 0|Y = 0 or Y >= 2 and Y < 3.33|Y=0 or Y=2 or 3.3 > Y > 2",
        "2 ≤ Y < 10/3|Y = 0 or 2 < Y < 10/3|Y = 0 or 2 ≤ Y < 3",
    ),
]
JUDGE = """([text, answer, thousands]) => {
  try {
    return fit(text, answer, thousands) === WRONG ? "wrong" : "right";
  } catch (error) {
    if (error instanceof Unreadable) return "unreadable";
    throw error;
  }
}"""


def test_numbers_as_people_type_them(view):
    page = view(CLASSIC)
    for wanted, *groups in TYPED:
        for verdict, texts in zip(("right", "wrong", "unreadable"), groups, strict=False):
            for text in filter(None, texts.split("|")):
                assert page.evaluate(JUDGE, [text, wanted, False]) == verdict, (text, wanted)
    assert page.evaluate(JUDGE, ["1,250", {"number": "5/4"}, False]) == "right"
    assert page.evaluate(JUDGE, ["1,250", {"number": "5/4"}, True]) == "unreadable"
