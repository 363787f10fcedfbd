"""A problem of the key, or one claim, with its working."""

import ast
import textwrap
from collections.abc import Sequence

from plycheck.answers.uct.result import UctResult
from plycheck.key.calls import Call
from plycheck.key.lookup import problem_calls
from plycheck.key.problems import Problem
from plycheck.key.report.course import DOCUMENTS, by_document
from plycheck.key.report.verdicts import BASES, failure_text, value_text, verdict_text
from plycheck.key.verdicts import Finding
from plycheck.render.solution import solution_text
from plycheck.render.uct import uct_text
from plycheck.render.wording import counted, fields_text, table_text

WIDTH, MOST_TREES = 100, 3


def source_text(problem: Problem, where: str) -> str:
    return f"{DOCUMENTS.get(problem.document, problem.document)}: {where}"


def index_text(problems: Sequence[Problem]) -> str:
    listed = (problem for members in by_document(problems).values() for problem in members)
    return table_text([[p.id, counted(len(p.claims), "claim"), p.title] for p in listed])


def problem_text(problem: Problem, findings: Sequence[Finding]) -> str:
    """The claims, then the working of the first tree."""
    rows = [
        [problem.name_of(f.claim), f.printed or "", value_text(f), verdict_text(f)]
        for f in findings
    ]
    failures = [failure_text(finding) for finding in findings if finding.reason]
    blocks = [
        f"{problem.id}: {problem.title}\n{source_text(problem, problem.where)}",
        textwrap.fill(problem.note or "", WIDTH),
        _lets_text(problem, list(problem.lets)),
        table_text([["Claim", "printed", "computed", "verdict"], *rows]),
        *(_erratum_text(finding) for finding in findings if finding.verdict == "erratum"),
        *failures,
    ]
    if not failures:
        blocks += [_working(name, c) for name, c in list(problem_calls(problem).items())[:1]]
    return "\n\n".join(filter(None, blocks))


def _erratum_text(finding: Finding) -> str:
    assert finding.claim.erratum
    return textwrap.fill(f"{finding.id}: {finding.claim.erratum.why}", WIDTH)


def claim_text(finding: Finding) -> str:
    """The claim, its question, and the working of the trees that the answer was taken from."""
    claim, problem = finding.claim, finding.problem
    meaning = f" (meaning {claim.means})" if claim.means else ""
    fields = [
        ("Verdict", verdict_text(finding) + (f": {finding.reason}" if finding.reason else "")),
        ("Printed", claim.printed and claim.printed + meaning),
        ("Expected", claim.expected if finding.reason else None),
        ("Computed", value_text(finding)),
        ("Why", claim.erratum.why if claim.erratum else None),
        ("Note", claim.note),
        ("Source", source_text(problem, claim.where)),
        ("Asked", claim.ask),
        ("Basis", finding.basis and BASES[finding.basis].lower()),
        ("Test", claim.test),
    ]
    blocks = [f"{claim.id}: {claim.what}", fields_text(fields)]
    if claim.ask:
        blocks.append(_lets_text(problem, _lets_behind(problem, problem.parsed_asks[claim.id])))
    if finding.calls:
        names = {call: name for name, call in problem_calls(problem).items()}
        blocks += [_working(names.get(c, c.source), c) for c in finding.calls[:MOST_TREES]]
    if (more := len(finding.calls) - MOST_TREES) > 0:
        blocks.append(f"The question consults {counted(more, 'more tree')}.")
    return "\n\n".join(filter(None, blocks))


def _lets_behind(problem: Problem, question: ast.expr) -> list[str]:
    """The `let`s that a question uses, directly or not. Each uses only earlier ones."""

    def names(node: ast.expr) -> set[str]:
        return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}

    used = names(question)
    for name, node in reversed(problem.parsed_lets.items()):
        if name in used:
            used |= names(node)
    return [name for name in problem.lets if name in used]


def _lets_text(problem: Problem, names: Sequence[str]) -> str:
    return "\n".join(f"{name} = {problem.lets[name]}" for name in names)


def _working(name: str, call: Call) -> str:
    result = call.result()
    text = uct_text(result, True) if isinstance(result, UctResult) else solution_text(result, True)
    return f"The working of {textwrap.shorten(name, WIDTH)}\n\n{text}"
