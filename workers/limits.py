"""The limits on reading and preparing a problem, which its budget does not cover, and on what is kept of it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self


class BadSetting(Exception):
    """The operator's to mend. The message never repeats a secret."""


def positive(environment: Mapping[str, str], name: str, default: int) -> int:
    if not (text := environment.get(name, "").strip()):
        return default
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 2**31):
        raise BadSetting(f"{name} must be a whole number from 1 to {2**31 - 1}, not {text!r}.")
    return int(text)


@dataclass(frozen=True)
class LoadLimits:
    seconds: int = 600
    memory_mb: int = 4096

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> Self:
        return cls(
            positive(environment, "DEEPEN_MAX_LOAD_S", cls.seconds),
            positive(environment, "DEEPEN_MAX_LOAD_MB", cls.memory_mb),
        )

    def exceeded(self, activity: str, limit: str) -> str:
        amount = f"{self.memory_mb:,} MB" if limit == "memory" else f"{self.seconds:,} s"
        return (
            f"This takes more than {amount} to {activity}, the most that this service allows. Send a smaller problem."
        )


@dataclass(frozen=True)
class CacheLimits:
    """What may be kept of prepared things in each process, on each host's disk and in Redis, and of sessions."""

    memory_mb: int
    disk_mb: int
    redis_mb: int
    sessions_mb: int

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> Self:
        # What a process keeps counts towards the size at which a process is killed while it loads.
        load_mb = LoadLimits.read(environment).memory_mb
        return cls(
            min(positive(environment, "DEEPEN_CACHE_MEMORY_MB", 512), max(1, load_mb // 4)),
            positive(environment, "DEEPEN_CACHE_DISK_MB", 2_048),
            positive(environment, "DEEPEN_CACHE_REDIS_MB", 512),
            min(positive(environment, "DEEPEN_SESSIONS_MB", 256), max(1, load_mb // 4)),
        )
