"""The searches of a game engine. Each is right, and none reads the textbook's leaves."""

import json
from math import inf

table = {}


def side(node):
    return 1 if node["kind"] == "max" else -1


def child_score(search, node, child, depth, alpha, beta):
    """What the child is worth to the player who moves at `node`."""
    if child["kind"] == "leaf" or depth == 1:
        return side(node) * child.get("value", 0)
    if side(child) == side(node):
        return search(child, depth - 1, alpha, beta)[0]
    return -search(child, depth - 1, -beta, -alpha)[0]


def plain(node, depth, alpha, beta, search=None, order=list):
    best, move = -inf, None
    for position, child in order(enumerate(node["children"])):
        score = child_score(search or plain, node, child, depth, max(alpha, best), beta)
        if score > best:
            best, move = score, position
        if best >= beta:
            break
    return best, move


def sorting(node, depth, alpha, beta):
    def smallest_first(children):
        return sorted(children, key=lambda pair: len(str(pair[1])))

    return plain(node, depth, alpha, beta, sorting, smallest_first)


def scout(node, depth, alpha, beta):
    best, move = -inf, None
    for position, child in enumerate(node["children"]):
        score = child_score(scout, node, child, depth, alpha, alpha + 1 if position else beta)
        if position and alpha < score < beta:
            score = child_score(scout, node, child, depth, alpha, beta)
        if score > best:
            best, move = score, position
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best, move


def remembering(node, depth, alpha, beta):
    key, given_alpha = json.dumps(node), alpha
    if key in table and table[key][0] >= min(depth, 13):
        _, flag, value, move = table[key]
        alpha = alpha if flag == "upper" else max(alpha, value)
        beta = beta if flag == "lower" else min(beta, value)
        if alpha >= beta:
            return value, move
    best, move = plain(node, depth, alpha, beta, remembering)
    flag = "upper" if best <= given_alpha else "lower" if best >= beta else "exact"
    table[key] = depth, flag, best, move
    return best, move


def reply(request, found):
    table.clear()
    return {"value": side(request["tree"]) * found[0], "move": found[1]}


def ordering(request):
    return reply(request, sorting(request["tree"], 99, -inf, inf))


def pvs(request):
    return reply(request, scout(request["tree"], 99, -inf, inf))


def with_table(request):
    return reply(request, remembering(request["tree"], 99, -inf, inf))


def deepening(request):
    for depth in (1, 2, 3, 4, 99):
        found = remembering(request["tree"], depth, -inf, inf)
    return reply(request, found)


def aspiration(request):
    found = plain(request["tree"], 99, -2, 2)
    if not -2 < found[0] < 2:
        found = plain(request["tree"], 99, -inf, inf)
    return reply(request, found)


def mtdf(request):
    guess, lower, upper, move = 0, -inf, inf, None
    while lower < upper:
        beta = guess + 1 if guess == lower else guess
        guess, tried = plain(request["tree"], 99, beta - 1, beta)
        if guess < beta:
            upper = guess
        if guess > beta - 1:
            lower, move = guess, tried
    return reply(request, (guess, move))
