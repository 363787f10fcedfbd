"""What a figure says."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from plycheck import LimitError, solve, uct
from plycheck.render.figure import MOST_NODES, figure
from plycheck.render.latex import figure_latex
from plycheck.render.svg import figure_svg
from plycheck.render.tex import tex
from tests.figures.samples import NAMES, RECORDS, TEXTBOOK, UNKNOWNS, solved

ROOT = Path(__file__).parents[2]


def texts(svg):
    return [part.text for part in ElementTree.fromstring(svg).iter() if part.tag.endswith("text")]


def said(lines):
    return [line.text for line in lines]


def flagged(drawn, flag):
    return [node for node, symbol in enumerate(drawn.symbols) if getattr(symbol, flag)]


def test_a_cut_at_a_chance_node_names_the_range_that_allows_it():
    assert "Unread leaves lie in 0..9." in texts(figure_svg(solved("star")))


def test_cuts_bounds_windows_and_the_line():
    drawn = figure(solved("alphabeta"))
    inner = [symbol for symbol in drawn.symbols if symbol.kind != "leaf"]
    assert [(symbol.kind, *said(symbol.right)) for symbol in inner] == [
        ("max", "3"),
        ("min", "3"),
        ("min", "≤ 2"),
        ("min", "2"),
    ]
    assert said(inner[2].left) == ["α = 3", "β = +∞"]
    assert flagged(drawn, "cut") == flagged(drawn, "unread") == [7, 8]
    assert flagged(drawn, "chosen") == [1, 2]


def test_a_pruned_subtree_is_struck_once_and_has_no_value():
    drawn = figure(solve("max(5, min(1, max(7, 8)))", prune="equal"))
    assert (flagged(drawn, "cut"), flagged(drawn, "unread")) == ([4], [4, 5, 6])
    assert drawn.symbols[4].right == []


def test_a_cut_that_depends_on_the_unknown_is_not_struck():
    drawn = figure(solved("pruned when"))
    assert flagged(drawn, "cut") == []
    assert drawn.caption[0].text == "When 2.2 is never reached: Y ≤ 3."


def test_unknowns():
    assert {"X = 0.3", "2.2", "4.7 + 0.3Y", "5.9 if Y < 4"} <= set(
        texts(figure_svg(solved("unknowns")))
    )


def test_a_question_gives_nothing_away():
    shown = texts(figure_svg(solved("unknowns"), question=True))
    given = "A B 5 0.3 1 0.7 C 5 0.4 9 0.3 Y X D 5 0.1 6 0.9 MAX chance"
    assert shown == given.split()
    for name in "alphabeta", "records":
        drawn = figure(solved(name), question=True)
        assert not any(m.chosen or m.selected or m.unread or m.right for m in drawn.symbols)
        assert drawn.caption == []


def test_every_kind_has_its_own_shape():
    svg = figure_svg(solve("max(min(1), chance(1), noisy[0.8](3, 5), belief(1))"))
    outlines = {part.get("d") for part in ElementTree.fromstring(svg).iter() if part.get("d")}
    assert len(outlines) == 5
    assert {"0.9", "0.1", "noisy 0.8"} <= set(texts(svg))


def test_records_before_and_after():
    drawn = figure(uct(RECORDS, result="loss", digits=2))
    [selected] = [symbol for symbol in drawn.symbols if symbol.selected]
    assert said(selected.inside) == ["1/2 → 1/3", "1.68 ↘ 1.37"]
    cards = [said(symbol.inside) for symbol in drawn.symbols]
    for card in ["new 0/1", "1.48"], ["3/5", "1.61 ↗ 1.63"], ["2/2", "2.27"]:
        assert card in cards


def test_each_untried_move_dangles_from_its_node():
    symbols = figure(uct("2/4(1/1, 1/1(end), 0/1(0/1(end), ...), ...)"), question=True).symbols
    assert [symbol.parent for symbol in symbols if symbol.kind == "untried"] == [1, 1, 5, 0]
    assert [symbol.kind for symbol in symbols].count("finished") == 2


def test_names_stay_text_in_svg():
    svg = figure_svg(solved("names"))
    assert all(texts(svg).count(name) == 2 for name in NAMES)
    assert "<script" not in svg


def test_control_characters_leave_the_svg_well_formed():
    tree = solve("max(1)").tree
    tree.actions[1] = "a\x00b\nc\u202e"
    assert "a\ufffdb c\ufffd" in texts(figure_svg(tree))


@pytest.mark.parametrize(
    ("plain", "written"),
    [
        ("50% #1 a_b & {c}", r"50\% \#1 a\_b \& \{c\}"),
        (r"\x", r"\textbackslash{}x"),
        ("Zoë", r"Zo{\"{e}}"),
        ("≤ -2", r"\ensuremath{\leq} \ensuremath{-}2"),
        ("alpha-2", "alpha-2"),
        ("中", "{[}U+4E2D{]}"),
    ],
)
def test_latex_escapes(plain, written):
    assert tex(plain) == written


def test_limits():
    assert len(texts(figure_svg(solve("max(" + "1, " * (MOST_NODES - 1) + ")")))) > MOST_NODES
    too_many = solve("max(" + "1, " * MOST_NODES + ")")
    with pytest.raises(LimitError, match="at most 600 nodes, not 601"):
        figure_svg(too_many)
    assert too_many._repr_svg_() is None
    deep = solve("max(" * 400 + "1" + ")" * 400)
    assert figure_svg(deep).count('class="node max"') == 400
    with pytest.raises(LimitError, match="limit of 16,000 pt"):
        figure_latex(deep)
    with pytest.raises(LimitError, match="at most 60 deep"):
        figure_latex(solve("max(" * 61 + "1" + ")" * 61))


def test_a_long_number_is_visibly_cut_short():
    assert "9" * 47 + "…" in texts(figure_svg(solve("9" * 900)))


def test_the_readme_figure_is_current():
    """Write it again with `plycheck draw TEXTBOOK --prune equal -o docs/figures/alpha-beta.svg`."""
    saved = (ROOT / "docs/figures/alpha-beta.svg").read_text(encoding="utf-8")
    assert saved == solve(TEXTBOOK, prune="equal")._repr_svg_()


def test_draw(cli, tmp_path):
    svg, latex = tmp_path / "a.SVG", tmp_path / "a.tex"
    assert cli("draw", TEXTBOOK, "--prune", "equal", "-o", svg).exit_code == 0
    assert "≤ 2" in texts(svg.read_bytes())
    assert cli("draw", "-", "--result", "win", "-o", svg, stdin=RECORDS).exit_code == 0
    assert "6/13 → 7/14" in texts(svg.read_bytes())
    assert cli("draw", UNKNOWNS, "-o", latex).exit_code == 0
    assert latex.read_text().startswith(r"\documentclass")
    assert cli("draw", UNKNOWNS, "--fragment", "-o", latex).exit_code == 0
    assert r"\begin{forest}" in latex.read_text()
    assert r"\documentclass" not in latex.read_text()


def test_a_question_need_not_be_solvable(cli, tmp_path):
    args = "draw", "max(?, min(?, 3))", "--prune", "equal", "-o", tmp_path / "a.svg"
    assert cli(*args).exit_code == 2
    assert cli(*args, "--question").exit_code == 0


def test_depth_brings_a_large_tree_within_the_limit(cli, tmp_path):
    tree = "max(min@4(" + "1, " * 700 + "), 2)"
    assert cli("draw", tree, "--depth", 1, "-o", tmp_path / "a.svg").exit_code == 0


@pytest.mark.parametrize(
    ("args", "name", "cause"),
    [
        (["max(1, 2)"], "a.gif", "ends in .svg, .tex, .png or .pdf"),
        (["max(1, 2)", "--fragment"], "a.svg", "for a .tex file"),
        (["max(1, 2"], "a.svg", "column"),
        (["max(1, 2)", "--result", "win"], "a.svg", "does not apply"),
        (["max(" + "1, " * 700 + ")"], "a.svg", "at most 600 nodes"),
    ],
)
def test_a_refusal_leaves_the_old_file(cli, tmp_path, args, name, cause):
    (tmp_path / name).write_text("old")
    result = cli("draw", *args, "-o", tmp_path / name)
    assert (result.exit_code, (tmp_path / name).read_text()) == (2, "old")
    assert cause in result.stderr
