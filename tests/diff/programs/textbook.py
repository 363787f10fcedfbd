"""Searches as textbooks print them, which take it that the players alternate."""

from math import inf


def negamax(node, colour, alpha, beta):
    if node["kind"] == "leaf":
        return colour * node["value"], None
    best, move = -inf, None
    for position, child in enumerate(node["children"]):
        score = -negamax(child, -colour, -beta, -alpha)[0]
        if score > best:
            best, move = score, position
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best, move


def answer(request):
    colour = 1 if request["tree"]["kind"] == "max" else -1
    value, move = negamax(request["tree"], colour, -inf, inf)
    return {"value": colour * value, "move": move}


def move_alone(request):
    return {"move": answer(request)["move"]}


def max_first(request):
    value, move = negamax(request["tree"], 1, -inf, inf)
    return {"value": value, "move": move}
