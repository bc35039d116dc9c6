"""All that deepen assumes about rq: its keys and job format (jobs.lua), and its worker's hooks (worker.py).

rq carries only a job's id. tests/service/test_rq_adapter.py fails when a release of rq changes any of this.
"""

from importlib import resources

QUEUE_PREFIX = "deepen-"


def lua_source() -> str:
    """Return the Lua functions through which the store's script uses rq's queues."""
    return f"local QUEUE_PREFIX = '{QUEUE_PREFIX}'\n" + (resources.files(__name__) / "jobs.lua").read_text("utf-8")
