"""What stands at each node and arc of a figure, as plain text and flags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from plycheck.answers.answer import Answer
from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.transforms import search_order
from plycheck.answers.uct.result import UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.answers.worksheet import Slot
from plycheck.kinds import kind_of
from plycheck.render.narration import formula_text
from plycheck.render.solution import ORDERS, asked_text
from plycheck.render.uct import reached_text
from plycheck.render.wording import (
    address,
    counted,
    known_text,
    optimum_text,
    reads_all_text,
    record_text,
    record_value,
    value_text,
    weights_text,
)
from plycheck.values.forms import Piecewise
from plycheck_spec.errors import LimitError
from plycheck_spec.game import END, Value
from plycheck_spec.records import Records
from plycheck_spec.shape import Shape
from plycheck_spec.tree import Tree

if TYPE_CHECKING:
    from plycheck.answers.tree.worksheet import TreeWorksheet

Drawable: TypeAlias = Answer | Shape
Style: TypeAlias = Literal["plain", "strong", "small"]

MOST_NODES = 600
LONGEST_LABEL = 48
LONGEST_CAPTION = 120
MOST_PIECES = 6
EDGES: dict[Slot, str] = {"alpha": "α", "beta": "β"}
ARROWS = {"up": "↗", "down": "↘", "same": "→"}
# What XML forbids, and what would reorder a line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Label(NamedTuple):
    """One line of text."""

    text: str
    style: Style


@dataclass
class Symbol:
    """A node, with the arc that leads to it."""

    parent: int
    # A key of GLYPHS; or `leaf`, `record`, `finished`, or `untried` for a dangling edge.
    kind: str
    inside: list[Label] = field(default_factory=list)
    left: list[Label] = field(default_factory=list)
    right: list[Label] = field(default_factory=list)
    arc: list[Label] = field(default_factory=list)
    chosen: bool = False  # on the line of play, or of descent
    selected: bool = False
    unread: bool = False
    cut: bool = False  # the first unread node on its way down


@dataclass
class Figure:
    """`symbols` are in preorder."""

    title: str
    symbols: list[Symbol]
    caption: list[Label] = field(default_factory=list)


def check_size(shape: Shape) -> None:
    if len(shape) > MOST_NODES:
        raise LimitError(f"a figure holds at most {MOST_NODES} nodes, not {len(shape):,}")


def figure(subject: Drawable, question: bool = False, *, windows: bool = True) -> Figure:
    """A bare tree, like a question, shows only what is given. `windows` adds each α and β."""
    match subject:
        case Answer() if question:
            return figure(subject.posed)
        case Solution():
            return _solved_tree(subject, windows and subject.worksheet.has_windows)
        case UctResult():
            return _solved_records(subject)
        case Tree():
            return _tree(subject)
    assert isinstance(subject, Records)
    return _records(subject)


def _label(text: str, style: Style = "plain", longest: int = LONGEST_LABEL) -> Label:
    text = UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
    return Label(text if len(text) <= longest else text[: longest - 1] + "…", style)


def _caption(sentences: Iterator[str]) -> list[Label]:
    return [_label(sentence, "small", LONGEST_CAPTION) for sentence in sentences]


def _tree(tree: Tree) -> Figure:
    check_size(tree)
    symbols = [_given(tree, node) for node in range(len(tree))]
    for parent, weights in tree.arcs.items():
        for child, weight in zip(tree.children(parent), weights_text(weights), strict=True):
            symbols[child].arc.append(_label(tree.arc_names.get(child, weight), "small"))
    return Figure(f"A game tree of {counted(len(tree), 'node')}", symbols)


def _given(tree: Tree, node: int) -> Symbol:
    turn, value, name = tree.turns[node], tree.values[node], tree.names.get(node)
    kind = kind_of(turn)
    symbol = Symbol(tree.parents[node], kind.name)
    if turn is END:
        symbol.inside.append(_label(value_text(value)))
    elif value is not None:
        symbol.right.append(_label(f"eval {value_text(value)}", "small"))
    if letters := kind.letters(turn):
        symbol.inside.append(_label(letters, "small"))
    if (probability := kind.probability(turn)) is not None:
        symbol.right.append(_label(f"{kind.name} {value_text(probability)}", "small"))
    if name:
        # A glyph of two outlines, one inside the other, has no room for a letter.
        crowded = symbol.inside or (kind.glyph and kind.glyph.circle and kind.glyph.polygon)
        (symbol.left if crowded or len(name) > 1 else symbol.inside).append(_label(name))
    if node in tree.actions:
        symbol.arc.append(_label(tree.actions[node], "small"))
    return symbol


def _solved_tree(solution: Solution, windows: bool) -> Figure:
    tree = solution.tree
    check_size(tree)
    symbols = [_given(tree, node) for node in range(len(tree))]
    sheet = solution.worksheet
    for node, symbol in enumerate(symbols):
        symbol.unread = sheet[sheet.at(node, "cut")]
        symbol.cut = symbol.unread and not symbols[symbol.parent].unread
        if tree.turns[node] is not END:
            _write_cells(sheet, node, symbol, windows)
            _write_weights(sheet, node, symbols)
    for node in solution.line_nodes[1:]:
        symbols[node].chosen = True
    value = sheet[sheet.at(0, "value")]
    worth = "" if value is None else f" with the value {value_text(value)}"
    title = _label(f"A solved game tree{worth}", longest=LONGEST_CAPTION).text
    if _is_redrawn(solution):
        symbols = _in_search_order(tree, symbols)
    return Figure(title, symbols, _caption(_about(solution, windows)))


def _is_redrawn(solution: Solution) -> bool:
    """Right to left can be followed on the tree as it is written, but no other order can."""
    found = solution.question.order == "best" or bool(solution.earlier)
    return found and search_order(solution.tree) != list(range(len(solution.tree)))


def _in_search_order(tree: Tree, symbols: list[Symbol]) -> list[Symbol]:
    nodes = search_order(tree)
    new = {node: number for number, node in enumerate(nodes)} | {-1: -1}
    return [replace(symbols[node], parent=new[symbols[node].parent]) for node in nodes]


def _write_cells(sheet: "TreeWorksheet", node: int, symbol: Symbol, windows: bool) -> None:
    if (value := sheet.solution.learnt(node)) is not None:
        symbol.right[:0] = [_label(text, "strong") for text in value_lines(value)]
    for slot, letter in EDGES.items() if windows else ():
        if (edge := sheet[sheet.at(node, slot)]) is not None:
            symbol.left.append(_label(f"{letter} = {value_text(edge)}", "small"))


def _write_weights(sheet: "TreeWorksheet", parent: int, symbols: list[Symbol]) -> None:
    children = sheet.tree.children(parent)
    weights = [sheet[sheet.at(child, "weight")] for child in children]
    if weights[0] is not None:
        for child, weight in zip(children, weights_text(weights), strict=True):
            name = sheet.tree.arc_names.get(child)
            symbols[child].arc.append(_label(f"{name} = {weight}" if name else weight, "small"))


def value_lines(value: Value) -> list[str]:
    """A bound shows as a bound, and a value that depends on the unknown takes a line a case."""
    if not isinstance(value, Piecewise):
        return [known_text(value)]
    cases = [f"{value_lines(part)[0]} if {signs(at)}" for part, at in value.cases]
    return cases if len(cases) <= MOST_PIECES else [*cases[: MOST_PIECES - 1], "…"]


def signs(condition: object) -> str:
    """A condition with ≤ and ≥, for where it is read and not typed."""
    return str(condition).replace("<=", "≤").replace(">=", "≥")


def _about(solution: Solution, windows: bool) -> Iterator[str]:
    question, pruning = solution.question, solution.pruning
    if asked := asked_text(solution):
        yield f"When {asked}: {signs(solution.condition)}."
    if solution.optimum:
        best = optimum_text(solution.optimum, solution.question.optimise == "max")
        yield f"The optimum is {signs(best)}."
    yield from _about_tree(solution)
    if pruning:
        order = "in that order" if solution.earlier else ORDERS[question.order]
        rule = "strictly" if pruning.strict else "on equality"
        yield f"Alpha-beta, {order}, cutting {rule}."
        if (pruning.low, pruning.high) != (-inf, inf):
            yield f"Unread leaves lie in {value_text(pruning.low)}..{value_text(pruning.high)}."
        if solution.uses_ranges:
            yield "A node is skipped if its range shows that it cannot matter."
    if windows:
        yield "α and β are as each node is entered."


def _about_tree(solution: Solution) -> Iterator[str]:
    """How the tree that is drawn differs from the one that was written."""
    question = solution.question
    if solution.reads_all:
        yield f"Every leaf is read: {reads_all_text(solution.reads_all == 'zero-sum')}."
    elif solution.can_prune is not None or solution.is_best_case:
        enough = ": not enough" if solution.can_prune is False else ""
        yield f"These leaves cut all that can be cut{enough}."
    if question.paranoid:
        yield f"The utilities of {question.paranoid}, who is MAX; every other player is MIN."
    if solution.earlier:
        depth = counted(question.depth or 0, "ply", "plies")
        yield f"The last pass of deepening, to {depth}, ordered by the pass before it."
    if _is_redrawn(solution):
        yield "The children are drawn in the order of the search."


def _records(records: Records) -> Figure:
    check_size(records)
    symbols = [_record(records, node) for node in range(len(records))]
    return Figure(
        f"A search tree of {counted(len(records), 'record')}", _dangling(records, symbols)
    )


def _record(records: Records, node: int) -> Symbol:
    finished = not records.untried[node] and records.ends[node] == node + 1
    return Symbol(
        records.parents[node],
        "finished" if finished else "record",
        inside=[_label(record_text(records, node), "strong")],
        left=[_label(records.names[node])] if node in records.names else [],
    )


def _dangling(records: Records, symbols: list[Symbol]) -> list[Symbol]:
    """The symbols with an edge for each untried move, after the moves that were tried."""
    if sum(records.untried) > 2 * MOST_NODES:
        raise LimitError(f"a figure holds at most {2 * MOST_NODES:,} untried moves")
    whole: list[Symbol] = []
    numbers, waiting = {-1: -1}, []
    for node, symbol in enumerate(symbols):
        numbers[node], symbol.parent = len(whole), numbers[symbol.parent]
        whole.append(symbol)
        waiting.append(node)
        while waiting and records.ends[waiting[-1]] == node + 1:
            done = waiting.pop()
            whole += [Symbol(numbers[done], "untried") for _ in range(records.untried[done])]
    return whole


def _solved_records(result: UctResult) -> Figure:
    records, selected = result.shape, result.descent[-1]
    check_size(records)
    symbols = [_scored(result, node) for node in range(len(records))]
    for node in result.on_path.union(result.descent) - {0}:
        symbols[node].chosen = True
    symbols[selected].selected = True
    outcome = f"{'rolls out from' if result.marked else 'selects'} {address(records, selected)}"
    title = _label(f"A search tree in which UCT {outcome}", longest=LONGEST_CAPTION).text
    return Figure(title, _dangling(records, symbols), _caption(_legend(result)))


def _scored(result: UctResult, node: int) -> Symbol:
    """A record over its score. Either shows its old value too, where an iteration touched it."""
    sheet, on_path = result.worksheet, node in result.on_path
    old_record, record, old_score, score, change = (
        sheet[sheet.at(node, slot)]
        for slot in ("record_before", "record", "score_before", "score", "change")
    )
    symbol = _record(result.shape, node)
    if old_record is None:
        symbol.inside = [_label(f"new {record_value(record)}", "strong")]
    elif on_path:
        symbol.inside = [_label(f"{record_value(old_record)} → {record_value(record)}", "strong")]
    before, after = (_score_label(one, result.digits) for one in (old_score, score))
    if change in ARROWS and (change != "same" or on_path):
        symbol.inside.append(_label(f"{before} {ARROWS[change]} {after}", "small"))
    elif before or after:
        symbol.inside.append(_label(before or after, "small"))
    return symbol


def _score_label(score: Score | None, digits: int) -> str:
    if score is None:
        return ""
    return "+∞" if score.infinite else score.label(digits)


def _legend(result: UctResult) -> Iterator[str]:
    if result.asked is not None:
        yield f"When {reached_text(result)}: {signs(result.condition)}."
    yield f"Under each record, its score: {formula_text(result.formula)}."
    if result.iterations:
        yield f"Before → after {counted(len(result.iterations), 'iteration')}."
