"""The options of `plycheck diff` that turn its reports into grades."""

from typing import TYPE_CHECKING, Any

import click

from plycheck.cli.options import F
from plycheck.cli.status import working
from plycheck.options import check_applicable

if TYPE_CHECKING:
    from plycheck.classroom.programs import ClassGrades, Grade, Planner

NAMES = ("each", "gradescope", "points", "jobs", "export")


def grading_options(function: F) -> F:
    options = [
        click.option(
            "--each",
            is_flag=True,
            default=None,
            help="Grade every program that a * in its name fits.",
        ),
        click.option("--gradescope", metavar="FILE.json", help="Write Gradescope's results."),
        click.option(
            "--points", type=click.IntRange(1), metavar="N", help="For a pass.  [default: 1]"
        ),
        click.option(
            "--jobs", type=click.IntRange(1), metavar="N", help="With --each.  [default: all cores]"
        ),
    ]
    for option in reversed(options):
        function = option(function)
    return function


def graded(
    plan: "Planner", name: str, options: dict[str, Any], *, is_command: bool
) -> "ClassGrades | Grade":
    """Grade the programs of `--each`, or the one of `--gradescope`, and write the file."""
    from plycheck.classroom import programs
    from plycheck.classroom.submissions import find_submissions
    from plycheck.formats.outputs import check_output, write_output
    from plycheck.workers import cores

    points = options.get("points", 1)
    if not options.get("each"):
        check_applicable(options, ("gradescope", "points"), "--gradescope")
        check_output(options["gradescope"], programs.GRADESCOPE)
        grade = programs.grade(plan, name)
        results = programs.gradescope_json(name, grade, points)
        write_output(options["gradescope"], results, programs.GRADESCOPE)
        return grade
    check_applicable(options, ("each", "points", "jobs", "export"), "--each")
    if output := options.get("export"):
        check_output(output, programs.GRADES)
    submissions = find_submissions(name, is_command=is_command)
    with working():
        grades = programs.grade_each(plan, submissions, points, options.get("jobs") or cores())
    if output:
        write_output(output, grades.csv(), programs.GRADES)
    return grades
