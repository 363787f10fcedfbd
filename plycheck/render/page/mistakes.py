"""The working under each slip of the catalogue, and where it parts from the right one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.solve import solve
from plycheck.answers.uct.result import UctResult
from plycheck.render.page.model import Step, Voice, Walk
from plycheck.render.page.tree_walk import tree_walk
from plycheck.render.page.uct_walk import uct_walk
from plycheck.slips import CATALOGUE, Slip, uct_with
from plycheck.slips.slip import DEAD_ENDS

# What someone would write on the tree, as against what only shows how far they have come.
WRITTEN = ("value", "alpha", "beta", "record", "score", "change")


class Mistake(NamedTuple):
    slip: Slip
    walk: Walk
    # The first step that is not the right one, and the sentence that should stand there.
    parts: int
    instead: str


def walk(result: Solution | UctResult, voice: Voice = "right") -> Walk:
    return tree_walk(result, voice) if isinstance(result, Solution) else uct_walk(result, voice)


def mistakes(result: Solution | UctResult, right: Walk) -> Iterator[Mistake]:
    """The slips that are made on paper and that change something here. Conventions come last."""
    walks = cache(walk)
    for slip in sorted(CATALOGUE.values(), key=lambda slip: bool(slip.convention)):
        voice: Voice = "plain" if slip.step else "slipped"
        try:
            if not slip.by_hand or (slipped := _made(slip, result)) is None:
                continue
            found, base = walk(slipped, voice), _counterpart(slip, result)
        except DEAD_ENDS:
            continue
        told = right if base is result else walks(base)
        # Only workings that are worded alike can be compared.
        alike = walks(base, voice) if slip.step else told
        if _outcome(found) != _outcome(alike):
            yield _set_beside(slip, found, _matching(found, told), _matching(found, alike))


def _set_beside(slip: Slip, found: Walk, told: list[Step], alike: list[Step]) -> Mistake:
    # Another convention may word a step otherwise, and still do the same.
    read = attrgetter("node", "set") if slip.convention else attrgetter("say")
    parts = _parting(list(map(read, found.steps)), list(map(read, alike)))
    # Up to there the slip has played no part, so the fuller sentences are true of it too.
    for n in range(1, parts) if slip.step else ():
        found.steps[n] = replace(found.steps[n], say=told[n].say, set=told[n].set)
    _flag(found.steps, told + alike, parts)
    return Mistake(slip, found, parts, told[parts].say)


def _made(slip: Slip, result: Solution | UctResult) -> Solution | UctResult | None:
    if isinstance(result, Solution):
        return slip.solve(result.written, result.question)
    return uct_with([slip], result.before, result.question)


def _counterpart(slip: Slip, result: Solution | UctResult) -> Solution | UctResult:
    """A slip that takes up another search and then errs in it is set beside that search."""
    if slip.step and slip.rules and isinstance(result, Solution):
        return solve(result.written, replace(result.question, **slip.rules(result.question)))
    return result


def _matching(slipped: Walk, right: Walk) -> list[Step]:
    """The right steps, less those for a missing weight that the slip has no use for."""
    unused = [
        [blank] for blank in right.answers.keys() - slipped.answers.keys() if blank[1] == "weight"
    ]
    return [step for step in right.steps if step.settles[:1] not in unused]


def _outcome(one: Walk) -> object:
    cells = (cell for step in one.steps for cell in step.set)
    return one.upshot, {(node, slot): text for node, slot, text in cells if slot in WRITTEN}


def _parting(ours: list[object], theirs: list[object]) -> int:
    """Step 0 only sets the question."""
    last = min(len(ours), len(theirs)) - 1
    differing = (n for n in range(1, last) if ours[n] != theirs[n])
    return next(differing, last)


def _flag(steps: list[Step], right: list[Step], parts: int) -> None:
    """Mark each node for as long as it shows something that it never does in the right working."""
    seen = {cell for step in right for cell in step.set}
    strays: dict[int, set[str]] = defaultdict(set)
    for step in steps[parts:]:
        before = {node: bool(strays[node]) for node, _, _ in step.set}
        for node, slot, text in step.set:
            strays[node].discard(slot)
            if (node, slot, text) not in seen and slot in (*WRITTEN, "state", "edge") and text:
                strays[node].add(slot)
        changed = [node for node, was in before.items() if was != bool(strays[node])]
        step.set = [*step.set, *((node, "off", "≠" * bool(strays[node])) for node in changed)]
