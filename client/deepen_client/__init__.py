"""The Python client for deepen, search as a service."""

from deepen_client.agent import Agent
from deepen_client.client import Client
from deepen_client.documents import Batch, Budget, Job, JobOptions, Position, Step
from deepen_client.errors import Error, Timeout, Unreachable

__all__ = [
    "Agent",
    "Batch",
    "Budget",
    "Client",
    "Error",
    "Job",
    "JobOptions",
    "Position",
    "Step",
    "Timeout",
    "Unreachable",
]
