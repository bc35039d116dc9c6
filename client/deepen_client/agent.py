"""An agent that explores a world which only the caller can see."""

from collections.abc import Sequence
from typing import Any

from deepen_client.documents import Json, Step, read
from deepen_client.transport import Transport


class Agent:
    """Made by `Client.create_agent`. It numbers the steps, so a report that is sent twice counts once."""

    def __init__(self, transport: Transport, agent_id: str, steps: int = 0) -> None:
        self._transport = transport
        self.id = agent_id
        self.steps = steps

    def step(
        self, state: Any, actions: Sequence[Any], *, goal: bool = False, cost: float = 1, estimate: float = 0
    ) -> Step:
        """Report where the agent stands, what it can do there and what its last action cost."""
        report = {"state": state, "actions": list(actions), "goal": goal, "cost": cost, "estimate": estimate}
        answer = self._transport.json("POST", "agents", self.id, "steps", body={"step": self.steps, **report})
        self.steps += 1
        return read(Step, answer)

    def describe(self) -> Json:
        return dict(self._transport.json("GET", "agents", self.id))

    def delete(self) -> None:
        self._transport.send("DELETE", "agents", self.id)
