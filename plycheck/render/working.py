"""The working for a tree, as it would go on the board."""

from collections.abc import Iterator
from fractions import Fraction

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.render.narration import name, tree_working
from plycheck.render.wording import grouped, listed, value_text, weights_text
from plycheck.values.forms import Expression, Span
from plycheck_spec.game import END, MAX, MIN, Value
from plycheck_spec.tree import Tree

working_lines = tree_working


def missing_weights(tree: Tree) -> Iterator[str]:
    """Sum-to-one, at the first node where each unknown weight stands with no other unsettled."""
    settled: set[str] = set()
    for parent in dict.fromkeys(tree.parents[child] for child in tree.arc_names):
        names = [tree.arc_names.get(child) for child in tree.children(parent)]
        unsettled = {unknown for unknown in names if unknown} - settled
        if len(unsettled) == 1:
            settled |= unsettled
            [unknown] = unsettled
            texts = weights_text(tree.arcs[parent])
            others = [text for text, on in zip(texts, names, strict=True) if on != unknown]
            rest = f"1 - ({listed(others, sep=' + ')})" if others else "1"
            share = rest if names.count(unknown) == 1 else f"({rest})/{names.count(unknown)}"
            yield f"{unknown} = {share} = {texts[names.index(unknown)]}, as the weights sum to 1"


def bottom_up(tree: Tree) -> Iterator[int]:
    waiting: list[int] = []
    for node, turn in enumerate(tree.turns):
        if turn is not END:
            waiting.append(node)
        while waiting and tree.ends[waiting[-1]] == node + 1:
            yield waiting.pop()


def inequalities(solution: Solution) -> Iterator[str]:
    """The inequalities behind `--chooses`, each with the child at its worst and a rival at best."""
    question, tree = solution.question, solution.tree
    asked = question.may_choose if question.chooses is None else question.chooses
    if asked is None:
        return
    child = solution.at(asked)
    parent = SolvedNode(solution, tree.parents[child.node])
    if parent.turn in (MAX, MIN) and not isinstance(child.value, tuple):
        strictly, high = question.chooses is not None, parent.turn is MAX
        sign = ("≤<", "≥>")[high][strictly]
        for rival in parent.children:
            if rival != child:
                ours, theirs = _end(child.value, not high), _end(rival.value, high)
                test = f"{grouped(ours)} {sign} {grouped(theirs)}"
                test += _isolated(ours, sign, theirs)
                yield f"{name(child)} {sign} {name(rival)} needs {test}"
    yield f"So the answer is: {solution.condition}"


def _end(value: Value, high: bool) -> Value:
    return (value.high if high else value.low) if isinstance(value, Span) else value


def _isolated(left: Value, sign: str, right: Value) -> str:
    """The step that moves the constant across, where one side is a + bY and the other a number."""
    if isinstance(right, Expression):
        left, sign, right = right, sign.translate(str.maketrans("<>≤≥", "><≥≤")), left
    if not (isinstance(left, Expression) and left.constant and isinstance(right, Fraction)):
        return ""
    term = Expression(Fraction(0), left.slope, left.name)
    return f", that is {value_text(term)} {sign} {value_text(right - left.constant)}"
