"""A key as its readers meet it: found, opened, cited, and given to the other commands."""

import json
import re
from pathlib import Path

import pytest

import plycheck
from plycheck.answers.worksheet import Cell
from plycheck.key.report.description import describe_key
from plycheck.key.report.verification import verification_markdown

CUTS = """\
id = "q1"
title = "Cuts"
source = { document = "Midterm", where = "question 1", by = "the solutions", line = 4 }
question = "What does alpha-beta skip? 100% of the marks are for that."
answer = "It skips {pruned}."

[let]
tree = "solve('A=max(B=min(3, 5), C=min(2, 9))', prune='equal')"
flipped = "solve(tree, prune='equal', order='reverse')"

[claims]
pruned = { what = "What is skipped", ask = "tree.pruned", printed = "2.2" }
"""
RECORDS = """\
id = "q2"
source = { document = "Midterm", where = "question 2" }
let = { tree = "uct('2/5(3/4, 0/1)')" }
claims.selected = { ask = "tree.selected", expected = "2" }
"""


@pytest.fixture
def exam(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("exam").mkdir()
    Path("exam/q1.toml").write_text(CUTS, encoding="utf-8")
    Path("exam/q2.toml").write_text(RECORDS, encoding="utf-8")


@pytest.fixture(scope="module")
def course(report):
    return [problem for problem in describe_key(report) if problem.problem.document != "plycheck"]


@pytest.fixture(scope="module")
def claims(course):
    return {claim.id: claim for problem in course for claim in problem.claims}


def test_each_problem_has_its_question_its_answer_and_titled_trees(course):
    for problem in course:
        assert problem.question, problem.id
        assert any(claim.main for claim in problem.claims), problem.id
        assert "{" not in problem.answer
        assert [tree.name for tree in problem.trees] == [*problem.problem.trees]


def test_each_claim_says_whose_words_and_which_line(claims):
    for claim in claims.values():
        assert claim.finding.claim.by, claim.id
        assert re.search(r"lines? [0-9-]+ of the text", claim.citation.text), claim.id
        assert not re.search(r"\b(true|false)\b", claim.statement), claim.id
        assert not re.search(r"[0-9]\.[0-9]{7}", claim.answer), claim.id


def test_only_one_erratum_is_the_slides(claims):
    errata = [claim.finding.claim for claim in claims.values() if claim.verdict == "erratum"]
    assert {claim.id for claim in errata if claim.by != "the note-writer"} == {
        "fai8-p28.depth4.deck"
    }
    assert sorted(int(claim.line) for claim in errata) == [26, 29, 110, 153, 157, 248, 263]


def test_a_citation_stands_alone(cli, report):
    cited = cli("show", "fai8-p39.loss.middle.direction", "--cite").stdout
    for part in (
        *("One iteration of UCT", "middle=0/1", "loss", "middle child's score: down", "C = √2"),
        *("p.39, line 186", "(2027)", f"Version {plycheck.__version__}", report.digest[:16]),
    ):
        assert part in cited


def test_a_problem_of_the_course_is_always_cited_with_the_whole_keys_digest(cli, report):
    assert report.digest[:16] in cli("show", "fai8-ex3.x", "fai8-ex3", "--cite").stdout


def test_a_claim_knows_its_own_tree_and_cell(claims):
    claim = claims["fai8-p39.loss.middle"]
    assert (claim.tree.name, claim.cells) == ("loss", (Cell((1,), "score"),))


@pytest.mark.parametrize(
    ("words", "found"),
    [
        *((words, "fai8-p39") for words in ("slide 39", "p39", "P.39", "page 39")),
        *((words, "fai8-ex5") for words in ("exercise 5", "ex5")),
        ("p9", "fai8-p9"),
        ("slide 36", "fai8-p35"),
        ("slide 27", "fai8-p28.quiz.move-before-roll"),
        ("erratum backgammon", "fai8-p28.depth4.deck"),
    ],
)
def test_words_find_a_problem_or_a_claim(cli, words, found):
    assert cli("show", *words.split()).stdout.startswith(f"{found}: ")
    assert json.loads(cli("show", words, "--json").stdout)["id"] == found


def test_several_matches_are_listed_and_none_is_an_error(cli):
    assert len(json.loads(cli("show", "errata", "--json").stdout)["claims"]) == 7
    assert cli("show", "exercise session 5").stdout.count("fai8-ex") == 3
    assert cli("show", "slide", "3").exit_code == 2


def test_the_answer_comes_before_the_claims_and_no_code_is_shown(cli):
    shown = cli("show", "exercise", "5").stdout
    opening = " ".join(shown.split("\n")[:10])
    assert "The middle-left node" in opening
    assert "loss.at(" not in shown


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        ("t.at('C').alpha", "3"),
        ("t.cell('C.beta')", "inf"),
        ("t.cell('C')", "<= 2"),
        ("t.cell('2.2.cut')", "true"),
        ("t.line", "B, 1.1"),
        ("t.cell('move')", "B"),
        ("t.cell('best')", "B"),
        ("solve('chance(0.7: 1, X: 2)').cell('X')", "0.3"),
        ("r.cell('2.record')", "1/2"),
        ("r.cell('1.change')", "up"),
        ("r.cell('selected')", "2"),
        ("round(r.cell('2.before'), 2)", "1.79"),
    ],
)
def test_a_claim_can_be_about_any_cell(judge, ask, expected):
    tree = {"t": "solve('A=max(B=min(3, 5), C=min(2, 9))', prune='equal')"}
    assert judge(ask, tree, expected=expected).verdict == "answered"


def test_an_unknown_field_lists_the_known_ones(judge):
    with pytest.raises(plycheck.InputError, match=r"of a node: .*alpha, beta"):
        judge("t.window", expected="1")
    assert "its fields are" in judge("t.selected", expected="1").reason


@pytest.mark.usefixtures("exam")
@pytest.mark.parametrize(
    ("source", "pruned"),
    [
        *((source, [(1, 1)]) for source in ("exam/q1.toml", Path("exam/q1.toml"), "exam:q1")),
        *((source, []) for source in ("exam/q1.toml:flipped", "exam/:q1:flipped")),
    ],
)
def test_a_key_is_an_input(source, pruned):
    assert plycheck.solve(source).pruned == pruned


@pytest.mark.usefixtures("exam")
def test_every_command_takes_a_key(cli):
    assert plycheck.uct("exam:q2").selected == (1,)
    assert cli("draw", "exam:q1", "-o", "q1.svg").exit_code == 0
    assert all(name in plycheck.view("exam").html for name in ("q1.pruned", "q2.selected"))
    assert "q2.selected" not in plycheck.view("exam:q1").html
    assert cli("show", "exam").stdout.split()[:3] == ["q1", "1", "claim"]
    for arguments in (
        ["exam/q1.toml"],
        ["exam:q1"],
        ["exam:q1:flipped"],
        ["question", "1", "exam"],
    ):
        assert "It skips 2.2." in cli("show", *arguments).stdout
    offered = re.search(r"\(plycheck (solve \S+flipped)\)", cli("show", "q1", "exam").stdout)
    assert "right to left" in cli(*offered[1].split()).stdout


@pytest.mark.usefixtures("exam")
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("exam", "name one of them:\n  exam:q1  Cuts\n  exam:q2"),
        ("exam:q3", "has no problem 'q3'; it has q1, q2"),
        ("exam:q1:other", "it has tree, flipped"),
    ],
)
def test_a_choice_is_listed(cli, source, message):
    result = cli("solve", source)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.usefixtures("exam")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{pruned}", "{prunde}", "line 5: the answer gives 'prunde'.*did you mean 'pruned'"),
        ("[claims]", '[trees]\ntre = "A"\n[claims]', "line 12: there is no key 'tre'"),
        ("[claims]", '[inferred]\ntree = { why = "A", nodes = "B, Z" }\n[claims]', "line 12: .*Z"),
        ("[claims]", '[inferred]\nleaf = "A"\n[claims]', "line 12: there is no key 'leaf'"),
    ],
)
def test_a_misspelt_name_is_refused(old, new, message):
    Path("exam/q1.toml").write_text(CUTS.replace(old, new), encoding="utf-8")
    with pytest.raises(plycheck.InputError, match=message):
        plycheck.verify("exam")


def test_the_contents_name_slides_and_exercises(report):
    text = verification_markdown(report, {}, packaged=True)
    assert "- Slide 39: [One iteration of UCT](#fai8-p39) (`fai8-p39`)" in text
    assert "- Exercise 3: [" in text


def test_a_whole_key_is_cited_with_its_source(cli, tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.toml").write_text(
            f'id = "{name}"\nsource = {{ document = "Resit", where = "page 1" }}\n'
            'claims.v = { ask = "solve(\'[1, 2]\').value", printed = "2" }\n'
        )
    assert cli("show", str(tmp_path), "--cite").stdout.startswith("Answer key. Source: Resit. ")
    untitled = cli("show", "a.v", str(tmp_path), "--cite").stdout
    assert untitled.startswith("Answer key, claim a.v. Tree: ")
