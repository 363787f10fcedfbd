"""One tree on the page: its switches, and a run for every way to set them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.solve import solve
from plycheck.answers.tree.transforms import has_leaves_of, is_minimax
from plycheck.answers.uct.result import UctResult
from plycheck.answers.uct.solve import uct
from plycheck.render.page.mistakes import Mistake, mistakes, walk
from plycheck.render.page.model import Json, Pool, Sheet, Walk, present
from plycheck.render.page.tree_sheet import tree_sheet, with_tied_moves
from plycheck.render.page.uct_sheet import uct_sheet, with_tied_plays
from plycheck.render.wording import listed, value_text
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.shape import Shape

MOST_NODES, MOST_PLIES, MOST_RESULTS = 400, 40, 12


class Switch(NamedTuple):
    label: str
    # By each position's name: its label, and the options that it sets.
    positions: dict[str, tuple[str, dict[str, Any]]]


SEARCH = Switch(
    "Search",
    {
        "full": ("Full", {"prune": None, "fail": None, "bounds": None, "prunes": None}),
        "equal": ("α-β, cut on ≥", {"prune": "equal"}),
        "strict": ("α-β, cut on >", {"prune": "strict"}),
    },
)
CREDIT = Switch(
    "Records count wins for",
    {"root": ("Root player", {"credit": "root"}), "parent": ("Who moved", {"credit": "parent"})},
)
RESULTS = {"win": ("Win", {"result": "win"}), "loss": ("Loss", {"result": "loss"})}


def check_size(shape: Shape) -> None:
    """Every variant of every step is in the page, and nobody steps through more than this."""
    advice = "`plycheck solve --steps` and `plycheck uct --steps` take any size"
    if len(shape) > MOST_NODES:
        raise LimitError(f"the page holds at most {MOST_NODES} nodes, not {len(shape):,}; {advice}")
    if max(shape.depths) > MOST_PLIES:
        raise LimitError(f"the page holds a tree of at most {MOST_PLIES} plies; {advice}")


def switches(result: Solution | UctResult) -> list[Switch]:
    if isinstance(result, UctResult):
        results = [value_text(iteration.result) for iteration in result.iterations]
        given = {"given": (listed(results, most=4) or "Not known", dict[str, Any]())}
        others = given if setting(result)[0] == "given" else {}
        return [Switch("Rollout", others | RESULTS), CREDIT]
    tree, question = result.tree, result.question
    prunable = is_minimax(tree) and len(tree) > 1 and not has_leaves_of(tree, tuple)
    return [SEARCH] if (prunable or question.prune) and not question.can_prune else []


def setting(result: Solution | UctResult) -> list[str]:
    """How the switches stand for this very result."""
    if isinstance(result, Solution):
        return [result.question.prune or "full"] * len(switches(result))
    results = [iteration.result for iteration in result.iterations]
    word = "win" if results == [result.high] else "loss" if results == [result.low] else "given"
    return [word, result.credit or "parent"]


def view(result: Solution | UctResult, pool: Pool, title: str | None = None) -> Json:
    check_size(result.tree if isinstance(result, Solution) else result.before)
    opening, found = setting(result), switches(result)
    if isinstance(result, UctResult):
        if len(result.iterations) > MOST_RESULTS:
            raise LimitError(f"the page steps through at most {MOST_RESULTS} iterations")
        # With no result there would be only one phase to see.
        opening[0] = opening[0] if result.iterations else "win"
    return present(
        title=title,
        switches=[
            {"label": label, "options": [[name, text] for name, (text, _) in positions.items()]}
            for label, positions in found
        ],
        setting=opening,
        runs=dict(_runs(result, found, pool)),
    )


def _runs(
    result: Solution | UctResult, found: list[Switch], pool: Pool
) -> Iterator[tuple[str, Json]]:
    for names in product(*(switch.positions for switch in found)):
        options: dict[str, Any] = {}
        for switch, name in zip(found, names, strict=True):
            options |= switch.positions[name][1]
        try:
            variant = _variant(result, options)
        except InputError as error:
            cause = str(error).partition(";")[0]
            run = {"refused": f"There is no answer under this rule: {cause}."}
        else:
            run = _run(variant, pool)
        yield " ".join(names), pool.add(run)


def _variant(result: Solution | UctResult, options: dict[str, Any]) -> Solution | UctResult:
    if isinstance(result, Solution):
        return solve(result.written, replace(result.question, **options))
    return uct(result.before, replace(result.question, **options))


def _run(result: Solution | UctResult, pool: Pool) -> Json:
    right = walk(result)
    if isinstance(result, Solution):
        answers = with_tied_moves(result, right.answers)
        sheet = tree_sheet(result, answers)
    else:
        answers, sheet = with_tied_plays(result, right.answers), uct_sheet(result)
    slips = [_slip(mistake, sheet, right, pool) for mistake in mistakes(result, right)]
    sheet_json = _sheet(sheet, replace(right, answers=answers), pool)
    return _working(right, pool) | {"sheet": pool.add(sheet_json), "slips": slips}


def _working(one: Walk, pool: Pool) -> Json:
    steps = [
        present(say=s.say, node=s.node, set=s.set, phase=s.phase, figure=pool.add(s.figure))
        for s in one.steps
    ]
    table = one.table and one.table | {"rows": list(map(pool.add, one.table["rows"]))}
    return present(
        steps=list(map(pool.add, steps)),
        summary=pool.add(one.summary),
        upshot=one.upshot,
        table=pool.add(table),
    )


def _slip(mistake: Mistake, sheet: Sheet, right: Walk, pool: Pool) -> Json:
    """Of a slip's answers, only those that differ are kept."""
    slip, slipped = mistake.slip, mistake.walk
    pool.slips[slip.name] = present(
        title=slip.title, explanation=slip.explanation, convention=bool(slip.convention) or None
    )
    answers = {
        index: slipped.answers.get(ask.blank)
        for index, ask in enumerate(sheet.asks)
        if slipped.answers.get(ask.blank) != right.answers.get(ask.blank)
    }
    parting = {"parts": mistake.parts, "instead": pool.add(mistake.instead)}
    return _working(slipped, pool) | parting | {"name": slip.name, "answers": pool.add(answers)}


def _sheet(sheet: Sheet, right: Walk, pool: Pool) -> Json:
    settled = {
        blank: index
        for index, step in reversed(list(enumerate(right.steps)))
        for blank in step.settles
    }
    questions = []
    for ask in sheet.asks:
        node, step = ask.blank[0], settled.get(ask.blank)
        fields = vars(ask) | {"blank": None, "node": node if node >= 0 else None, "step": step}
        question = present(**fields) | {"answer": right.answers.get(ask.blank)}
        questions.append(pool.add(question))
    figure = pool.add(sheet.figure)
    return present(
        task=sheet.task,
        figure=figure,
        set=sheet.set,
        questions=questions,
        thousands=sheet.thousands,
    )
