"""Which analysis a question needs, and the condition on the unknown that it asks for."""

from typing import TypeAlias

from plycheck.answers.tree.domain import allowed_values, without_bounds_order
from plycheck.answers.tree.full import FullAnalysis
from plycheck.answers.tree.pruned import PrunedAnalysis
from plycheck.answers.tree.question import Question
from plycheck.kinds import preference
from plycheck.values.intervals import Condition
from plycheck_spec.errors import InputError
from plycheck_spec.tree import Tree

Analysis: TypeAlias = FullAnalysis | PrunedAnalysis


def analyse(written: Tree, tree: Tree, question: Question) -> Analysis:
    pruning = question.pruning(tree)
    allowed = allowed_values(written, tree, pruning)
    if pruning is None:
        return FullAnalysis(tree, question.only, allowed)
    asked = None if question.prunes is None else tree.find(question.prunes)
    return PrunedAnalysis(tree, pruning, question.only, allowed.name, asked, allowed)


def asked_condition(analysis: Analysis, question: Question) -> Condition | None:
    """The answer to --prunes, --chooses or --may-choose, if one was asked."""
    if isinstance(analysis, PrunedAnalysis) and analysis.asked is not None:
        return without_bounds_order(analysis.pruned_when(analysis.asked), analysis.pruning)
    address = question.may_choose if question.chooses is None else question.chooses
    if address is None:
        return None
    tree = analysis.tree
    node = tree.find(address)
    if node == 0 or preference(tree.turns[tree.parents[node]]) is None:
        raise InputError(
            f"nobody chooses node {tree.address(node)}: name a child of a player's node"
        )
    full = analysis.without_cuts if isinstance(analysis, PrunedAnalysis) else analysis
    return full.chosen_when(node, strictly=question.chooses is not None)
