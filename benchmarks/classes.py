"""Marking a class: each student has their own alpha-beta sheet, and most have made a slip."""

import csv
from pathlib import Path
from random import Random

import plycheck
from plycheck.exercises.tasks import printed
from plycheck.key.posed import posed_problems
from plycheck.slips import CATALOGUE, replay
from plycheck.slips.statements import cell_named

STUDENTS, MOST_SECONDS = 500, 30


def answered_class(folder: Path, students: int) -> Path:
    """Set a class an assignment in `folder`, and fill in its answers file.

    Of each ten students, two are right, seven make a slip, and one writes a number wrongly.
    """
    roster, answers = folder / "students.csv", folder / "answers.csv"
    roster.write_text("student\n" + "".join(f"s{number}\n" for number in range(students)))
    made = plycheck.generate("alphabeta", roster=roster, output=folder, seed=1)
    problems, rng = {one.id: one for one in posed_problems(folder)}, Random(1)
    header, *rows = csv.reader(answers.read_text().splitlines())
    for number, (row, exercise) in enumerate(zip(rows, made.exercises, strict=True)):
        right = working = problems[exercise["id"]].answer
        if number % 10 > 2:
            working = replay(right, [CATALOGUE[rng.choice(exercise["slips"])]])
        row[2:] = [printed(working, cell_named(right, heading)) for heading in header[2:]]
        if number % 10 == 2:
            row[header.index(rng.choice("BCDEFGJ"))] = "77"
    with answers.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return answers
