"""Sends finished jobs to the URLs that their callers named."""
