"""Alpha-beta with a lower and an upper bound for each position, alone and under MTD(f)."""

from math import inf

bounds = {}


def key_of(node):
    return repr(node)


def search(node, alpha, beta):
    if node["kind"] == "leaf":
        return node["value"]
    lower, upper = bounds.get(key_of(node), (-inf, inf))
    if lower >= beta:
        return lower
    if upper <= alpha or lower == upper:
        return upper
    alpha, beta = max(alpha, lower), min(beta, upper)
    a, b, maximising = alpha, beta, node["kind"] == "max"
    g = -inf if maximising else inf
    for child in node["children"]:
        g = (max if maximising else min)(g, search(child, a, b))
        a, b = (max(a, g), b) if maximising else (a, min(b, g))
        if a >= b:
            break
    bounds[key_of(node)] = (g if g > alpha else lower), (g if g < beta else upper)
    return g


def answer(request):
    bounds.clear()
    return {"value": search(request["tree"], -inf, inf)}


def mtdf(request):
    bounds.clear()
    g, low, high = 0, -inf, inf
    while low < high:
        beta = max(g, low + 1)
        g = search(request["tree"], beta - 1, beta)
        low, high = (g if g > beta - 1 else low), (g if g < beta else high)
    return {"value": g}
