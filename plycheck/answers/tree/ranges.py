"""Evaluations that are ranges. Each promises where its node's true value lies."""

from functools import partial

from plycheck.answers.tree.by_interval import Pieces, ValuesByInterval
from plycheck.answers.tree.leaves import range_evaluations, stand_in
from plycheck.answers.tree.rewrites import assigned
from plycheck.crosscheck import Only
from plycheck.formats.words import value_text
from plycheck.values.forms import settled
from plycheck.values.intervals import Condition, names_in
from plycheck.values.linear import Sample, moved, sweep_over
from plycheck_spec.errors import InputError
from plycheck_spec.tree import Range, Tree


def keeping_ranges(written: Tree, tree: Tree, only: Only, allowed: Condition) -> Condition:
    """The allowed values of the unknowns with which every subtree can keep its range.

    The whole written tree is checked, even where `tree` is cut off. Lower nodes come first.
    """
    if not (nodes := range_evaluations(written)):
        return allowed
    given = {name: tree.solved[name] for name in names_in(written.free) if name in tree.solved}
    whole = assigned(written, given) if given else written
    values, domain = ValuesByInterval(whole, only, allowed), allowed
    for node in reversed(nodes):
        breach = partial(_breach, values.at(node), whole.values[node], allowed.name)
        cases = list(sweep_over(domain, breach))
        if all(cause for _, cause in cases):
            raise _refusal(whole, node, cases[0][1], allowed.name)
        if any(cause for _, cause in cases):
            domain = Condition.union(allowed.name, (at for at, cause in cases if not cause))
    return domain


def _breach(pieces: Pieces, promised: Range, name: str, sample: Sample) -> str | None:
    """What the node is worth at the sample point, if that is outside its range."""
    low, high = moved(sample.locate(pieces), sample)
    if low > stand_in(promised, sample, "high"):
        return f"at least {settled(low, name)}"
    if high < stand_in(promised, sample, "low"):
        return f"at most {settled(high, name)}"
    return None


def _refusal(tree: Tree, node: int, worth: str | None, name: str) -> InputError:
    promise = f"node {tree.address(node)} has the evaluation {value_text(tree.values[node])}"
    if name:
        return InputError(f"{promise}, which it breaks for all the possible values of {name}")
    return InputError(f"{promise}, which must hold its true value, but it is worth {worth}")
