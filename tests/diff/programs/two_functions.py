"""Alpha-beta with a function for each player, on a copy of the tree in a class of its own."""

INF = float("inf")


class Node:
    def __init__(self, raw):
        self.kind, self.utility = raw["kind"], raw.get("value")
        self.children = [Node(child) for child in raw.get("children", [])]


def value(node, a, b):
    if not node.children:
        return node.utility, None
    return max_value(node, a, b) if node.kind == "max" else min_value(node, a, b)


def max_value(node, a, b):
    v, move = -INF, None
    for i, child in enumerate(node.children):
        v2, _ = value(child, a, b)
        if v < v2:
            v, move = v2, i
            a = max(a, v)
        if b <= v:
            return v, move
    return v, move


def min_value(node, a, b):
    v, move = INF, None
    for i, child in enumerate(node.children):
        w, _ = value(child, a, b)
        if v > w:
            v, move = w, i
            b = min(b, v)
        if a >= v:
            return v, move
    return v, move


def answer(request):
    v, move = value(Node(request["tree"]), -INF, INF)
    return {"value": v, "move": move}
