"""What a slip is, and the result that someone who makes it gets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from plycheck import formats
from plycheck.answers.tree.question import Question
from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.solve import solve
from plycheck.answers.uct.question import UctQuestion
from plycheck.answers.uct.result import UctResult
from plycheck.answers.uct.solve import uct
from plycheck.slips.slipped import Slipped
from plycheck.slips.uct_variant import misread
from plycheck_spec.errors import InputError
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

Options: TypeAlias = Mapping[str, Any]
# Takes a Tree and a Question, or Records and a UctQuestion.
Test: TypeAlias = Callable[[Any, Any], object]

# A slip may lead to a question that has no answer, or to a number that no float can hold.
DEAD_ENDS = (InputError, OverflowError)


@dataclass(frozen=True, eq=False, repr=False)
class Slip:
    """One mistake, or one convention of another course. It shows on `witness` under `options`."""

    name: str
    title: str
    explanation: str
    witness: str
    options: Options = field(default_factory=dict)
    command: Literal["solve", "uct"] = "solve"
    # The tasks of `diff` in which a program's reply can show it.
    tasks: tuple[str, ...] = ()
    # Is it made on paper, and not only in code?
    by_hand: bool = True
    # The option under which it is right.
    convention: str | None = None

    # How it is made: where all of `needs` hold, by any of the four means after it.
    needs: tuple[Test, ...] = ()
    rewrite: Callable[[Tree], Tree] | None = None
    rules: Callable[[Any], Options] | None = None
    step: type | None = None
    reading: Callable[[Solution], Solution] | None = None

    def solve(self, tree: Tree, question: Question | None = None) -> Solution | None:
        """The solution with this slip in it, or None where it cannot be made."""
        return solve_with([self], tree, question or Question())

    def uct(self, records: Records, question: UctQuestion | None = None) -> UctResult | None:
        """The trial with this slip in it, or None where it cannot be made."""
        return uct_with([self], records, question or UctQuestion())

    def on_witness(self) -> tuple[Solution, Solution] | tuple[UctResult, UctResult]:
        """The right result and the slipped one."""
        if self.command == "uct":
            records, asked = formats.parse_records(self.witness), UctQuestion(**self.options)
            trial = self.uct(records, asked)
            assert trial is not None
            return uct(records, asked), trial
        tree, question = formats.parse_tree(self.witness), Question(**self.options)
        solution = self.solve(tree, question)
        assert solution is not None
        return solve(tree, question), solution

    def to_json(self) -> dict[str, Any]:
        fields = {
            "name": self.name,
            "title": self.title,
            "explanation": self.explanation,
            "command": self.command,
            "witness": self.witness,
            "options": dict(self.options),
            "tasks": list(self.tasks),
            "by_hand": self.by_hand,
            "convention": self.convention,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def __repr__(self) -> str:
        return f"<Slip {self.name}>"


def solve_with(slips: Sequence[Slip], tree: Tree, question: Question) -> Solution | None:
    """The solution of someone who makes all of these slips."""
    try:
        for slip in slips:
            if slip.command != "solve" or not all(need(tree, question) for need in slip.needs):
                return None
            if slip.rewrite:
                tree, written = slip.rewrite(tree), tree
                if tree == written:
                    return None
            if slip.rules:
                question = replace(question, **slip.rules(question))
        solution = solve(tree, replace(question, only=_implementation(slips)))
        for slip in slips:
            solution = slip.reading(solution) if slip.reading else solution
    except DEAD_ENDS:
        return None
    return solution


def uct_with(slips: Sequence[Slip], records: Records, question: UctQuestion) -> UctResult | None:
    """The trial of someone who makes all of these slips."""
    try:
        for slip in slips:
            if slip.command != "uct" or not all(need(records, question) for need in slip.needs):
                return None
            if slip.rules:
                question = replace(question, **slip.rules(question))
        who = _implementation(slips)
        return misread(uct(records, replace(question, only=who)), who.habits)
    except DEAD_ENDS:
        return None


def _implementation(slips: Sequence[Slip]) -> Slipped:
    name = " + ".join(slip.name for slip in slips)
    return Slipped(name, tuple(slip.step for slip in slips if slip.step))
