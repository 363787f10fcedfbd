import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import plycheck_oracle

SOURCES = [path.read_text("utf-8") for path in Path(plycheck_oracle.__file__).parent.glob("*.py")]


def callee(call):
    """The name called. `self.sum.add` and decimal's `context.ln` only share one with a caller."""
    match call.func:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(owner), name) if owner != "context":
            return name
    return None


def call_order(sources):
    """Every function after those that it calls. Namesakes count as one."""
    graph = TopologicalSorter()
    for source in sources:
        for function in ast.walk(ast.parse(source)):
            if isinstance(function, ast.FunctionDef):
                calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
                graph.add(function.name, *map(callee, calls))
    return list(graph.static_order())


def test_no_function_recurses():
    assert {"evaluate", "alphabeta", "compare", "iterate"} < set(call_order(SOURCES))


def test_recursion_would_be_noticed():
    with pytest.raises(CycleError):
        call_order(["def f(): g()", "def g(self): self.f()"])


def test_the_searches_load_without_scores_or_mcts():
    code = "import sys, plycheck_oracle; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "plycheck_oracle" in loaded
    assert not {"plycheck_oracle.scores", "plycheck_oracle.mcts"} & set(loaded)
