"""The problems of a key as things to answer: each with its question and its main `Answer`."""

from dataclasses import dataclass
from functools import cached_property

from plycheck.answers.answer import Answer
from plycheck.formats.files import FilePath
from plycheck.key.calls import Call
from plycheck.key.lookup import load_problems, problem_calls
from plycheck_spec.errors import InputError


@dataclass(frozen=True)
class PosedProblem:
    """Until its answer is asked for, it is cheap to make and to send to another process."""

    id: str
    title: str
    # In the fixture's own words, if it has them.
    question: str | None
    # The notation and the options of the problem's first tree, and its `FILE, line N`.
    call: Call
    place: str

    @cached_property
    def answer(self) -> Answer:
        try:
            return self.call.result()
        except InputError as error:
            raise InputError(f"{self.place}: {error}") from None


def posed_problems(*paths: FilePath) -> list[PosedProblem]:
    """Each problem that has a tree, in these files, folders or packaged problems.

    With no path, those of the course. No claim is checked, which is the job of `verify`.
    """
    return [
        PosedProblem(one.id, one.title, one.question, call, one.origin.place("let", name))
        for one in load_problems(*paths)
        for name, call in list(problem_calls(one).items())[:1]
    ]
