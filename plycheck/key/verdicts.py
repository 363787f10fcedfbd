"""The verdict on each claim of a problem."""

import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from plycheck.answers.reals import Real
from plycheck.crosscheck import IMPLEMENTATIONS, Disagreement
from plycheck.key.assumptions import RECONSTRUCTED, Assumption, Reading, assumptions
from plycheck.key.calls import Call
from plycheck.key.fields import COUNTED, READ, SEARCHED
from plycheck.key.matching import is_irrational, matches, value_json
from plycheck.key.prints import read_condition, read_number, read_truth
from plycheck.key.problems import Claim, Problem
from plycheck.key.syntax import Malformed
from plycheck.key.vocabulary import Asker, Evaluation
from plycheck.key.watchdog import Overdue, time_limit
from plycheck.values.intervals import Condition
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number

VERDICTS = ("confirmed", "erratum", "answered", "reported", "failed")
ARITHMETIC, ONE_SIDED = "arithmetic", "oracle alone"
SECONDS = 10.0
DEEP = 200


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The verdict on one claim, with the value that was computed and how."""

    claim: Claim
    problem: Problem = field(repr=False)
    verdict: str
    # What was computed, and the same as JSON has it.
    value: Any = None
    written: Any = None
    checked_by: tuple[str, ...] = ()
    # SEARCHED, ONE_SIDED, COUNTED, READ or ARITHMETIC; None if nothing was computed.
    basis: str | None = None
    # The trees that the answer was taken from.
    calls: tuple[Call, ...] = ()
    # The fields that the question read, in order.
    readings: tuple[Reading, ...] = field(default=(), repr=False)
    assumptions: tuple[Assumption, ...] = ()
    # Why the claim failed.
    reason: str | None = None

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def printed(self) -> str | None:
        return self.claim.printed

    @property
    def inferred(self) -> bool:
        return self.claim.inferred or any(one.inferred for one in self.assumptions)

    def to_json(self) -> dict[str, Any]:
        claim = self.claim
        fields = {
            "id": claim.id,
            "what": claim.what,
            "where": claim.where,
            "by": claim.by,
            "line": claim.line,
            "kind": claim.kind,
            "printed": claim.printed,
            "means": claim.means,
            "says": claim.says,
            "expected": claim.expected,
            "value": self.written,
            "verdict": self.verdict,
            "inferred": self.inferred,
            "assumptions": [one.text for one in self.assumptions] or None,
            "checked_by": list(self.checked_by),
            "basis": self.basis,
            "erratum": claim.erratum and vars(claim.erratum),
            "test": claim.test,
            "reason": self.reason,
        }
        return {name: value for name, value in fields.items() if value is not None}


class Judge:
    """Judges the claims of one run. After a question runs out of time, later ones get less."""

    def __init__(self) -> None:
        self.seconds = SECONDS

    def findings(self, problem: Problem) -> list[Finding]:
        asker = Asker(problem.parsed_lets)
        for name in problem.lets:
            self._prepare(problem, asker, name)
        return [self._finding(problem, asker, claim) for claim in problem.claims]

    def _prepare(self, problem: Problem, asker: Asker, name: str) -> None:
        """Evaluate a `let`. Only a malformed one raises; other errors fail its claims later."""
        try:
            with time_limit(self.seconds):
                if isinstance(value := asker.named(name), Call):
                    value.tree()
        except Malformed as error:
            raise InputError(f"{problem.origin.place('let', name)}: {error}") from None
        except Exception as error:
            self._reason(error)

    def _finding(self, problem: Problem, asker: Asker, claim: Claim) -> Finding:
        if claim.ask is None:
            return Finding(claim=claim, problem=problem, verdict="reported")
        try:
            with time_limit(self.seconds):
                return _judged(problem, claim, asker.answer(problem.parsed_asks[claim.id]))
        except Malformed as error:
            place = problem.origin.place("claims", problem.name_of(claim), "ask")
            raise InputError(f"{place}: {claim.id}: {error}") from None
        except Exception as error:
            return Finding(
                claim=claim, problem=problem, verdict="failed", reason=self._reason(error)
            )

    def _reason(self, error: Exception) -> str:
        if isinstance(error, Disagreement):
            return str(error)
        if isinstance(error, Overdue):
            self.seconds = max(1, self.seconds / 4)
        cause = str(error) if isinstance(error, InputError | Overdue) else repr(error)
        frames = traceback.walk_tb(error.__traceback__)
        packages = {frame.f_globals.get("__package__") for frame, _ in frames}
        for name in IMPLEMENTATIONS:
            if f"plycheck_{name}" in packages:
                return f"the {name} stopped: {cause}"
        return "it is nested too deeply" if isinstance(error, RecursionError) else cause


def _judged(problem: Problem, claim: Claim, answer: Evaluation) -> Finding:
    written = value_json(answer.value)
    verdict = "erratum" if claim.erratum else "confirmed" if claim.printed else "answered"
    checked_by = tuple(name for name in IMPLEMENTATIONS if name in answer.rests_on)
    calls = tuple(call for call in answer.rests_on if isinstance(call, Call))
    assumed = assumptions(problem, answer.rests_on)
    if claim.inferred and not any(one.inferred for one in assumed):
        assumed += (Assumption(RECONSTRUCTED, inferred=True),)
    reason = fault(claim, answer.value)
    # The reference may overflow its stack on a deep tree. On a shallow one, that is a bug.
    if len(checked_by) == 1 and all(max(call.tree().depths) < DEEP for call in calls):
        reason = "the reference ran out of stack, so nothing was cross-checked"
    if checked_by:
        basis = SEARCHED if len(checked_by) > 1 else ONE_SIDED
    else:
        basis = next((one for one in (COUNTED, READ) if one in answer.rests_on), ARITHMETIC)
    return Finding(
        claim=claim,
        problem=problem,
        verdict="failed" if reason else verdict,
        value=answer.value,
        written=written,
        checked_by=checked_by,
        basis=basis,
        calls=calls,
        readings=tuple(one for one in answer.rests_on if isinstance(one, Reading)),
        assumptions=assumed,
        reason=reason,
    )


def fault(claim: Claim, value: Any) -> str | None:
    """Why the claim fails, given what its question gave; None if it holds."""
    try:
        return _mismatch(claim, value)
    except InputError as unreadable:
        return str(unreadable)


def _mismatch(claim: Claim, value: Any) -> str | None:
    # `rounded` applies to `expected` only if the value is irrational or nothing is printed.
    loosely = claim.rounded and (is_irrational(value) or not claim.printed)
    if claim.expected and not matches(claim.expected, value, loosely):
        return "the expected answer is wrong"
    if not claim.printed:
        return None
    right = _is_right(claim.printed, claim.means, value, claim.rounded)
    if claim.erratum and right:
        return "it is marked as an erratum, but the printed value is right"
    if claim.erratum:
        slight = claim.erratum.weight == "digit"
        if slight and not _last_digit_only(claim.means or claim.printed, value):
            return "it is marked as a last-digit slip, but more than the last digit is off"
        return None
    if right:
        return None
    if not claim.rounded and _is_right(claim.printed, claim.means, value, rounded=True):
        return "the printed value is right only when rounded, and `rounded = true` is not set"
    return "the printed value is wrong, and is not marked as an erratum"


def _is_right(printed: str, means: str | None, value: Any, rounded: bool) -> bool:
    if means is None:
        try:
            return matches(printed, value, rounded)
        except InputError as error:
            raise InputError(
                f"{error}; if that is what is printed, restate it in `means`"
            ) from None
    # `means` is ignored when the printed text can be read as it stands, and says something else.
    if not _contradicts(printed, means, value):
        return matches(means, value, rounded)
    if matches(printed, value, rounded):
        raise InputError("the printed value is right, but `means` says something else")
    return False


def _contradicts(printed: str, means: str, value: Any) -> bool:
    with suppress(InputError):
        if isinstance(value, bool):
            return read_truth(printed) != read_truth(means)
        if isinstance(value, Number | Real):
            return read_number(printed).number != read_number(means).number
        if isinstance(value, Condition):
            return read_condition(printed, value.name) != read_condition(means, value.name)
    return False


def _last_digit_only(text: str, value: Any) -> bool:
    """Whether the printed number is within ten units of its last place of the value."""
    if not isinstance(value, Number | Real):
        return True
    number, places = read_number(text)
    reach = Fraction(10) ** (1 - (places or 0))
    return bool(number - reach < value < number + reach)
