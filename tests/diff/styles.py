"""Searches that are right, each in a way of its own. None imports anything of plycheck's."""

import copy
import json
import math
import random
from fractions import Fraction


def negamax(request):
    def search(node, alpha, beta, sign):
        if node["kind"] == "leaf":
            return sign * node["value"], None
        if (node["kind"] == "max") != (sign > 0):
            value, move = search(node, -beta, -alpha, -sign)
            return -value, move
        best, move = -math.inf, None
        for position, child in enumerate(node["children"]):
            value = -search(child, -beta, -max(alpha, best), -sign)[0]
            if value > best:
                best, move = value, position
            if best >= beta:
                break
        return best, move

    value, move = search(request["tree"], -math.inf, math.inf, 1)
    return {"value": value, "move": move}


def _window(node, alpha, beta, stops, clamp):
    """Returns an end of the window. Unless it `clamp`s, a cut returns the value that caused it."""
    if node["kind"] == "leaf":
        return node.get("value")
    for child in node["children"]:
        value = _window(child, alpha, beta, stops, clamp)
        if node["kind"] == "max":
            if stops(value, beta):
                return beta if clamp else value
            alpha = max(alpha, value)
        else:
            if stops(alpha, value):
                return alpha if clamp else value
            beta = min(beta, value)
    return alpha if node["kind"] == "max" else beta


def fail_hard(request):
    return {"value": _window(request["tree"], -math.inf, math.inf, lambda a, b: a >= b, True)}


def strict_fail_hard(request):
    return {"value": _window(request["tree"], -math.inf, math.inf, lambda a, b: a > b, True)}


def strict_half_hard(request):
    return {"value": _window(request["tree"], -math.inf, math.inf, lambda a, b: a > b, False)}


def copies_first(request):
    def own(node):
        if node["kind"] == "leaf":
            return {"kind": "leaf", "value": node["value"]}
        return {"kind": node["kind"], "children": [own(child) for child in node["children"]]}

    return fail_hard({"tree": own(request["tree"])})


def deep_copies_first(request):
    return fail_hard(copy.deepcopy(request))


def converts_first(request):
    def own(node):
        if node["kind"] == "leaf":
            return {"kind": "leaf", "value": float(node["value"])}
        return {"kind": node["kind"], "children": [own(child) for child in node["children"]]}

    return fail_hard({"tree": own(request["tree"])})


def _remembering(key, search):
    """Its cache outlives a request, as a transposition table may."""
    known = {}

    def remembered(node, alpha, beta):
        if (key(node), alpha, beta) not in known:
            known[key(node), alpha, beta] = search(node, alpha, beta, remembered)
        return known[key(node), alpha, beta]

    return lambda request: {"value": remembered(request["tree"], -math.inf, math.inf)}


def _one_node(node, alpha, beta, below):
    if node["kind"] == "leaf":
        return node["value"]
    for child in node["children"]:
        if node["kind"] == "max":
            alpha = max(alpha, below(child, alpha, beta))
        else:
            beta = min(beta, below(child, alpha, beta))
        if alpha >= beta:
            break
    return alpha if node["kind"] == "max" else beta


def _as_tuple(node):
    if node["kind"] == "leaf":
        return node["value"]
    return node["kind"], *map(_as_tuple, node["children"])


cached_by_text = _remembering(json.dumps, _one_node)
cached_by_tuple = _remembering(_as_tuple, _one_node)


def _expected(node, number):
    if node["kind"] == "leaf":
        return number(node["value"])
    values = [_expected(child, number) for child in node["children"]]
    if node["kind"] == "chance":
        return sum(
            number(w) * value for w, value in zip(node["weights"][::-1], values[::-1], strict=True)
        )
    return max(values) if node["kind"] == "max" else min(values)


def last_best_in_floats(request):
    tree = request["tree"]
    values = [_expected(child, float) for child in tree["children"]]
    value = _expected(tree, float)
    moves = [position for position, one in enumerate(values) if one == value]
    return {"value": value, "move": moves[-1] if moves else None}


def fractions(request):
    value = _expected(request["tree"], Fraction)
    print("done:", value)
    request.clear()
    return {"value": value}


def random_ties(request):
    node, share = request["tree"], request["result"]
    path, selected = [node], []
    while node["children"] and not node["open"]:
        bonus = request["c"] ** 2 * math.log(node["n"])
        scores = [
            c["u"] / c["n"] + (bonus / c["n"]) ** 0.5 if c["n"] else 1e9 for c in node["children"]
        ]
        selected.append(random.choice([at for at, s in enumerate(scores) if s == max(scores)]))
        node = node["children"][selected[-1]]
        path.append(node)
    if node["open"] and node["n"]:
        node["children"].append({"u": 0, "n": 0})
        path.append(node["children"][-1])
    for node in path:
        share = 1 - share
        node.update(u=node["u"] + share, n=node["n"] + 1.0)
    play = max((child["n"], at) for at, child in enumerate(path[0]["children"]))[1]
    return {"selected": selected, "play": play, "tree": path[0]}
