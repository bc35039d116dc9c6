"""The API's settings, read from the environment. docs/operations.md describes each."""

import base64
import binascii
import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from workers.limits import BadSetting, CacheLimits, LoadLimits, positive

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
LONGEST_WAIT_S = 60
# No empty segment, so that a link which begins with it cannot name another host.
PREFIX = re.compile(r"(?=.{1,200}$)(/(?!\.{1,2}(/|$))[A-Za-z0-9._~:@%+=-]+)+")


@dataclass(frozen=True)
class Settings:
    max_body_mb: int
    max_time_ms: int
    max_memory_mb: int
    max_threads: int
    max_queued: int
    max_stored_mb: int
    job_ttl_s: int
    api_processes: int
    validators: int
    check_limits: LoadLimits
    cache_limits: CacheLimits
    path_prefix: str
    cors_origins: frozenset[str]
    webhook_allow: tuple[str, ...]
    webhook_secret: bytes | None = field(repr=False)
    owners_by_key: Mapping[str, str] = field(repr=False)

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """Raises `BadSetting`."""
        return cls(
            max_body_mb=positive(environment, "DEEPEN_MAX_BODY_MB", 128),
            max_time_ms=positive(environment, "DEEPEN_MAX_TIME_MS", 3_600_000),
            max_memory_mb=positive(environment, "DEEPEN_MAX_MEMORY_MB", 4_096),
            max_threads=positive(environment, "DEEPEN_MAX_THREADS", CORES),
            max_queued=positive(environment, "DEEPEN_MAX_QUEUED", 10_000),
            max_stored_mb=positive(environment, "DEEPEN_MAX_STORED_MB", 1_024),
            job_ttl_s=positive(environment, "DEEPEN_JOB_TTL_S", 86_400),
            api_processes=positive(environment, "DEEPEN_API_PROCESSES", 1),
            validators=positive(environment, "DEEPEN_CHECKERS", 3),
            check_limits=LoadLimits(
                positive(environment, "DEEPEN_MAX_CHECK_S", 60), LoadLimits.read(environment).memory_mb
            ),
            cache_limits=CacheLimits.read(environment),
            path_prefix=_prefix(environment.get("DEEPEN_PATH_PREFIX", "")),
            cors_origins=frozenset(map(_origin, _listed(environment, "DEEPEN_CORS_ORIGINS"))),
            webhook_allow=tuple(map(_host_or_network, _listed(environment, "DEEPEN_WEBHOOK_ALLOW"))),
            webhook_secret=_secret(environment.get("DEEPEN_WEBHOOK_SECRET", "").strip()),
            owners_by_key=_keys(environment),
        )

    def check_exposure(self, host: str) -> None:
        if not self.owners_by_key and not is_loopback(host):
            raise BadSetting(f"Listening on {host!r} would let strangers in. Set DEEPEN_API_KEYS to name:key first.")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower().removesuffix(".").rpartition(".")[2] == "localhost"


def _listed(environment: Mapping[str, str], name: str) -> list[str]:
    return [item.strip() for item in environment.get(name, "").split(",") if item.strip()]


def read_prefix(text: str) -> str | None:
    """Return it with a slash before and none after, or None if it is no path."""
    prefix = f"/{text.strip().removeprefix('/')}".removesuffix("/")
    return prefix if not prefix or (PREFIX.fullmatch(prefix) and "%2f" not in prefix.lower()) else None


def _prefix(text: str) -> str:
    if (prefix := read_prefix(text)) is None:
        raise BadSetting(f"DEEPEN_PATH_PREFIX takes a path of up to 200 characters, such as /search, not {text!r}.")
    return prefix


def _origin(text: str) -> str:
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+", origin):
        raise BadSetting(f"DEEPEN_CORS_ORIGINS takes origins such as https://game.example:8443, not {text!r}.")
    return re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", origin)  # A browser leaves the default port out.


def _host_or_network(text: str) -> str:
    try:
        return str(ipaddress.ip_network(text.strip("[]"), strict=False))
    except ValueError:
        if not re.fullmatch(r"[A-Za-z0-9._-]+", text):
            raise BadSetting(
                f"DEEPEN_WEBHOOK_ALLOW takes hosts and networks such as 10.0.0.0/8, not {text!r}."
            ) from None
        return text.lower().removesuffix(".")


def _secret(text: str) -> bytes | None:
    if not text:
        return None
    encoded = text.removeprefix("whsec_").rstrip("=")
    try:
        secret = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except (binascii.Error, ValueError):
        secret = b""
    if not secret:
        raise BadSetting("DEEPEN_WEBHOOK_SECRET must be whsec_ and then base64: try `openssl rand -base64 32`.")
    return secret


def _keys(environment: Mapping[str, str]) -> dict[str, str]:
    owners: dict[str, str] = {}
    entries = _listed(environment, "DEEPEN_API_KEYS")
    if not entries and environment.get("DEEPEN_API_KEYS"):
        raise BadSetting("DEEPEN_API_KEYS is set but holds no key.")
    for number, entry in enumerate(entries, start=1):
        if not (match := re.fullmatch(r"([A-Za-z0-9._-]{1,64})\s*:\s*([!-~]+)", entry)):
            raise BadSetting(
                f"Entry {number} of DEEPEN_API_KEYS is not name:key. "
                "A name is letters, digits, dots, hyphens and underscores; a key is ASCII without spaces."
            )
        if owners.setdefault(match[2], match[1]) != match[1]:
            raise BadSetting(f"Entry {number} of DEEPEN_API_KEYS has the key of an earlier name.")
    return owners
