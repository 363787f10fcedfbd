"""The report on a user's program, as text."""

import json
import shlex
import textwrap
from typing import Any

from plycheck.diff.agents import AgentTask
from plycheck.diff.mismatch import drawing, mismatch
from plycheck.diff.outcome import DiffReport, Failure
from plycheck.diff.players import PlayerTask
from plycheck.diff.program import Fault, public
from plycheck.diff.replies import brief
from plycheck.diff.searches import SearchTask
from plycheck.diff.task import DiffTask, words
from plycheck.render.wording import counted, fields_text, table_text
from plycheck.slips import CATALOGUE

WIDTH = 88
STDERR_LINES = 20

ASPECTS = {
    "value": "values",
    "move": "moves",
    "visited": "pruning",
    "generated": "generated states",
    "indices": "agent indices",
    "selected": "selections",
    "tree": "records",
    "play": "final moves",
}
CONVENTIONS = {
    "--order reverse": "searches from right to left",
    "--prune equal": "cuts on equality",
    "--prune strict": "cuts strictly",
    "--credit parent": "credits each node to the player who moved into it",
    "--credit root": "credits every node to the player at the root",
}
FAULTS = {
    "crash": "The program crashed: {}.",
    "exit": "The program ended without a reply. It must answer every line, until its input ends.",
    "hang": "The program hangs: no reply came within {} s. If it is only slow, raise --timeout.",
    "unflushed": (
        "The program held back its reply: {}\n"
        "It must end each reply with a line break and flush it, before it reads on."
    ),
    "chatter": (
        "The program printed something that is not a reply: {}\n"
        "A reply is one JSON object on one line. Debugging text belongs on standard error."
    ),
    "flood": "The program floods its output, beginning with: {}",
    "extra": "The program gave a second reply to one request: {}",
    "malformed": "The program's reply cannot be judged: {}.",
}
UNREPEATED = (
    "A new process gets this case right when it is the only request. So what the program does "
    "depends on earlier requests, or on chance."
)
WATCHED = (
    "These are all the leaves that the function looked at. If it also looks at them outside its "
    'search, as to check its input, reply with "visited".'
)
# Faults of agents and whole players. No exercise can show them, so they are not among the slips.
CAUSES = {
    "wrong-agent-index": "Agents move in turn, 0 to getNumAgents() - 1, and then 0 again.",
    "successors-generated-early": (
        "All of a state's successors are generated before any is searched. Generate each one "
        "inside the loop, so that a cut saves it."
    ),
    "depth-in-plies": "The depth falls with every move. One unit is a move by every agent.",
    "one-round-short": "The search stops a round early.",
    "one-round-too-deep": "The search goes a round too far.",
    "last-round-without-ghosts": (
        "The depth falls as soon as Pac-Man has moved. It should fall after the last ghost."
    ),
    "one-ply-short": "The search stops before the last ghost has made its last move.",
    "one-ply-too-deep": "Pac-Man makes one more move after the last round.",
    "plays-for-the-wrong-side": (
        "It plays to lose, and expects its opponent to. Either a finished game is given to the "
        "wrong player, or a node holds the wins of the player who is to move there, and not of "
        "the one who moved into it."
    ),
    "picks-the-worst-move": (
        "It picks the move that is best for the opponent, as when a sign is missing at the root."
    ),
    "always-plays-for-the-first-player": (
        "It plays to win as the first player, and helps that player when it is the second."
    ),
    "always-plays-for-the-second-player": (
        "It plays to win as the second player, and helps that player when it is the first."
    ),
    "opponent-helps": (
        "It expects the opponent to help, as when every level maximises the result of the player "
        "at the root."
    ),
    "opponent-plays-at-random": (
        "It plays as if against random moves, as flat Monte Carlo and expectimax do."
    ),
    "looks-one-move-ahead": "It sees a win in one move, and nothing further.",
    "too-few-iterations": (
        "It sees a win or a threat one move ahead, and misses some that lie deeper, as a sound "
        "search does with too few iterations, too little depth or no tree below the root."
    ),
}


def report_text(report: DiffReport[Any]) -> str:
    if report.failure is None:
        return _passed(report)
    task, failure = report.task, report.failure
    if isinstance(failure.actual, Fault):
        heading = FAULTS[failure.actual.kind].format(failure.actual.detail)
        parts = [heading, _drawn(task, failure)]
        fields = [("Request", json.dumps(task.request(failure.case)))]
    else:
        found = mismatch(task, failure.case, failure.actual, failure.verdict)
        rows = [
            (name, *pair, "✗" if failure.verdict[name] is False else "")
            for name, pair in found.rows.items()
        ]
        parts = [
            _heading(report, failure),
            _drawn(task, failure),
            table_text([("", "expected", "program", ""), *rows]),
        ]
        fields = [
            ("First wrong", _filled(found.first)),
            *_causes(report, failure),
            *_messages(task, failure),
        ]
    if _only_recorded_leaves_wrong(failure):
        fields.append(("Note", _filled(WATCHED)))
    if not failure.repeats:
        fields.append(("Note", _filled(UNREPEATED)))
    stderr = "\n".join(failure.stderr.splitlines()[-STDERR_LINES:])
    fields += [("Stderr", textwrap.dedent(stderr)), ("Replay", failure.replay or "")]
    return "\n\n".join([*parts, fields_text(fields)])


def _only_recorded_leaves_wrong(failure: Failure[Any]) -> bool:
    """Whether the only fault is in the leaves that we saw it read."""
    wrong = [name for name, right in failure.verdict.items() if right is False]
    return wrong == ["visited"] and "visited" not in failure.actual and not failure.right_under


def _and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _cases(report: DiffReport[Any]) -> str:
    return counted(report.cases, "position" if isinstance(report.task, PlayerTask) else "case")


def _passed(report: DiffReport[Any]) -> str:
    task = report.task
    if isinstance(task, PlayerTask):
        text = f"Passed {_cases(report)}: no move throws away a win or a draw."
        if 1 < report.cases < (total := len(task.positions)):
            text += f"\nThat is a sample of {total:,} positions; --cases {total} sends them all."
        return text
    checked, unchecked = (
        [ASPECTS[name] for name in some] for some in (report.checked, report.unchecked)
    )
    text = f"Passed {_cases(report)}: {_and(checked)} agree"
    if unchecked:
        text += f"; {_and(unchecked)} {'was' if unchecked == ['pruning'] else 'were'} not checked"
    lines = [f"{text}."]
    if {"visited", "generated", "tree"} & set(report.checked) and task.convention():
        lines.append(f"It was judged as a program that {_convention(task.convention())}.")
    if unchecked:
        lines.append(
            f"To have more checked, reply with {_and(list(map(json.dumps, report.unchecked)))}."
        )
    return "\n".join(lines)


def _convention(options: dict[str, str]) -> str:
    named = {"c": "takes C = {}", "log": "takes logarithms to base {}"}
    phrases = [
        named[name].format(value) if name in named else CONVENTIONS[f"--{name} {value}"]
        for name, value in options.items()
    ]
    return f"{_and(phrases)} ({shlex.join(words(options))})"


def _heading(report: DiffReport[Any], failure: Failure[Any]) -> str:
    task, alone = report.task, report.cases == 1
    verdict = "throws away a win or a draw" if isinstance(task, PlayerTask) else "disagrees"
    count = "" if alone else f" in {report.wrong:,} of {_cases(report)}"
    lines = [f"The program {verdict}{count}."]
    if options := failure.right_under:
        subject = "This one reply is" if alone else "It is"
        lines.append(f"{subject} right under another convention: it {_convention(options)}.")
        if isinstance(task, AgentTask) and options.get("prune") == "equal":
            lines.append("The course's autograder accepts only strict cuts.")
        if options.get("credit") == "root":
            lines.append("Figures are often drawn so, but it does not converge to minimax.")
    if not alone:
        lines.append("The simplest failure that was found:")
    return "\n".join(lines)


def _drawn(task: DiffTask[Any], failure: Failure[Any]) -> str:
    if isinstance(task, PlayerTask):
        return drawing(task, failure.case)
    written = textwrap.shorten(task.write(failure.case), 3 * WIDTH, placeholder=" …")
    if isinstance(task, SearchTask) and task.prune:
        written += f", searched with {shlex.join(words(task.convention()))}"
    return f"{written}\n\n{drawing(task, failure.case)}"


def _causes(report: DiffReport[Any], failure: Failure[Any]) -> list[tuple[str, str]]:
    found = failure.diagnosis
    if isinstance(report.task, PlayerTask):
        rule = "Whoever takes the last piece loses." if report.task.game.name == "nim" else ""
        return [("Guess", "\n".join(map(_explained, found))), ("Rule", rule)]
    if report.cases == 1:
        hint = f"{', '.join(found)}. Leave out the tree to test this on many cases."
        return [("Could be", _filled(hint))] if found else []
    if failure.right_under:
        return []
    if found:
        return [("Cause" if name == found[0] else "Or", _explained(name)) for name in found]
    lines = ["No known bug gives all of its replies."]
    if failure.resembles:
        lines += ["This one goes wrong on much the same cases:", _explained(failure.resembles)]
    return [("Cause", "\n".join(lines))]


def _explained(bug: str) -> str:
    """A bug's explanation. `bug` is one name, or two that are joined by +."""
    names = bug.split(" + ")
    texts = [f"{name}: {CAUSES.get(name) or CATALOGUE[name].explanation}" for name in names]
    heading = ["Two bugs at once."] if len(names) > 1 else []
    return "\n".join([*heading, *map(_filled, texts)])


def _messages(task: DiffTask[Any], failure: Failure[Any]) -> list[tuple[str, str]]:
    """The request and both replies as JSON. None for an agent, which never sees JSON."""
    if isinstance(task, AgentTask) or isinstance(failure.actual, Fault):
        return []
    return [
        ("Request", json.dumps(task.request(failure.case))),
        ("Expected", brief(task.expected(failure.case))),
        ("Reply", brief(public(failure.actual))),
    ]


def _filled(text: str) -> str:
    return textwrap.fill(text, WIDTH - len("First wrong  "), break_on_hyphens=False)
