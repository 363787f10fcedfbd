"""One iteration of UCT on nodes that know their parents, and expand as they descend."""

import math


class Node:
    def __init__(self, raw, parent=None):
        self.wins, self.visits, self.untried = raw["u"], raw["n"], raw["open"]
        self.parent, self.mover = parent, -parent.mover if parent else -1
        self.children = [Node(child, self) for child in raw["children"]]

    def score(self, c):
        mean = self.wins / self.visits
        return mean + c * math.sqrt(math.log(self.parent.visits) / self.visits)

    def update(self, result):
        self.visits += 1
        self.wins += result if self.mover == 1 else 1 - result
        if self.parent:
            self.parent.update(result)

    def raw(self):
        return {"u": self.wins, "n": self.visits, "children": [c.raw() for c in self.children]}


def answer(request):
    node = root = Node(request["tree"])
    selected = []
    while not node.untried and node.children:
        best = max(reversed(node.children), key=lambda child: child.score(request["c"]))
        selected.append(node.children.index(best))
        node = best
    if node.untried:
        node.children.append(Node({"u": 0, "n": 0, "open": True, "children": []}, node))
        node = node.children[-1]
    node.update(request["result"])
    return {"selected": selected, "tree": root.raw()}
