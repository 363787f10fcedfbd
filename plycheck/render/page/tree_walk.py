"""The search of a game tree, as steps on the board."""

from collections.abc import Iterator
from typing import Any

from plycheck.answers.tree.pruned import PrunedAnalysis
from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.render.figure import signs, value_lines
from plycheck.render.narration import equation, name, narrate
from plycheck.render.page.board import board
from plycheck.render.page.model import WHOLE, Cell, Step, Voice, Walk
from plycheck.render.page.plain import narrate_plainly, plain_equation
from plycheck.render.page.tree_board import arc, cards, givens
from plycheck.render.page.tree_sheet import answers, bound_signs, rules
from plycheck.render.solution import solution_fields
from plycheck.render.wording import listed, value_text, weights_text
from plycheck.render.working import bottom_up, inequalities, missing_weights
from plycheck.values.forms import Span, span
from plycheck_spec.tree import Tree

OUTCOME = ("Answer", "Value", "Move", "Pruned")


def tree_walk(solution: Solution, voice: Voice) -> Walk:
    # The page has a switch for what the note on the other cut rule would say.
    summary = [
        (head, signs(text).replace("   ", " "))
        for head, text in solution_fields(solution)
        if text and head != "Note" and (head in OUTCOME or voice == "right")
    ]
    upshot = "\n".join(f"{head}: {text}." for head, text in summary if head in OUTCOME)
    line = [(node, "edge", "line") for node in solution.line_nodes[1:]]
    steps = [
        Step(rules(solution), set=list(givens(solution, assumed=True))),
        *_weights(solution),
        *_search(solution, voice == "plain"),
        Step(
            upshot.replace("\n", " "),
            set=line,
            settles=[(WHOLE, "move"), (WHOLE, "condition"), (0, "value")],
        ),
    ]
    cells = [cell for step in steps for cell in step.set]
    drawn = cards(solution)
    for node, slot in dict.fromkeys(cell[:2] for cell in cells if cell[1].startswith("case")):
        drawn[node].rows.append([slot])
    steps[0].figure = board(drawn, cells, cuts=bool(solution.pruning))
    return Walk(steps, summary, upshot, answers(solution, bounds=voice == "right"))


def _weights(solution: Solution) -> Iterator[Step]:
    tree = solution.tree
    for sentence in missing_weights(tree):
        unknown = sentence.partition(" = ")[0]
        children = [child for child, called in tree.arc_names.items() if called == unknown]
        parent = tree.parents[children[0]]
        weights = tree.arcs[parent]
        weight = f"{unknown} = {weights_text(weights)[tree.positions[children[0]]]}"
        say = sentence if sum(weights) == 1 else f"{unknown} is left out, as if it were 0"
        cells = [(child, "arc", arc(solution, child, weight)) for child in children]
        yield Step(f"{say}.", parent, cells, settles=[(child, "weight") for child in children])


def _search(solution: Solution, plain: bool) -> Iterator[Step]:
    if solution.steps is not None:
        events: list[Any] = solution.steps
        sentences = narrate_plainly(solution) if plain else narrate(solution)
        for (event, node, *numbers), say in zip(events, sentences, strict=True):
            yield _step(SolvedNode(solution, node), Step(say, node), event, numbers, plain)
    elif isinstance(solution.search, PrunedAnalysis):
        yield from _cases(solution, solution.search)
    else:
        for node in bottom_up(solution.tree):
            place = SolvedNode(solution, node)
            cells = [(node, "state", "done"), *_value(node, value_lines(place.value))]
            say = plain_equation(place) if plain else equation(place)
            yield Step(signs(say) + ".", node, cells, settles=[(node, "value")])
    if working := "\n".join(inequalities(solution)):
        yield Step(signs(working) + ".", settles=[(WHOLE, "condition")])


def _value(node: int, lines: list[str]) -> list[Cell]:
    if len(lines) == 1:
        return [(node, "value", lines[0])]
    return [(node, f"case{n}" if n else "value", line) for n, line in enumerate(lines)]


def _step(place: SolvedNode, step: Step, event: str, numbers: list[Any], plain: bool) -> Step:
    node, tree = place.node, place.solution.tree
    slots: dict[str, str] = {}
    match event, numbers:
        case "leaf", _:
            slots = {"state": "done"}
        case "enter" | "open", window:
            slots = {"state": "open", **_window(window)}
            step.settles = [(node, "alpha"), (node, "beta")]
        case "update" | "narrow", [best, *window]:
            slots = {"value": value_text(best), **_window(window)}
        case "bracket", [floor, ceiling]:
            slots = {"value": value_lines(span(floor, ceiling))[0]}
        case "weigh", [weights]:
            for child, weight in zip(tree.moves(node), weights_text(weights), strict=True):
                step.set.append((child, "arc", arc(place.solution, child, weight)))
        case "cut", [first]:
            step.set = [cell for top in tree.moves(node)[first:] for cell in _cut(tree, top)]
            step.settles = [(top, "cut") for top in tree.moves(node)[first:]]
        case "leave", [value, _]:
            sign = bound_signs(place)[:1] if not plain and isinstance(place.value, Span) else ""
            slots = {"state": "done", "value": f"{sign} {value_text(value)}".lstrip()}
            step.settles = [(node, "value")]
    if event in ("leaf", "enter", "open"):
        step.settles.append((node, "cut"))
    step.set += [(node, slot, text) for slot, text in slots.items()]
    return step


def _window(ends: list[Any]) -> dict[str, str]:
    return dict(zip(("alpha", "beta"), map(value_text, ends), strict=False))


def _cut(tree: Tree, top: int, on: bool = True) -> list[Cell]:
    below = [(node, "state", "cut" * on) for node in range(top, tree.ends[top])]
    return [(top, "edge", "struck" * on), *below]


def _cases(solution: Solution, cuts: PrunedAnalysis) -> Iterator[Step]:
    """With an unknown there is a search for each interval. A step shows what one of them skips."""
    tree, undo = solution.tree, list[Cell]()
    for skipped, where in cuts.pruned_by_case().items():
        nodes = listed(skipped, lambda node: name(SolvedNode(solution, node))) or "nothing"
        case = f"Whatever {cuts.name} is" if str(where) == "always" else f"If {signs(where)}"
        case = case if cuts.name else "As far as the leaves are given"
        cells = undo + [cell for top in skipped for cell in _cut(tree, top)]
        undo = [cell for top in skipped for cell in _cut(tree, top, on=False)]
        yield Step(f"{case}, alpha-beta skips {nodes}.", set=cells)
    if solution.value is not None:
        cells = undo * (solution.pruned_nodes is None) + _value(0, value_lines(solution.value))
        yield Step(signs(f"root = {value_text(solution.value)}."), 0, cells)
