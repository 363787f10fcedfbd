"""What stands at each node and arc of a figure, as plain text and flags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple, TypeAlias

from plycheck.answers.tree.pruned import PrunedAnalysis
from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.uct.result import Record, UctNode, UctResult
from plycheck.render.glyphs import kind_of
from plycheck.render.outline import record_text
from plycheck.render.solution import ORDERS, asked_text
from plycheck.render.uct import formula_text
from plycheck.render.wording import address, counted, relation, value_text, weights_text
from plycheck.values.forms import Piecewise, Span
from plycheck_spec.errors import LimitError
from plycheck_spec.game import END, Belief, Noisy, Player, Value
from plycheck_spec.records import Records
from plycheck_spec.shape import Shape
from plycheck_spec.tree import Tree

Drawable: TypeAlias = Solution | UctResult | Tree | Records
Style: TypeAlias = Literal["plain", "strong", "small"]

MOST_NODES = 600
LONGEST_LABEL = 48
LONGEST_CAPTION = 120
MOST_PIECES = 6
ARROWS = {"up": "↗", "down": "↘", "same": "→"}
# What XML forbids, and what would reorder a line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    text: str
    style: Style


@dataclass
class Mark:
    """A node, with the arc that leads to it."""

    parent: int
    # A key of GLYPHS; or `leaf`, `record`, `finished`, or `untried` for a dangling edge.
    kind: str
    inside: list[Line] = field(default_factory=list)
    left: list[Line] = field(default_factory=list)
    right: list[Line] = field(default_factory=list)
    arc: list[Line] = field(default_factory=list)
    chosen: bool = False  # on the line of play, or of descent
    selected: bool = False
    unread: bool = False
    cut: bool = False  # the first unread node on its way down


@dataclass
class Figure:
    """`marks` are in preorder."""

    title: str
    marks: list[Mark]
    caption: list[Line] = field(default_factory=list)


def check_size(shape: Shape) -> None:
    if len(shape) > MOST_NODES:
        raise LimitError(f"a figure holds at most {MOST_NODES} nodes, not {len(shape):,}")


def figure(subject: Drawable, question: bool = False, *, windows: bool = True) -> Figure:
    """A bare tree, like a question, shows only what is given. `windows` adds each α and β."""
    if isinstance(subject, Solution):
        return _tree(subject.written) if question else _solution(subject, windows)
    if isinstance(subject, UctResult):
        return _records(subject.before) if question else _trial(subject)
    return _tree(subject) if isinstance(subject, Tree) else _records(subject)


def _line(text: str, style: Style = "plain", longest: int = LONGEST_LABEL) -> Line:
    text = UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
    return Line(text if len(text) <= longest else text[: longest - 1] + "…", style)


def _caption(sentences: Iterator[str]) -> list[Line]:
    return [_line(sentence, "small", LONGEST_CAPTION) for sentence in sentences]


def _tree(tree: Tree) -> Figure:
    check_size(tree)
    marks = [_given(tree, node) for node in range(len(tree))]
    for parent, weights in tree.arcs.items():
        for child, weight in zip(tree.children(parent), weights_text(weights), strict=True):
            marks[child].arc.append(_line(tree.arc_names.get(child, weight), "small"))
    return Figure(f"A game tree of {counted(len(tree), 'node')}", marks)


def _given(tree: Tree, node: int) -> Mark:
    turn, value, name = tree.turns[node], tree.values[node], tree.names.get(node)
    mark = Mark(tree.parents[node], kind_of(turn))
    if turn is END:
        mark.inside.append(_line(value_text(value)))
    elif value is not None:
        mark.right.append(_line(f"eval {value_text(value)}", "small"))
    if isinstance(turn, Player):
        mark.inside.append(_line(f"P{turn.index + 1}", "small"))
    elif isinstance(turn, Belief | Noisy):
        mark.right.append(_line(f"{mark.kind} {value_text(turn.p)}", "small"))
    if name:
        fits = len(name) == 1 and not mark.inside and mark.kind != "noisy"
        (mark.inside if fits else mark.left).append(_line(name))
    if node in tree.actions:
        mark.arc.append(_line(tree.actions[node], "small"))
    return mark


def _solution(solution: Solution, windows: bool) -> Figure:
    tree, search = solution.tree, solution.search
    check_size(tree)
    marks = [_given(tree, node) for node in range(len(tree))]
    for node, mark in enumerate(marks):
        place = SolvedNode(solution, node)
        mark.unread = isinstance(search, PrunedAnalysis) and search.whole and place.reached is False
        mark.cut = mark.unread and not marks[mark.parent].unread
        if place.turn is not END and (value := place.value) is not None:
            mark.right[:0] = [_line(text, "strong") for text in value_lines(value)]
        for child, weight in zip(place.children, weights_text(place.weights or ()), strict=False):
            name = tree.arc_names.get(child.node)
            marks[child.node].arc.append(_line(f"{name} = {weight}" if name else weight, "small"))
    for node in solution.line_nodes[1:]:
        marks[node].chosen = True
    windows = windows and bool(solution.pruning and solution.working)
    for step in (solution.steps or ()) if windows else ():
        if step[0] == "open":
            window = f"α = {value_text(step[2])}", f"β = {value_text(step[3])}"
            marks[step[1]].left += [_line(end, "small") for end in window]
    worth = "" if solution.value is None else f" with the value {value_text(solution.value)}"
    title = _line(f"A solved game tree{worth}", longest=LONGEST_CAPTION).text
    return Figure(title, marks, _caption(_about(solution, windows)))


def value_lines(value: Value) -> list[str]:
    """A bound shows as a bound, and a value that depends on the unknown takes a line a case."""
    if not isinstance(value, Piecewise):
        return [relation(value) if isinstance(value, Span) else value_text(value)]
    cases = [f"{value_lines(part)[0]} if {signs(at.text(value.name))}" for at, part in value.pieces]
    return cases if len(cases) <= MOST_PIECES else [*cases[: MOST_PIECES - 1], "…"]


def signs(condition: object) -> str:
    return str(condition).replace("<=", "≤").replace(">=", "≥")


def _about(solution: Solution, windows: bool) -> Iterator[str]:
    question, pruning = solution.question, solution.pruning
    if asked := asked_text(solution):
        yield f"When {asked}: {signs(solution.condition)}."
    if solution.can_prune is not None:
        yield f"These leaves cut all that can be cut{'' if solution.can_prune else ': not enough'}."
    if pruning:
        rule = "strictly" if pruning.strict else "on equality"
        yield f"Alpha-beta, {ORDERS[question.order]}, cutting {rule}."
        if (pruning.low, pruning.high) != (-inf, inf):
            yield f"Unread leaves lie in {value_text(pruning.low)}..{value_text(pruning.high)}."
    if windows:
        yield "α and β are as each node is entered."


def _records(records: Records) -> Figure:
    check_size(records)
    marks = [_record(records, node) for node in range(len(records))]
    return Figure(f"A search tree of {counted(len(records), 'record')}", _dangling(records, marks))


def _record(records: Records, node: int) -> Mark:
    finished = not records.untried[node] and records.ends[node] == node + 1
    return Mark(
        records.parents[node],
        "finished" if finished else "record",
        inside=[_line(record_text(records, node), "strong")],
        left=[_line(records.names[node])] if node in records.names else [],
    )


def _dangling(records: Records, marks: list[Mark]) -> list[Mark]:
    """The marks with an edge for each untried move, after the moves that were tried."""
    if sum(records.untried) > 2 * MOST_NODES:
        raise LimitError(f"a figure holds at most {2 * MOST_NODES:,} untried moves")
    whole: list[Mark] = []
    numbers, waiting = {-1: -1}, []
    for node, mark in enumerate(marks):
        numbers[node], mark.parent = len(whole), numbers[mark.parent]
        whole.append(mark)
        waiting.append(node)
        while waiting and records.ends[waiting[-1]] == node + 1:
            done = waiting.pop()
            whole += [Mark(numbers[done], "untried") for _ in range(records.untried[done])]
    return whole


def _trial(trial: UctResult) -> Figure:
    records = trial.after
    check_size(records)
    marks = [_scored(row) for row in trial.nodes]
    for node in trial.on_path.union(trial.descent) - {0}:
        marks[node].chosen = True
    marks[trial.descent[-1]].selected = True
    verb = "rolls out from" if trial.marked else "selects"
    outcome = f"{verb} {address(records, trial.descent[-1])}"
    title = _line(f"A search tree in which UCT {outcome}", longest=LONGEST_CAPTION).text
    return Figure(title, _dangling(records, marks), _caption(_legend(trial)))


def _scored(row: UctNode) -> Mark:
    trial, origin = row.trial, row.trial.origins[row.node]
    mark = _record(trial.after, row.node)
    if origin is None:
        mark.inside = [_line(f"new {record_text(trial.after, row.node)}", "strong")]
    elif row.reason == "path":
        change = f"{record_text(trial.before, origin)} → {record_text(trial.after, row.node)}"
        mark.inside = [_line(change, "strong")]
    before, after = score_label(trial, row.before), score_label(trial, row.after)
    if before and after and (row.change != "same" or row.reason == "path"):
        mark.inside.append(_line(f"{before} {ARROWS[row.change or '']} {after}", "small"))
    elif before or after:
        mark.inside.append(_line(before or after, "small"))
    return mark


def score_label(trial: UctResult, record: Record | None) -> str:
    if record is None or record.ucb is None:
        return ""
    return "+∞" if record.ucb.infinite else record.ucb.label(trial.digits)


def _legend(trial: UctResult) -> Iterator[str]:
    yield f"Under each record, its score: {formula_text(trial.formula)}."
    if trial.iterations:
        yield f"Before → after {counted(len(trial.iterations), 'iteration')}."
