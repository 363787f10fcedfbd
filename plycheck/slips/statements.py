"""What a student says of an exercise: which cell each item is about, and what is written in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, cast

from plycheck.answers.answer import Answer
from plycheck.answers.tree.players import ZERO_SUM
from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck.answers.worksheet import Cell, Slot
from plycheck.arguments import check_type
from plycheck.kinds import preference
from plycheck.slips.nodes import child_named, listed_nodes, node_named, pruned_named
from plycheck.values import typed
from plycheck.values.forms import unknowns_of
from plycheck.values.intervals import Condition, names_in
from plycheck.values.numbers import plain_typography, quote
from plycheck.values.withheld import WITHHELD
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, Value
from plycheck_spec.limits import bounded
from plycheck_spec.shape import Path, Shape

# The answer to what was asked, or `NAME=WHAT` items: in one text, in several, or as a mapping.
Items: TypeAlias = Any

# By command, the names of the whole tree's cells, and the words that may follow a node and a dot.
WHOLE_NAMES: dict[str, dict[str, Slot]] = {
    "solve": {
        "move": "move",
        "best": "best_moves",
        "line": "line",
        "pruned": "pruned",
        "condition": "condition",
        "optimum": "optimum",
        "optimal_value": "optimal_value",
        "can_prune": "can_prune",
    },
    "uct": {"condition": "condition", "selected": "selected", "play": "play"},
}
SLOT_NAMES: dict[str, dict[str, Slot]] = {
    "solve": {
        "value": "value",
        "alpha": "alpha",
        "α": "alpha",
        "beta": "beta",
        "β": "beta",
        "cut": "cut",
    },
    "uct": {"before": "score_before", "record": "record", "score": "score", "change": "change"},
}
# What the JSON calls a slot, where that is not the slot's own name.
WHAT = {"weight": "value", "score": "label", "score_before": "label", "change": "direction"}
# The cells that only an option asks for, and how a refusal ends without that option.
ASKED_BY: dict[Slot, str] = {
    "condition": "condition; see --chooses, --can-prune and --selects",
    "can_prune": "condition; see --chooses and --can-prune",
    "optimum": "optimum; see --optimise",
    "optimal_value": "optimum; see --optimise",
}
SEPARATORS = " ,;\t\r\n"
DASHES = ("-", "--", "none", "pruned", "cut")
DIRECTIONS = {"↑": "up", "↗": "up", "↓": "down", "↘": "down", "→": "same", "unchanged": "same"}
DIRECTIONS |= {word: word for word in ("up", "down", "same", "new")}
DIRECTIONS |= {"goes up": "up", "goes down": "down", "stays the same": "same", "no change": "same"}

# A name and the sign after it. `C=<=4` gives C a bound, but `=<`, `=>` and `==` are comparisons.
_ITEM = re.compile(
    r"""(?:^|(?<=[\s,;]))((?:"[^"]++"|\[[0-9.]++\]|[\w.'])++)\s*+"""
    r"(?:(=)(?![<>=](?!=))|(?=[<>≤≥⩽⩾≈]|=[<>]|in\s))"
)
# An operator or a word at the end of a text, which shows that its expression goes on.
_UNFINISHED = re.compile(r"(?:[-+*/×·<>=≤≥≈(]|\b(?:if|and|or|in))\s*+$")


class Statement(NamedTuple):
    """What was written in one cell, and its `value` as `Worksheet.accepts` takes it."""

    cell: Cell
    value: Value
    text: str
    # The node or the unknown, as the student called it.
    node: str | None = None

    @property
    def what(self) -> str:
        return WHAT.get(self.cell.slot, self.cell.slot)


def read_items(answer: Answer, given: Items | None) -> Iterator[Statement]:
    if given is None:
        return
    if isinstance(given, Mapping):
        yield from (read_named(answer, str(name), said) for name, said in given.items())
    elif isinstance(given, str):
        yield from _read_text(answer, given.strip())
    elif isinstance(given, Sequence) and given and all(_is_item(one) for one in given):
        yield from (statement for text in given for statement in _read_text(answer, text.strip()))
    else:
        yield read_cell(answer, asked_cell(answer), given, named=False)


def _is_item(text: object) -> bool:
    return isinstance(text, str) and bool(_ITEM.match(text.strip()))


def asked_cell(answer: Answer) -> Cell:
    """The cell that an answer with no name is about."""
    if isinstance(answer, UctResult):
        return Cell(None, "selected" if answer.asked is None else "condition")
    cells = (Cell(None, "can_prune"), Cell(None, "condition"), Cell(None, "optimum"))
    return next((cell for cell in cells if answer.worksheet[cell] is not None), Cell((), "value"))


def _read_text(answer: Answer, text: str) -> Iterator[Statement]:
    """Each item starts at a name and a sign, so what follows may hold commas and spaces."""
    starts: list[re.Match[str]] = []
    for match in _ITEM.finditer(text):
        before = text[starts[-1].end() if starts else 0 : match.start()]
        if _starts_item(answer, match, before):
            starts.append(match)
    first, *ends = [*(match.start() for match in starts), len(text)]
    asked, head = asked_cell(answer), text[:first].strip(SEPARATORS)
    if ":" in head or ("=" in head and asked.slot == "selected"):
        raise InputError(f"cannot read {quote(head)}; write NODE=..., as in 2.1=1.68")
    if head or not starts:
        yield read_cell(answer, asked, head, named=False)
    for match, end in zip(starts, ends, strict=True):
        said = text[match.end() : end].strip(SEPARATORS)
        if asked.slot in ("condition", "optimum"):
            yield from _beside_condition(answer, match[1], said)
        else:
            yield read_named(answer, match[1], said)


def _starts_item(answer: Answer, match: re.Match[str], before: str) -> bool:
    """Does this name and sign start an item? `before` is the text since the last item's sign."""
    name, rest = match[1], match.string[match.end() :]
    unknowns = names_in(_unknown(answer).lower())
    if answer.command == "uct" and match[2] and name in answer.shape.names.values():
        return True  # the score of a node that is named C
    if _UNFINISHED.search(before[-20:]) and plain_typography(before).strip() not in DASHES:
        return False
    if name.lower().lstrip("0123456789.") in unknowns:
        return False
    if unknowns and name[0].isdigit() and (not match[2] or rest.strip().lower() in unknowns):
        return False  # `2 <= Y` is a condition
    with suppress(InputError):
        cell_named(answer, name)
        return True
    # `5.9 = 59/10` and `v = 3` are values. Any other name is refused as no node's.
    return bool(match[2]) and (answer.command == "uct" or not re.fullmatch(r"[0-9.]+|v", name))


def _unknown(answer: Answer) -> str:
    if isinstance(answer, Solution):
        return answer.search.name
    return "" if cast(UctResult, answer).asked is None else "C"


def _beside_condition(answer: Answer, name: str, said: str) -> list[Statement]:
    """An item, and the condition if one follows it, as in `X=0.3 Y<4`."""
    with suppress(InputError):
        if not _is_equation((item := read_named(answer, name, said)).value):
            return [item]
    readings = []
    for gap in list(re.finditer(r"[,;]?\s++|[,;]", said))[:20]:
        with suppress(InputError):
            item = read_named(answer, name, said[: gap.start()])
            readings.append([item, read_cell(answer, asked_cell(answer), said[gap.end() :])])
    # A bare comma may be a decimal mark, so a wider gap is the likelier place.
    readings = [one for one in readings if f"{one[0].text},{one[1].text}" != said] or readings
    return readings[0] if len(readings) == 1 else [read_named(answer, name, said)]


def _is_equation(said: Value) -> bool:
    """`2 Y=1` can be read as a value and its restatement, but only one side has the unknown."""
    sides = (said, *said.restatements) if isinstance(said, typed.Typed) else ()
    return len({bool(unknowns_of(side.value)) for side in sides}) > 1


def cell_named(answer: Answer, name: str, said: str = "") -> Cell:
    """The cell that `B`, `D.alpha`, `X` or `move` names. In UCT, `said` tells the slot."""
    name = name.strip()
    try:
        return _at_node(answer, name, None, said)
    except InputError:
        node, _, word = name.rpartition(".")
        if node and (slot := SLOT_NAMES[answer.command].get(word.lower())):
            return _at_node(answer, node, slot, said)
        if slot := WHOLE_NAMES[answer.command].get(name.lower()):
            return Cell(None, slot)
        if name.lower() == "value" and answer.command == "solve":
            return _meant_by_value(cast(Solution, answer), said)
        _explain_unknown_name(answer, name)
        raise


def _meant_by_value(solution: Solution, said: str) -> Cell:
    """The root's value; but under --optimise, one without the unknown is the best value."""
    words = re.findall(r"[^\W\d]\w*", said.lower())
    if solution.optimum and solution.search.name.lower() not in words:
        return Cell(None, "optimal_value")
    return Cell((), "value")


def _explain_unknown_name(answer: Answer, name: str) -> None:
    """Raise a clearer error than "no such node", where there is one."""
    node, _, word = name.rpartition(".")
    if word.isalpha() and _is_node(answer.shape, node):
        words = ", ".join(filter(str.isascii, SLOT_NAMES[answer.command]))
        raise InputError(f"{node} has no {quote(word)}; after the dot, write one of {words}")
    if _is_node(answer.posed, name):
        raise InputError(f"{name} is below the depth limit, so it has nothing to mark")
    if name.lower() == "new" and answer.command == "uct":
        raise InputError("'new' needs exactly one new node; give its positions, such as 2.1")


def _is_node(shape: Shape, name: str) -> bool:
    with suppress(InputError):
        node_named(shape, name)
        return True
    return False


def insist_on_sheet(answer: Answer, cell: Cell) -> None:
    """Refuse a cell, given from Python, that this kind of answer does not have."""
    check_type("a cell", cell, Cell)
    slots = {*(WHOLE_NAMES if cell.path is None else SLOT_NAMES)[answer.command].values()}
    if cell.path is not None:
        check_type("a cell's path", cell.path, Sequence[int])
        if isinstance(answer, Solution) and cell.path and answer.at(cell.path[:-1]).weights:
            slots.add("weight")
    if cell.slot not in slots:
        raise InputError(f"{cell} cannot be marked; its slot must be one of {sorted(slots)}")


def _at_node(answer: Answer, name: str, slot: Slot | None, said: str) -> Cell:
    if isinstance(answer, UctResult):
        slot = slot or _uct_slot(said)
        # With no result there is only the given tree.
        slot = "score_before" if slot == "score" and not answer.iterations else slot
        return Cell(_uct_path(answer, name), slot)
    tree = cast(Solution, answer).tree
    if slot is None and name not in tree.names.values():
        for spelled in (str, str.casefold):
            for child, unknown in tree.arc_names.items():
                if spelled(unknown) == spelled(name):
                    return Cell(tree.path(child), "weight")
    return Cell(tree.path(node_named(tree, name)), slot or "value")


def _uct_slot(said: str) -> Slot:
    """`down` is a change, `1/3` a record, and `1.68` a score."""
    if said.strip().lower() in DIRECTIONS:
        return "change"
    return "record" if "/" in plain_typography(said) else "score"


def _uct_path(result: UctResult, name: str) -> Path:
    """A slip may grow a node that the right tree lacks, below any node of the given one."""
    after = result.after
    try:
        return after.path(node_named(after, name))
    except InputError:
        if name.lower() == "new" and result.origins.count(None) == 1:
            return after.path(result.origins.index(None))
        parent, _, position = name.rpartition(".")
        if result.iterations and re.fullmatch(r"[1-9][0-9]{0,8}", position):
            with suppress(InputError):
                node = node_named(after, parent or "root")
                if int(position) == len(after.children(node)) + 1:
                    return (*after.path(node), int(position) - 1)
        raise


def read_named(answer: Answer, name: str, said: Any) -> Statement:
    """What is said of the cell with this name."""
    return read_cell(answer, cell_named(answer, name, _text(said)), said)


def read_cell(answer: Answer, cell: Cell, said: Any, *, named: bool = True) -> Statement:
    """What is said of one cell. Raises InputError if it has no one reading, or cannot be marked."""
    if cell.path is None:
        return _of_whole_tree(answer, cell, said)
    text = _text(said).strip()
    if isinstance(answer, Solution):
        value, node = _of_tree_node(answer, cell, text), answer.tree.find(cell.path)
        name = answer.tree.arc_names.get(node) if cell.slot == "weight" else None
        return Statement(cell, value, text, name or answer.tree.address(node) if named else None)
    value = _of_uct_node(cast(UctResult, answer), cell, text)
    name = ".".join(str(position + 1) for position in cell.path)
    with suppress(InputError):
        name = answer.shape.address(answer.shape.find(cell.path))
    return Statement(cell, value, text, name)


def _text(said: object) -> str:
    if isinstance(said, tuple | list):
        return f"({'; '.join(map(_text, said))})"
    if isinstance(said, int | Fraction):
        bounded(said)  # Python cannot print a number that is far past the limit
    return str(said)


def _is_dash(text: str) -> bool:
    return plain_typography(text).lower() in DASHES


def _of_tree_node(solution: Solution, cell: Cell, text: str) -> Value:
    assert cell.path is not None
    if cell.slot == "weight":
        return typed.read_value(text, solution.search.name)
    if cell.slot == "cut" or _is_dash(text):
        _insist_pruned(solution, "a node that is never entered")
        return None if cell.slot != "cut" else _is_dash(text) or typed.read_truth(text)
    if cell.slot == "value":
        root = solution.value
        parts = len(root) if isinstance(root, tuple) else 0
        if re.match("[<>](?![=])", text):
            raise InputError(f"a bound includes its end, so write {text[0]}={text[1:]}")
        return typed.read_value(text, solution.search.name, parts)
    _insist_pruned(solution, "α or β")
    if solution.reads_all:
        raise InputError("a tree of players has no α or β; see --paranoid")
    if not solution.worksheet.has_windows:
        if solution.search.name:
            raise InputError("α and β depend on the unknown; set it with --given")
        raise InputError("α and β depend on the ranged leaves that are read; give those numbers")
    if (node := solution.at(cell.path)).turn is END:
        raise InputError(f"{node.address} is a leaf, which has no α or β of its own")
    return typed.read_value(text)


def _insist_pruned(solution: Solution, what: str) -> None:
    if solution.reads_all == "zero-sum":
        raise InputError(ZERO_SUM)
    if solution.question.prune is None:
        raise InputError(
            f"to mark {what}, you need a cut rule: add --prune equal or --prune strict"
        )
    if solution.pruned_nodes is None:
        raise InputError("what is pruned depends on the unknown; ask --prunes instead")


def _of_uct_node(result: UctResult, cell: Cell, text: str) -> Value:
    if cell.slot == "change" and not result.iterations:
        raise InputError("nothing goes up or down until a result is given: add --result")
    if _is_dash(text):
        return None
    if cell.slot == "record" and not cell.path and result.before.u[0] is WITHHELD:
        if not (visits := re.fullmatch(r"\? ?/ ?([0-9]{1,99})", plain_typography(text))):
            raise InputError("the root's utility is not given, so write its record as in ?/21")
        return WITHHELD, int(visits[1])
    if cell.slot == "record":
        return typed.read_record(text)
    if cell.slot == "change":
        if text.lower() not in DIRECTIONS:
            raise InputError(f"a score goes up, down or stays the same, not {quote(text)}")
        return DIRECTIONS[text.lower()]
    # No score of results from 0 to 1 is in the thousands, so 1,633 has a decimal comma.
    large = max(-result.low, result.high) >= 500
    try:
        return typed.read_value(text, thousands=large)
    except InputError:
        raise InputError(
            f"cannot read {quote(text)}; give a label (1.68), a record (1/3), or up, down or same"
        ) from None


def _of_whole_tree(answer: Answer, cell: Cell, said: Any) -> Statement:
    _insist_settled(answer, cell)
    shape = answer.posed if cell.slot == "selected" else answer.shape
    if cell.slot in ASKED_BY:
        text = _text(said).strip()
        return Statement(cell, _of_asked(answer, cell.slot, text), text)
    children = shape.children(0)
    match cell.slot:
        case "move" | "play":
            nodes = [children[child_named(shape, said)]]
        case "best_moves":
            nodes = [children[child_named(shape, one)] for one in listed_nodes(shape, said)]
        case "pruned":
            nodes = [pruned_named(shape, one) for one in listed_nodes(shape, said)]
        case _:
            nodes = [_end_of_line(answer, said)]
    nodes = sorted(set(nodes))
    paths = [shape.path(node) for node in nodes]
    several = cell.slot in ("best_moves", "pruned")
    text = ", ".join(map(shape.address, nodes)) or "none"
    return Statement(cell, paths if several else paths[0], text)


def _of_asked(answer: Answer, slot: Slot, text: str) -> Value:
    if slot == "can_prune":
        return typed.read_truth(text)
    if slot == "optimal_value":
        return typed.read_value(text)
    if slot == "optimum":
        best = answer.worksheet[Cell(None, slot)]
        return _of_optimum(best, "never" if _is_dash(text) else text)
    return typed.read_condition(text, _unknown(answer))


def _of_optimum(best: Condition, text: str) -> typed.Typed:
    """`7/12` is short for `p = 7/12`. Where many values tie for best, any one stands for all.

    That is settled here and not in `accepts`, or a slip with a level root would explain any number.
    """
    with suppress(InputError):
        if isinstance(typed.read_value(text).value, Fraction) and "=" not in text:
            text = f"{best.name} = {text}"
    said = typed.read_condition(text, best.name)
    parts = said.value.intervals
    is_best = len(parts) == 1 and parts[0].is_point and best.holds(parts[0].low)
    return typed.Typed(best) if is_best else said


def _end_of_line(answer: Answer, said: Any) -> int:
    """The last node of `A → B → E` or `A, B, 7`, or a node alone."""
    shape = answer.posed if answer.command == "uct" else answer.shape
    *names, last = _names_on_line(shape, said)
    nodes = [node_named(shape, name) for name in names]
    nodes.append(_next_on_line(shape, nodes[-1], last) if nodes else node_named(shape, last))
    for parent, child in pairwise(nodes):
        if shape.parents[child] != parent:
            raise InputError(f"{shape.address(child)} is no child of {shape.address(parent)}")
    if isinstance(answer, Solution) and preference(answer.tree.turns[nodes[-1]]):
        raise InputError(f"a line of play goes on past {shape.address(nodes[-1])}; give all of it")
    return nodes[-1]


def _names_on_line(shape: Shape, said: Any) -> Sequence[Any]:
    if not isinstance(said, str) or _is_node(shape, said):
        return [said]
    names = re.split(r"→|->", said)
    return names if len(names) > 1 else listed_nodes(shape, said) or names


def _next_on_line(shape: Shape, parent: int, name: str) -> int:
    """The child with this name; failing that, the node that is named or the leaf that holds it."""
    with suppress(InputError):
        if shape.parents[node := node_named(shape, name)] == parent:
            return node
    return pruned_named(shape, name.strip())


def _insist_settled(answer: Answer, cell: Cell) -> None:
    """Refuse to mark a cell of the whole tree that the question gives no value."""
    if isinstance(answer, Solution) and cell.slot == "pruned":
        _insist_pruned(answer, "pruned nodes")
    if answer.worksheet[cell] is not None:
        return
    if cell.slot in ASKED_BY:
        raise InputError(f"the question asks for no {ASKED_BY[cell.slot]}")
    if not isinstance(answer, Solution) or not preference(answer.tree.turns[0]):
        raise InputError("nobody chooses at the root, so there is no move to mark")
    raise InputError("the move depends on the unknown or on a range; ask --chooses instead")
