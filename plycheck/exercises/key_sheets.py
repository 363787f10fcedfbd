"""The question sheet and the solution sheet of anyone's key."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from plycheck.answers.answer import Answer
from plycheck.exercises.sheets import SheetPage, pages_latex
from plycheck.exercises.tasks import POSITIONS, Assignment, assignment, legend
from plycheck.key.assumptions import conventions_of
from plycheck.key.report.description import (
    KeyTree,
    ProblemDescription,
    assumes_text,
    describe_key,
)
from plycheck.key.verify import KeyReport
from plycheck_spec.errors import InputError


def key_sheets(report: KeyReport, title: str | None = None) -> dict[str, str]:
    """Each file's text, by its name. A key with a claim that fails is refused."""
    if report.failures:
        first = report.failures[0]
        raise InputError(f"no sheets, since {first.id} fails: {first.reason}; see plycheck verify")
    problems = describe_key(report)
    pages = [page for number, one in enumerate(problems, 1) for page in _pages(number, one)]
    documents = {problem.problem.document for problem in problems}
    title = title or (problems[0].document if len(documents) == 1 else "Exercises")
    return {
        "questions.tex": pages_latex(title, pages, "plycheck sheets", solved=False),
        "solutions.tex": pages_latex(title, pages, "plycheck sheets", solved=True),
    }


def _pages(number: int, problem: ProblemDescription) -> Iterator[SheetPage]:
    trees = _trees(problem)
    summary = f"{problem.answer} {assumes_text(problem.assumptions)}" if problem.answer else ""
    if not trees:
        if not problem.question:
            raise InputError(f"{problem.id} has neither a tree nor a `question` to print")
        words = Assignment(problem.title, problem.question, [], [])
        given = summary or " ".join(f"{claim.answered}." for claim in problem.claims)
        yield SheetPage(str(number), problem.id, None, words, summary=given)
    for index, tree in enumerate(trees):
        answer = tree.call.result()
        assumed = "; ".join(conventions_of(tree.call, answer))
        rules = [problem.question or legend(answer), assumed and f"Assume {assumed}."]
        rules.append(POSITIONS if _has_unnamed_nodes(answer) else "")
        label = str(number)
        if len(trees) > 1:
            label += ascii_lowercase[index] if len(trees) <= 26 else f".{index + 1}"
            rules.append(f"This page: {tree.title}.")
        words = assignment(problem.title, " ".join(filter(None, rules)), answer)
        yield SheetPage(label, problem.id, answer, words, summary="" if index else summary)


def _has_unnamed_nodes(answer: Answer) -> bool:
    """Whether the blanks call a node by its positions. The leaves of a game tree have none."""
    shape = answer.posed
    nodes = (n for n in range(1, len(shape)) if answer.command == "uct" or shape.children(n))
    return any(node not in shape.names for node in nodes)


def _trees(problem: ProblemDescription) -> Sequence[KeyTree]:
    """The trees behind the short answer or, if there is none, all of them."""
    if not problem.answer or not (main := [claim for claim in problem.claims if claim.main]):
        return problem.trees
    sources = {tree.call for claim in main for tree in claim.trees}
    return [tree for tree in problem.trees if tree.call in sources]
