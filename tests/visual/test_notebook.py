"""The page inside a notebook's output, where it runs in a sandboxed frame."""

import plycheck


def test_the_framed_page_runs_and_its_links_stay_inside(browser, tmp_path):
    notebook = tmp_path / "notebook.html"
    output = plycheck.view()._repr_html_()
    notebook.write_text(f'<meta charset="utf-8"><p>A notebook</p>{output}', encoding="utf-8")
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.goto(notebook.as_uri())
    frame = page.frame_locator("iframe")
    frame.locator('a[href="#fai8-ex5"]:visible').first.click()
    frame.locator("main svg").first.wait_for(timeout=5_000)
    page.close()
    assert faults == []
