"""The live site, under the real Pyodide. Python takes seconds to start, so the tests share one."""

from contextlib import ExitStack, contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.visual.driving import SIXTEEN, in_view, press, reply, served

STARTING = 120_000


@contextmanager
def visitor(browser, url):
    """A new visitor. It fails on any script error, or on a request to another host."""
    context = browser.new_context(viewport={"width": 1366, "height": 657})
    faults = []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    site = url.partition("#")[0]
    context.on(
        "request", lambda one: site in one.url or one.url[:5] == "data:" or faults.append(one.url)
    )
    page.goto(url)
    yield page
    context.close()
    assert faults == []


def started(page):
    expect(page.locator("#engine")).to_have_attribute("data-state", "ready", timeout=STARTING)


def value_is(page, text):
    expect(page.locator("#outcome dd").first).to_have_text(text)


def test_the_journey(browser, host):
    """From an empty page to a typed tree, a clicked edit, a marked mistake, a link, and offline."""
    with ExitStack() as serving, visitor(browser, serving.enter_context(served(host))) as page:
        value_is(page, "3")
        started(page)
        page.get_by_label("Your tree").fill("max(min(3, 12), min(2, 40), 1)")
        expect(page.locator(".card")).to_have_count(8)

        press(page, "Edit 1.1")
        page.get_by_label("Value", exact=True).fill("7")
        page.keyboard.press("Enter")
        value_is(page, "7")
        expect(page.get_by_label("Your tree")).to_have_value("max(min(7, 12), min(2, 40), 1)")

        press(page, "Full", "Practise")
        feedback = reply(
            page, {"The value of 1": "12", "The value of 2": "2", "The value of root": "12"}
        )
        expect(feedback).to_contain_text("First wrong step: The value of 1")
        expect(page.locator("#culprit")).to_contain_text(", at 1")
        expect(page.locator("#follows")).to_contain_text("the value of root")

        with visitor(browser, page.url) as friend:
            expect(friend.get_by_label("Your tree")).to_have_value("max(min(7, 12), min(2, 40), 1)")
            expect(friend.locator(".toolbar [aria-pressed=true]")).to_have_text("Practise")

        page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        serving.close()
        page.reload()
        expect(page.get_by_label("The value of 1")).to_have_value("12", timeout=STARTING)
        expect(reply(page, {"The value of 1": "7", "The value of root": "7"})).to_contain_text(
            "Right so far"
        )


@pytest.fixture(scope="module")
def shared(browser, host):
    with served(host) as url, visitor(browser, url) as page:
        started(page)
        yield page, url


@pytest.fixture
def at(shared):
    """Follow a link into the running site."""
    page, url = shared

    def follow(fragment):
        page.goto(f"{url}#{fragment}")
        return page

    return follow


def test_an_error_is_shown_at_its_place_and_the_last_tree_stays(at):
    page = at("tree=max(min(3,12),2)&prune=equal")
    expect(page.locator(".card")).to_have_count(5)
    page.get_by_label("Your tree").fill("max(min(3, 12)], 2)")
    expect(page.locator("#complaint")).to_contain_text("does not match")
    expect(page.locator(".mirror mark")).to_have_text("]")
    expect(page.locator(".card")).to_have_count(5)


def test_pointing_changes_the_text_and_back_undoes_it(at):
    page = at("tree=max(1,+2)")
    text = page.get_by_label("Your tree")
    press(page, "Edit 2", "Add a child")
    expect(text).to_have_value("max(1, min(2, 2))")
    press(page, "Edit root")
    page.get_by_role("dialog").get_by_role("combobox").select_option("chance")
    press(page, "Set")
    value_is(page, "3/2 = 1.5")
    press(page, "Edit 1", "Remove")
    expect(text).to_have_value("chance(min(2, 2))")
    page.go_back()
    expect(text).to_have_value("chance(1, min(2, 2))")
    value_is(page, "3/2 = 1.5")


def test_options_follow_the_kind_of_tree_and_reach_the_address(at):
    page = at("tree=max(min@6(10,8),min@9(4,50))")
    value_is(page, "8")
    page.get_by_text("More options").click()
    page.get_by_label("Depth").fill("1")
    value_is(page, "9")
    assert page.url.endswith("&depth=1")
    page.get_by_label("Your tree").fill("2/5(2/3, 0/2)")
    page.get_by_label("Rollout results").fill("win, loss")
    press(page, "Root player")
    expect(page.locator(".slot.record").first).to_have_text("3/7")


def test_the_controls_never_show_an_option_that_is_not_in_force(at):
    page = at("tree=[[3,4],[2,9]]&prune=equal&layers=max,min")
    press(page, "Edit 1.1", "Remove")
    expect(page.locator("#sentence")).to_contain_text("Value: 4")
    for text, shown in ("1/2(1/1, 0/1)", "Selected"), ("1/2(0/1, 1/1)", "2 (1/1)"), ("[5, 6]", "6"):
        page.get_by_label("Your tree").fill(text)
        expect(page.locator("#outcome")).to_contain_text(shown)
    expect(page.locator("#outcome")).not_to_contain_text("alpha-beta")
    expect(page.get_by_role("button", name="Full")).to_have_attribute("aria-pressed", "true")


def test_a_question_with_no_answer_says_why_and_can_still_be_edited(at):
    page = at("tree=max(10,min(10,?,11))&prune=strict")
    expect(page.get_by_role("alert")).to_contain_text("reads leaf 2.2")
    press(page, "Edit 2.2")
    page.get_by_label("Value", exact=True).fill("4")
    press(page, "Set")
    value_is(page, "10")


def test_a_new_exercise_a_shape_a_file_and_a_figure(at, tmp_path):
    page = at("tree=1")
    page.get_by_label("Kind of exercise").select_option("uct")
    press(page, "New exercise")
    expect(page.locator(".task")).to_contain_text("Pick the node that is selected")
    page.get_by_label("Shape", exact=True).select_option("3 × 3")
    press(page, "New tree")
    expect(page.locator(".handle")).to_have_count(13)
    (tree := tmp_path / "tree.json").write_text("[[101, 207], 50]")
    page.locator("[type=file]").set_input_files(tree)
    value_is(page, "101")
    with page.expect_download() as download:
        press(page, "Download the figure as SVG")
    assert ">207<" in download.value.path().read_text("utf-8")


def test_a_dropped_file(at):
    page = at("tree=1")
    dropped = page.evaluate_handle("""() => {
        const data = new DataTransfer();
        data.items.add(new File(["# mine\\r\\nmax(5, min(66, 99))"], "tree.txt"));
        return data;
    }""")
    page.dispatch_event(".editor", "drop", {"dataTransfer": dropped})
    value_is(page, "66")


def test_text_from_a_link_stays_text(at):
    name = "<img src=x onerror=alert(1)>"
    page = at("tree=" + quote(f'max("{name}"=1, 2)'))
    expect(page.locator(".card .name").nth(1)).to_have_text(name)
    page = at(f"tree=max(1,2)&chooses={quote(name)}")
    expect(page.get_by_role("alert")).to_contain_text(name)
    expect(page.locator("img")).to_have_count(0)


def test_sixteen_leaves_and_their_mistakes_are_in_view(at):
    page = at(f"tree={SIXTEEN}&prune=equal")
    expect(page.locator(".card")).to_have_count(31)
    in_view(page, ".card", "#next", "#sentence")
    page = at(f"tree={SIXTEEN}&prune=equal&slip=alpha-never-updated")
    in_view(page, "#next", "#sentence", "#parting")
    press(page, "Answer")


def test_the_key_is_marked_live_and_its_trees_can_be_edited(at):
    page = at("fai8-ex3&mode=practice")
    expect(reply(page, {"The value of B": "5"})).to_contain_text(", at B")
    page.get_by_role("link", name="Edit this tree").click()
    expect(page.locator("#sentence")).to_contain_text("Y < 4")


def test_a_long_job_can_be_cancelled(at):
    nodes = ", ".join(f"chance({n}, Y, min({n * 7 % 13}, Y))" for n in range(66))
    page = at(f"tree=max({nodes})&prune=equal&bounds=0,99")
    press(page, "Cancel")
    page.get_by_label("Your tree").fill("max(41, 42)")
    started(page)
    value_is(page, "42")


def test_a_message_names_an_option_as_its_control_does(at):
    page = at("tree=3/2(1/1,2/1)")
    started(page)
    expect(page.get_by_role("alert")).to_contain_text("--range")
    page.get_by_text("More options").click()
    expect(page.locator(".options").get_by_text("--range", exact=True)).to_be_visible()


def test_a_label_lies_over_its_own_node(at):
    page = at("tree=4/9(4/7(2/3,0/1,2/2),0/1,0/1)&result=loss")
    started(page)
    pill = page.locator(".pill", has_text="selected")
    label, card = pill.bounding_box(), pill.locator("..").bounding_box()
    assert card["x"] - 4 < label["x"] < card["x"] + card["width"] - label["width"] + 4
