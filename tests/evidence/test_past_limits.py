"""Input past each real limit is refused by the command, under a cap on time and memory."""

import re
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space"),
]

SECONDS, MEMORY = 10, 2**30
NODES, DEPTH, MB = 5_000_001, 200_001, 2**20
EFG = 'EFG 2 R "" { "a" "b" }\n'
LEAF = '{"kind":"leaf","value":1}'


def nested(opening, middle, closing, depth=DEPTH):
    return opening * depth + middle + closing * depth


def graph(moves, depth):
    """A `.test` file whose one state leads back to itself."""
    successors = "\n".join(f"s {move} s" for move in range(moves))
    return (
        f'class: "GraphGameTreeTest"\nalg: "MinimaxAgent"\ndepth: "{depth}"\nnum_agents: "2"\n'
        'start_state: "s"\nwin_states: ""\nlose_states: ""\n'
        f'successors: """\n{successors}\n"""\nevaluation: """\ns 1\n"""\n'
    )


def fixture(ask):
    return (
        'id = "q"\nsource = { document = "d", where = "w" }\n'
        f'[claims.a]\nexpected = "1"\nask = "{ask}"\n'
    )


def efg_chain():
    inner = (f'p "" 1 {number + 1} "" {{ "a" }} 0\n' for number in range(DEPTH))
    return EFG + "".join(inner) + 't "" 0'


def efg_broom():
    actions = " ".join(f'"{number}"' for number in range(2500))
    stick = f'p "" 1 1 "" {{ {actions} }} 0\n'
    brush = (f'p "" 2 {n + 1} "" {{ {actions} }} 0\n' + 't "" 0\n' * 2500 for n in range(2500))
    return EFG + stick + "".join(brush)


# The command, the text of the file, and the limit that the refusal must name.
CASES = {
    "nodes.tree": ("solve", lambda: f"max({'1,' * NODES})", "5,000,000 nodes"),
    "nodes-in-lists.tree": ("solve", lambda: f"[{'1,' * NODES}1]", "5,000,000 nodes"),
    "nodes.json": (
        "solve",
        lambda: f'{{"kind":"max","children":[{f"{LEAF}," * NODES}{LEAF}]}}',
        "5,000,000 nodes",
    ),
    "nodes.efg": ("solve", efg_broom, "5,000,000 nodes"),
    "nodes.test": ("solve", lambda: graph(3, 50), "5,000,000 nodes"),
    "nodes.records": ("uct", lambda: f"0/0({'0/0,' * NODES})", "5,000,000 nodes"),
    "depth.tree": ("solve", lambda: nested("max(", "1", ")"), "200,000"),
    "depth-in-lists.tree": ("solve", lambda: nested("[", "1", "]"), "200,000"),
    "depth.json": ("solve", lambda: nested('{"kind":"max","children":[', LEAF, "]}"), "400"),
    "depth.efg": ("solve", efg_chain, "200,000"),
    "depth.test": ("solve", lambda: graph(1, 10**9), "200,000"),
    "depth.records": ("uct", lambda: nested("1/1(", "end", ")"), "200,000"),
    "bytes.tree": ("solve", lambda: "1" + " " * 256 * MB, "256 MB"),
    "digits.tree": ("solve", lambda: f"max({'9' * 10 * MB})", "1,000 digits"),
    "exponent.tree": ("solve", lambda: "max(1e999999999)", "1,000 digits"),
    "digits.json": ("solve", lambda: LEAF.replace("1", "9" * 10 * MB), "1,000 digits"),
    "exponent.efg": ("solve", lambda: EFG + 't "" 1 "" { 1e999999999 0 }', "1,000 digits"),
    "digits.test": ("solve", lambda: graph(1, 1).replace("s 1", "s 1e999999"), "1,000 digits"),
    "digits.records": ("uct", lambda: f"1/{'9' * 10 * MB}", "1,000 digits"),
    "computed.tree": ("solve", lambda: nested("chance(1,0,", "1", ")", 50_000), "4,000 digits"),
    "players.tree": ("solve", lambda: f"p1(({'1,' * MB}1))", "100 players"),
    "paths.tree": (
        "solve --json --prune equal",
        lambda: nested("max(1,", "1", ")", 100_000),
        "10,000,000",
    ),
    "bytes.toml": ("verify", lambda: fixture("1 + 0") + "#" * 4 * MB, "4 MB"),
    "brackets.toml": ("verify", lambda: "a = " + nested("[", "", "]"), "too deep"),
    "dots.toml": ("verify", lambda: "a" + ".a" * 40_000 + " = 1", "100 dots"),
    "characters.toml": ("verify", lambda: fixture(f"[{'1,' * MB}]"), "100,000 characters"),
    "levels.toml": ("verify", lambda: fixture("-" * 90_000 + "1"), "levels|cannot read"),
    "steps.toml": ("verify", lambda: fixture("sum(range(10 ** 30))"), "200,000 steps"),
    "power.toml": ("verify", lambda: fixture("9 ** 9 ** 9 ** 9"), "4,000 digits"),
    "unfolded.toml": ("verify", lambda: fixture("len(unfold('connect-four'))"), "10,000 nodes"),
    "iterations.toml": (
        "verify",
        lambda: fixture("search('nim', algorithm='uct', iterations=10 ** 9).value"),
        "10,000 iterations",
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


@pytest.mark.parametrize("name", CASES)
def test_the_refusal_names_the_limit(name, tmp_path):
    words, text, limit = CASES[name]
    path = tmp_path / name
    path.write_text(text(), encoding="utf-8")
    command = [sys.executable, "-m", "plycheck", *words.split(), path]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, timeout=300)
    path.unlink()
    assert (done.returncode, done.stdout) == (2, ""), done.stderr[-300:]
    assert re.search(limit, done.stderr), done.stderr[-300:]
