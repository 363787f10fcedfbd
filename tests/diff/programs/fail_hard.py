"""Fail-hard negamax with a root function of its own, and a history heuristic."""

from collections import Counter

LIMIT = 2**62
history = Counter()


def search(node, alpha, beta, sign, ordered):
    if "children" not in node:
        return node["value"] * sign
    moves = list(range(len(node["children"])))
    for move in sorted(moves, key=history.get if ordered else None):
        score = -search(node["children"][move], -beta, -alpha, -sign, ordered)
        if score >= beta:
            history[move] -= 1
            return beta
        alpha = max(alpha, score)
    return alpha


def answer(request, ordered=False):
    history.update(dict.fromkeys(range(20), 0))
    sign = {"max": 1, "min": -1}[request["tree"]["kind"]]
    best, chosen = -LIMIT, 0
    for move, child in enumerate(request["tree"]["children"]):
        worth = -search(child, -LIMIT, -best, -sign, ordered)
        if worth > best:
            best, chosen = worth, move
    return {"value": sign * best, "move": chosen}


def by_history(request):
    return answer(request, ordered=True)
