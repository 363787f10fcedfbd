"""Presents a tree as the game state that a CS188 agent expects, and logs the agent's calls."""

from dataclasses import dataclass, field
from typing import Any

DIRECTIONS = ("West", "East", "North", "South")


@dataclass
class _Log:
    agents: int
    generated: dict[tuple[int, ...], None] = field(default_factory=dict)
    # The first move made under the wrong index: where, and under which.
    misuse: dict[str, Any] | None = None

    def __deepcopy__(self, _memo: object) -> "_Log":
        return self


def _action(agent: int, position: int) -> str:
    """Each agent's actions have names of their own, so that a mix-up shows."""
    name = DIRECTIONS[position] if position < len(DIRECTIONS) else f"Move{position + 1}"
    return name if agent == 0 else f"Ghost{agent}{name}"


class State:
    """A node of the tree, with the methods of the course's `GameState` in both spellings."""

    def __init__(self, node: dict[str, Any], path: tuple[int, ...], log: _Log) -> None:
        self._node, self._path, self._log = node, path, log

    def getNumAgents(self) -> int:
        return self._log.agents

    def isWin(self) -> bool:
        return self._node["kind"] == "leaf" and self.getScore() > 0

    def isLose(self) -> bool:
        return self._node["kind"] == "leaf" and self.getScore() <= 0

    def getScore(self) -> float:
        if "value" not in self._node:
            raise LookupError("getScore() was called on a state that has no evaluation")
        return float(self._node["value"])

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        return [_action(agentIndex, i) for i in range(len(self._node.get("children", ())))]

    def generateSuccessor(self, agentIndex: int, action: str) -> "State":
        log = self._log
        for agent in agentIndex, *range(log.agents + 1):
            if action in (actions := self.getLegalActions(agent)):
                mover = len(self._path) % log.agents
                if log.misuse is None and (agentIndex != mover or agent != mover):
                    used = agent if agentIndex == mover else agentIndex
                    log.misuse = {"path": self._path, "index": used}
                path = (*self._path, actions.index(action))
                log.generated[path] = None
                return State(self._node["children"][path[-1]], path, log)
        raise ValueError(f"generateSuccessor() was given {action!r}, which is not a legal action")

    get_num_agents, is_win, is_lose, get_score = getNumAgents, isWin, isLose, getScore

    def get_legal_actions(self, agent_index: int = 0) -> list[str]:
        return self.getLegalActions(agent_index)

    def generate_successor(self, agent_index: int, action: str) -> "State":
        return self.generateSuccessor(agent_index, action)


def ask_agent(agent_class: type, request: dict[str, Any]) -> dict[str, Any]:
    """Run an agent class on a request's tree, and give its move and calls as a reply."""
    log = _Log(request["agents"])
    state, agent = State(request["tree"], (), log), agent_class(depth=request["rounds"])
    action = (agent.getAction if hasattr(agent, "getAction") else agent.get_action)(state)
    actions = state.getLegalActions()
    if action not in actions:
        detail = f"it returned {action!r:.200}, not one of the actions {', '.join(actions)}"
        return {"$fault": ["malformed", detail]}
    reply = {"move": actions.index(action), "generated": list(log.generated)}
    return reply | ({"misuse": log.misuse} if log.misuse else {})
