"""One tree on the page: its switches, and for each way to set them a run, with its slips."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from plycheck.answers.answer import Answer
from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.solve import solve
from plycheck.answers.tree.transforms import has_leaves_of, is_minimax
from plycheck.answers.uct.result import UctResult
from plycheck.answers.uct.solve import uct
from plycheck.answers.worksheet import SUMMARIES, Cell
from plycheck.options import WITHOUT_PRUNING
from plycheck.render.page.playback import Mistake, Playback
from plycheck.render.page.pool import Json, Pool, present
from plycheck.render.page.practice import Practice
from plycheck.render.wording import listed, value_text
from plycheck.slips import CATALOGUE, replay
from plycheck.slips.slip import DEAD_ENDS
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
        "full": ("Full", dict(WITHOUT_PRUNING)),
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


def switches(result: Answer) -> list[Switch]:
    if isinstance(result, UctResult):
        results = [value_text(iteration.result) for iteration in result.iterations]
        given = {"given": (listed(results, most=4) or "Not known", dict[str, Any]())}
        others = given if setting(result)[0] == "given" else {}
        return [Switch("Rollout", others | RESULTS), CREDIT]
    assert isinstance(result, Solution)
    tree, question = result.tree, result.question
    prunable = is_minimax(tree) and len(tree) > 1 and not has_leaves_of(tree, tuple)
    return [SEARCH] if (prunable or question.prune) and not question.can_prune else []


def setting(result: Answer) -> list[str]:
    """How the switches stand for this very result."""
    if isinstance(result, Solution):
        return [result.question.prune or "full"] * len(switches(result))
    assert isinstance(result, UctResult)
    results = [iteration.result for iteration in result.iterations]
    word = "win" if results == [result.high] else "loss" if results == [result.low] else "given"
    return [word, result.credit or "parent"]


def view(result: Answer, pool: Pool, title: str | None = None) -> Json:
    check_size(result.posed)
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


def _runs(result: Answer, found: list[Switch], pool: Pool) -> Iterator[tuple[str, Json]]:
    given = setting(result)
    for names in product(*(switch.positions for switch in found)):
        options: dict[str, Any] = {}
        for switch, name in zip(found, names, strict=True):
            options |= switch.positions[name][1]
        # An answer whose credit rule is open is asked again, with the rule that its switch shows.
        same = list(names) == given and getattr(result, "credit", True)
        try:
            variant = result if same else _asked_again(result, options)
        except InputError as error:
            cause = str(error).partition(";")[0]
            data = {"refused": f"There is no answer under this rule: {cause}."}
        else:
            data = run(variant, pool)
        yield " ".join(names), pool.add(data)


def _asked_again(result: Answer, options: dict[str, Any]) -> Answer:
    if isinstance(result, Solution):
        return solve(result.written, replace(result.question, **options))
    assert isinstance(result, UctResult)
    return uct(result.before, replace(result.question, **options))


def run(answer: Answer, pool: Pool) -> Json:
    """All that the page shows of one answer: its working, its practice sheet and its slips."""
    right = Playback(answer)
    practice = Practice(right)
    slips = []
    for mistake, wrong, answers in _mistakes(right, practice):
        slip = mistake.slip
        pool.slips[slip.name] = present(
            title=slip.title,
            explanation=slip.explanation,
            convention=bool(slip.convention) or None,
        )
        slips.append(wrong.to_json(pool) | _beside(mistake, wrong) | {"answers": pool.add(answers)})
    return right.to_json(pool) | {"sheet": pool.add(practice.to_json(pool)), "slips": slips}


def _mistakes(right: Playback, practice: Practice) -> Iterator[tuple[Mistake, Playback, Json]]:
    """Each slip on paper that changes something here: its working, and its replies in practice."""
    answer, sheet = right.answer, right.answer.worksheet
    for slip in sorted(CATALOGUE.values(), key=lambda slip: bool(slip.convention)):
        with suppress(*DEAD_ENDS):
            if not slip.by_hand or (wrong := replay(answer, [slip])) is None:
                continue
            # The page neither shows nor asks the list of all best moves.
            changed = set(sheet.differences(wrong.worksheet)) - {Cell(None, "best_moves")}
            answers = practice.answers_under(wrong)
            if (changed or answers) and (parting := sheet.first_difference(wrong.worksheet)):
                mistake = Mistake(slip, right, parting, changed)
                yield mistake, Playback(wrong, mistake), answers


def _beside(mistake: Mistake, wrong: Playback) -> Json:
    """Where a slip's working parts from the right one, and how many cells it changes."""
    ours, theirs = mistake.parting
    return {
        "name": mistake.slip.name,
        "parts": wrong.frame_of[theirs],
        "leaves": mistake.right.frame_of[ours],
        "breadth": sum(cell.slot not in SUMMARIES for cell in mistake.changed),
    }
