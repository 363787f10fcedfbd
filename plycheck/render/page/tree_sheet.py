"""What practice asks of a game tree, and the answers."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.tree.transforms import is_minimax
from plycheck.render.narration import equation, name
from plycheck.render.page.board import board
from plycheck.render.page.model import WHOLE, Ask, Blank, Json, Sheet, present
from plycheck.render.page.tree_board import cards, givens
from plycheck.render.solution import search_text
from plycheck.render.wording import address, value_text
from plycheck.values.forms import Expression, Span
from plycheck_spec.game import CHANCE, END, MAX, MIN, Belief, Noisy, Player, Value
from plycheck_spec.tree import Tree

NODE_RULES = {
    Player: "Each player maximises their own component.",
    Belief: "A belief[p] node maximises, but is believed to minimise with probability p. "
    "Each value is a pair (believed, actual), and a leaf x stands for (x, x).",
    Noisy: "A noisy[p] node minimises with probability p, and otherwise moves at random.",
}
ASKED = {
    "chooses": "is strictly best",
    "may_choose": "is best or ties",
    "prunes": "is never reached",
}


def rules(solution: Solution) -> str:
    """How the tree is to be searched. It tells no answer."""
    kinds = set(solution.tree.turns) - {END}
    search = "minimax" if is_minimax(solution.tree) else "full search"
    if CHANCE in kinds and kinds <= {MAX, MIN, CHANCE}:
        search = "expectiminimax" if MIN in kinds else "expectimax"
    text = ", ".join(filter(None, [None if solution.pruning else search, search_text(solution)]))
    text = f"{text[0].upper()}{text[1:]}."
    if solution.assumes_uniform:
        text += " A chance node with no weights is taken as uniform."
    types = set(map(type, kinds))
    return " ".join([text, *(rule for kind, rule in NODE_RULES.items() if kind in types)])


def bound_signs(place: SolvedNode) -> str:
    """The signs that are true of a value returned from outside its window."""
    opened: Any = place.solution.steps_by_node.get(place.node, [("",)])[0]
    if opened[0] != "open":
        return ""
    known, value = place.value, place.returned
    low, high = (known.low, known.high) if isinstance(known, Span) else (known, known)
    return "≤" * bool(high <= value <= opened[2]) + "≥" * bool(low >= value >= opened[3])


def _answer(value: Value, unknown: str | None = None, bound: str = "") -> Json:
    """A value in the form that numbers.js compares. None for one that nobody is asked to type."""
    if isinstance(value, tuple):
        parts = [_answer(part, unknown) for part in value]
        return {"tuple": parts} if all(parts) else None
    if isinstance(value, Expression):
        return {"linear": [str(value.constant), str(value.slope)], "name": value.name}
    if not isinstance(value, int | Fraction | float):
        return None
    if unknown:
        return {"linear": [str(value), "0"], "name": unknown}
    return present(number=str(value), bound=bound or None)


def answers(solution: Solution, *, bounds: bool) -> dict[Blank, Json]:
    tree = solution.tree
    found: dict[Blank, Json] = {
        (child, "weight"): _answer(tree.arcs[tree.parents[child]][tree.positions[child]])
        for child in tree.arc_names
    }
    unknown = None if solution.working else tree.free
    for node, turn in enumerate(tree.turns):
        place = SolvedNode(solution, node)
        if turn is not END:
            value = place.returned if solution.working else place.value
            found[node, "value"] = _answer(value, unknown, bound_signs(place) if bounds else "")
    events: list[Any] = solution.steps or []
    for event, node, *window in events:
        if event == "open":
            found[node, "alpha"], found[node, "beta"] = map(_answer, window)
    skipped = set(solution.pruned_nodes or ())
    found |= {(node, "cut"): node in skipped for node in range(1, len(tree))}
    if solution.condition is not None:
        condition = solution.condition
        found[WHOLE, "condition"] = {"condition": str(condition), "name": condition.name or "x"}
    if solution.move is not None:
        found[WHOLE, "move"] = [str(move) for move in solution.best_moves or [solution.move]]
    return found


def with_tied_moves(solution: Solution, found: dict[Blank, Json]) -> dict[Blank, Json]:
    """Alpha-beta keeps the first best move, but one that is truly as good is no mistake."""
    if solution.pruning and solution.move is not None:
        tied = solution.full.best_moves or [solution.move]
        return found | {(WHOLE, "move"): [str(move) for move in tied]}
    return found


def tree_sheet(solution: Solution, found: dict[Blank, Json]) -> Sheet:
    tree, cutting = solution.tree, bool(solution.pruning and solution.working)
    unknowns = {called: child for child, called in tree.arc_names.items()}
    asks = [Ask((child, "weight"), "text", f"The weight {x}") for x, child in unknowns.items()]
    asks += _in_order(SolvedNode(solution, 0), found, cutting)
    asks += _conclusions(solution, found)
    cells, drawn = list(givens(solution, assumed=False)), cards(solution)
    boxed = {ask.blank for ask in asks}
    for card in drawn:
        if card.glyph:
            card.rows = [row for row in card.rows if row == ["kind"] or (card.id, row[0]) in boxed]
            if not card.rows:
                card.rows = [["kind"]]
                cells.append((card.id, "kind", "not asked"))
            card.least = _box_width(solution) if (card.id, "value") in boxed else card.least
    figure = board(drawn, cells, boxes=True, cuts=cutting)
    large = any(_is_large(value) for value in tree.values)
    return Sheet(_task(solution, asks, cutting), figure, cells, asks, large)


def _box_width(solution: Solution) -> int:
    value = solution.value
    parts = len(value) if isinstance(value, tuple) else 1
    return 44 * parts + 76 * bool(solution.tree.free and not solution.working)


def _is_large(value: Value) -> bool:
    parts = value if isinstance(value, tuple) else (value,)
    return any(isinstance(part, int | Fraction) and not -1000 < part < 1000 for part in parts)


def _task(solution: Solution, asks: list[Ask], cutting: bool) -> str:
    if cutting:
        task = (
            "Write α and β as each node is entered, and the value that it returns. "
            "Tick each edge that is cut."
        )
    elif any(ask.slot for ask in asks):
        unknown = None if solution.working else solution.tree.free
        task = f"Write a value in each box{f', in terms of {unknown} if need be' * bool(unknown)}."
    else:
        task = "" if asks else "There is nothing to fill in for this tree."
    return f"{rules(solution)} {task}".rstrip()


def _in_order(place: SolvedNode, found: dict[Blank, Json], cutting: bool) -> Iterator[Ask]:
    """As the search meets them. Under alpha-beta a node that is never reached is asked too."""
    node, solution = place.node, place.solution
    called = address(solution.tree, node)
    if cutting and node:
        why = None if found[node, "cut"] else _why_read(place)
        yield Ask((node, "cut"), "cut", f"Cut the edge to {called}", why=why)
    if place.turn is END:
        return
    for slot, sign in (("alpha", "α"), ("beta", "β")) if cutting else ():
        why = _why_window(place, slot) if place.reached else None
        yield Ask((node, slot), "text", f"{sign} on entering {called}", slot, sign, why=why)
    for child in solution.tree.moves(node):
        yield from _in_order(SolvedNode(solution, child), found, cutting)
    if cutting or found.get((node, "value")):
        why = _why_value(place) if cutting and place.reached else None
        yield Ask((node, "value"), "text", f"The value of {called}", "value", "value", why=why)


def _state_before(place: SolvedNode) -> tuple[SolvedNode, Any]:
    """A node's parent, and the parent's latest step before it came to that node."""
    solution, tree = place.solution, place.solution.tree
    parent = tree.parents[place.node]
    events, rank = solution.steps_by_node[parent], tree.moves(parent).index(place.node)
    return SolvedNode(solution, parent), events[min(rank, len(events) - 1)]


def _why_read(place: SolvedNode) -> str | None:
    if not place.reached:
        return None
    parent, (event, _, *numbers) = _state_before(place)
    if event == "open":
        return f"{name(place)} is the first child of {name(parent)}, which is always searched."
    if event != "narrow":
        return f"{name(parent)} may still end inside its window, so {name(place)} is searched."
    value, alpha, beta = map(value_text, numbers)
    strict = bool(place.solution.pruning and place.solution.pruning.strict)
    test = f"{'≥>'[strict]} β = {beta}" if parent.turn is MAX else f"{'≤<'[strict]} α = {alpha}"
    return f"At {name(parent)} a cut needs v {test}, but v = {value}. So {name(place)} is searched."


def _why_window(place: SolvedNode, slot: str) -> str:
    opened: Any = place.solution.steps_by_node[place.node][0]
    sign, player, end = ("α", "MAX", opened[2]) if slot == "alpha" else ("β", "MIN", opened[3])
    answer = f"{name(place)} is entered with {sign} = {value_text(end)}"
    above = place.solution.tree.lineage(place.node)[:-1]
    if any(place.solution.tree.turns[node] not in (MAX, MIN) for node in above):
        return f"{answer}: a node that averages works out a new window for each child."
    if isinstance(end, float):
        return f"{answer}: on the path from the root, {player} is sure of nothing yet."
    return f"{answer}: the best that {player} is already sure of on the path from the root."


def _why_value(place: SolvedNode) -> str | None:
    """The sentence of a pruned search gives the value, but not the numbers that it came from."""
    if place.turn not in (MAX, MIN):
        return None
    solution, tree = place.solution, place.solution.tree
    children = [SolvedNode(solution, child) for child in tree.moves(place.node)]
    values = ", ".join(value_text(child.returned) for child in children if child.reached)
    kept = (
        f"the {'greatest' if place.turn is MAX else 'least'} of what its children gave ({values})"
    )
    if solution.pruning and solution.pruning.hard:
        kept += ", held within its window"
    return f"{name(place)} returns {value_text(place.returned)}: {kept}."


def _conclusions(solution: Solution, found: dict[Blank, Json]) -> Iterator[Ask]:
    tree = solution.tree
    for option, outcome in ASKED.items():
        if (asked := getattr(solution.question, option)) is not None:
            label = f"The condition under which {address(tree, tree.find(asked))} {outcome}"
            yield Ask((WHOLE, "condition"), "text", label)
    if (WHOLE, "move") in found:
        options = [
            (str(position), _move(tree, position, child))
            for position, child in enumerate(tree.children(0))
        ]
        yield Ask((WHOLE, "move"), "choice", "The move", options=options, why=_why_move(solution))


def _move(tree: Tree, position: int, child: int) -> str:
    return tree.actions.get(child) or tree.names.get(child) or f"child {position + 1}"


def _why_move(solution: Solution) -> str:
    best = name(solution.children[solution.move or 0])
    if solution.pruning:
        return f"The root's value comes from {best}. A later child's bound is no tie with it."
    return f"{equation(solution.root)}, so the move is {best}."
