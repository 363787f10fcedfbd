"""Stepping, toggles and the key, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from plycheck.api import answer
from plycheck.key.verify import verify
from plycheck.render.page import Exhibit, page_html
from plycheck.render.page.key import key_html
from tests.page.pages import CLASSIC, DEEP, GAMBLES, RECORDS, UNKNOWNS


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_stepping_by_button_key_and_slider(view):
    page = view(CLASSIC, "--prune", "equal")
    sentence = page.locator("#sentence")
    expect(sentence).to_contain_text("Alpha-beta, cutting on equality")
    press(page, "Next")
    expect(sentence).to_have_text("Enter root, a MAX node, with α = -∞, β = +∞.")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(sentence).to_have_text("Read [1.1] = 3.")
    page.keyboard.press("ArrowLeft")
    press(page, "Back")
    expect(page.locator("#counter")).to_have_text("1 / 27")
    page.get_by_role("slider").fill("14")
    expect(sentence).to_contain_text("Cut: v = 2 ≤ α = 3")
    expect(page.locator(".strike")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".strike")).to_have_count(0)
    press(page, "First step")
    page.keyboard.press("End")
    expect(sentence).to_have_text("Value: 3. Move: child 1. Pruned: 2.2, 2.3.")


def test_play_runs_until_it_is_paused(view):
    page = view(CLASSIC)
    press(page, "Play")
    expect(page.locator("#counter")).not_to_contain_text("1 /")
    press(page, "Pause")
    expect(page.locator("#play")).to_have_text("Play")


def test_a_mistake_shows_where_the_workings_part(view):
    page = view(GAMBLES)
    press(page, "A chance node takes its greatest child")
    expect(page.locator("#sentence")).to_have_text("Enter [1], a MAX node.")
    expect(page.locator("#parting")).to_contain_text("Enter [1], a chance node.")
    press(page, "Last step")
    expect(page.locator("#sentence")).to_have_text("Value: 15. Move: child 3.")
    expect(page.locator(".flag").first).to_be_visible()
    press(page, "None: the right working")
    expect(page.locator("#sentence")).to_have_text("Value: 8. Move: child 1.")
    expect(page.locator(".flag")).to_have_count(0)


def test_a_phone_has_a_menu_of_mistakes(view):
    page = view(GAMBLES, width=360)
    page.get_by_role("combobox").select_option(label="A chance node takes its least child")
    expect(page.locator("#outcome dd").first).to_have_text("3")


def test_the_cut_rule_switches(view):
    page = view("max(10, min(10, 3))", "--prune", "equal")
    press(page, "Last step")
    expect(page.locator(".strike")).to_have_count(1)
    press(page, "α-β, cut on >")
    expect(page.locator("#sentence")).to_contain_text("Pruned: nothing")


def test_the_result_and_the_credit_rule_switch(view):
    page = view(RECORDS, "--result", "loss")
    change = page.locator("tr", has=page.get_by_role("rowheader", name="2.1", exact=True))
    expect(change).to_contain_text("↓ down")
    press(page, "Who moved")
    expect(change).to_contain_text("↑ up")
    press(page, "Win")
    expect(change).to_contain_text("↓ down")


def test_names_stay_text(cli, visit, tmp_path):
    names = ["</script><script>document.title=1</script>", '<!-- "a" &amp;', "<img src=x>"]
    leaves = [{"kind": "leaf", "value": n, "name": name} for n, name in enumerate(names)]
    (tree := tmp_path / "tree.json").write_text(json.dumps({"kind": "max", "children": leaves}))
    assert cli("view", tree, "--title", names[0], "-o", tmp_path / "a.html").exit_code == 0
    page = visit(tmp_path / "a.html")
    expect(page.locator(".card .name")).to_have_text(["root", *names])
    assert page.title() == names[0]
    press(page, "Practise")
    expect(page.locator("option")).to_have_text(["choose", *names])


@pytest.mark.parametrize("source", [DEEP, UNKNOWNS, RECORDS, "max(4, belief(1, 13, 10))"])
def test_a_phone_never_scrolls_sideways_and_no_label_is_clipped(view, source):
    page = view(source, width=360)
    clipped = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.title)"
    for button in "Last step", "Practise":
        press(page, button)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator(".slot, .name").evaluate_all(clipped) == []


def test_dark_mode_follows_the_system_until_it_is_switched(view):
    page = view(CLASSIC, color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    press(page, "Dark")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_set_of_exercises_opens_at_an_id_in_practice(visit, tmp_path):
    exhibits = [
        Exhibit(id=f"no {n}", title=f"Exercise {n}", result=answer(tree))
        for n, tree in enumerate([CLASSIC, GAMBLES], 1)
    ]
    (path := tmp_path / "a.html").write_text(page_html(exhibits, "Set", practice=True), "utf-8")
    page = visit(path, "no%202")
    expect(page.locator("h1")).to_have_text("Exercise 2")
    page.get_by_role("link", name="Exercise 1").click()
    expect(page.locator(".task")).to_contain_text("Minimax")


# Goes through every id, tree, rule, mode and slip, and returns the ids that did not open.
EVERYTHING = """() => DATA.problems.flatMap((problem) => {
  history.replaceState(null, "", `#${problem.id}`);
  route();
  problem.views.forEach((view, index) => Object.entries(view.runs).forEach(([setting, run]) => {
    practising = true;
    current.open(index, setting.split(" "));
    current.mode?.check();
    practising = false;
    current.render({ step: Infinity });
    if (setting !== view.setting.join(" ")) return;
    for (const slip of shared(run).slips ?? []) current.mode.load(slip, Infinity);
  }));
  return problem.claims.map(({ id }) => id).filter((id) => {
    history.replaceState(null, "", `#${encodeURIComponent(id)}`);
    route();
    return document.querySelector("#cited .claim").dataset.claim !== id;
  });
})"""


def test_the_whole_key(visit, tmp_path):
    report = verify()
    (path := tmp_path / "key.html").write_text(key_html(report), encoding="utf-8")
    page = visit(path)
    expect(page.locator("nav a")).to_have_count(len(report.problems))
    expect(page.locator("main .claim")).to_have_count(report.totals["erratum"])
    page.get_by_role("searchbox").fill("fai8-ex3")
    page.locator("nav").get_by_role("link").click()
    expect(page.locator("#outcome")).to_contain_text("Y < 4")

    page = visit(path, "fai8-ex3.b")
    expect(page.locator("#cited")).to_contain_text("2.2")
    press(page, "Practise")
    expect(page.locator(".claim")).to_have_count(0)
    assert page.evaluate(EVERYTHING) == []

    page = visit(path, "no-such-id")
    expect(page.get_by_role("alert")).to_have_text("Nothing here has the id no-such-id.")
