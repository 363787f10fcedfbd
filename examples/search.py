"""A program for `plycheck diff` to check. It imports nothing of plycheck's.

plycheck diff --task alphabeta --run "python3 examples/search.py"
plycheck diff --task alphabeta examples/search.py:answer
"""

import json
import math
import sys


def search(node):
    """Minimax, and expectiminimax where there are chance nodes. Gives the value and the move."""
    kind = node["kind"]
    if kind == "leaf":
        return node["value"], None
    values = [search(child)[0] for child in node["children"]]
    if kind == "chance":
        return sum(w * value for w, value in zip(node["weights"], values, strict=True)), None
    best = max(values) if kind == "max" else min(values)
    return best, values.index(best)


def alphabeta(node, alpha, beta, strict, path, visited):
    """Fail-soft alpha-beta. It adds the path of each leaf that it reads to `visited`."""
    if node["kind"] == "leaf":
        visited.append(path)
        return node["value"], None
    maximising = node["kind"] == "max"
    best, move = (-math.inf if maximising else math.inf), None
    for position, child in enumerate(node["children"]):
        value, _ = alphabeta(child, alpha, beta, strict, [*path, position], visited)
        if value > best if maximising else value < best:
            best, move = value, position
        alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
        if alpha > beta or (alpha == beta and not strict):
            break
    return best, move


def ucb(child, parent, c):
    if child["n"] == 0:
        return math.inf
    return child["u"] / child["n"] + c * math.sqrt(math.log(parent["n"]) / child["n"])


def iterate(root, c, credit, result):
    """One iteration of UCT, whose rollout gives `result` to the player who moves at the root."""
    node, path, selected = root, [root], []
    while node["children"] and not node["open"]:
        scores = [ucb(child, node, c) for child in node["children"]]
        selected.append(scores.index(max(scores)))
        node = node["children"][selected[-1]]
        path.append(node)
    if node["open"] and node["n"] > 0:
        path.append({"u": 0, "n": 0, "open": True, "children": []})
        node["children"].append(path[-1])
    for depth, node in enumerate(path):
        node["n"] += 1
        node["u"] += result if credit == "root" or depth % 2 else 1 - result
    visits = [child["n"] for child in root["children"]]
    return {"selected": selected, "play": visits.index(max(visits)), "tree": root}


def answer(request):
    tree = request["tree"]
    if request["task"] == "uct":
        return iterate(tree, request["c"], request["credit"], request["result"])
    if request["task"] == "alphabeta":
        strict, visited = request["prune"] == "strict", []
        value, move = alphabeta(tree, -math.inf, math.inf, strict, [], visited)
        return {"value": value, "move": move, "visited": visited}
    value, move = search(tree)
    return {"value": value, "move": move}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
