"""Validates request bodies in processes of their own, so that a slow or crashing one stalls no other caller."""
