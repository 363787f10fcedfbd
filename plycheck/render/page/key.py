"""The page that holds a whole answer key."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from plycheck.crosscheck import Disagreement
from plycheck.key.calls import Call
from plycheck.key.lookup import problem_calls
from plycheck.key.problems import Problem
from plycheck.key.report.course import DOCUMENTS
from plycheck.key.report.verdicts import BASES, apart, asides, headline, value_text, verdict_text
from plycheck.key.verdicts import Finding
from plycheck.key.verify import KeyReport
from plycheck.render.page.document import document
from plycheck.render.page.pool import Json, Pool, present
from plycheck.render.page.views import setting, view
from plycheck.version import __version__
from plycheck_spec.errors import InputError

MEANINGS = {
    "confirmed": "The source prints the right answer.",
    "erratum": "The source prints a wrong one.",
    "answered": "The source prints none; this is ours.",
    "reported": "It cannot be recomputed, and is only listed.",
    "failed": "The check did not pass.",
}
# The options that the page has a switch for.
SWITCHED = ("prune", "result", "credit")
LONGEST_TITLE = 70

# A view's place among those of its problem, and how its switches stand.
Spot = tuple[int, list[str]]


def key_html(report: KeyReport, title: str | None = None, *, practice: bool = False) -> str:
    pool = Pool()
    problems = [_problem(problem, report.of(problem), pool) for problem in _in_order(report)]
    counts = Counter(finding.verdict for finding in apart(report)[0])
    key = {
        "lead": " ".join([f"{headline(report)}.", *asides(report)]),
        "totals": [[word, counts[word], text] for word, text in MEANINGS.items() if counts[word]],
        "edition": f"plycheck {__version__}, key digest {report.digest}",
    }
    return document(title or "Answer key", problems, pool, practice=practice, key=key)


def _in_order(report: KeyReport) -> list[Problem]:
    ranks = {name: rank for rank, name in enumerate(DOCUMENTS)}
    return sorted(report.problems, key=lambda problem: ranks.get(problem.document, len(ranks)))


def _problem(problem: Problem, findings: list[Finding], pool: Pool) -> Json:
    views, spots = _views(problem, pool)
    return present(
        id=problem.id,
        title=problem.title,
        source=DOCUMENTS.get(problem.document, problem.document),
        where=f"{problem.id} · {problem.where}",
        note=problem.note,
        views=views,
        claims=[_claim(finding, spots) for finding in findings],
    )


def _views(problem: Problem, pool: Pool) -> tuple[list[Json], dict[str, Spot]]:
    """One view for all the trees that its switches reach. One that cannot be shown has none."""
    views: list[Json] = []
    spots: dict[str, Spot] = {}
    places: dict[str, int] = {}
    for name, call in problem_calls(problem).items():
        with suppress(InputError, Disagreement):
            result = call.result()
            stands = setting(result)
            kept = {key: value for key, value in call.options.items() if key not in SWITCHED}
            results = call.options.get("result") if "given" in stands else None
            family = repr((call.source, sorted(kept.items()), results))
            if family not in places or " ".join(stands) not in views[places[family]]["runs"]:
                views.append(view(result, pool, _title(name, call)))
                places[family] = len(views) - 1
            spots[name] = places[family], stands
    return views, spots


def _title(name: str, call: Call) -> str:
    text = f"{name.replace('_', ' ')}: {' '.join(call.source.split())}"
    return text if len(text) <= LONGEST_TITLE else text[: LONGEST_TITLE - 1] + "…"


def _claim(finding: Finding, spots: dict[str, Spot]) -> Json:
    claim, problem = finding.claim, finding.problem
    asked = problem.parsed_asks.get(claim.id)
    names = _names(problem, asked) if asked else ()
    facts = [("Printed", claim.printed), ("Computed", value_text(finding))]
    notes = [finding.reason, claim.erratum and claim.erratum.why, claim.note]
    return present(
        id=claim.id,
        what=claim.what,
        where=" · ".join(filter(None, [claim.where, BASES.get(finding.basis or "")])),
        verdict=finding.verdict,
        remark=verdict_text(finding).removeprefix(finding.verdict).lstrip(":, ") or None,
        facts=[fact for fact in facts if fact[1]],
        notes=list(filter(None, notes)),
        view=next((spots[name] for name in names if name in spots), None),
    )


def _names(problem: Problem, expression: ast.expr) -> Iterator[str]:
    """The `let`s that a question uses, the nearest first."""
    queue, seen = [expression], set()
    for part in queue:
        for node in ast.walk(part):
            if isinstance(node, ast.Name) and node.id in problem.lets and node.id not in seen:
                seen.add(node.id)
                queue.append(problem.parsed_lets[node.id])
                yield node.id
