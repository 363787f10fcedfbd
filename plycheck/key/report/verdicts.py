"""Verdicts in words."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from plycheck.key.fields import COUNTED, READ, SEARCHED
from plycheck.key.report.course import OWN
from plycheck.key.verdicts import ARITHMETIC, ONE_SIDED, VERDICTS, Finding
from plycheck.key.verify import KeyReport
from plycheck.render import wording

WEIGHTS = {"answer": "wrong answer", "remark": "wrong remark", "digit": "last-digit slip"}
BASES = {
    SEARCHED: "Computed by both implementations",
    ONE_SIDED: "Computed by the oracle alone",
    COUNTED: "Counted by a game's rules",
    READ: "Read off the figure",
    ARITHMETIC: "Plain arithmetic",
}
STATEMENTS, REPORTED, UNANSWERED = "Statements, tried on a witness", "Not recomputed", "No answer"
HEADS = {"erratum": "errata"}
MOST_FAILURES_IN_FULL = 20


def value_text(finding: Finding) -> str:
    """What was computed, on one line. Empty if nothing was."""
    return "" if finding.written is None else _text(finding.value, finding.written, outer=True)


def _text(value: Any, written: Any, outer: bool = False) -> str:
    if not isinstance(written, list):
        exact = isinstance(value, Fraction) or hasattr(value, "slope")
        return wording.value_text(value) if exact else str(written)
    parts = written if isinstance(value, frozenset) else value
    text = ", ".join(map(_text, parts, written))
    return (text or "none") if outer and not isinstance(value, tuple) else f"({text})"


def verdict_text(finding: Finding) -> str:
    """Such as `confirmed`, `erratum: last-digit slip` or `answered, inferred`."""
    claim, text = finding.claim, finding.verdict
    if claim.erratum and text == "erratum":
        text += f": {WEIGHTS[claim.erratum.weight]}"
    elif claim.kind == "statement" and text in ("confirmed", "answered"):
        text += " on a witness"
    return f"{text}, inferred" if claim.inferred else text


def totals_rows(findings: Sequence[Finding]) -> list[list[str]]:
    """A table of verdicts by what they rest on. Empty rows and columns are left out."""
    counts = Counter((_group(finding), finding.verdict) for finding in findings)
    verdicts = [verdict for verdict in VERDICTS if any(v == verdict for _, v in counts)]
    rows = {
        group: [counts[group, verdict] for verdict in verdicts]
        for group in (*BASES.values(), STATEMENTS, REPORTED, UNANSWERED)
        if any(g == group for g, _ in counts)
    }
    if len(rows) > 1:
        rows["All"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    table = [["", *(HEADS.get(verdict, verdict) for verdict in verdicts), "all"]]
    return table + [[head, *(str(n or "") for n in [*row, sum(row)])] for head, row in rows.items()]


def _group(finding: Finding) -> str:
    if finding.basis is None:
        return REPORTED if finding.verdict == "reported" else UNANSWERED
    return STATEMENTS if finding.claim.kind == "statement" else BASES[finding.basis]


def apart(report: KeyReport) -> tuple[list[Finding], list[Finding]]:
    """The findings on the sources' claims, and those on our own, which are totalled apart."""
    ours = [finding for finding in report.claims if finding.problem.document == OWN]
    theirs = [finding for finding in report.claims if finding.problem.document != OWN]
    return (theirs, ours) if theirs else (ours, [])


def headline(report: KeyReport) -> str:
    if not report.ok:
        return f"FAILED: {len(report.failures):,} of {wording.counted(len(report.claims), 'claim')}"
    theirs, _ = apart(report)
    checked = sum(finding.verdict != "reported" for finding in theirs)
    problems = wording.counted(len({finding.problem.id for finding in theirs}), "problem")
    return f"OK: {checked:,} of {wording.counted(len(theirs), 'claim')} checked, in {problems}"


def asides(report: KeyReport) -> list[str]:
    theirs, ours = apart(report)
    lines = []
    if inferred := sum(finding.inferred for finding in theirs):
        lines.append(f"Resting on data that a source omits, and marked as inferred: {inferred:,}.")
    if ours:
        passed = sum(finding.verdict != "failed" for finding in ours)
        lines.append(
            f"Our own checks of the conventions, counted apart: {passed} of {len(ours)} hold."
        )
    return lines


def failure_text(finding: Finding) -> str:
    claim = finding.claim
    fields = [("printed", claim.printed), ("means", claim.means), ("expected", claim.expected)]
    fields += [("computed", value_text(finding)), ("in", finding.problem.place_of(claim))]
    details = wording.fields_text(fields).replace("\n", "\n  ")
    return f"{finding.id}: {finding.reason}\n  {details}"


def report_text(report: KeyReport) -> str:
    """The report without its headline, which the command prints last to keep it on screen."""
    failures = report.failures
    blocks = [failure_text(finding) for finding in failures[:MOST_FAILURES_IN_FULL]]
    blocks.append("\n".join(f"{f.id}: {f.reason}" for f in failures[MOST_FAILURES_IN_FULL:]))
    if errata := [finding for finding in report.claims if finding.verdict == "erratum"]:
        rows = [[f.id, f.printed or "", value_text(f), weight_text(f)] for f in errata]
        blocks.append(wording.table_text([["Erratum", "printed", "right", "weight"], *rows]))
    rows = totals_rows(apart(report)[0])
    width = [len(head) for head in rows[0]]
    table = [[row[0], *map(str.rjust, row[1:], width[1:])] for row in rows]
    blocks += [wording.table_text(table), "\n".join(asides(report))]
    return "\n\n".join(filter(None, blocks))


def weight_text(finding: Finding) -> str:
    return WEIGHTS[finding.claim.erratum.weight] if finding.claim.erratum else ""
