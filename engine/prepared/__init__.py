"""The one store of prepared things: built graphs, landmarks, object code, models. It is a cache, and safe to lose."""

from engine.prepared.codec import Codec, Parts
from engine.prepared.store import PREPARED

__all__ = ["PREPARED", "Codec", "Parts"]
