"""Online agents in Redis. Each is one hash, with a field for each state, so that a step reads only what it needs."""

import dataclasses
import math
import secrets
import time
from collections.abc import Sequence
from typing import Any

import orjson

from engine.errors import Invalid
from engine.paths.algorithms.online import AGENTS, AgentProgress, KnownState, Percept
from workers.store.connection import FORMAT, RedisStore, check_format, key
from workers.timestamps import timestamp

MOST_STATES = 1_000_000
READS_BEFORE_READING_ALL = 64


class WrongStep(Exception):
    def __init__(self, expected: int) -> None:
        super().__init__(expected)
        self.expected = expected


class ConcurrentStep(Exception):
    """Another request took this step, or deleted the agent, while it was being worked out."""


class Agents:
    """One owner's agents. One that takes no step for `ttl_s` is forgotten."""

    def __init__(self, store: RedisStore, owner: str, ttl_s: int) -> None:
        self.store, self.owner, self.ttl_s = store, owner, ttl_s

    def create(self, algorithm: str) -> dict[str, Any]:
        id = secrets.token_hex(16)
        head = {
            "format": FORMAT,
            "algorithm": algorithm,
            "created": time.time_ns() // 1000,
            "answer": {"action": None, "status": "exploring"},
            "progress": dataclasses.asdict(AgentProgress()),
        }
        self._save(id, None, head, {})
        return _shown(id, 0, head)

    def describe(self, id: str) -> dict[str, Any] | None:
        found = self._read(id)
        return found and _shown(id, *found)

    def delete(self, id: str) -> bool:
        return bool(self.store.redis.unlink(self._key(id)))

    def step(self, id: str, step: int, percept: Percept) -> dict[str, Any] | None:
        """Return the agent's answer, or None if there is no such agent. A percept's state must be a string."""
        while found := self._read(id):
            steps, head = found
            if steps and step == steps - 1:
                return dict(head["answer"])
            if step != steps:
                raise WrongStep(steps)
            memory = StoredMemory(self.store, self._key(id), steps, AgentProgress(**head["progress"]))
            try:
                status, action = AGENTS[head["algorithm"]](memory).act(percept)
                head |= {"answer": {"action": action, "status": status}, "progress": memory.progress}
                self._save(id, steps, head, memory.changes())
            except ConcurrentStep:
                continue
            return dict(head["answer"])
        return None

    def _key(self, id: str) -> str:
        return key("agent", self.owner, id)

    def _read(self, id: str) -> tuple[int, dict[str, Any]] | None:
        steps, text = self.store.redis.hmget(self._key(id), "steps", "head")
        if text is None:
            return None
        head = orjson.loads(text)
        check_format(head["format"])
        return int(steps), head

    def _save(self, id: str, steps_before: int | None, head: dict[str, Any], changes: dict[str, bytes]) -> None:
        head["expires"] = time.time_ns() // 1000 + self.ttl_s * 1_000_000
        steps = 0 if steps_before is None else steps_before + 1
        fields = changes | {"head": orjson.dumps(head), "steps": b"%d" % steps}
        as_text = orjson.dumps({field: value.decode() for field, value in fields.items()})
        if not self.store.run(
            "save_agent", self._key(id), "" if steps_before is None else steps_before, self.ttl_s, as_text
        ):
            raise ConcurrentStep


def _shown(id: str, steps: int, head: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": id,
        "algorithm": head["algorithm"],
        **head["answer"],
        "next_step": steps,
        "states": head["progress"]["places"],
        "untried": head["progress"]["untried"],
        "created_at": timestamp(head["created"]),
        "expires_at": timestamp(head["expires"]),
    }


class StoredMemory:
    """An agent's `AgentMemory` for the length of one step. It writes nothing, but lists its `changes`."""

    def __init__(self, store: RedisStore, key: str, steps: int, progress: AgentProgress) -> None:
        self.redis, self.key, self.steps, self.progress = store.redis, key, steps, progress
        self.reads = 0
        self.stored: dict[str, bytes | None] = {}
        self.opened: dict[str, Any] = {}

    def find(self, state: str) -> KnownState | None:
        behind = [] if self.progress.state is None else [f"place:{self.progress.state}"]  # It will be wanted next.
        self._fetch([f"place:{state}", *behind])
        return self._open(f"place:{state}")

    def lookup(self, states: Sequence[str]) -> list[KnownState]:
        fields = [f"place:{state}" for state in states]
        self._fetch(fields)
        return [known for field in fields if (known := self._open(field))]

    def add(self, state: str, known: KnownState) -> None:
        if self.progress.places >= MOST_STATES:
            raise Invalid(f"An agent remembers at most {MOST_STATES:,} states, and this would be one more.", "state")
        self.opened[f"place:{state}"] = known

    def stack_item(self, stack: str, height: int) -> Any:
        field = f"{stack}:{height}"
        if field in self.opened:
            return self.opened[field]
        self._fetch([field])
        return orjson.loads(self.stored[field] or b"null")

    def set_stack_item(self, stack: str, height: int, value: Any) -> None:
        self.opened[f"{stack}:{height}"] = value

    def changes(self) -> dict[str, bytes]:
        texts = {field: orjson.dumps(value) for field, value in self.opened.items()}
        return {field: text for field, text in texts.items() if text != self.stored.get(field)}

    def _open(self, field: str) -> KnownState | None:
        if field not in self.opened and (text := self.stored[field]):
            known = self.opened[field] = KnownState(**orjson.loads(text))
            known.value = math.inf if known.value is None else known.value  # JSON has no infinity.
        return self.opened.get(field)

    def _fetch(self, fields: list[str]) -> None:
        missing = [field for field in fields if field not in self.stored and field not in self.opened]
        if not missing:
            return
        self.reads += 1
        if self.reads == READS_BEFORE_READING_ALL:  # The agent is lost, and is going through its whole map.
            self.stored |= {field.decode(): text for field, text in self.redis.hscan_iter(self.key, count=5_000)}
        steps, *texts = self.redis.hmget(self.key, "steps", *missing)
        if steps is None or int(steps) != self.steps:
            raise ConcurrentStep
        self.stored.update(zip(missing, texts, strict=True))
