"""A class's marks, as a file for a gradebook and as text for the teacher."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from plycheck.classroom.scripts import ScriptMark, ScriptVerdict
from plycheck.classroom.spreadsheet import table_csv, table_kind
from plycheck.classroom.students import identity
from plycheck.render.wording import counted, table_text
from plycheck.slips import CATALOGUE
from plycheck.values.numbers import quote

HEADINGS = ("problem", "points", "of", "verdict", "first wrong step", "likely cause", "review")
MARKS = table_kind("a marks file by plycheck", "student", HEADINGS)
# A student with several problems gets the first of these that any of them has.
VERDICTS: tuple[ScriptVerdict, ...] = (
    "review",
    "unexplained",
    "slip",
    "convention",
    "incomplete",
    "blank",
    "right",
)


def marks_csv(marks: Sequence[ScriptMark], carried: Sequence[Mapping[str, str]]) -> str:
    """A gradebook takes one row for each student, so a student's problems are added up."""
    by_student: dict[str, list[int]] = {}
    for index, mark in enumerate(marks):
        by_student.setdefault(identity(mark.student), []).append(index)
    own = [f"{one} (answers)" if one.casefold() in HEADINGS else one for one in carried[0]]
    rows: list[Sequence[str | int]] = [["student", *own, *HEADINGS]]
    for indexes in by_student.values():
        texts = (dict.fromkeys(carried[index][one] for index in indexes) for one in carried[0])
        theirs = [marks[index] for index in indexes]
        joined = ["; ".join(filter(None, different)) for different in texts]
        rows.append([theirs[0].student, *joined, *_totals(theirs)])
    return table_csv(rows)


def _totals(marks: Sequence[ScriptMark]) -> Iterator[str | int]:
    yield "; ".join(mark.problem for mark in marks)
    yield sum(mark.points for mark in marks)
    yield sum(mark.of for mark in marks)
    verdicts = {mark.verdict for mark in marks}
    gravest = min(verdicts, key=VERDICTS.index)
    yield "incomplete" if gravest == "blank" and len(verdicts) > 1 else gravest
    notes = [(mark.first_wrong, mark.cause, "; ".join(_queries(mark))) for mark in marks]
    for column in zip(*notes, strict=True):
        told = [(mark.problem, note) for mark, note in zip(marks, column, strict=True) if note]
        yield "; ".join(note if len(marks) == 1 else f"{name}: {note}" for name, note in told)


def _queries(mark: ScriptMark) -> list[str]:
    return [f"{query.cell} is {quote(query.said)}: {query.reason}" for query in mark.review]


def marks_text(
    marks: Sequence[ScriptMark],
    slips: Mapping[str, int],
    missing: Sequence[str],
    carried: Sequence[str],
) -> str:
    several = len({identity(mark.student) for mark in marks}) < len(marks)

    def who(mark: ScriptMark) -> str:
        return f"{mark.student} ({mark.problem})" if several else mark.student

    rows = [("", who(m), f"{m.points}/{m.of}", m.verdict, _remark(m)) for m in marks]
    blocks = [f"{_headline(marks)}\n{table_text(rows)}"]
    if slips:
        blocks.append(f"The likeliest slips, by how many students made them\n{tally_text(slips)}")
    if queries := [f"  {who(mark)}: {query}" for mark in marks for query in _queries(mark)]:
        advice = "To review. These earn nothing until you correct them and mark again"
        blocks.append("\n".join([advice, *queries]))
    if missing:
        blocks.append(f"On the roster, but with no row and so no mark: {', '.join(missing)}")
    if carried:
        blocks.append(f"Columns that name no cell, and are not marked: {', '.join(carried)}")
    return "\n\n".join(blocks)


def _headline(marks: Sequence[ScriptMark]) -> str:
    counts = Counter(mark.verdict for mark in marks)
    shares = ", ".join(f"{counts[one]:,} {one}" for one in reversed(VERDICTS) if counts[one])
    return f"Marked {counted(len(marks), 'row')}: {shares}."


def _remark(mark: ScriptMark) -> str:
    if mark.conventions:
        return f"right under {mark.conventions[0]}"
    return f"{mark.first_wrong}: {mark.likeliest[0]}" if mark.cause else mark.first_wrong


def tally_text(slips: Mapping[str, int]) -> str:
    return table_text([("", f"{n:,}", name, CATALOGUE[name].title) for name, n in slips.items()])
