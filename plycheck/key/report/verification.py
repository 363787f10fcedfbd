"""The report on a key, in Markdown, with a figure for each problem that has a tree."""

import re
from collections.abc import Sequence

from plycheck.key.lookup import problem_calls
from plycheck.key.problems import Problem
from plycheck.key.report import course
from plycheck.key.report.citation import short_digest
from plycheck.key.report.verdicts import (
    apart,
    asides,
    headline,
    totals_rows,
    value_text,
    verdict_text,
    weight_text,
)
from plycheck.key.verdicts import Finding
from plycheck.key.verify import KeyReport
from plycheck.render.svg import figure_svg
from plycheck.version import __version__
from plycheck_spec.errors import LimitError

FIGURES = "docs/figures"
COMMAND = "plycheck verify -o VERIFICATION.md"
LEGEND = (
    "*Confirmed*: the print is right. *Erratum*: it is wrong. *Answered*: the source prints no "
    "answer.\n*Reported*: it cannot be recomputed, and is only listed."
)


def figures(report: KeyReport) -> dict[str, str]:
    """Each problem's first tree, by its path from the report's folder."""
    drawn = {}
    for problem in report.problems:
        for call in list(problem_calls(problem).values())[:1]:
            try:
                drawn[_figure_path(problem)] = figure_svg(call.result())
            except LimitError:
                continue  # too large to draw
    return drawn


def _figure_path(problem: Problem) -> str:
    return f"{FIGURES}/{problem.id}.svg"


def verification_markdown(report: KeyReport, drawn: dict[str, str], *, packaged: bool) -> str:
    """The whole report. Only the packaged key's describes its sources and method."""
    theirs, _ = apart(report)
    errata = [
        [_link(f), _plain(f.printed), _plain(value_text(f)), weight_text(f), _plain(erratum.why)]
        for f in theirs
        if (erratum := f.claim.erratum)
    ]
    blocks = [
        "# Verification",
        f"**{headline(report)}.** plycheck {__version__}, key `{short_digest(report.digest)}`."
        + (f" Written by `{COMMAND}`." if packaged else ""),
        _table(totals_rows(theirs), numbers=True),
        "\n".join([LEGEND, *asides(report)]),
    ]
    if errata:
        blocks += ["## Errata", _table([["Claim", "Printed", "Right", "Weight", "Why"], *errata])]
    if packaged:
        ends = (report[f"fai8-ex5.c.{end}"].value.label(6) for end in ("low", "high"))
        blocks.append(course.account(*ends))
    if reported := [_link(finding) for finding in theirs if finding.verdict == "reported"]:
        blocks += ["## Only reported", ", ".join(reported)]
    for document, problems in course.by_document(report.problems).items():
        blocks.append(f"## {_plain(course.DOCUMENTS.get(document, document))}")
        blocks.append(" · ".join(f"[{_plain(p.id)}](#{p.id})" for p in problems))
        for problem in problems:
            blocks += _problem_blocks(problem, report.of(problem), _figure_path(problem) in drawn)
    return "\n\n".join(blocks) + "\n"


def _problem_blocks(problem: Problem, findings: list[Finding], has_figure: bool) -> list[str]:
    figure = f" [Figure]({_figure_path(problem)})." if has_figure else ""
    rows = [
        [
            f'<a id="{finding.id}"></a>[{_plain(problem.name_of(finding.claim))}](#{finding.id})',
            _what(finding),
            _plain(finding.printed),
            _plain(value_text(finding)),
            f"**{verdict_text(finding)}**" if finding.claim.erratum else verdict_text(finding),
            finding.basis or "",
        ]
        for finding in findings
    ]
    return [
        f'### <a id="{problem.id}"></a>{_plain(problem.id)}: {_plain(problem.title)}',
        f"Source: {_plain(problem.where)}.{figure} {_plain(problem.note)}".strip(),
        _table([["Claim", "What", "Printed", "Computed", "Verdict", "Basis"], *rows]),
    ]


def _what(finding: Finding) -> str:
    claim = finding.claim
    where = f" ({claim.where})" if claim.where != finding.problem.where else ""
    test = claim.test and f"Test: {claim.test.rpartition('::')[2]}"
    return "<br>".join(map(_plain, filter(None, [claim.what + where, claim.note, test])))


def _link(finding: Finding) -> str:
    return f"[{_plain(finding.id)}](#{finding.id})"


def _plain(text: str | None) -> str:
    """Text on one line, in which nothing is markup. An _ inside a word is none."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text or "").split())
    return re.sub(r"[\\`*\[\]|~$]|[<&](?![ =])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)


def _table(rows: Sequence[Sequence[str]], numbers: bool = False) -> str:
    rule = ["---", *["--:" if numbers else "---"] * (len(rows[0]) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])
