"""A figure of records as a search tree, whose expansions and rollouts are scripted."""

from plycheck_spec.game import END, MAX, MIN
from plycheck_spec.records import UNTRIED_BY_DEFAULT, Node, Records


class ScriptedTree:
    """A node's state is its number in the figure; new nodes count on from there."""

    def __init__(self, records: Records) -> None:
        self.names = records.names
        self.nodes: list[Node] = []
        for state, depth in enumerate(records.depths):
            untried = records.untried[state]
            finished = not untried and records.ends[state] == state + 1
            turn = END if finished else MIN if depth % 2 else MAX
            node = Node(state, turn, [None] * untried, records.u[state], records.n[state])
            if state:
                self.nodes[records.parents[state]].children.append(node)
            self.nodes.append(node)
        self.root = self.nodes[0]

    def expand(self, node: Node) -> int:
        node.untried.pop()
        turn = MIN if node.turn is MAX else MAX
        self.nodes.append(Node(len(self.nodes), turn, [None] * UNTRIED_BY_DEFAULT))
        node.children.append(self.nodes[-1])
        return len(node.children) - 1

    def figure(self) -> tuple[Records, list[int]]:
        """The tree as it now stands, and the state of each of its nodes."""
        nodes, stack = [], [self.root]
        while stack:
            nodes.append(stack.pop())
            stack += reversed(nodes[-1].children)
        sizes = [1] * len(self.nodes)
        for node in reversed(nodes):
            sizes[node.state] += sum(sizes[child.state] for child in node.children)
        states = [node.state for node in nodes]
        records = Records(
            ends=[number + sizes[state] for number, state in enumerate(states)],
            names={n: self.names[state] for n, state in enumerate(states) if state in self.names},
            u=[node.u for node in nodes],
            n=[node.n for node in nodes],
            untried=[len(node.untried) for node in nodes],
        )
        return records, states
